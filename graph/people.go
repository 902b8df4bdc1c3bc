package graph

import (
	"context"
	"time"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
)

func (r queryResolver) Viewer(ctx context.Context) (*model.Actor, error) {
	view := r.view(ctx)
	return view.Actor(view.Viewer().Actor), nil
}

func (r queryResolver) ViewerScopes(ctx context.Context) ([]approval.Scope, error) {
	return auth.Credential(ctx).Token.Scopes, nil
}

func (r queryResolver) Actor(ctx context.Context, id string) (*model.Actor, error) {
	return r.view(ctx).Actor(r.Store.Directory().Actor(approval.Normalize(id))), nil
}

func (r queryResolver) Actors(ctx context.Context, search *string, active *bool, among []string, first int, after *string) (*model.ActorConnection, error) {
	if err := r.checkDirectoryAccess(ctx); err != nil {
		return nil, err
	}
	return r.view(ctx).FindActors(approval.ActorFilter{Search: valueOf(search), Active: active, Among: among}, first, after)
}

func (r queryResolver) Group(ctx context.Context, name string) (*model.Group, error) {
	name, _ = approval.GroupName(approval.Normalize(name)) // setGroupMembers reads names in the same way.
	if err := r.checkDirectoryAccess(ctx); err != nil {
		return nil, err
	}
	group := r.Store.Directory().Group(name)
	if group == nil {
		return nil, nil
	}
	return r.view(ctx).Group(group), nil
}

func (r queryResolver) Groups(ctx context.Context, first int, after *string) (*model.GroupConnection, error) {
	if err := r.checkDirectoryAccess(ctx); err != nil {
		return nil, err
	}
	return r.view(ctx).Groups(first, after)
}

func (r queryResolver) LatestTokenExpiry(ctx context.Context) (*time.Time, error) {
	return r.viewer(ctx).LatestTokenExpiry(), nil
}

func (r queryResolver) ViewerTokenID(ctx context.Context) (*string, error) {
	if id := r.viewer(ctx).TokenID(); id != "" {
		return &id, nil
	}
	return nil, nil
}

// checkDirectoryAccess refuses a viewer who may not list actors and groups. This also protects a
// group's members, because only `group`, `groups` and an admin's mutation lead to a group.
func (r *resolver) checkDirectoryAccess(ctx context.Context) error {
	if r.PrivateDirectory && !r.viewer(ctx).ListsPrivateDirectory() {
		return approval.Refuse(approval.Forbidden, "this server keeps its lists of actors and groups private; look an actor up by id, or ask an admin")
	}
	return nil
}

// administer runs a command that is not about one task, and makes its payload.
func administer[P any](ctx context.Context, r mutationResolver, command approval.AdminCommand, payload func(*approval.AdminChange, *model.View) *P) (*P, error) {
	change, err := r.Store.Administer(ctx, auth.Credential(ctx), command)
	if err != nil {
		return nil, err
	}
	return payload(change, r.view(ctx)), nil
}

func removedPayload(change *approval.AdminChange, _ *model.View) *model.RemovedPayload {
	return &model.RemovedPayload{Removed: change.Changed()}
}

func (r mutationResolver) SaveActor(ctx context.Context, input approval.SaveActor) (*model.ActorPayload, error) {
	return administer(ctx, r, input, actorPayload)
}

func (r mutationResolver) BindActor(ctx context.Context, input approval.BindActor) (*model.ActorPayload, error) {
	return administer(ctx, r, input, actorPayload)
}

func actorPayload(change *approval.AdminChange, view *model.View) *model.ActorPayload {
	return &model.ActorPayload{Actor: view.Actor(change.Actor)}
}

func groupPayload(change *approval.AdminChange, view *model.View) *model.GroupPayload {
	return &model.GroupPayload{Group: view.Group(change.Group)}
}

func (r mutationResolver) SetGroupMembers(ctx context.Context, input approval.SetGroupMembers) (*model.GroupPayload, error) {
	return administer(ctx, r, input, groupPayload)
}

func (r mutationResolver) ChangeGroupMembers(ctx context.Context, input approval.ChangeGroupMembers) (*model.GroupPayload, error) {
	return administer(ctx, r, input, groupPayload)
}

func (r mutationResolver) DeleteGroup(ctx context.Context, input approval.DeleteGroup) (*model.RemovedPayload, error) {
	return administer(ctx, r, input, removedPayload)
}

func (r mutationResolver) CreateToken(ctx context.Context, input approval.CreateToken) (*model.TokenPayload, error) {
	token, secret, err := r.Store.CreateToken(ctx, auth.Credential(ctx), input)
	return &model.TokenPayload{Token: token, Secret: secret}, err
}

func (r mutationResolver) RevokeToken(ctx context.Context, input approval.RevokeToken) (*model.RemovedPayload, error) {
	return administer(ctx, r, input, removedPayload)
}

func (r mutationResolver) AddDelegation(ctx context.Context, input approval.AddDelegation) (*model.DelegationPayload, error) {
	return administer(ctx, r, input, func(change *approval.AdminChange, view *model.View) *model.DelegationPayload {
		return &model.DelegationPayload{Delegation: view.Delegation(change.Delegation)}
	})
}

func (r mutationResolver) RemoveDelegation(ctx context.Context, input approval.RemoveDelegation) (*model.RemovedPayload, error) {
	return administer(ctx, r, input, removedPayload)
}
