package approval

import (
	"bytes"
	"encoding/json"
)

// ReviseTask changes what is being approved. No decision survives an edit: unless
// the task is at a drafting step, its review starts again.
type ReviseTask struct {
	TaskID           string
	Title            *string
	Body             *string
	Data             json.RawMessage
	ExpectedRevision *int
}

// SubmitTask moves a task to the step that its current step's on_submit names.
type SubmitTask struct {
	EntryID string
}

// MoveTask is a manager's override: it moves, reopens, or changes the workflow or its version.
type MoveTask struct {
	TaskID          string
	Step            string
	Reason          string
	Workflow        *string
	Version         *int
	ExpectedEntryID *string
}

// CancelTask closes a task where it is.
type CancelTask struct {
	TaskID string
	Reason *string
}

// Target implements Command.
func (c ReviseTask) Target() string { return c.TaskID }

// Target implements Command.
func (c SubmitTask) Target() string { return taskOf(c.EntryID) }

// Target implements Command.
func (c MoveTask) Target() string { return c.TaskID }

// Target implements Command.
func (c CancelTask) Target() string { return c.TaskID }

func (c ReviseTask) apply(e *edit) (err error) {
	t, w := e.Task, e.workflow()
	if err := firstError(e.viewer.mayRevise(t), e.requireOpen(), checkContent(c.Title, c.Body)); err != nil {
		return err
	}
	if valueOr(c.ExpectedRevision, t.Revision) != t.Revision {
		return Refuse(Conflict, "the task is at revision %d, not %d; reload it and revise again", t.Revision, *c.ExpectedRevision)
	}
	content := Content{Title: valueOr(c.Title, t.Title), Body: valueOr(c.Body, t.Body), Data: t.Data}
	if !isAbsent(c.Data) {
		if content.Data, err = w.CleanData(e.dir, c.Data); err != nil {
			return err
		}
	}
	if content.Title == t.Title && content.Body == t.Body && bytes.Equal(content.Data, t.Data) {
		return nil
	}
	if err := firstError(e.validate(w, content), w.readyToRevise(t)); err != nil {
		return err
	}

	t.Contributors = t.Contributors.with(e.me())
	if !bytes.Equal(content.Data, t.Data) {
		t.Unamended = nil
	}
	e.beginRevision(content, nil)
	return nil
}

// beginRevision replaces the task's content, and discards what was decided about the old content.
// amendment is nil unless a decider made the change.
func (e *edit) beginRevision(content Content, amendment *AmendmentDetails) {
	t, w := e.Task, e.workflow()
	t.Content = content
	t.addNamedContributors(w.Definition)
	t.Revision++
	e.emitTask(Event{Type: TaskRevised, Content: &content, Amendment: amendment})
	if e.step().Drafting {
		t.forgetReview(w.Definition)
		e.rework(nil)
	} else {
		e.restartReview(w)
	}
}

func (w *Workflow) readyToRevise(t *Task) error {
	if m := t.Entry.runningJob(); m != nil && !w.Step(t.Entry.Step).Drafting {
		return Refuse(Conflict, "job %q is in progress on this revision; revise the task when it has ended", *m.Name)
	}
	return nil
}

func (c SubmitTask) apply(e *edit) error {
	if _, err := e.entry(c.EntryID); err != nil {
		return err
	}
	t, w := e.Task, e.workflow()
	// The entry is checked first, because a runner who repeats a submission may no longer be the
	// runner.
	if err := firstError(e.requireCurrent(c.EntryID), e.viewer.mayEdit(t, "submit it"), w.readyToSubmit(t)); err != nil {
		return err
	}
	t.Contributors = t.Contributors.with(e.me())
	e.move(w, e.step().OnSubmit, CauseSubmitted, nil)
	return nil
}

func (w *Workflow) readyToSubmit(t *Task) error {
	if w.Step(t.Entry.Step).OnSubmit == "" {
		return Refuse(Conflict, "step %q has no on_submit, so there is nothing to submit; the task moves on by itself", t.Entry.Step)
	}
	if m := t.Entry.firstUnfinished(); m != nil {
		return Refuse(Conflict, "action %d of step %q is %s; submit when all its actions are done", m.Position, t.Entry.Step, m.State)
	}
	return nil
}

func (c MoveTask) apply(e *edit) (err error) {
	t, w := e.Task, e.workflow()
	if err := firstError(e.asManager("moveTask", "move this task"), checkLabel("reason", &c.Reason)); err != nil {
		return err
	}
	if c.Workflow != nil || c.Version != nil {
		if w, err = e.dir.namedWorkflow(valueOr(c.Workflow, w.Name), c.Version); err != nil {
			return err
		}
		if err := e.viewer.mayManage(t, w, "move a task into it"); err != nil {
			return err
		}
	}
	if w.Name != t.Entry.Workflow {
		if err := e.dir.requireNotArchived(w.Name); err != nil {
			return err
		}
	}
	step, err := w.namedStep(c.Step)
	if err != nil {
		return err
	}
	if valueOr(c.ExpectedEntryID, t.Entry.ID) != t.Entry.ID {
		return e.staleEntry()
	}
	e.move(w, step.Name, CauseManual, &c.Reason)
	return nil
}

func (c CancelTask) apply(e *edit) error {
	if err := firstError(e.asAuthorOrManager("cancelTask", "cancel this task"), checkLabel("reason", c.Reason)); err != nil {
		return err
	}
	if e.Task.Outcome == Cancelled {
		return nil
	}
	if err := e.requireOpen(); err != nil {
		return err
	}
	e.endEntry()
	e.close(Cancelled, c.Reason)
	return nil
}
