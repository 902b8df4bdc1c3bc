package approval

import "slices"

// substitute runs an AddSeat that names InsteadOf. It seats one holder and excuses the other in one change,
// so no gate opens in between. That works also for someone who is seated by the workflow or through a group.
//
// A substitute who could not count is refused, because the excuse alone would lower the number needed.
func (c AddSeat) substitute(e *edit, step *Step, role, holder string) error {
	absent, err := e.dir.namedHolder(*c.InsteadOf)
	if err := firstError(e.asManager("addSeat", "seat someone instead of another"), e.requireOpen(), err); err != nil {
		return err
	}
	if !Decides(role) || !valueOr(c.Required, true) || valueOr(c.EveryStep, false) {
		return Refuse(InvalidInput, "insteadOf is for a required seat in a deciding role at one step; leave out required and everyStep, or use replaceSeat")
	}
	s := e.dir.slateAt(e.Task, step, role)
	holds := func(seat *Seat) bool { return seat.Holder == absent && seat.Required }
	seat := s.winningSeat(absent)
	if !slices.ContainsFunc(s.seats, holds) && (seat == nil || !seat.Required) {
		return Refuse(Conflict, "%s has no required seat as %s at %q; read the seats again", absent, role, step.Name)
	}
	if warning := e.seatWarning(step, role, holder, false); warning != "" {
		return Refuse(Conflict, "%s %s, and so cannot take the place of %s; choose someone else", holder, warning.describe(), absent)
	}
	added, err := e.setSeat(e.draftSeat(step, role, holder, Manual), seatOptions{required: new(true), position: c.Position})
	if err != nil {
		return err
	}
	e.Seat = added
	_, err = e.setSeat(e.draftSeat(step, role, absent, Manual), seatOptions{required: new(false)})
	return err
}

// setSeat adds a task seat, or updates the one with the same step, role and holder.
func (e *edit) setSeat(draft *Seat, options seatOptions) (*Seat, error) {
	if existing := sameSeat(e.Task.Seats, draft); existing != nil {
		updated := options.applyTo(*existing)
		updated.Provenance = Manual
		return e.updateSeat(updated), nil
	}
	if err := e.checkSeatLimit(1); err != nil {
		return nil, err
	}
	return e.addSeat(draft, options), nil
}
