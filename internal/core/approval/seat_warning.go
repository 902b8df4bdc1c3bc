package approval

import "slices"

// SeatWarning says why a seat in a deciding role would bring no decision that counts.
type SeatWarning string

// The warnings about a seat.
const (
	WarnContributor    SeatWarning = "CONTRIBUTOR"
	WarnPriorApprover  SeatWarning = "PRIOR_APPROVER"
	WarnInactive       SeatWarning = "INACTIVE"
	WarnNobodyEligible SeatWarning = "NOBODY_ELIGIBLE"
	WarnAlreadySeated  SeatWarning = "ALREADY_SEATED"
	WarnRoleNotCounted SeatWarning = "ROLE_NOT_COUNTED"
)

// Warning returns the reason why the seat would not help, or "" if there is none. It changes
// nothing. Only a manager may ask: an author's invitation is refused if it could not count.
func (c AddSeat) Warning(v *Viewer, t *Task) (SeatWarning, error) {
	if t == nil || !v.Sees(t) {
		return "", ErrNoTask
	}
	e := newEdit(Env{Directory: v.dir, Now: v.now}, v, t)
	if err := e.asManager("addSeat", "check a seat"); err != nil {
		return "", err
	}
	step, role, holder, err := e.resolveSeat(c.Step, c.Role, c.Holder)
	if err != nil {
		return "", err
	}
	if !Decides(role) || !valueOr(c.Required, true) {
		return "", nil // The seat is not meant to count.
	}
	return e.seatWarning(step, role, holder, valueOr(c.EveryStep, false)), nil
}

func (e *edit) seatWarning(step *Step, role, holder string, everyStep bool) SeatWarning {
	s := e.dir.slateAt(e.Task, step, role)
	if warning := s.warningAbout(holder); warning != "" {
		return warning
	}
	countsRole := func(other *Step) bool { return (everyStep || other == step) && other.gateRoles().has(role) }
	if !slices.ContainsFunc(e.workflow().Steps, countsRole) {
		return WarnRoleNotCounted
	}
	if everyStep {
		return "" // The seat can add to another step, even if it adds nothing here.
	}
	// Where each seat must approve, a seat of their own asks more of someone who is in a seated group.
	seatedAlready := slices.ContainsFunc(s.seats, func(seat *Seat) bool { return seat.Holder == holder && seat.Required })
	isNew := func(actor string) bool { return s.seatOf(actor) == nil && s.couldDecideThrough(holder, actor) }
	if seatedAlready || !step.CountsPerSeat(role) && !slices.ContainsFunc(e.dir.Members(holder), isNew) {
		return WarnAlreadySeated
	}
	return ""
}

// warningAbout says why nobody could decide through a new, required seat of a holder.
func (s *slate) warningAbout(holder string) SeatWarning {
	if isGroup(holder) {
		eligible := func(actor string) bool { return s.couldDecideThrough(holder, actor) }
		if !slices.ContainsFunc(s.dir.Members(holder), eligible) {
			return WarnNobodyEligible
		}
		return ""
	}
	switch {
	case s.contributors.has(holder):
		return WarnContributor
	case s.prior.has(holder):
		return WarnPriorApprover
	case !s.dir.active(holder):
		return WarnInactive
	}
	return ""
}

// couldDecideThrough reports whether a new, required seat of a holder would let an actor whom it covers decide.
func (s *slate) couldDecideThrough(holder, actor string) bool {
	// A group's new seat comes after the seats that the task has, so it does not undo their excuses.
	seat := s.winningSeat(actor)
	staysExcused := isGroup(holder) && seat != nil && seat.onTask() && !seat.Required && seat.Holder != holder
	return !staysExcused && s.warningAbout(actor) == ""
}

// describe continues a sentence that starts with a holder.
func (w SeatWarning) describe() string {
	switch w {
	case WarnContributor:
		return "is a contributor to this task"
	case WarnPriorApprover:
		return "approved at an earlier step"
	case WarnInactive:
		return "is not active"
	case WarnNobodyEligible:
		return "has no member who could decide"
	case WarnAlreadySeated:
		return "is seated already"
	case WarnRoleNotCounted:
		// This one is about the seat, and not about its holder.
	}
	return "would have a role that no gate of the step counts"
}
