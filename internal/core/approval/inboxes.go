package approval

import (
	"math"
	"net/mail"
	"time"
)

// Inboxes returns the sorted ids of the actors who have a task in their inbox:
// those it waits on, and those who can stand in for them now.
func (d *Directory) Inboxes(t *Task, now time.Time) []string {
	actors := d.WaitingOn(t, math.MaxInt)
	var delegates []string
	for g := range underAny(&d.byHolder, actors) {
		delegates = append(delegates, g.Delegate)
	}
	for _, delegate := range sortedNames(delegates) {
		if d.active(delegate) && d.Viewer(As(delegate), now).InInbox(t) {
			actors = append(actors, delegate)
		}
	}
	if len(actors) == 0 {
		return nil
	}
	return sortedNames(actors)
}

// InboxState changes whenever a task may have entered an inbox without an event of its own.
type InboxState struct {
	version          int64
	delegationsBegun int
}

// InboxState returns the state at a time.
func (d *Directory) InboxState(now time.Time) InboxState {
	state := InboxState{version: d.Version}
	for _, g := range d.delegations.Scan {
		if !now.Before(g.From) {
			state.delegationsBegun++
		}
	}
	return state
}

// NextDelegationStart returns when the next delegation begins, or the zero time.
func (d *Directory) NextDelegationStart(now time.Time) (next time.Time) {
	for _, g := range d.delegations.Scan {
		if now.Before(g.From) && (next.IsZero() || g.From.Before(next)) {
			next = g.From
		}
	}
	return next
}

// MailAddress returns the actor's email. For a person without one it returns the
// id, if that is an address. Otherwise it returns "".
func (a *Actor) MailAddress() string {
	if a.Email == "" && a.Kind == Human {
		if _, err := mail.ParseAddress(a.ID); err == nil {
			return a.ID
		}
	}
	return a.Email
}
