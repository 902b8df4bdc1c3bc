package model

import (
	"context"

	"github.com/quorate/quorate/internal/core/approval"
)

// Ballot is a place on the slate in which the viewer may decide.
type Ballot struct {
	Role       string
	OnBehalfOf *Actor // Nil for the viewer's own place.
	Seat       *approval.Seat

	place approval.Ballot
	task  *Task
}

// VerdictEffect says what one verdict would do.
type VerdictEffect struct {
	Verdict approval.Verdict
	Kind    approval.EffectKind
	Step    *Step
	Outcome *approval.Outcome
}

// Ballots returns the places on the slate in which the viewer may decide.
func (a *Abilities) Ballots() []*Ballot {
	if len(a.DecideAs) == 0 { // For example, the token does not have the DECIDE scope.
		return nil
	}
	return mapSlice(a.task.view.viewer.Ballots(a.task.Task), func(b approval.Ballot) *Ballot {
		return &Ballot{Role: b.Role, OnBehalfOf: a.task.view.actor(b.OnBehalfOf), Seat: b.Seat, place: b, task: a.task}
	})
}

// Effects returns what each verdict would do. It reads no database, but it may evaluate the
// expressions of later steps, so it stops when the request has ended.
func (b *Ballot) Effects(ctx context.Context) ([]*VerdictEffect, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	view := b.task.view
	effects, err := view.viewer.VerdictEffects(b.task.Task, b.place)
	return mapSlice(effects, func(e *approval.VerdictEffect) *VerdictEffect {
		shown := &VerdictEffect{Verdict: e.Verdict, Kind: e.Kind, Outcome: optional(e.Outcome)}
		if e.Step != nil {
			shown.Step = &Step{e.Step, b.task.workflow()}
		}
		return shown
	}), err
}
