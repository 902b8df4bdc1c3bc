package approval

import (
	"slices"
	"time"
)

// SentBack records the move that returned a task for more work. No rule reads it.
type SentBack struct {
	From       string     `json:"from"` // The step that the task left.
	Cause      EntryCause `json:"cause"`
	By         string     `json:"by,omitempty"`     // The manager, if one moved the task.
	Reason     *string    `json:"reason,omitempty"` // That manager's reason.
	Revision   int        `json:"revision"`
	Objections []string   `json:"objections,omitempty"` // The ids of the decisions, oldest first.
	At         time.Time  `json:"at"`
}

// SentBack returns how a task was sent back, if it still waits to be submitted again. Otherwise it returns nil.
func (d *Directory) SentBack(t *Task) *SentBack {
	if t.SentBack == nil || !d.awaitsSubmission(t) {
		return nil
	}
	return t.SentBack
}

// IsSubmitter reports whether a task waits for an actor to submit it. That is the step's runner,
// and also the author if the step is a drafting step or has no runner.
func (d *Directory) IsSubmitter(t *Task, actor string) bool {
	if !d.awaitsSubmission(t) {
		return false
	}
	w := d.WorkflowOf(t)
	runner := w.RunnerAt(t, t.Entry.Step)
	if actor == runner {
		return actor != ""
	}
	return actor != "" && t.IsAuthor(actor) && (runner == "" || w.Step(t.Entry.Step).Drafting)
}

func (d *Directory) awaitsSubmission(t *Task) bool {
	return t.Open() && d.WorkflowOf(t).Step(t.Entry.Step).OnSubmit != ""
}

// stepChange describes one move of a task.
type stepChange struct {
	from, to     *Step
	otherVersion bool        // The steps are in different workflows or versions.
	standing     []string    // The steps whose decisions stay active.
	decisions    []*Decision // Those that were active before the move.

	cause    EntryCause
	actor    string
	reason   *string
	revision int
	at       time.Time
}

// sentBack returns a task's record after the move, given the one before it.
func (c stepChange) sentBack(before *SentBack) *SentBack {
	objections := c.objections()
	switch {
	case c.to.Outcome != "", c.cause == CauseSubmitted:
		return nil
	case c.from.OnSubmit != "" && c.to.OnSubmit != "" && (c.otherVersion || c.from == c.to && objections == nil):
		return before // The task still waits for the same submission.
	case c.otherVersion, c.cause == CauseRevised:
		return nil
	case before != nil && c.cause == CauseGate && !c.from.countsDecisions():
		return before // The task is passing an automatic step on its way back.
	case objections == nil && slices.Contains(c.standing, c.from.Name):
		return nil // The task has passed the step.
	}
	record := &SentBack{From: c.from.Name, Cause: c.cause, Revision: c.revision, Objections: objections, At: c.at}
	if c.cause == CauseManual {
		record.By, record.Reason = c.actor, c.reason
	}
	return record
}

// objections lists the ids of the objections that the move supersedes.
func (c stepChange) objections() (ids []string) {
	for _, d := range c.decisions {
		if d.Verdict.isObjection() && !slices.Contains(c.standing, d.Step) {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

func (s *Step) countsDecisions() bool {
	return slices.ContainsFunc(s.Gates, func(g Gate) bool { return len(g.Rules) > 0 })
}
