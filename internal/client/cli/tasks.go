package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/datatext"
)

type taskLister func(ctx context.Context, client *api.Client, filter *api.TaskFilter, sort *api.TaskSort, first int, after *string) (api.TaskPage, error)

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "inbox", Short: "List the tasks that wait on your decision, oldest first"}
	return withTaskList(cmd, func(ctx context.Context, client *api.Client, filter *api.TaskFilter, sort *api.TaskSort, first int, after *string) (api.TaskPage, error) {
		reply, err := api.ListInbox(ctx, client, filter, sort, first, after)
		return reply.Inbox, err
	})
}

func tasksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "tasks", Short: "List the tasks that you may see, newest first",
		Example: "  quorate tasks --workflow expense --open --where 'amount>=500' --sort data.amount --descending",
	}
	return withTaskList(cmd, func(ctx context.Context, client *api.Client, filter *api.TaskFilter, sort *api.TaskSort, first int, after *string) (api.TaskPage, error) {
		reply, err := api.ListTasks(ctx, client, filter, sort, first, after)
		return reply.Tasks, err
	})
}

func withTaskList(cmd *cobra.Command, list taskLister) *cobra.Command {
	cmd.Args = exactArgs()
	filters := addFilterFlags(cmd)
	sortBy := cmd.Flags().String("sort", "", "sort by created, closed, deadline, or a field as in data.amount")
	descending := cmd.Flags().Bool("descending", false, "with --sort, put the highest or latest first")
	var limit int
	cmd.Flags().IntVar(&limit, "limit", 50, "the most tasks to list")
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) error {
		if limit < 1 {
			return errors.New("--limit must be 1 or more")
		}
		sort, err := parseSort(*sortBy, *descending)
		if err != nil {
			return err
		}
		filter, err := filters.read(ctx, s)
		if err != nil {
			return err
		}
		left, more := limit, false
		tasks, err := api.All(func(after *string) ([]api.ListedTask, api.Page, error) {
			page, err := list(ctx, s.api, filter, sort, min(left, api.MaxPage), after)
			left, more = left-len(page.Nodes), page.PageInfo.HasNextPage
			page.PageInfo.HasNextPage = more && left > 0
			return page.Nodes, page.PageInfo, err
		})
		if err != nil {
			return err
		}
		if more {
			defer s.notef("There are more than %d; raise --limit to see them.", limit)
		}
		var summaries map[string]string
		if !s.json {
			contents := make([]api.TaskContent, len(tasks))
			for i, task := range tasks {
				contents[i] = task.TaskContent
			}
			if summaries, err = s.summaries(ctx, contents); err != nil {
				return err
			}
		}
		return printList(s.console, tasks, "TASK WORKFLOW STATE SINCE FROM TITLE", func(task api.ListedTask) []any {
			title := datatext.WithSummary(task.Title, summaries[task.Id])
			return []any{task.Id, task.Workflow.Name, describeListed(task), localTime(task.Entry.CreatedAt), describeAuthor(task.TaskContent), title}
		})
	})
}

// describeListed is a task's state, and in brackets what keeps it from going on.
func describeListed(task api.ListedTask) string {
	state, stuck := describeState(task.TaskContent), task.Quorum.Status == api.QuorumStatusStuck
	held := slices.IndexFunc(task.Quorum.Blockers, func(b api.ListedBlocker) bool { return b.Until != nil })
	switch {
	case api.Value(task.Outcome) == api.OutcomeCancelled:
		return state
	case stuck && task.Outcome != nil:
		return state + " (job failed)"
	case stuck:
		return state + " (stuck)"
	case held >= 0:
		return state + " (held until " + localTime(*task.Quorum.Blockers[held].Until) + ")"
	case task.SentBack != nil:
		return state + " (sent back)"
	}
	return state
}
