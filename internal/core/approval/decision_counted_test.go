package approval_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
)

func TestCounted(t *testing.T) {
	rules{
		"follows the slate while the entry lasts, and then stays as it was": func(s *fixture) {
			left := s.decide("ana", Approve)
			s.is(s.Counted(left), true)
			s.group("ops", "bob", "cy")
			s.is(s.Counted(left), false)
			stayed := s.decide("bob", Approve)
			s.approve("cy")
			s.at("approved")
			s.group("ops", "ana")
			s.is([]bool{s.Counted(left), s.Counted(stayed)}, "[false true]")
		},
		"is false for a decision that was replaced, and true for one that rework undid later": func(s *fixture) {
			replaced, undone := s.decide("ana", Abstain), s.decide("ana", Approve)
			s.do("ava", s.revision())
			s.is([]bool{s.Counted(s.stored(replaced)), s.Counted(s.stored(undone))}, "[false true]")
		},
		"is true for an objection whose holder has left": func(s *fixture) {
			objection := s.decide("ana", Reject)
			s.deactivate("ana")
			s.is(s.Counted(objection), true)
		},
		"stays as it was on a cancelled task": func(s *fixture) {
			d := s.decide("ana", Approve)
			s.do("ava", s.cancellation())
			s.deactivate("ana")
			s.is(s.Counted(d), true)
		},
	}.run(t, twoOfOps)
}

// counts is the naive version of whether a decision of the current entry counts.
func (n naive) counts(d *Decision) bool {
	holder := holderOf(d)
	return d.SupersededAt == nil && (objects(d) || n.slate(d.Role)[holder] != nil && n.active(holder) && !n.excluded(d.Decider))
}

// recordCounted remembers what counts at a moment when the task has been recounted.
func (n naive) recordCounted() {
	if n.entry.ended {
		return
	}
	n.entry.counted = map[string]bool{}
	for _, d := range n.standing() {
		n.entry.counted[d.ID] = n.counts(d)
	}
}

// sameCounted compares every decision that the task has had, in a task that has been recounted.
func (c *checker) sameCounted(n naive) {
	n.recordCounted()
	for _, d := range n.decisions {
		c.same(promise1, "whether "+d.ID+" counted", c.world.Counted(d), n.entries[d.EntryID].counted[d.ID])
	}
}

// entersJobOfOtherKind reports whether a task enters a step whose worker is a contributor today and was none in version 1.0, or the
// reverse. That version went by a step's position in the file, and only its entries are answered from the log.
func entersJobOfOtherKind(w *World, e *Event) bool {
	if e.Type != TaskCreated && e.Type != TaskMoved {
		return false
	}
	workflow := w.Directory.Workflow(e.Workflow, &e.Version)
	step := workflow.Step(e.Step)
	early := !slices.ContainsFunc(workflow.Steps[:slices.Index(workflow.Steps, step)+1], hasGates)
	return early != preparesContent(workflow, e.Step) && slices.ContainsFunc(step.OnEnter, func(a Action) bool { return a.Kind == ActionJob })
}

// TestTheLogTellsWhatCounted compares the answers computed from the log with those that entries record.
func TestTheLogTellsWhatCounted(t *testing.T) {
	seen := map[bool]int{}
	approvaltest.Check(t, 100, func(t *rapid.T) {
		w := NewWorld(startTime)
		play(t, w, func(call approvaltest.Call) {
			// As on a running server, timers that are due fire before a change of staff, and its recount follows it.
			if call.Admin != nil {
				_ = w.Advance(0)
			}
			if _, _ = perform(w, call); call.Admin != nil {
				_ = w.Advance(0)
			}
		})
		history := w.Env().History
		var log []*Event
		byEntry := map[string][]*Decision{}
		for _, e := range w.Events {
			parsed, _ := ParseEvent(e.Record, e.Hash)
			if log = append(log, parsed); e.Type != DecisionRecorded {
				continue
			}
			if d, _ := history.Decision(e.Decision.ID); d != nil {
				byEntry[d.EntryID] = append(byEntry[d.EntryID], d)
			}
		}
		for id, decisions := range byEntry {
			entry := w.Task(decisions[0].TaskID()).Entry
			if entry.ID != id {
				entry, _ = history.Entry(id)
			}
			if !entry.Ended() || slices.ContainsFunc(log, func(e *Event) bool { return e.TaskID == entry.TaskID() && entersJobOfOtherKind(w, e) }) {
				continue
			}
			byQuorum, byLog := entry.CountedByQuorum(decisions), w.Directory.CountedByLog(entry, decisions, log)
			for _, d := range slices.DeleteFunc(slices.Clone(decisions), func(d *Decision) bool { return !d.ActiveInEntry() || objects(d) }) {
				want := w.Counted(d)
				if got, settled := byQuorum[d.ID]; settled && got != want || byLog[d.ID] != want {
					t.Fatalf("%s counted: %t, but the quorum gives %v and the log %v", d.ID, want, byQuorum, byLog)
				}
				seen[want]++
			}
		}
	})
	if (seen[true] == 0 || seen[false] == 0) && !t.Failed() {
		t.Errorf("the runs reached only %v", seen)
	}
	t.Log(seen)
}
