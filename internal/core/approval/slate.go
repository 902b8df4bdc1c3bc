package approval

import (
	"cmp"
	"maps"
	"slices"
)

// slate says whose decisions count in one role at one step. It answers without
// expanding groups, so that a decision costs the same under a group of any size.
type slate struct {
	dir    *Directory
	role   string
	seats  []*Seat          // In order of precedence.
	direct map[string]*Seat // Of those, the ones that name an actor.
	groups []*Seat          // Of those, the ones that name a group.
	// groupOrder has the place of each holder in groups. It is nil if they are few.
	groupOrder map[string]int

	contributors names // Excluded, unless the workflow allows self-approval.
	onceNamed    names // The contributors whom only an earlier revision named.
	prior        names // Excluded where the step excludes prior approvers.

	decisions []*Decision // Active, in this role and in the current entry.
}

// slateAt builds one role's slate at any step of the task's workflow version.
func (d *Directory) slateAt(t *Task, step *Step, role string) *slate {
	w := d.WorkflowOf(t)
	return d.newSlate(t, w, step, w.SeatsAt(t, step.Name), role)
}

// slates builds the slate of each role that a gate of the current step names, by role.
func (d *Directory) slates(t *Task) []*slate {
	w := d.WorkflowOf(t)
	step := w.Step(t.Entry.Step)
	roles := step.gateRoles()
	if len(roles) == 0 {
		return nil
	}
	seats := w.SeatsAt(t, step.Name)
	slates := make([]*slate, len(roles))
	for i, role := range roles {
		slates[i] = d.newSlate(t, w, step, seats, role)
	}
	return slates
}

func (d *Directory) newSlate(t *Task, w *Workflow, step *Step, seats []*Seat, role string) *slate {
	s := &slate{dir: d, role: role, direct: map[string]*Seat{}}
	s.seats = filter(seats, func(seat *Seat) bool { return seat.Role == role })
	slices.SortStableFunc(s.seats, func(a, b *Seat) int { return cmp.Compare(seatPrecedence(a), seatPrecedence(b)) })
	for _, seat := range s.seats {
		if isGroup(seat.Holder) {
			s.groups = append(s.groups, seat)
		} else {
			s.direct[seat.Holder] = seat
		}
	}
	if len(s.groups) > fewGroups {
		s.groupOrder = make(map[string]int, len(s.groups))
		for i, seat := range s.groups {
			s.groupOrder[seat.Holder] = i
		}
	}
	if !w.AllowSelfApproval {
		s.contributors, s.onceNamed = t.Contributors, t.OnceNamed
	}
	if step.ExcludePriorApprovers {
		s.prior = t.priorApprovers(step.Name)
	}
	if step.Name == t.Entry.Step {
		s.decisions = filter(t.Decisions, func(d *Decision) bool { return d.Role == role && d.EntryID == t.Entry.ID })
	}
	return s
}

// seatPrecedence orders seats that cover one actor: a task seat beats a step seat,
// then a direct seat beats a group's.
func seatPrecedence(s *Seat) int {
	rank := 0
	if !s.onTask() {
		rank += 2
	}
	if isGroup(s.Holder) {
		rank++
	}
	return rank
}

// fewGroups is the most group seats that are always searched one by one.
const fewGroups = 8

// groupSeat returns the strongest of the group seats that cover an actor, or nil. It goes through
// the seats or through the actor's groups, whichever are fewer.
func (s *slate) groupSeat(actor string) *Seat {
	candidates := s.groups
	if s.groupOrder != nil {
		if holders := s.dir.storedHolders(actor); len(holders) < len(candidates) {
			first := len(candidates)
			for _, holder := range holders {
				if i, seated := s.groupOrder[holder]; seated && i < first && s.dir.covers(holder, actor) {
					first = i
				}
			}
			candidates = candidates[first:]
		}
	}
	return findSeat(candidates, func(seat *Seat) bool { return s.dir.covers(seat.Holder, actor) })
}

// winningSeat returns the strongest of the seats that cover an actor, or nil.
func (s *slate) winningSeat(actor string) *Seat {
	direct, group := s.direct[actor], s.groupSeat(actor)
	if direct == nil || group != nil && seatPrecedence(group) < seatPrecedence(direct) {
		return group
	}
	return direct
}

func (s *slate) excludes(actor string) bool { return s.contributors.has(actor) || s.prior.has(actor) }

// seatOf returns the seat that puts an actor on the slate, or nil when they are not on it.
func (s *slate) seatOf(actor string) *Seat {
	if seat := s.winningSeat(actor); seat != nil && seat.Required && !s.excludes(actor) {
		return seat
	}
	return nil
}

