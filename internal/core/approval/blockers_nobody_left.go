package approval

import "slices"

// findNobodyLeft reports an entry that waits on nobody, and that no timer will change.
func (c *count) findNobodyLeft() {
	q := c.quorum
	changesEntry := func(p PendingTimer) bool { return !c.step.Timers[p.Index].Remind }
	if len(q.Gates) == 0 || slices.ContainsFunc(c.entry.PendingTimers(c.step), changesEntry) {
		return
	}
	for _, t := range c.tallies {
		if awaited := q.awaited(t.slate); awaited != nil && awaited.anyUndecided(t) {
			return
		}
	}
	const cause = "nobody is left to decide and no gate is met"
	g := c.targetGate()
	if g == nil {
		c.block(Blocker{Code: NobodyLeft}, "%s; a manager can move the task", cause)
		return
	}
	holders := holdersOf(c.blockingDecisions(g))
	remedy := "a manager can move the task"
	if newcomersCouldMeet(g) {
		remedy = "a manager can " + seatMore + " people or move the task"
	}
	if len(holders) > 0 {
		remedy = listHolders(holders) + " can decide again, or " + remedy
	}
	c.block(Blocker{Code: NobodyLeft, Holders: holders}, "%s; to open the gate to %q, %s", cause, g.To, remedy)
}

// targetGate returns the first reachable gate that asks for support. In a step that counts only
// objections, it returns the first reachable gate. It returns nil if there is none.
func (c *count) targetGate() *GateState {
	gates := c.quorum.Gates
	i := slices.IndexFunc(gates, func(g GateState) bool { return g.Reachable && g.asksSupport() })
	if i < 0 {
		i = slices.IndexFunc(gates, func(g GateState) bool { return g.Reachable })
	}
	if i < 0 {
		return nil
	}
	return &gates[i]
}

// blockingDecisions lists the decisions that their holders could change to help a gate.
func (c *count) blockingDecisions(g *GateState) []*Decision {
	decisions := c.decisionsAgainstRules(g)
	var deciders, holders []string // Of the approvals that the gate would have if those decisions changed.
	var others []*Decision
	for _, r := range filter(g.Rules, func(r RuleState) bool { return r.Applies && r.Counts == Approvals }) {
		t := c.tallyOf(r.Role)
		for _, d := range filter(t.decisions, func(d *Decision) bool { return t.canDecide(d.Holder()) }) {
			if slices.Contains(decisions, d) {
				deciders, holders = append(deciders, d.Holder()), append(holders, d.Holder())
				continue
			}
			if d.Verdict == Approve && t.supports(d) {
				deciders, holders = append(deciders, d.Decider), append(holders, d.Holder())
			}
			if d.Verdict != Approve || d.OnBehalfOf != "" { // A delegate who fills two places is one person.
				others = append(others, d)
			}
		}
	}
	if min(len(sortedNames(deciders)), len(sortedNames(holders))) < g.MinPeople {
		return append(decisions, others...)
	}
	return decisions
}

// decisionsAgainstRules lists the decisions that their holders could change to help one of a gate's rules.
func (c *count) decisionsAgainstRules(g *GateState) []*Decision {
	var decisions []*Decision
	for _, r := range g.Rules {
		t, awaitedSeats := c.tallyOf(r.Role), r.awaitedSeats()
		inTheWay := func(d *Decision) bool {
			switch {
			case !r.Applies || !t.canDecide(d.Holder()):
				return false
			case r.Need == 0:
				return r.Counts.includes(d.Verdict)
			case r.PerSeat > 0 && !t.dir.anyCovers(awaitedSeats, d.Holder()):
				return false
			}
			return !r.Met && !r.Counts.includes(d.Verdict)
		}
		decisions = append(decisions, filter(t.decisions, inTheWay)...)
	}
	return decisions
}

// newcomersCouldMeet reports whether more approvers could meet a gate while every decision stays
// as it is. New approvers cannot outvote a veto, or meet a threshold of "all" that someone else
// prevents, or give what another seat must.
func newcomersCouldMeet(g *GateState) bool {
	return !slices.ContainsFunc(g.Rules, func(r RuleState) bool {
		share, isShare := ParseShare(r.Threshold)
		needsEveryone := r.Threshold == Rule{Threshold: All}.ThresholdText() || isShare && share.Part == share.Whole
		return r.Applies && !r.Met && (!r.Counts.isSupport() || needsEveryone || r.PerSeat > 0)
	})
}
