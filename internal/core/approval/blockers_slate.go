package approval

import (
	"fmt"
	"slices"
	"strings"
)

// findSlateBlockers adds blockers when no gate that asks for support can be met. Each role is
// reported for the first gate that it makes unreachable, so following all the remedies makes the
// first such gate reachable.
func (c *count) findSlateBlockers() {
	gates := c.quorum.Gates
	if slices.ContainsFunc(gates, func(g GateState) bool { return g.asksSupport() && g.Reachable }) {
		return
	}
	for i := range gates {
		if gates[i].asksSupport() {
			c.blockOnGate(i)
		}
	}
	slices.SortStableFunc(c.quorum.Blockers, func(a, b Blocker) int {
		order := []BlockerCode{Vetoed, TooFewSeated}
		return slices.Index(order, a.Code) - slices.Index(order, b.Code)
	})
}

// blockOnGate tries the remedies in turn, each on top of those before, and offers the ones that are needed.
func (c *count) blockOnGate(gate int) {
	g := &c.quorum.Gates[gate]
	withoutVetoes := c.whatIf(func(t *tally) {
		if vetoes := t.vetoes(g); len(vetoes) > 0 {
			c.blockOnVetoes(t.role, vetoes)
			t.removeVetoes(vetoes)
		}
		c.blockOnShortSeats(t, g)
	})
	short := withoutVetoes.shortRoles(gate)
	if len(short) == 0 {
		return
	}
	excused := withoutVetoes.whatIf((*tally).excuseInactive)
	if roles := excused.whatIf((*tally).seatManyMore).shortRoles(gate); len(roles) > 0 {
		c.blockRole(TooFewSeated, roles[0], nil,
			"however many people are seated, the rules of the gate to %q cannot all be met for this task; revise it, or have a manager move it", g.To)
		return
	}

	// If the gate lacks only different people, every role is listed as short, but only the roles that
	// approve can help.
	needsMore := func(t *tally) bool {
		state := excused.countGate(&c.step.Gates[gate], c.conditionsOf(gate))
		_, approving, possible := t.couldMeet(state.Rules)
		return !possible || approving && len(excused.whatIf(seatWhereShort(state.Rules)).shortRoles(gate)) > 0
	}
	for _, t := range excused.tallies {
		actual := withoutVetoes.tallyOf(t.role)
		_, _, possible := actual.couldMeet(g.Rules)
		excuse := !possible && actual.active < actual.seated && sizeMatters(&c.step.Gates[gate], g, t.role)
		if more := needsMore(t); excuse || more {
			c.blockOnSeats(actual, excuse, more)
		}
	}
}

// seatWhereShort returns a change for whatIf that adds many people to each role that cannot meet
// its own rules.
func seatWhereShort(rules []RuleState) func(*tally) {
	return func(t *tally) {
		if _, _, possible := t.couldMeet(rules); !possible {
			t.seatManyMore()
		}
	}
}

// sizeMatters reports whether one of the role's rules needs more as its slate grows.
func sizeMatters(gate *Gate, g *GateState, role string) bool {
	for i, rule := range gate.Rules {
		if g.Rules[i].Applies && rule.Role == role && rule.GrowsWithSlate() {
			return true
		}
	}
	return false
}

// vetoes lists the objections that a "none" rule of the gate counts, and that their holders cannot take back.
func (t *tally) vetoes(g *GateState) []*Decision {
	return filter(t.decisions, func(d *Decision) bool {
		return !t.canDecide(d.Holder()) && slices.ContainsFunc(g.Rules, func(r RuleState) bool {
			return r.Applies && r.Role == t.role && r.Need == 0 && r.Counts.includes(d.Verdict)
		})
	})
}

// removeVetoes takes vetoes out of the tally's numbers.
func (t *tally) removeVetoes(vetoes []*Decision) {
	for _, d := range vetoes {
		t.objections--
		t.fixedObjections--
		if d.Verdict == RequestChanges {
			t.changeRequests--
			t.fixedChangeRequests--
		}
	}
}

func (c *count) blockOnVetoes(role string, vetoes []*Decision) {
	holders := holdersOf(vetoes)
	c.blockRole(Vetoed, role, holders,
		"an objection as %s stands from %s, who can no longer decide; a manager can supersede it", role, listHolders(holders))
}

// blockOnSeats offers to excuse the role's inactive actors, to seat more, or both.
func (c *count) blockOnSeats(t *tally, excuse, more bool) {
	var inactive []string
	if t.active < t.seated {
		inactive = t.firstActors(maxBlockerHolders, func(actor string) bool { return !t.dir.active(actor) })
	}
	if !excuse {
		cause := fmt.Sprintf("too few people can decide as %s (%d now)", t.role, t.active)
		if len(inactive) > 0 {
			cause += ", not counting the inactive " + listHolders(inactive)
		}
		c.blockRole(TooFewSeated, t.role, inactive, "%s; a manager can %s", cause, seatMore)
		return
	}
	remedy, onceNamed := canExcuse, t.stillCounted()
	if slices.ContainsFunc(inactive, func(actor string) bool { return !t.dir.Knows(actor) }) {
		remedy = "an admin can add them as active actors" // A seat cannot excuse an actor who does not exist.
		if len(onceNamed) > 0 {
			remedy = "as a first step, " + remedy
		}
	}
	if more {
		remedy += ", and a manager must also " + seatMore
	}
	var included []string
	if len(inactive) > 0 {
		included = append(included, "the inactive "+listHolders(inactive))
	}
	if onceNamed = onceNamed[:min(len(onceNamed), maxBlockerHolders-len(inactive))]; len(onceNamed) > 0 {
		included = append(included, listHolders(onceNamed)+", whom the data named earlier as a contributor")
	}
	c.blockRole(TooFewSeated, t.role, sortedNames(slices.Concat(inactive, onceNamed)),
		"the number needed as %s includes %s; %s", t.role, strings.Join(included, ", and "), remedy)
}

// blockRole adds a blocker, unless the role has one of that kind.
func (c *count) blockRole(code BlockerCode, role string, holders []string, format string, args ...any) {
	if !slices.ContainsFunc(c.quorum.Blockers, func(b Blocker) bool { return b.Code == code && *b.Role == role }) {
		c.block(Blocker{Code: code, Role: &role, Holders: holders}, format, args...)
	}
}

func holdersOf(decisions []*Decision) []string {
	var holders []string
	for _, d := range decisions {
		holders = append(holders, d.Holder())
	}
	return sortedNames(holders)
}
