package store

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/queue"
	"github.com/quorate/quorate/store/internal/tables"
)

// prunePage is how many tasks one call looks at.
const prunePage = 50

// PruneTasks asks to delete the next few of the tasks that a retention covers.
type PruneTasks struct {
	approval.Retention
	After  string // Pruned.Next of the previous call, or empty.
	DryRun bool
}

// Pruned is what one call did, or would do.
type Pruned struct {
	Deleted    int
	Kept       []*KeptTask
	Unreadable bool    // A task that may be old enough was left, because it cannot be read.
	Next       *string // Nil after the last call.
}

// KeptTask is a task that is old enough but still needed.
type KeptTask struct {
	TaskID, Title string
	Reason        approval.KeepReason
}

// pruneOutcome is what happened to one task. It is empty for a task that changed or was deleted after it was listed.
type pruneOutcome struct {
	deleted bool
	keptFor approval.KeepReason
}

// Prune deletes a page of old tasks, in the order in which they closed. After an error, some of them may be deleted.
func (s *Store) Prune(ctx context.Context, c approval.Credential, command PruneTasks) (*Pruned, error) {
	if _, err := s.Sync(ctx); err != nil {
		return nil, err
	}
	if err := command.Check(s.Viewer(c), s.Now()); err != nil {
		return nil, err
	}
	page, err := s.ListTasks(ctx, c, TaskQuery{
		Filter: TaskFilter{Workflow: command.Workflows, ClosedBefore: &command.ClosedBefore},
		Sort:   &finding.Sort{By: finding.SortClosed}, First: prunePage, After: command.After,
	})
	if err != nil {
		return nil, err
	}
	outcomes, err := s.pruneEach(ctx, c, command, page.Items)
	if err != nil {
		return nil, err
	}
	result := &Pruned{Kept: []*KeptTask{}, Unreadable: page.Incomplete != nil}
	if page.More {
		result.Next = &page.Cursors[len(page.Cursors)-1]
	}
	for i, t := range page.Items {
		if outcomes[i].deleted {
			result.Deleted++
		} else if reason := outcomes[i].keptFor; reason != "" {
			result.Kept = append(result.Kept, &KeptTask{TaskID: t.ID, Title: t.Title, Reason: reason})
		}
	}
	return result, nil
}

// pruneEach sends a command for each task, so that the committer can let others write between them.
// All pruning shares one place in the queue, so it does not delay the admin's own commands either.
func (s *Store) pruneEach(ctx context.Context, c approval.Credential, command PruneTasks, tasks []*approval.Task) (_ []pruneOutcome, err error) {
	outcomes := make([]pruneOutcome, len(tasks))
	if command.DryRun {
		for i, t := range tasks {
			if outcomes[i].keptFor, err = reasonToKeep(ctx, s.reader(), t); err != nil {
				return nil, err
			}
			outcomes[i].deleted = outcomes[i].keptFor == ""
		}
		return outcomes, nil
	}
	var group errgroup.Group
	for i, t := range tasks {
		ticket := eventlog.Ticket{Sender: eventlog.Sender{Work: "prune"}, Task: tables.TaskNum(t.ID)}
		group.Go(func() (err error) {
			outcomes[i], err = runCommand(ctx, s, ticket, command, func(b *eventlog.Batch) (pruneOutcome, error) { return pruneTask(b, c, command.Retention, t.ID) })
			return err
		})
	}
	return outcomes, group.Wait()
}

// pruneTask judges a task as it is under the write lock, and deletes it unless it must stay.
func pruneTask(b *eventlog.Batch, c approval.Credential, r approval.Retention, id string) (outcome pruneOutcome, _ error) {
	t, err := b.Task(id)
	if err != nil {
		return outcome, err
	}
	if t == nil || !r.Covers(t) {
		return outcome, nil
	}
	if outcome.keptFor, err = reasonToKeep(b.Ctx, b.Querier(), t); err != nil {
		return outcome, err
	}
	if outcome.keptFor == "" {
		outcome.deleted, err = b.Delete(c, approval.DeleteTask{Task: t, Retention: &r}, eraseRelated)
	}
	return outcome, err
}

// reasonToKeep returns why an old task must stay, or "".
func reasonToKeep(ctx context.Context, q database.Querier, t *approval.Task) (approval.KeepReason, error) {
	if t.HasUnfinishedJob() {
		return approval.UnfinishedJob, nil
	}
	pending, err := queue.AwaitsWebhook(ctx, q, t)
	if pending {
		return approval.PendingDelivery, nil
	}
	return "", err
}
