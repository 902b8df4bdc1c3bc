package approval_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
)

// The claims that the property test can find broken.
const (
	promise1 = "promise 1, no approval without quorum"
	promise2 = "promise 2, an open gate moves the task exactly once"
	promise3 = "promise 3, an action runs at most once per attempt"
	promise4 = "promise 4, nothing acknowledged is lost and a refusal has no effect"
	chained  = "the event chain"
	viewed   = "what is shown of a task"
)

// replay rebuilds tasks from the records of their events, and checks that each
// event could follow from those before it.
type replay struct {
	t      *rapid.T
	tasks  map[string]*naiveTask
	chains map[string]string
	cursor int64
}

func (r *replay) require(holds bool, claim, format string, args ...any) {
	r.t.Helper()
	if !holds {
		r.t.Fatalf("broken: "+claim+": "+format, args...)
	}
}

func (r *replay) read(dir *Directory, stored *Event) {
	e, err := ParseEvent(stored.Record, stored.Hash)
	r.require(err == nil, chained, "%v", err)
	sum := sha256.Sum256([]byte(r.chains[e.TaskID] + e.Record))
	r.require(e.Hash == hex.EncodeToString(sum[:]), chained, "wrong hash on %s", e.Record)
	r.require(e.Cursor == r.cursor+1, chained, "after %d comes %s", r.cursor, e.Record)
	r.chains[e.TaskID], r.cursor = e.Hash, e.Cursor
	if e.TaskID == "" {
		return
	}
	if e.Type == TaskCreated {
		r.tasks[e.TaskID] = &naiveTask{
			id: e.TaskID, author: cmp.Or(e.RequestedFor, e.Actor), data: e.Data, revision: 1, entries: map[string]*naiveEntry{},
			contributors: map[string]bool{e.Actor: true, cmp.Or(e.RequestedFor, e.Actor): true},
			named:        map[string]bool{},
			deciders:     map[string]bool{}, approvers: map[string][]string{},
			answers: map[string]StepAnswers{}, written: e.Data, amenders: map[string]bool{}, interveners: map[string]bool{},
		}
	}
	n := naive{r.tasks[e.TaskID], dir, e.At}
	if e.Intervention != "" {
		r.require(!n.amenders[e.Actor], promise1, "managed after amending: %s", e.Record)
		n.interveners[e.Actor] = true
	}
	switch e.Type {
	case TaskCreated:
		n.enter(e)
	case TaskRevised:
		if e.Amendment != nil {
			r.amended(n, e)
		} else {
			n.contributors[e.Actor] = true
			if string(e.Data) != string(n.data) {
				n.written = e.Data
			}
		}
		n.data = e.Data
		clear(n.answers)
		n.nameContributors()
		n.revision++
		n.forgetReview()
	case TaskMoved:
		r.moved(n, e)
	case TaskWasClosed:
		r.require(n.outcome == "", promise2, "closed twice: %s", e.Record)
		r.require(e.Outcome == Cancelled || e.Outcome == n.step().Outcome, promise1, "closed away from a final step: %s", e.Record)
		n.outcome, n.entry.ended = e.Outcome, e.Outcome == Cancelled
	case SeatAdded:
		n.seats = append(n.seats, e.Seat)
	case SeatUpdated:
		n.seats[slices.IndexFunc(n.seats, func(s *Seat) bool { return s.ID == e.Seat.ID })] = e.Seat
	case SeatRemoved:
		n.seats = slices.DeleteFunc(n.seats, func(s *Seat) bool { return s.ID == e.Seat.ID })
	case DecisionRecorded:
		r.decided(n, e)
	case DecisionSuperseded:
		r.superseded(n, e)
	case DecisionCleared:
		r.require(e.Intervention != "" || e.Reason != nil || n.entry.markers[0].Kind == ActionClearDecisions && n.entry.markers[0].State == Pending,
			promise4, "cleared by neither a manager nor an action: %s", e.Record)
		n.decisions = slices.DeleteFunc(n.decisions, func(d *Decision) bool { return d.ID == e.Decision.ID })
	case QuorumChanged:
		r.require(e.Quorum.EntryID == n.entry.id && asJSON(e.Quorum) != asJSON(n.entry.quorum), chained, "unnecessary event %s", e.Record)
		n.entry.quorum = e.Quorum
		n.recordCounted()
	case MarkerChanged:
		r.marked(n, e)
	case TaskCommented, TaskReminded:
	// These change nothing in the task.
	case TaskDeleted, WorkflowApplied, WorkflowArchived, StepSeatChanged, ActorChanged, GroupChanged, TokenChanged, WebhookChanged, CalendarChanged, KeyChanged, SpaceChanged:
		r.require(false, chained, "an admin's event is in a task's chain: %s", e.Record)
	}
	if e.Content != nil {
		r.require(n.dataFits(), promise1, "data that fails its checks was accepted: %s", e.Record)
	}
}

