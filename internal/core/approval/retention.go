package approval

import (
	"slices"
	"time"
)

// Retention chooses the old tasks to delete.
type Retention struct {
	ClosedBefore time.Time
	Workflows    []string // Nil means every workflow.
}

// Check refuses a viewer who may not delete tasks, a time in the future and an unknown workflow.
func (r Retention) Check(v *Viewer, now time.Time) error {
	if err := v.Check(); err != nil {
		return err
	}
	if !v.IsAdmin() {
		return Refuse(Forbidden, "only admins may prune tasks; ask one")
	}
	if err := v.RequireAdmin("prune tasks"); err != nil {
		return err
	}
	if r.ClosedBefore.After(now) {
		return Refuse(InvalidInput, "%s is in the future, since the server's time is %s; give a time that has passed",
			r.ClosedBefore.UTC().Format(time.RFC3339), now.UTC().Format(time.RFC3339))
	}
	for _, name := range r.Workflows {
		if _, err := v.Directory().namedWorkflow(name, nil); err != nil {
			return err
		}
	}
	return nil
}

// Covers reports whether a task closed early enough, and is in one of the workflows.
func (r Retention) Covers(t *Task) bool {
	if t.Open() || !t.ClosedAt.Before(r.ClosedBefore) {
		return false
	}
	return r.Workflows == nil || slices.ContainsFunc(r.Workflows, func(name string) bool { return Normalize(name) == t.Entry.Workflow })
}

// HasUnfinishedJob reports whether a job or another action of the task is waiting, is running, or has
// failed and can be retried.
func (t *Task) HasUnfinishedJob() bool {
	if len(t.Lingering) > 0 || t.Entry.runningJob() != nil {
		return true
	}
	return !t.Entry.Ended() && t.Entry.firstUnfinished() != nil
}

// KeepReason says why a task that is old enough is not deleted.
type KeepReason string

// The reasons to keep a task.
const (
	UnfinishedJob   KeepReason = "UNFINISHED_JOB"
	PendingDelivery KeepReason = "PENDING_DELIVERY"
)