// canDecide reports whether an actor is on the slate and active.
func (s *slate) canDecide(actor string) bool { return s.seatOf(actor) != nil && s.dir.active(actor) }

// whyIneligible says why an actor is not eligible, or returns "" when they are. An eligible actor
// does not have to have a seat.
func (s *slate) whyIneligible(actor string) string {
	seat := s.winningSeat(actor)
	switch {
	case s.contributors.has(actor):
		return "is a contributor to this task"
	case s.prior.has(actor):
		return "is a prior approver, from an earlier step"
	case seat != nil && !seat.Required:
		return "is excused: their seat as " + s.role + " is not required"
	case !s.dir.active(actor):
		return "is not active"
	}
	return ""
}

// supports reports whether a decision counts as an approval or as a decision given.
func (s *slate) supports(d *Decision) bool {
	return s.canDecide(d.Holder()) && !s.excludes(d.Decider)
}

// decisionFor returns the active decision in a holder's place, or nil.
func (s *slate) decisionFor(holder string) *Decision {
	return findDecision(s.decisions, func(d *Decision) bool { return d.Holder() == holder })
}

// decisionBy returns the active decision that an actor made, in whoever's place, or nil.
func (s *slate) decisionBy(decider string) *Decision {
	return findDecision(s.decisions, func(d *Decision) bool { return d.Decider == decider })
}

func findDecision(decisions []*Decision, match func(*Decision) bool) *Decision {
	if i := slices.IndexFunc(decisions, match); i >= 0 {
		return decisions[i]
	}
	return nil
}

// decidedHolders returns the holders whose place has a valid decision. If a delegate decided and
// has since been excluded, the place has to be filled again.
func (s *slate) decidedHolders() names {
	var holders []string
	for _, d := range s.decisions {
		if d.Verdict.isObjection() || !s.excludes(d.Decider) {
			holders = append(holders, d.Holder())
		}
	}
	return sortedNames(holders)
}

// singledOut lists the actors whom a seat names or the task excludes, each once.
func (s *slate) singledOut() []string {
	excluded := sortedNames(slices.Concat(s.contributors, s.prior))
	return slices.AppendSeq(filter(excluded, func(actor string) bool { return s.direct[actor] == nil }), maps.Keys(s.direct))
}

// correctionFor is 1 for an actor who is on the slate although the group seats alone would not put
// them there, -1 for the opposite, and otherwise 0.
func (s *slate) correctionFor(actor string) (by int) {
	if s.seatOf(actor) != nil {
		by++
	}
	if seat := s.groupSeat(actor); seat != nil && seat.Required {
		by--
	}
	return by
}

// firstActors lists, by id, up to limit of the actors on the slate that keep accepts.
func (s *slate) firstActors(limit int, keep func(actor string) bool) []string {
	return s.firstActorsOf(s.seats, limit, keep)
}

// firstActorsOf is like firstActors, for only the actors whom some of the slate's seats cover.
func (s *slate) firstActorsOf(seats []*Seat, limit int, keep func(actor string) bool) []string {
	var actors []string
	for _, seat := range seats {
		if !seat.Required {
			continue
		}
		taken := 0
		for _, actor := range s.dir.Members(seat.Holder) {
			if taken == limit {
				break
			}
			if s.seatOf(actor) != nil && keep(actor) {
				actors = append(actors, actor)
				taken++
			}
		}
	}
	actors = sortedNames(actors)
	return actors[:min(limit, len(actors))]
}

// Voter is one actor in one role on the slate.
type Voter struct {
	Actor    *Actor
	Role     string
	Seat     *Seat
	Decision *Decision // Nil while undecided.
}

// WorkflowOf returns the workflow version that a task is in.
func (d *Directory) WorkflowOf(t *Task) *Workflow { return d.workflows.at(t.Entry.WorkflowID) }

// Slate lists up to limit of those whose decisions count at the task's step, by
// role and then actor. An empty role means every role.
func (d *Directory) Slate(t *Task, role string, limit int) []*Voter {
	voters := []*Voter{}
	for _, s := range d.slates(t) {
		if role != "" && role != s.role {
			continue
		}
		for _, actor := range s.firstActors(limit-len(voters), func(string) bool { return true }) {
			voters = append(voters, &Voter{d.ActorOrUnknown(actor), s.role, s.seatOf(actor), s.decisionFor(actor)})
		}
	}
	return voters
}

// Seated reports whether a task is open and has an actor on its current slate, in any role.
// The actor need not be active, and may have decided already.
func (d *Directory) Seated(t *Task, actor string) bool {
	return t.Open() && slices.ContainsFunc(d.slates(t), func(s *slate) bool { return s.seatOf(actor) != nil })
}