func (n naive) enter(e *Event) {
	entry := &naiveEntry{id: e.EntryID, workflow: e.Workflow, version: e.Version, step: e.Step, sequence: 1, began: e.At}
	for _, earlier := range n.entries {
		if earlier.workflow == entry.workflow && earlier.step == entry.step {
			entry.sequence++
		}
	}
	n.entry, n.entries[entry.id], n.outcome = entry, entry, ""
	n.startTimers()
	n.nameContributors()
	for i, action := range n.step().OnEnter {
		entry.markers = append(entry.markers, Marker{EntryID: entry.id, Position: i, Kind: action.Kind, State: Pending})
		entry.attempts = append(entry.attempts, action.Attempts)
	}
}

func (r *replay) moved(n naive, e *Event) {
	left, w, step := n.entry, n.workflow(), n.step()
	r.require(e.FromStep == left.step && n.entries[e.EntryID] == nil, promise2, "the task was at %s: %s", left.step, e.Record)
	r.require(left.quorum != nil, chained, "entry %s had no QUORUM_CHANGED", left.id)
	r.require(e.Cause == CauseTimer || e.Cause == CauseJobFailed || n.deadline() == nil, promise1, "moved after its deadline: %s", e.Record)
	r.require(e.Cause == CauseManual || n.outcome == "", promise2, "a closed task moved: %s", e.Record)
	justified := false
	switch e.Cause {
	case CauseCreated:
		// Creating a task is never a move.
	case CauseGate:
		justified = n.opens() == e.Step
	case CauseSubmitted:
		justified = step.OnSubmit == e.Step && !slices.ContainsFunc(left.markers, func(m Marker) bool { return m.State != Finished })
		n.contributors[e.Actor] = true
	case CauseRevised:
		justified = e.Step == reviewStart(w) && !editStaysAt(w, left.step)
	case CauseTimer:
		justified = n.deadline() != nil && n.deadline().To == e.Step
	case CauseJobFailed:
		justified = slices.ContainsFunc(left.markers, func(m Marker) bool { return m.State == Failed && step.OnEnter[m.Position].OnFailure == e.Step })
	case CauseManual:
		justified = n.dir.Actor(e.Actor).Admin || slices.Contains(n.expand(w.Managers...), e.Actor) && !n.contributors[e.Actor]
	}
	r.require(justified, promise1, "nothing justifies this move: %s", e.Record)

	if e.Cause == CauseGate {
		n.keepAnswers()
	}
	redone := n.followMove(e)
	n.dropAnswers(n.dir.Workflow(e.Workflow, &e.Version), e.Step)
	r.require(e.Rework == redone(left.step), chained, "wrong about rework: %s", e.Record)
	for i, d := range n.decisions {
		at := slices.IndexFunc(n.reworked, func(other *Decision) bool { return other.ID == d.ID })
		r.require(at >= 0 || d.SupersededAt != nil || !redone(d.Step), promise1, "decision %s survived rework", d.ID)
		if at >= 0 {
			r.require(redone(d.Step), promise4, "decision %s was superseded though its step is not redone", d.ID)
			n.decisions[i] = n.reworked[at]
		}
	}
	left.ended, n.reworked = true, nil
	n.enter(e)
}

