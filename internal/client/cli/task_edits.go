package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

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
