package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
)

var errNotDefaultSpace = approval.Refuse(approval.Forbidden, "only admins of the default space may manage spaces")

// checkHasSpaces refuses to manage spaces from any space but a server's default one.
func (r *resolver) checkHasSpaces() error {
	if r.Spaces == nil {
		return errNotDefaultSpace
	}
	return nil
}

func (r queryResolver) Space(context.Context) (*model.Space, error) {
	return model.NewSpace(r.Store.Space()), nil
}

func (r queryResolver) Spaces(ctx context.Context, first int, after *string) (*model.SpaceConnection, error) {
	if err := r.checkHasSpaces(); err != nil {
		return nil, err
	}
	return r.view(ctx).Spaces(first, after)
}

func (r mutationResolver) CreateSpace(ctx context.Context, input model.CreateSpaceInput) (*model.SpacePayload, error) {
	if err := r.checkHasSpaces(); err != nil {
		return nil, err
	}
	return spacePayload(r.Spaces.Create(ctx, auth.Credential(ctx), approval.BeginSpace{Name: input.Name, Database: valueOf(input.Database)}))
}

func (r mutationResolver) CreateSpaceToken(ctx context.Context, input model.SpaceInput) (*model.SpacePayload, error) {
	if err := r.checkHasSpaces(); err != nil {
		return nil, err
	}
	return spacePayload(r.Spaces.CreateToken(ctx, auth.Credential(ctx), input.Name))
}

func spacePayload(space *approval.Space, secret string, err error) (*model.SpacePayload, error) {
	if err != nil {
		return nil, err
	}
	return &model.SpacePayload{Space: model.NewSpace(space), Secret: secret}, nil
}

func (r mutationResolver) DeleteSpace(ctx context.Context, input model.SpaceInput) (*model.RemovedPayload, error) {
	if err := r.checkHasSpaces(); err != nil {
		return nil, err
	}
	removed, err := r.Spaces.Delete(ctx, auth.Credential(ctx), input.Name)
	return &model.RemovedPayload{Removed: removed}, err
}
