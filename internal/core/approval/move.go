package approval

import (
	"fmt"
	"slices"
)

// runUntilWaiting runs the entry actions whose turn it is, recounts, and follows every
// gate that opens. It is the only place where a gate moves a task.
func (e *edit) runUntilWaiting() error {
	t := e.Task
	// A file is refused if a task could loop through it without waiting, so a task cannot pass more
	// gates at once than the file has steps.
	for range len(e.workflow().Steps) + 1 {
		if t.Entry.Ended() {
			return nil
		}
		for t.Entry.timerIsDue(e.env.Now) {
			e.fireTimer() // Its time had passed when the task entered the step.
		}
		if err := e.runActions(); err != nil {
			return err
		}
		gate := e.recount()
		if gate == nil {
			if outcome := e.step().Outcome; outcome != "" && t.Open() {
				e.close(outcome, nil)
			}
			return nil
		}
		if err := e.keepAnswers(gate); err != nil {
			return err
		}
		e.move(e.workflow(), gate.To, CauseGate, nil)
	}
	return fmt.Errorf("task %s loops through workflow %q without waiting", t.ID, t.Entry.Workflow)
}

// recount brings the entry's quorum and the task's places up to date, and
// returns the gate that would open.
func (e *edit) recount() *Gate {
	t := e.Task
	c := e.dir.count(t, e.env.Now)
	t.countedUnder = e.dir.Version + 1
	e.recordUncounted(c)
	if !c.quorum.equal(t.Entry.Quorum) {
		t.Entry.Quorum = c.quorum
		e.emit(Event{Type: QuorumChanged, Quorum: c.quorum})
	}
	if places := c.places(); !slices.Equal(places, t.Places) {
		t.Places, e.Changed = places, true
	}
	return c.opens
}

// move ends the current entry and begins one at a step of w. The caller must then call runUntilWaiting.
func (e *edit) move(w *Workflow, to string, cause EntryCause, reason *string) {
	t, from, left, target := e.Task, e.workflow(), e.Task.Entry, w.Step(to)
	e.endEntry()
	if w.ID != from.ID {
		t.keepPath(nil)
	}
	t.advance(w.Definition, target, cause, approversAmong(t.Decisions, left.ID))
	var standing []string
	if w.ID == from.ID && cause != CauseRevised {
		standing = w.standingSteps(t.Path, w.Step(left.Step))
	}
	change := stepChange{
		from: from.Step(left.Step), to: target, otherVersion: w.ID != from.ID, standing: standing, decisions: t.Decisions,
		cause: cause, reason: reason, revision: t.Revision, at: e.env.Now,
	}
	if cause == CauseManual {
		change.actor = e.me()
	}
	t.SentBack = change.sentBack(t.SentBack)
	e.rework(standing)
	t.dropAnswers(w.Definition)
	t.markOverride(target, cause)
	t.Outcome, t.ClosedAt = "", nil
	e.beginEntry(w, target, cause, reason)
	e.storeEnded(left)
	if left.runningJob() != nil {
		t.Lingering = append(t.Lingering, left)
	}

	moved := Event{Type: TaskMoved, FromStep: left.Step, Cause: cause, Reason: reason, Rework: !slices.Contains(standing, left.Step)}
	if w.Name != from.Name {
		moved.FromWorkflow = from.Name
	}
	e.emitTask(moved)
}

// endEntry ends the current entry and skips its actions that have not started. A job in progress
// continues.
func (e *edit) endEntry() {
	entry := e.Task.Entry
	if entry.Ended() {
		return
	}
	entry.EndedAt, entry.NextTimerAt, entry.Schedule, e.Task.Places = new(e.env.Now), nil, nil, nil
	// A manager's intervention belongs on the move or the closing, which carry the reason.
	defer e.holdIntervention()()
	for _, m := range entry.Markers {
		if m.State == Pending || m.State == Ready {
			m.State = Skipped
			e.emitMarker(m)
		}
	}
}

// holdIntervention keeps the pending intervention off events until release is called.
func (e *edit) holdIntervention() (release func()) {
	held := e.intervention
	e.intervention = ""
	return func() { e.intervention = held }
}

// rework supersedes the decisions of every step except those in standing.
func (e *edit) rework(standing []string) {
	defer e.holdIntervention()()
	for _, d := range e.Task.Decisions {
		if !slices.Contains(standing, d.Step) {
			e.supersede(d, Rework, nil)
		}
	}
}

// restartReview sends a task whose content has changed back to the start of its review.
func (e *edit) restartReview(w *Workflow) {
	e.Task.forgetReview(w.Definition)
	e.move(w, w.ReviewStart, CauseRevised, nil)
}

func (e *edit) beginEntry(w *Workflow, step *Step, cause EntryCause, reason *string) {
	t := e.Task
	if cause == CauseCreated || cause == CauseRevised || cause == CauseManual {
		t.addNamedContributors(w.Definition) // The data or its fields may be new.
	}
	visit := w.Name + "/" + step.Name
	t.Visits = with(t.Visits, visit, t.Visits[visit]+1)
	entry := &Entry{
		ID: t.newPartID(e.env.Now), WorkflowID: w.ID, Workflow: w.Name, Step: step.Name,
		Sequence: t.Visits[visit], Revision: t.Revision, Cause: cause, Reason: reason, CreatedAt: e.env.Now,
	}
	for i, action := range step.OnEnter {
		m := &Marker{EntryID: entry.ID, Position: i, Kind: action.Kind, State: Pending}
		if action.Kind == ActionJob {
			m.Name, m.Attempts = new(action.Job), max(action.Attempts, 1)
		}
		entry.Markers = append(entry.Markers, m)
	}
	t.Entry = entry
	e.captureFacts()
	e.startTimers()
}

func (e *edit) close(outcome Outcome, reason *string) {
	e.Task.Outcome, e.Task.ClosedAt = outcome, new(e.env.Now)
	e.emitTask(Event{Type: TaskWasClosed, Outcome: outcome, Reason: reason})
}
