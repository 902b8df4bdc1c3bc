package approval

import "slices"

// resolveSeat checks the names of a seat. The step defaults to the next in
// the flow whose gates name the role, or else to the current one.
func (e *edit) resolveSeat(stepName *string, role, holder string) (step *Step, _, _ string, err error) {
	w := e.workflow()
	if role, err = w.namedSeatRole(role); err != nil {
		return nil, "", "", err
	}
	if holder, err = e.dir.namedHolder(holder); err != nil {
		return nil, "", "", err
	}
	if stepName == nil {
		if step = e.nextStepFor(role); step != nil {
			return step, role, holder, nil
		}
	}
	step, err = e.stepOrCurrent(stepName)
	return step, role, holder, err
}

// draftSeat describes a new task seat. addSeat gives it an id and a position.
func (e *edit) draftSeat(step *Step, role, holder string, provenance Provenance) *Seat {
	return &Seat{Workflow: e.Task.Entry.Workflow, Step: step.Name, Role: role, Holder: holder, Required: true, Provenance: provenance}
}

var errTooManySeats = Refuse(LimitExceeded, "a task has at most %d seats of its own; seat a group instead", maxTaskSeats)

func (e *edit) checkSeatLimit(seats int) error {
	if seats > 0 && len(e.Task.Seats)+seats > maxTaskSeats {
		return errTooManySeats
	}
	return nil
}

func (e *edit) addSeat(draft *Seat, options seatOptions) *Seat {
	t, index := e.Task, e.seatIndex()
	draft.ID, draft.CreatedAt, draft.Position = t.newPartID(e.env.Now), e.env.Now, index.inRoleOf(draft).nextPosition
	seat := options.applyTo(*draft)
	t.Seats = index.add(seat)
	e.emit(Event{Type: SeatAdded, Seat: seat})
	e.resetFailedAction(seat.Role)
	return seat
}

// updateSeat replaces the stored seat that has the same id, if the two differ.
func (e *edit) updateSeat(seat *Seat) *Seat {
	e.updateSeats([]*Seat{seat})
	return seat
}

func (e *edit) updateSeats(updated []*Seat) {
	if len(updated) == 0 {
		return
	}
	byID := seatsByID(updated)
	e.Task.Seats = slices.Clone(e.Task.Seats)
	for i, old := range e.Task.Seats {
		if seat := byID[old.ID]; seat != nil && *seat != *old {
			e.Task.Seats[i] = seat
			e.emit(Event{Type: SeatUpdated, Seat: seat})
			e.resetFailedAction(seat.Role)
		}
	}
}

func (e *edit) removeSeat(seat *Seat) { e.removeSeats([]*Seat{seat}) }

func (e *edit) removeSeats(removed []*Seat) {
	byID := seatsByID(removed)
	e.Task.Seats = filter(e.Task.Seats, func(s *Seat) bool { return byID[s.ID] == nil })
	for _, seat := range removed {
		e.emit(Event{Type: SeatRemoved, Seat: seat})
	}
}

func seatsByID(seats []*Seat) map[string]*Seat {
	return mapWithAll(nil, seats, func(s *Seat) (string, *Seat) { return s.ID, s })
}
