package approval

import (
	"fmt"
	"maps"
	"slices"
)

// This file counts the rules that ask for approvals from each seat of a role. Like the rest of
// a recount, it does not expand the seated groups.

// SeatProgress is what one seat has given to a rule that counts per seat.
type SeatProgress struct {
	Holder string `json:"holder"`
	Have   int    `json:"have"`
	Need   int    `json:"need"`
}

func (p SeatProgress) met() bool { return p.Have >= p.Need }

// CountsPerSeat reports whether any rule of the step counts a role per seat.
func (s *Step) CountsPerSeat(role string) bool {
	return slices.ContainsFunc(s.Gates, func(g Gate) bool {
		return slices.ContainsFunc(g.Rules, func(r Rule) bool { return r.PerSeat && r.Role == role })
	})
}

// seatTally has the numbers of each required seat of a role.
type seatTally struct {
	holders   []string       // By position.
	approvals map[string]int // By holder: the approvals that count.
	deciders  map[string]int // By holder: how many of the actors that it covers can decide.
}

func (t *tally) tallySeats() *seatTally {
	required := filter(t.seats, func(s *Seat) bool { return s.Required })
	slices.SortFunc(required, compareSeats)
	result := &seatTally{approvals: map[string]int{}, deciders: t.decidersBySeat()}
	for _, seat := range required {
		result.holders = append(result.holders, seat.Holder)
	}
	for _, d := range t.approvals {
		for _, holder := range t.dir.HoldersOf(d.Holder()) {
			result.approvals[holder]++
		}
	}
	return result
}

// decidersBySeat starts from the counts for the group seats alone, and corrects them for the few
// actors whom the task names or excludes.
func (s *slate) decidersBySeat() map[string]int {
	counts := s.decidersByGroupSeat()
	for _, actor := range s.singledOut() {
		if s.canDecide(actor) {
			counts[actor] = 1
		}
		by := s.correctionFor(actor)
		if by == 0 || !s.dir.active(actor) {
			continue
		}
		for _, holder := range s.dir.HoldersOf(actor) {
			if isGroup(holder) {
				counts[holder] += by
			}
		}
	}
	return counts
}

// decidersByGroupSeat counts the active members of each seated group, without those whom a group
// seat excuses. Only the excused groups are expanded, and the directory caches that result.
func (s *slate) decidersByGroupSeat() map[string]int {
	counts := make(map[string]int, len(s.seats))
	for _, seat := range s.groups {
		counts[seat.Holder] = s.dir.heads.at(seat.Holder).active
	}
	excusing := filter(s.groups, func(seat *Seat) bool { return !seat.Required })
	if len(excusing) == 0 {
		return counts
	}
	key := "by seat: " + s.groupSeatsKey()
	if known, ok := s.dir.headcounts.load(key); ok {
		return maps.Clone(known.(map[string]int))
	}
	for _, seat := range excusing {
		for _, actor := range s.dir.Members(seat.Holder) {
			if s.groupSeat(actor) != seat || !s.dir.active(actor) {
				continue
			}
			for _, holder := range s.dir.HoldersOf(actor) {
				if _, seated := counts[holder]; seated {
					counts[holder]--
				}
			}
		}
	}
	s.dir.headcounts.store(key, maps.Clone(counts))
	return counts
}

// countPerSeat fills in the state of a rule that counts per seat. Its Have and Need count seats.
func (t *seatTally) countPerSeat(rule Rule, r *RuleState) {
	r.PerSeat, r.InOrder = int(rule.Threshold), rule.InOrder
	r.Have, r.Need = 0, max(len(t.holders), 1)
	for _, holder := range t.holders {
		progress := SeatProgress{Holder: holder, Have: t.approvals[holder], Need: r.PerSeat}
		if r.Seats = append(r.Seats, progress); progress.met() {
			r.Have++
		}
	}
}

// shortSeats lists, by position, the holders of the seats that cannot give that many approvals.
func (t *tally) shortSeats(approvals int) []string {
	if t.bySeat == nil || t.shortSeatsFixed {
		return nil
	}
	return filter(t.bySeat.holders, func(holder string) bool { return t.bySeat.deciders[holder] < approvals })
}

// blockOnShortSeats names the role's seats that cannot give what a gate asks of each. The tally,
// which must be a trial, then counts as if a manager had dealt with them.
func (c *count) blockOnShortSeats(t *tally, g *GateState) {
	need := 0
	for _, r := range g.Rules {
		if r.Applies && r.Role == t.role {
			need = max(need, r.PerSeat)
		}
	}
	short := t.shortSeats(need)
	if len(short) == 0 {
		return
	}
	t.shortSeatsFixed = true
	approvals := "an approval"
	if need > 1 {
		approvals = fmt.Sprintf("%d approvals", need)
	}
	cause := t.whyShort(short[0])
	if len(short) > 1 {
		cause = listHolders(short) + " have too few people who can decide"
	}
	remedy := canExcuse + ", and seat others in their place"
	if slices.ContainsFunc(short, func(holder string) bool { return !t.dir.Knows(holder) }) {
		remedy = "as a first step, an admin can add them to the directory" // A seat cannot excuse a holder that does not exist.
	}
	c.blockRole(TooFewSeated, t.role, sortedNames(short), "each seat as %s must give %s, but %s; %s", t.role, approvals, cause, remedy)
}

func (t *tally) whyShort(holder string) string {
	switch n := t.bySeat.deciders[holder]; {
	case !isGroup(holder) && n == 0:
		return holder + " " + t.whyIneligible(holder)
	case !isGroup(holder):
		return holder + " is only one person"
	case n == 0:
		return "nobody in " + holder + " can decide on this task"
	default:
		return fmt.Sprintf("only %d in %s can decide on this task", n, holder)
	}
}

// awaitedSeats lists the holders of the seats that have not given enough to a rule that counts per
// seat. If the rule asks in order, that is only the first of them.
func (r *RuleState) awaitedSeats() []string {
	var holders []string
	for _, progress := range r.Seats {
		if progress.met() {
			continue
		}
		if holders = append(holders, progress.Holder); r.InOrder {
			break
		}
	}
	return holders
}
