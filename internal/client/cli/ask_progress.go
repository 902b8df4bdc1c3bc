package cli

import (
	"context"
	"fmt"

	"github.com/quorate/quorate/internal/client/api"
)

// progressPrinter prints each change to a task as a new line, so that the output looks the same in
// a CI log as on a terminal.
type progressPrinter struct {
	console
	workflow string
	// lastLine holds the last line that was printed on each subject.
	lastLine map[string]string
}

func (n progressPrinter) printChanges(task *api.Task) {
	for _, decision := range task.Decisions.Nodes {
		n.printIfNew(decision.Id, true, "%s", describeDecision(decision))
		n.printIfNew(decision.Id+" withdrawn", api.Value(decision.SupersededBy) == api.SupersedeCauseWithdrawn, "%s withdrew that decision", decision.Decider.Id)
	}
	for _, amendment := range task.Amendments {
		n.printIfNew(fmt.Sprint("amendment ", amendment.Revision), true, "The task was amended: %s.", describeAmendment(amendment))
	}
	n.printIfNew("revision", task.Revision > 1 && !isAmended(task), "The task was revised after asking. Revision %d is: %s", task.Revision, task.Title)
	n.printIfNew("workflow", task.Workflow.Name != n.workflow, "A manager moved the task to workflow %s.", task.Workflow.Name)
	n.printIfNew("move", task.Entry.Cause == api.EntryCauseManual, "A manager moved the task to %s: %s", task.Step.Name, api.Value(task.Entry.Reason))
	n.printIfNew("override", task.Overridden, "The task was overridden: a manager moved it past its gates.")
	open := task.Outcome == nil
	n.printIfNew("progress", open, "%s", describeProgress(task))
	n.printIfNew("stuck", open && task.Quorum.Status == api.QuorumStatusStuck, "The task is stuck until someone fixes this: %s", describeBlockers(task.Quorum))
}

// printFailedJobs prints each failed job's error once. It reads the task's history, because a failure can
// move the task on before its state is seen, but only when a failure may be why the task is where it is.
func (n progressPrinter) printFailedJobs(ctx context.Context, client *api.Client, task *api.Task) {
	stopped := task.Quorum.Status == api.QuorumStatusStuck || task.Status() == api.Refused || task.Status() == api.SentBack
	if !stopped && task.Entry.Cause != api.EntryCauseJobFailed {
		return
	}
	jobs, err := client.FinishedJobs(ctx, task.Id)
	if err != nil {
		n.notef("Cannot read the task's jobs: %v", err) // That must not change the exit status.
	}
	for i, job := range jobs {
		n.printIfNew(fmt.Sprint("job ", i), job.State == api.MarkerStateFailed, "Job %s failed at %s: %s", job.Name, job.Step, api.Value(job.Error))
	}
}

func (n progressPrinter) printIfNew(subject string, applies bool, format string, args ...any) {
	line := ""
	if applies {
		line = fmt.Sprintf(format, args...)
	}
	if applies && n.lastLine[subject] != line {
		n.notef("%s", line)
	}
	n.lastLine[subject] = line
}
