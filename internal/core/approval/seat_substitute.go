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
	own := findSeat(s.seats, func(seat *Seat) bool { return seat.Holder == absent && seat.Required })
	if seat := s.winningSeat(absent); own == nil && (seat == nil || !seat.Required) {
		return Refuse(Conflict, "%s has no required seat as %s at %q; read the seats again", absent, role, step.Name)
	}

	steps, options := []*Step{step}, seatOptions{required: new(true), position: c.Position}
	if own != nil && c.Position == nil && step.CountsPerSeat(role) {
		options.position = &own.Position // It says when the seat is asked.
	}
	if own != nil && own.EveryStep && own.Step == step.Name {
		// This very seat becomes the excuse, and so it excuses at the other steps too.
		steps, options.everyStep = append(steps, e.otherStepsOf(own)...), new(true)
	}
	refuse := func(at *Step, why string) error {
		return Refuse(Conflict, "%s %s, and so cannot take the place of %s at %q; choose someone else", holder, why, absent, at.Name)
	}
	for _, at := range steps {
		if warning := e.seatWarning(at, role, holder, false); warning != "" {
			return refuse(at, warning.describe())
		}
	}

	if e.Seat, err = e.setSeat(e.draftSeat(step, role, holder, Manual), options); err != nil {
		return err
	}
	if _, err := e.setSeat(e.draftSeat(step, role, absent, Manual), seatOptions{required: new(false)}); err != nil {
		return err
	}
	for _, at := range steps {
		if !slices.ContainsFunc(e.dir.Members(holder), e.dir.slateAt(e.Task, at, role).canDecide) {
			return refuse(at, "would be excused")
		}
	}
	return nil
}

// otherStepsOf lists the steps, besides its own, at which a task seat is in force and a gate counts its role.
func (e *edit) otherStepsOf(seat *Seat) []*Step {
	w := e.workflow()
	return filter(w.Steps, func(step *Step) bool {
		return step.Name != seat.Step && step.gateRoles().has(seat.Role) && seatByID(w.SeatsAt(e.Task, step.Name), seat.ID) != nil
	})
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
