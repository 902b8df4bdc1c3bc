package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quorate/quorate/internal/core/approval"
)

// Claim says which approvals a task must have whenever it gets to a step.
type Claim struct {
	If       approval.Condition // Nil when the claim is about all content.
	Reaching string
	People   int
	Roles    []string
}

// progress is what the search has learned about one claim.
type progress struct {
	reachedAtAll bool
	reached      bool // With the condition true.
	breach       *breach
}

type breach struct {
	message string
	script  []string
	length  int
}

func (s *searcher) allBreachedWithin(length int) bool {
	return !slices.ContainsFunc(s.progress, func(p progress) bool { return p.breach == nil || p.breach.length > length })
}

// checkClaims checks the claims at every step that a change enters, including those that it only passes through.
// It follows the events, because a later move of the same change may supersede the decisions.
func (s *searcher) checkClaims(next *state, decisions []*approval.Decision, change *approval.Change) {
	for i, event := range change.Events {
		switch event.Type {
		case approval.DecisionRecorded:
			decisions = append(slices.Clip(decisions), event.Decision)
		case approval.DecisionSuperseded, approval.DecisionCleared:
			decisions = slices.DeleteFunc(slices.Clone(decisions), func(d *approval.Decision) bool { return d.ID == event.Decision.ID })
		case approval.TaskCreated, approval.TaskMoved:
			next.recordUncounted(decisions, change)
			s.checkArrival(next, event.Step, decisions)
		case approval.TaskRevised:
			// An edit that stays in place brings new content to the step too.
			if !slices.ContainsFunc(change.Events[i:], func(e *approval.Event) bool { return e.Cause == approval.CauseRevised }) {
				s.checkArrival(next, event.Step, decisions)
			}
		case approval.TaskWasClosed, approval.TaskCommented, approval.TaskReminded, approval.QuorumChanged, approval.MarkerChanged,
			approval.SeatAdded, approval.SeatUpdated, approval.SeatRemoved, approval.TaskDeleted, approval.WorkflowApplied, approval.WorkflowArchived,
			approval.StepSeatChanged, approval.ActorChanged, approval.GroupChanged, approval.TokenChanged, approval.WebhookChanged, approval.KeyChanged, approval.SpaceChanged, approval.CalendarChanged:
			// These neither enter a step nor change the decisions.
		}
	}
}

func (s *searcher) checkArrival(at *state, step string, decisions []*approval.Decision) {
	for i, claim := range s.Claims {
		if claim.Reaching != step {
			continue
		}
		p, applies := &s.progress[i], s.facts.claimApplies(i, at.origin)
		p.reachedAtAll = true
		p.reached = p.reached || applies == isTrue
		if applies == isFalse || p.breach != nil && p.breach.length <= at.length {
			continue
		}
		shortfall := claim.shortfall(slices.DeleteFunc(slices.Clone(decisions), func(d *approval.Decision) bool { return !at.counted(d) }))
		if shortfall == "" {
			continue
		}
		message := fmt.Sprintf("a task can reach %q %s", step, shortfall)
		if applies == isUnknown {
			message += " (the claim's condition cannot be evaluated for this task, so the claim applies)"
		}
		p.breach = &breach{message, s.script(at), at.length}
	}
}

// recordUncounted remembers the approvals that did not count in the entries that a change ended.
func (s *state) recordUncounted(decisions []*approval.Decision, change *approval.Change) {
	for _, entry := range change.Ended {
		for _, d := range decisions {
			if counted, _ := entry.Counted(d); d.EntryID == entry.ID && !counted {
				s.uncounted = append(slices.Clip(s.uncounted), d.ID)
			}
		}
	}
}

// counted reports whether an active decision of an ended entry is an approval that counted, on the present revision.
func (s *state) counted(d *approval.Decision) bool {
	return d.Verdict == approval.Approve && d.Revision == s.task.Revision && !slices.Contains(s.uncounted, d.ID)
}

// shortfall says how the approvals fall short of the claim. It is empty when they do not.
func (c Claim) shortfall(approvals []*approval.Decision) string {
	deciders, holders, roles := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, d := range approvals {
		deciders[d.Decider], holders[d.Holder()], roles[d.Role] = true, true, true
	}
	var shortfalls []string
	// This is how a gate counts its min_people.
	switch people := min(len(deciders), len(holders)); {
	case people >= c.People:
	case people == 0:
		shortfalls = append(shortfalls, fmt.Sprintf("with nobody's approval, where the claim needs %s", plural(c.People, "person", "people")))
	default:
		shortfalls = append(shortfalls, fmt.Sprintf("with the approval of %s, where the claim needs %d", plural(people, "person", "people"), c.People))
	}
	if missing := slices.DeleteFunc(slices.Clone(c.Roles), func(role string) bool { return roles[role] }); len(missing) > 0 {
		shortfalls = append(shortfalls, "with no approval as "+strings.Join(missing, " or "))
	}
	return strings.Join(shortfalls, ", and ")
}
