package approval

import "slices"

// AddSeat adds or updates a task seat.
type AddSeat struct {
	TaskID    string
	Step      *string
	EveryStep *bool
	Role      string
	Holder    string
	Required  *bool
	Position  *int
	InsteadOf *string // A holder to excuse in the same change.
}

// RemoveSeat removes a task seat.
type RemoveSeat struct {
	SeatID         string
	ExpectedHolder *string // Whom the sender saw in the seat. It is checked unless it is nil.
}

// ReplaceSeat gives a seat to another holder in one change, so that no gate opens in between. As a
// Command it changes a task seat, and as an AdminCommand a step seat.
type ReplaceSeat struct {
	SeatID         string
	Holder         string
	ExpectedHolder *string // Whom the sender saw in the seat. It is checked unless it is nil.
}

// EnsureSeat casts one member of From, unless a required task seat of the role counts at the step.
type EnsureSeat struct {
	TaskID    string
	Step      *string
	EveryStep bool
	Role      string
	From      string
}

// SetRunner sets the task's runner at a step, or clears it when Actor is nil.
type SetRunner struct {
	TaskID string
	Step   *string
	Actor  *string
}

// Target implements Command.
func (c AddSeat) Target() string { return c.TaskID }

// Target implements Command.
func (c RemoveSeat) Target() string { return taskOf(c.SeatID) }

// Target implements Command.
func (c ReplaceSeat) Target() string { return taskOf(c.SeatID) }

// Target implements Command.
func (c EnsureSeat) Target() string { return c.TaskID }

// Target implements Command.
func (c SetRunner) Target() string { return c.TaskID }

func (c AddSeat) apply(e *edit) error {
	step, role, holder, err := e.resolveSeat(c.Step, c.Role, c.Holder)
	options := seatOptions{c.Required, c.EveryStep, c.Position}
	if err := firstError(err, options.check()); err != nil {
		return err
	}
	if c.InsteadOf != nil {
		return c.substitute(e, step, role, holder)
	}
	seat := e.draftSeat(step, role, holder, Manual)
	invited, err := e.mayAddSeat(step, seat, options)
	if err := firstError(err, e.requireOpen()); err != nil {
		return err
	}

	existing := e.seatIndex().same(seat)
	if existing != nil && invited {
		e.Seat = existing
		return nil
	}
	if existing == nil && !invited && valueOr(c.Required, true) && !step.CountsPerSeat(role) {
		existing = e.seatToTakeOver(seat)
	}
	if existing != nil {
		updated := options.applyTo(*existing)
		updated.Holder, updated.Provenance = holder, Manual
		if e.Seat = updated; *updated != *existing {
			e.updateSeat(updated)
		}
		return nil
	}
	if err := e.checkSeatLimit(1); err != nil {
		return err
	}
	e.Seat = e.addSeat(seat, options)
	return nil
}

// mayAddSeat checks the right to add a seat. It tries an author's or editor's right before a
// manager's, because using a manager's right is recorded and stops the viewer from revising the
// task.
func (e *edit) mayAddSeat(step *Step, seat *Seat, options seatOptions) (invited bool, err error) {
	if !Decides(seat.Role) {
		return false, e.asEditorOrManager("addSeat")
	}
	if !e.Task.IsAuthor(e.me()) {
		return false, e.asManager("addSeat", "seat someone in a deciding role")
	}
	refusal := e.mayInvite(step, seat, options)
	if refusal == nil {
		return true, nil
	}
	if e.asManager("addSeat", "seat someone") == nil {
		return false, nil
	}
	return false, refusal
}

func (e *edit) asEditorOrManager(mutation string) error {
	refusal := e.viewer.mayEdit(e.Task, "change its watchers and collaborators (its managers may too)")
	if refusal == nil || e.asManager(mutation, "change seats") == nil {
		return nil
	}
	return refusal
}

