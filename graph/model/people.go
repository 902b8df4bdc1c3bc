package model

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
)

// Actor is an actor, without the details that the viewer may not see.
type Actor struct {
	*approval.Actor
	view *View
	page *batch[string] // Nil outside a list.
}

// Actor returns the model of an actor, or nil if a is nil.
func (v *View) Actor(a *approval.Actor) *Actor {
	if a == nil {
		return nil
	}
	return &Actor{Actor: a, view: v}
}

// actor returns the model of the actor with an id, or nil for "". The actor does not have
// to exist.
func (v *View) actor(id string) *Actor {
	if id == "" {
		return nil
	}
	return v.Actor(v.directory().ActorOrUnknown(id))
}

func (v *View) actors(ids []string) []*Actor {
	page := &batch[string]{members: ids}
	return mapSlice(ids, func(id string) *Actor { return &Actor{v.directory().ActorOrUnknown(id), v, page} })
}

// Actors is FindActors with only a search.
func (v *View) Actors(search *string, first int, after *string) (*ActorConnection, error) {
	return v.FindActors(approval.ActorFilter{Search: textOf(search)}, first, after)
}

// FindActors returns a page of the actors that a filter chooses.
func (v *View) FindActors(filter approval.ActorFilter, first int, after *string) (*ActorConnection, error) {
	return pageByName("actors", v.viewer.FindActors(filter), first, after, v.actors)
}

// Groups returns the names of the actor's groups.
func (a *Actor) Groups() []string { return a.view.directory().GroupsOf(a.ID) }

// Email returns the actor's address, or nil if the viewer may not see it.
func (a *Actor) Email() *string {
	if !a.view.viewer.SeesDetailsOf(a.ID) {
		return nil
	}
	return optional(a.Actor.Email)
}

// Attributes returns the actor's attributes, or nil if the viewer may not see them.
func (a *Actor) Attributes() json.RawMessage {
	if !a.view.viewer.SeesAttributesOf(a.ID) {
		return nil
	}
	return a.Actor.Attributes
}

// Identity returns the actor's single sign-on identity, or nil if the viewer may not see
// it.
func (a *Actor) Identity() *approval.Identity {
	if !a.view.viewer.SeesDetailsOf(a.ID) {
		return nil
	}
	return a.Actor.Identity
}

// Delegations returns the delegations that the actor gave or received, if the viewer may
// see them.
func (a *Actor) Delegations() []*Delegation {
	if !a.view.viewer.SeesDetailsOf(a.ID) {
		return nil
	}
	return mapSlice(a.view.directory().DelegationsOf(a.ID), a.view.Delegation)
}

// Tokens returns the actor's tokens, if the viewer may see them.
func (a *Actor) Tokens(ctx context.Context) ([]*approval.Token, error) {
	viewer := a.view.viewer
	if !viewer.SeesTokensOf(a.ID) {
		return nil, nil
	}
	page := a.page
	if page == nil {
		page = &batch[string]{members: []string{a.ID}}
	}
	tokens, err := readOnce(page, "tokens", func(ids []string) (map[string][]*approval.Token, error) {
		return a.view.store.TokensOf(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !viewer.SeesTokensOf(id) }))
	})
	return tokens[a.ID], err
}

// Group is a named set of actors. Show it only to a viewer who may list them.
type Group struct {
	*approval.Group
	view *View
}

// Group returns the model of a group.
func (v *View) Group(g *approval.Group) *Group { return &Group{g, v} }

// Groups returns a page of the groups.
func (v *View) Groups(first int, after *string) (*GroupConnection, error) {
	dir := v.directory()
	return pageByName("groups", dir.GroupNames(), first, after, func(names []string) []*Group {
		return mapSlice(names, func(name string) *Group { return v.Group(dir.Group(name)) })
	})
}

// Members returns a page of the group's members.
func (g *Group) Members(first int, after *string) (*ActorConnection, error) {
	return pageByName("actors", g.Group.Members, first, after, g.view.actors)
}

// Delegation lets one actor decide in another's place for a time.
type Delegation struct {
	*approval.Delegation
	view *View
}

// Delegation returns the model of a delegation.
func (v *View) Delegation(d *approval.Delegation) *Delegation { return &Delegation{d, v} }

// Holder returns the actor who gave the delegation.
func (d *Delegation) Holder() *Actor { return d.view.actor(d.Delegation.Holder) }

// Delegate returns the actor who may decide for the holder.
func (d *Delegation) Delegate() *Actor { return d.view.actor(d.Delegation.Delegate) }

// Workflow returns the workflow that the delegation is limited to, or nil for all
// workflows.
func (d *Delegation) Workflow() *string { return optional(d.Delegation.Workflow) }

// UselessBecause says why nobody can decide under the delegation, or returns nil if someone can.
func (d *Delegation) UselessBecause() *string {
	return optional(d.view.viewer.WhyUseless(d.Delegation))
}
