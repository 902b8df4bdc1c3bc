package approval_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	. "github.com/quorate/quorate/internal/core/approval"
)

// This file is a second, slow implementation of notes, answers and amendments. It knows that the
// generated workflows have one answer, "level".

func valuesOf(raw json.RawMessage) (values map[string]any) {
	_ = json.Unmarshal(raw, &values) // Absent answers have no values.
	return values
}

// checkGiven checks a decision's note and answers.
func (r *replay) checkGiven(n naive, e *Event) {
	d, step := e.Decision, n.step()
	r.require(!slices.Contains(step.RequireNote, d.Verdict) || d.Note != nil && strings.TrimSpace(*d.Note) != "", promise1, "no note: %s", e.Record)
	for _, field := range step.Answers {
		r.require(d.Verdict != Approve || !field.Required || valuesOf(d.Answers)[field.Name] != nil, promise1, "no answer: %s", e.Record)
	}
}

// keepAnswers notes the answers of the approvals that count, as a gate opens.
func (n naive) keepAnswers() {
	gate, _ := n.followGates()
	if len(n.step().Answers) == 0 || len(withoutObjections(&Step{Gates: []Gate{gate}})) == 0 {
		return
	}
	var given []string
	for _, d := range n.standing() {
		if d.Verdict == Approve && n.slate(d.Role)[holderOf(d)] != nil && n.active(holderOf(d)) && !n.excluded(d.Decider) {
			given = append(given, "{"+strings.Trim(string(d.Answers), "{}")+"}")
		}
	}
	if given = distinct(given); len(given) == 1 {
		n.answers[n.entry.step] = StepAnswers{Agreed: []byte(given[0])}
	} else if len(given) > 1 {
		n.answers[n.entry.step] = StepAnswers{Agreed: []byte("{}"), Disputed: []string{"level"}}
	}
}

// dropAnswers forgets the answers of steps that are off the path, or that a step without gates sends the task back to.
func (n naive) dropAnswers(w *Workflow, to string) {
	maps.DeleteFunc(n.answers, func(step string, _ StepAnswers) bool {
		i := slices.Index(n.path, step)
		return i < 0 || !hasGates(w.Step(to)) && mustComeTo(w, to, n.path[:i+1]...)
	})
}

// amended checks that an amendment was allowed, before the task takes its data.
func (r *replay) amended(n naive, e *Event) {
	rule, a := n.step().Amend, e.Amendment
	r.require(rule != nil && n.outcome == "" && n.deadline() == nil, promise1, "amended where nobody may: %s", e.Record)
	seated := a.OnBehalfOf == "" && n.slate(a.Role)[e.Actor] != nil || n.standsIn(e.Actor, a.OnBehalfOf, a.Role)
	r.require(seated && slices.Contains(n.roles(), a.Role), promise1, "amended without a seat: %s", e.Record)
	r.require(!n.interveners[e.Actor] && !n.interveners[a.OnBehalfOf], promise1, "amended after managing: %s", e.Record)
	for _, d := range n.decisions {
		r.require(!objects(d) || d.SupersededAt != nil || d.Decider == e.Actor, promise1, "amended past the objection of %s: %s", d.Decider, e.Record)
	}
	old, amended := valuesOf(n.data), valuesOf(e.Data)
	for _, field := range []string{"amount", "owner", "risk"} {
		listed := slices.ContainsFunc(a.Changes, func(c FieldChange) bool { return c.Field == field })
		r.require(listed == (old[field] != amended[field]), chained, "wrong about %s: %s", field, e.Record)
		r.require(!listed || slices.Contains(rule.Fields, field), promise1, "amended %s: %s", field, e.Record)
	}
	if rule.If != nil {
		allowed, err := rule.If(Facts{Data: e.Data, Before: n.written})
		r.require(allowed && err == nil, promise1, "amended too far from %s: %s", n.written, e.Record)
	}
	n.deciders[e.Actor], n.amenders[e.Actor], n.amenders[a.OnBehalfOf] = true, true, true
}

// checkAmendment checks the result of an amendment that was accepted. sent is the command.
func (c *checker) checkAmendment(sent AmendTask, change *Change) {
	task := c.tasks[change.Task.ID]
	if !slices.ContainsFunc(change.Events, func(e *Event) bool { return e.Amendment != nil }) {
		return
	}
	d := change.Decision
	c.require(d != nil || task.outcome != Approved, promise1, "an amendment got %s approved without a decision", task.id)
	c.require(d == nil || d.Step == task.entries[sent.EntryID].step && d.Revision == task.revision, promise1, "an amender approved somewhere else")
}
