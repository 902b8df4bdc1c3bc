package approval

import (
	"slices"
	"time"
)

// AddDelegation lets a delegate decide in a holder's place for a time.
type AddDelegation struct {
	Holder   *string
	Delegate string
	Workflow *string
	From     *time.Time
	Until    time.Time
}

// RemoveDelegation ends a delegation, for its holder, its delegate or an admin. Decisions that were made under it stay valid.
type RemoveDelegation struct {
	DelegationID string
}

func (c AddDelegation) administer(e *adminEdit) (err error) {
	g := &Delegation{Holder: normalizeOr(c.Holder, e.viewer.Actor.ID), From: storedTime(valueOr(c.From, e.env.Now)), Until: storedTime(c.Until)}
	if err := e.mayDelegateFor(g.Holder); err != nil {
		return err
	}
	if _, err := e.dir.namedActor(g.Holder); err != nil {
		return err
	}
	if g.Delegate, err = e.dir.namedActor(c.Delegate); err != nil {
		return err
	}
	if c.Workflow != nil {
		w, err := e.dir.namedWorkflow(*c.Workflow, nil)
		if err != nil {
			return err
		}
		g.Workflow = w.Name
	}
	switch {
	case g.Delegate == g.Holder:
		return Refuse(InvalidInput, "an actor cannot be their own delegate; name someone else")
	case !g.Until.After(g.From):
		return Refuse(InvalidInput, "until must be later than from, which is now by default")
	case len(slices.Collect(e.dir.byHolder.under(g.Holder))) >= maxDelegations:
		return Refuse(LimitExceeded, "an actor gives at most %d delegations; remove old ones", maxDelegations)
	}
	if err := firstError(checkYear("from", g.From), checkYear("until", g.Until)); err != nil {
		return err
	}
	g.ID = e.env.NewID()
	e.Delegation, e.Delegations = g, []*Delegation{g}
	e.emit(Event{Type: ActorChanged, Subject: g.Holder, Detail: map[string]any{"delegationAdded": g}})
	return nil
}

func (c RemoveDelegation) administer(e *adminEdit) error {
	g, owner := e.dir.delegations.at(c.DelegationID), e.viewer.Actor.ID
	if g != nil && g.Delegate != owner { // A delegate may decline.
		owner = g.Holder
	}
	if err := e.mayDelegateFor(owner); err != nil {
		return err
	}
	if g == nil {
		return nil // There is nothing to remove.
	}
	e.RemovedDelegations = []string{g.ID}
	e.emit(Event{Type: ActorChanged, Subject: g.Holder, Detail: map[string]any{"delegationRemoved": g}})
	return nil
}

// WhyUseless says why nobody can decide under a delegation, now or later, or returns "" if someone can.
// An inactive actor may become active again, so such a delegation is reported and not refused.
func (v *Viewer) WhyUseless(g *Delegation) string {
	switch {
	case !v.now.Before(g.Until):
		return "it has ended"
	case !v.dir.active(g.Holder):
		return g.Holder + " is not active, and nobody can stand in for an inactive actor"
	case !v.dir.active(g.Delegate):
		return g.Delegate + " is not active"
	}
	return ""
}

func (e *adminEdit) mayDelegateFor(holder string) error {
	if holder != e.viewer.Actor.ID {
		return e.viewer.RequireAdmin("change another actor's delegations")
	}
	return e.viewer.requireUnscoped("change delegations")
}