func (r *replay) decided(n naive, e *Event) {
	d := e.Decision
	r.require(n.outcome == "" && d.EntryID == n.entry.id && d.Revision == n.revision && n.deadline() == nil, promise1, "decided too late: %s", e.Record)
	seat := n.slate(d.Role)[holderOf(d)]
	r.require(seat != nil && seat.ID == d.SeatID && slices.Contains(n.roles(), d.Role) && d.Decider == e.Actor && n.active(d.Decider),
		promise1, "decided without a seat: %s", e.Record)
	r.require(d.OnBehalfOf == "" || n.standsIn(d.Decider, d.OnBehalfOf, d.Role), promise1, "stood in without the right: %s", e.Record)
	for _, other := range n.standing() {
		r.require(other.Role != d.Role || other.Decider != d.Decider && holderOf(other) != holderOf(d), promise1, "counted twice: %s", e.Record)
	}
	r.checkGiven(n, e)
	n.decisions, n.deciders[d.Decider] = append(n.decisions, d), true
}

func (r *replay) superseded(n naive, e *Event) {
	d := e.Decision
	i := slices.IndexFunc(n.decisions, func(other *Decision) bool { return other.ID == d.ID && other.SupersededAt == nil })
	r.require(i >= 0, promise4, "superseded what was not active: %s", e.Record)
	editedInPlace := d.Revision < n.revision && editStaysAt(n.workflow(), n.entry.step)
	if d.SupersededBy == Rework && !editedInPlace {
		n.reworked = append(n.reworked, d)
		return
	}
	r.require(map[SupersedeCause]bool{
		Rework:    editedInPlace,
		Withdrawn: e.Actor == d.Decider && d.EntryID == n.entry.id,
		Replaced:  (e.Actor == d.Decider || e.Actor == holderOf(d)) && d.EntryID == n.entry.id,
		ByManager: n.dir.Actor(e.Actor).Admin || slices.Contains(n.expand(n.workflow().Managers...), e.Actor) && !n.contributors[e.Actor],
	}[d.SupersededBy], promise4, "superseded without the right: %s", e.Record)
	n.decisions[i] = d
}

func (r *replay) marked(n naive, e *Event) {
	m := *e.Marker
	entry := n.entries[m.EntryID]
	was := entry.markers[m.Position]
	inTurn := !entry.ended && !slices.ContainsFunc(entry.markers[:m.Position], func(m Marker) bool { return m.State != Finished })
	if was.State == Failed && e.Intervention == "retryMarker" {
		was.State, entry.attempts[m.Position] = Pending, was.Epoch+1
	}
	allowed, epoch := false, was.Epoch
	switch {
	case m.State == Skipped:
		// A failed casting that a timer's seat has reset is pending again, which has no event.
		allowed = was.State == Pending || was.State == Ready || was.State == Failed && m.Kind != ActionJob
	case m.Kind != ActionJob:
		allowed = inTurn && was.State != Finished && (m.State == Finished || m.State == Failed)
	case m.State == InProgress:
		epoch++
		allowed = inTurn && was.State == Ready && epoch <= entry.attempts[m.Position]
	case was.State == Pending:
		allowed = inTurn && m.State == Ready
	case was.State == InProgress:
		expired := !e.At.Before(*was.LeaseExpiresAt)
		again := m.State != Finished && inTurn && epoch < entry.attempts[m.Position]
		allowed = (m.State == Ready) == again && (expired && e.Actor == "" && m.State != Finished || !expired && e.Actor == was.ClaimedBy)
		if w := n.dir.Workflow(entry.workflow, &entry.version); !expired && preparesContent(w, entry.step) {
			n.contributors[e.Actor] = true
		}
	}
	r.require(allowed && m.Epoch == epoch, promise3, "from %s in epoch %d: %s", was.State, was.Epoch, e.Record)
	entry.markers[m.Position] = m
}
