package approval

import (
	"slices"
	"time"
)

// Quorum says how close an entry is to each of its gates, and what blocks it.
type Quorum struct {
	EntryID  string       `json:"entryId"`
	Step     string       `json:"step"`
	Status   QuorumStatus `json:"status"`
	Gates    []GateState  `json:"gates"`
	Blockers []Blocker    `json:"blockers"`
}

// QuorumStatus summarizes a quorum.
type QuorumStatus string

// The statuses of a quorum.
const (
	NoGates QuorumStatus = "NO_GATES"
	Waiting QuorumStatus = "WAITING"
	Stuck   QuorumStatus = "STUCK"
	Met     QuorumStatus = "MET"
)

// GateState is one gate, counted.
type GateState struct {
	To        string      `json:"to"`
	Applies   bool        `json:"applies"`
	Met       bool        `json:"met"`
	Reachable bool        `json:"reachable"`
	People    int         `json:"people"`
	MinPeople int         `json:"minPeople"`
	Rules     []RuleState `json:"rules"`
}

// RuleState is one rule, counted.
type RuleState struct {
	Role      string  `json:"role"`
	Counts    Counted `json:"counts"`
	Threshold string  `json:"threshold"`
	Applies   bool    `json:"applies"`
	Seated    int     `json:"seated"`
	Have      int     `json:"have"`
	Need      int     `json:"need"`
	Met       bool    `json:"met"`

	// These are set for a rule that counts per seat. Its Have and Need count seats.
	PerSeat int            `json:"perSeat,omitempty"` // How many approvals each seat must give.
	InOrder bool           `json:"inOrder,omitempty"`
	Seats   []SeatProgress `json:"seats,omitempty"` // By position.
}

// equal compares two counts of the same rule.
func (r RuleState) equal(other RuleState) bool {
	return r.Applies == other.Applies && r.Seated == other.Seated && r.Have == other.Have && r.Need == other.Need &&
		r.Met == other.Met && slices.Equal(r.Seats, other.Seats)
}

// isSupport reports whether this kind of decision supports a task. Support counts only while its
// holder can decide. An objection counts until it is superseded.
func (c Counted) isSupport() bool { return c == Approvals || c == Decisions }

// includes reports whether a rule of this kind counts a verdict.
func (c Counted) includes(v Verdict) bool {
	switch c {
	case Approvals:
		return v == Approve
	case Rejections:
		return v.isObjection()
	case ChangeRequests:
		return v == RequestChanges
	case Decisions:
		// Every verdict counts.
	}
	return true
}

func (g *GateState) rulesMet() bool {
	return !slices.ContainsFunc(g.Rules, func(r RuleState) bool { return r.Applies && !r.Met })
}

func (g *GateState) lacksOnlyPeople() bool { return g.Applies && !g.Met && g.rulesMet() }

// asksSupport reports whether an approval could help to meet the gate.
func (g *GateState) asksSupport() bool {
	return g.Applies && slices.ContainsFunc(g.Rules, func(r RuleState) bool { return r.Applies && r.Counts.isSupport() })
}

// skipsAllSupport reports whether the step has rules that count approvals, and none of them applies.
func (q *Quorum) skipsAllSupport() bool {
	return !slices.ContainsFunc(q.Gates, func(g GateState) bool { return g.asksSupport() }) &&
		slices.ContainsFunc(q.Gates, func(g GateState) bool {
			return slices.ContainsFunc(g.Rules, func(r RuleState) bool { return r.Counts.isSupport() })
		})
}

func (q *Quorum) equal(other *Quorum) bool {
	return other != nil && q.EntryID == other.EntryID && q.Status == other.Status &&
		slices.EqualFunc(q.Gates, other.Gates, func(a, b GateState) bool {
			return a.Applies == b.Applies && a.Met == b.Met && a.Reachable == b.Reachable &&
				a.People == b.People && a.MinPeople == b.MinPeople && slices.EqualFunc(a.Rules, b.Rules, RuleState.equal)
		}) &&
		slices.EqualFunc(q.Blockers, other.Blockers, func(a, b Blocker) bool {
			return a.Code == b.Code && a.Message == b.Message && slices.Equal(a.Holders, b.Holders) &&
				valueOr(a.Until, time.Time{}).Equal(valueOr(b.Until, time.Time{}))
		})
}