// mayInvite checks an author's invitation, which can only ever add a decider
// whom the workflow allows.
func (e *edit) mayInvite(step *Step, seat *Seat, options seatOptions) error {
	offers := filter(step.Invitations, func(i Invitation) bool { return i.Role == seat.Role })
	switch {
	case len(offers) == 0:
		return Refuse(Forbidden, "step %q does not let an author invite anyone as %s; ask a manager to add the seat", step.Name, seat.Role)
	case options != seatOptions{}:
		return Refuse(Forbidden, "an invitation cannot set required, position or everyStep; leave them out, or ask a manager")
	case isGroup(seat.Holder):
		return Refuse(Forbidden, "an author invites actors by name, not a group; name one of its members")
	case !slices.ContainsFunc(offers, func(i Invitation) bool { return e.dir.covers(i.From, seat.Holder) }):
		return Refuse(Forbidden, "%s cannot be invited as %s at %q; invite someone from %s", seat.Holder, seat.Role, step.Name, offers[0].From)
	}
	if why := e.slateFor(seat.Holder, step, seat.Role).whyIneligible(seat.Holder); why != "" {
		return Refuse(Forbidden, "%s cannot be invited, and %s; invite someone else", seat.Holder, why)
	}
	return e.viewer.requireScope(ScopeRequest)
}

// seatToTakeOver finds the automatic seat that is replaced when a manager chooses one actor. It
// must be the role's only task seat at that step, be held by a single actor, and have no decision.
func (e *edit) seatToTakeOver(chosen *Seat) *Seat {
	seats := e.seatIndex().inRoleOf(chosen)
	if seats.count != 1 || isGroup(chosen.Holder) || !Decides(chosen.Role) {
		return nil
	}
	seat := seats.newest
	decided := slices.ContainsFunc(e.Task.Decisions, func(d *Decision) bool {
		return d.SeatID == seat.ID || d.Holder() == seat.Holder && d.Role == seat.Role && d.Step == seat.Step
	})
	if seat.Provenance != Auto || isGroup(seat.Holder) || decided {
		return nil
	}
	return seat
}

func (c RemoveSeat) apply(e *edit) error {
	seat := e.Task.Seat(c.SeatID)
	var err error
	switch {
	case seat == nil:
		return nil
	case seat.Role == RoleRunner:
		return errRunnerSeat
	case Decides(seat.Role):
		err = e.asManager("removeSeat", "remove a seat in a deciding role")
	default:
		err = e.asEditorOrManager("removeSeat")
	}
	if err := firstError(err, e.requireOpen(), checkExpectedHolder(c.ExpectedHolder, seat)); err != nil {
		return err
	}
	e.removeSeat(seat)
	return nil
}

func (c ReplaceSeat) apply(e *edit) error {
	seat := e.Task.Seat(c.SeatID)
	switch {
	case seat == nil:
		return errNoSeat
	case seat.Role == RoleRunner:
		return errRunnerSeat
	}
	holder, err := e.dir.namedHolder(c.Holder)
	if err := firstError(e.asManager("replaceSeat", "give a seat to someone else"), e.requireOpen(), err, checkExpectedHolder(c.ExpectedHolder, seat)); err != nil {
		return err
	}
	replaced, err := reassignSeat(e.Task.Seats, *seat, holder)
	if err != nil {
		return err
	}
	e.noteReplaced(replaced, seat)
	e.Seat = e.updateSeat(replaced)
	return nil
}

var errNoSeat = Refuse(NotFound, "there is no such seat; it may have been removed, so read the seats again")

func (c EnsureSeat) apply(e *edit) error {
	step, role, from, err := e.resolveSeat(c.Step, c.Role, c.From)
	if err := firstError(e.asManager("ensureSeat", "cast a seat"), e.requireOpen(), err); err != nil {
		return err
	}
	if !Decides(role) {
		return Refuse(InvalidInput, "a %s never decides, so ensureSeat cannot choose one; use addSeat", role)
	}
	e.Seat, err = e.ensureSeat(step, role, from, c.EveryStep)
	return err
}

func (c SetRunner) apply(e *edit) error {
	step, err := e.stepOrCurrent(c.Step)
	if err := firstError(e.asAuthorOrManager("setRunner", "set this task's runner"), e.requireOpen(), err); err != nil {
		return err
	}
	seat := e.draftSeat(step, RoleRunner, "", Manual)
	existing := findSeat(e.Task.Seats, seat.sameRoleAndStep)
	if c.Actor == nil {
		if existing != nil {
			e.removeSeat(existing)
		}
		return nil
	}
	if seat.Holder, err = e.dir.namedActor(*c.Actor); err != nil {
		return err
	}
	if existing != nil {
		updated := *existing
		updated.Holder = seat.Holder
		e.updateSeat(&updated)
		return nil
	}
	if err := e.checkSeatLimit(1); err != nil {
		return err
	}
	e.addSeat(seat, seatOptions{})
	return nil
}
