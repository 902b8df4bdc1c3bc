package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

// pruning is what has happened to the old tasks so far.
type pruning struct {
	ClosedBefore time.Time      `json:"closedBefore"`
	DryRun       bool           `json:"dryRun"`
	Deleted      int            `json:"deleted"`
	Kept         []api.KeptTask `json:"kept"`

	unreadable bool
}

// progressInterval is the time between two lines of progress, where there is no terminal to draw a bar on.
const progressInterval = 5 * time.Second

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --closed-before DATE",
		Short: "Delete old closed tasks, with their history and files",
		Long: `This cannot be undone, and needs an admin's token. It keeps and lists a task that has an unfinished job, or an event
that has yet to reach a webhook. It is safe to interrupt and to repeat.`,
		Example: "  quorate prune --closed-before 2025-01-01 --workflow deploy --dry-run",
		Args:    exactArgs(),
	}
	var input api.PruneTasksInput
	closedBefore := cmd.Flags().String("closed-before", "", "delete the tasks that closed before the start of this `day` (UTC), or before an RFC 3339 time")
	cmd.Flags().StringArrayVar(&input.Workflow, "workflow", nil, "only tasks of this `workflow`; repeat it for several")
	cmd.Flags().BoolVar(&input.DryRun, "dry-run", false, "count what would be deleted, and change nothing")
	_ = cmd.RegisterFlagCompletionFunc("workflow", completeWorkflows) // It fails only for a flag that does not exist.
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) (err error) {
		if *closedBefore == "" {
			return errors.New("--closed-before is missing; give a day such as 2026-03-31")
		}
		if input.ClosedBefore, err = parseInstant("--closed-before", *closedBefore, 0); err != nil {
			return err
		}
		p := pruning{ClosedBefore: input.ClosedBefore.UTC(), DryRun: input.DryRun, Kept: []api.KeptTask{}}
		if err := p.run(ctx, s, input); err != nil {
			return p.explain(ctx, err)
		}
		if err := p.print(s.console); err != nil {
			return err
		}
		if p.unreadable {
			return errors.New("left a task that the server cannot read; the server's log has the cause")
		}
		return nil
	})
}

func (p *pruning) run(ctx context.Context, s *session, input api.PruneTasksInput) error {
	// This call also lets the first deletion be retried, since the client then knows that the server exists.
	filter := &api.TaskFilter{Workflow: input.Workflow, ClosedBefore: &input.ClosedBefore}
	count, err := api.Retry(ctx, s.api, func() (*api.CountTasksResponse, error) { return api.CountTasks(ctx, s.api, filter) })
	if err != nil {
		return err
	}
	onTerminal, reported := isTerminal(s.errOut), time.Now()
	bar := newProgressBar(s.errOut, "Going through old tasks", count.Tasks.TotalCount, onTerminal)
	defer func() { _, _ = bar.Clear(), bar.Exit() }()
	s.api.OnRetry = withoutRepeats(s.api.OnRetry)
	for {
		reply, err := api.Retry(ctx, s.api, func() (*api.PruneTasksResponse, error) { return api.PruneTasks(ctx, s.api, input) })
		if err != nil {
			return err
		}
		page := reply.PruneTasks
		p.Deleted, p.Kept, p.unreadable = p.Deleted+page.Deleted, append(p.Kept, page.Kept...), p.unreadable || page.Unreadable
		_ = bar.Add(page.Deleted + len(page.Kept)) // A bar that cannot be drawn does not stop the work.
		if input.After = page.Next; page.Next == nil {
			return nil
		}
		if !onTerminal && time.Since(reported) >= progressInterval {
			reported = time.Now()
			s.notef("%s %s so far.", p.verb(), plural(p.Deleted, "task"))
		}
	}
}

// withoutRepeats leaves out a cause that is the same as the last one, since a rate limit can delay every call.
func withoutRepeats(report func(cause error)) func(error) {
	last := ""
	return func(cause error) {
		if cause.Error() != last {
			last = cause.Error()
			report(cause)
		}
	}
}

// explain adds how far the work got to an error that ended it.
func (p *pruning) explain(ctx context.Context, err error) error {
	interrupted := ctx.Err() != nil
	if interrupted {
		err = errors.New("interrupted")
	}
	if p.DryRun || p.Deleted == 0 && !interrupted {
		return err
	}
	return fmt.Errorf("stopped after deleting at least %s, so run the command again: %w", plural(p.Deleted, "task"), err)
}

func (p *pruning) verb() string {
	if p.DryRun {
		return "Would delete"
	}
	return "Deleted"
}

func (p *pruning) print(c console) error {
	if c.json {
		return writeJSON(c.out, p)
	}
	var page strings.Builder
	fmt.Fprintf(&page, "%s %s that closed before %s.\n", p.verb(), plural(p.Deleted, "task"), p.ClosedBefore.Format(time.RFC3339Nano))
	var kept []string
	for _, task := range p.Kept {
		kept = append(kept, fmt.Sprintf("%s  %s: %s", task.TaskId, enumText(task.Reason), task.Title))
	}
	if kept != nil {
		writeIndented(&page, "\nKept "+plural(len(kept), "task")+":", kept)
	}
	_, err := io.WriteString(c.out, page.String())
	return err
}
