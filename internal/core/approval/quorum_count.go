package approval

import (
	"slices"
	"time"
)

// tally is a slate with its decisions added up.
type tally struct {
	*slate
	headcount
	approvals []*Decision // Those that count.
	given     int         // Decisions of every verdict that count.

	objections, changeRequests int
	// Of those, the ones that their holder can no longer take back by deciding again.
	fixedObjections, fixedChangeRequests int

	bySeat          *seatTally // Nil unless a rule counts the role per seat.
	shortSeatsFixed bool       // Set in a trial, to count as if every seat could give enough.
}

func (s *slate) tally() *tally {
	t := &tally{slate: s, headcount: s.headcount()}
	for _, d := range s.decisions {
		if s.supports(d) {
			t.given++
			if d.Verdict == Approve {
				t.approvals = append(t.approvals, d)
			}
		}
		if !d.Verdict.isObjection() {
			continue
		}
		fixed := 0
		if !s.canDecide(d.Holder()) {
			fixed = 1
		}
		t.objections++
		t.fixedObjections += fixed
		if d.Verdict == RequestChanges {
			t.changeRequests++
			t.fixedChangeRequests += fixed
		}
	}
	return t
}

func (t *tally) have(counts Counted) int {
	switch counts {
	case Approvals:
		return len(t.approvals)
	case Rejections:
		return t.objections
	case ChangeRequests:
		return t.changeRequests
	case Decisions:
		// Every verdict counts.
	}
	return t.given
}

// count is one recount of a task's current entry.
type count struct {
	workflow *Workflow
	entry    *Entry
	step     *Step
	tallies  []*tally
	quorum   *Quorum
	opens    *Gate     // The gate that opens, or nil.
	held     []Blocker // One for each met gate that its calendar holds.
}

func (d *Directory) count(t *Task, now time.Time) *count {
	w := d.WorkflowOf(t)
	c := &count{workflow: w, entry: t.Entry, step: w.Step(t.Entry.Step)}
	for _, s := range d.slates(t) {
		counted := s.tally()
		if c.step.CountsPerSeat(s.role) {
			counted.bySeat = counted.tallySeats()
		}
		c.tallies = append(c.tallies, counted)
	}
	c.quorum = &Quorum{EntryID: c.entry.ID, Step: c.step.Name, Gates: make([]GateState, len(c.step.Gates)), Blockers: []Blocker{}}
	for i := range c.step.Gates {
		c.quorum.Gates[i] = c.countGate(&c.step.Gates[i], c.conditionsOf(i))
	}
	c.chooseGate(d, now)
	c.setStatus()
	return c
}

func (c *count) conditionsOf(gate int) gateConditions {
	if c.entry.Conditions == nil {
		return gateConditions{}
	}
	return c.entry.Conditions[gate]
}

func (c *count) tallyOf(role string) *tally {
	return c.tallies[slices.IndexFunc(c.tallies, func(t *tally) bool { return t.role == role })]
}

func (c *count) countGate(gate *Gate, conditions gateConditions) GateState {
	g := GateState{To: gate.To, Applies: !conditions.Skipped, MinPeople: gate.MinPeople, Rules: make([]RuleState, len(gate.Rules))}
	for i, rule := range gate.Rules {
		t := c.tallyOf(rule.Role)
		r := RuleState{
			Role: rule.Role, Counts: rule.Counts, Threshold: rule.ThresholdText(),
			Applies: !slices.Contains(conditions.SkippedRules, i),
			Seated:  t.seated, Have: t.have(rule.Counts), Need: rule.Need(t.seated),
		}
		if rule.PerSeat {
			t.bySeat.countPerSeat(rule, &r)
		}
		r.Met = r.Have >= r.Need && (rule.Threshold != None || r.Have == 0)
		g.Rules[i] = r
	}

	var deciders, holders []string
	for _, t := range c.tallies {
		asked := 0
		for i, rule := range gate.Rules {
			if rule.Role == t.role && rule.Counts == Approvals && g.Rules[i].Applies {
				asked = max(asked, int(rule.Threshold), 1)
			}
		}
		if asked == 0 {
			continue
		}
		if gate.MinPeople == 0 {
			g.MinPeople += asked
		}
		for _, d := range t.approvals {
			deciders, holders = append(deciders, d.Decider), append(holders, d.Holder())
		}
	}
	g.People = min(len(sortedNames(deciders)), len(sortedNames(holders)))
	g.Met = g.Applies && g.rulesMet() && g.People >= g.MinPeople
	g.Reachable = g.Met || g.Applies && len(c.blockingRoles(&g)) == 0
	return g
}

// places lists the undecided places of the roles that are awaited.
func (c *count) places() []Place {
	var places []Place
	for _, t := range c.tallies {
		if awaited := c.quorum.awaited(t.slate); awaited != nil {
			places = append(places, awaited.places()...)
		}
	}
	return places
}
