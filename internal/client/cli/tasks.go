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

// changed reports a task after a change to it.
func (c console) changed(task *api.Task, what string) error {
	return c.result(task, "%s Task %s is %s.", what, task.Id, describeState(task.TaskContent))
}

func commentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "comment TASK TEXT", Short: "Comment on a task without deciding; - reads standard input", Args: exactArgs("TASK", "TEXT"), ValidArgsFunction: completeOpenTasks}
	key := cmd.Flags().String("key", "", "an idempotency key: sending the same comment with it again adds nothing")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) (err error) {
		text := args[1]
		if text == "-" {
			if text, err = s.readText(text); err != nil {
				return err
			}
		}
		reply, err := api.AddComment(ctx, s.api, api.AddCommentInput{TaskId: args[0], Comment: text, IdempotencyKey: api.Optional(*key)})
		if err != nil {
			return err
		}
		return s.changed(&reply.AddComment.Task, "Commented.")
	})
}

func reviseCommand() *cobra.Command {
	var content contentFlags
	cmd := &cobra.Command{
		Use:               "revise TASK",
		Short:             "Change what is being approved; earlier approvals stop counting",
		Long:              "Changes only the parts that you give. --data sets single values, and --data-file replaces them all.",
		Args:              exactArgs("TASK"),
		ValidArgsFunction: completeOpenTasks,
	}
	content.addTo(cmd)
	cmd.MarkFlagsOneRequired("title", "body", "body-file", "data", "data-file", "file")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		task, err := s.api.Task(ctx, args[0])
		if err != nil {
			return err
		}
		workflow, err := s.workflow(ctx, task.Workflow.Name, &task.Workflow.Version)
		if err != nil {
			return err
		}
		input := api.ReviseTaskInput{TaskId: task.Id, Title: ifSet(cmd, "title", content.title), ExpectedRevision: &task.Revision}
		if input.Body, err = content.readBody(cmd, s.console); err != nil {
			return err
		}
		if input.Data, err = content.readData(ctx, s, task.Data, workflow.Fields); err != nil {
			return err
		}
		reply, err := api.ReviseTask(ctx, s.api, input)
		if err != nil {
			return err
		}
		if !reply.ReviseTask.Changed {
			return s.changed(&reply.ReviseTask.Task, "Nothing changed.")
		}
		return s.changed(&reply.ReviseTask.Task, "Revised.")
	})
}

func submitCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "submit TASK", Short: "Submit a draft, or a task that was sent back", Args: exactArgs("TASK"), ValidArgsFunction: completeOpenTasks}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		task, err := s.api.Task(ctx, args[0])
		if err != nil {
			return err
		}
		reply, err := api.SubmitTask(ctx, s.api, task.Entry.Id)
		if err != nil {
			return err
		}
		return s.changed(&reply.SubmitTask.Task, "Submitted.")
	})
}

func cancelCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{Use: "cancel TASK", Short: "Close a task without an approval", Args: exactArgs("TASK"), ValidArgsFunction: completeOpenTasks}
	cmd.Flags().StringVar(&reason, "reason", "", "why the task is cancelled")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.CancelTask(ctx, s.api, api.CancelTaskInput{TaskId: args[0], Reason: api.Optional(reason)})
		if err != nil {
			return err
		}
		return s.result(&reply.CancelTask.Task, "Task %s is cancelled.", reply.CancelTask.Task.Id)
	})
}
