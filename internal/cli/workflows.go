package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/cli/workflowcmd"
	"github.com/quorate/quorate/internal/client"
)

func workflowCommand() *cobra.Command {
	cmd := parent("workflow", "Check, test, draw and apply workflow files", applyCommand(), listWorkflowsCommand(), showWorkflowCommand())
	cmd.AddCommand(workflowcmd.Commands()...)
	return cmd
}

func (s *session) workflow(ctx context.Context, name string, version *int) (*client.GetWorkflowWorkflow, error) {
	reply, err := client.Retry(ctx, s.api, func() (*client.GetWorkflowResponse, error) { return client.GetWorkflow(ctx, s.api, name, version) })
	switch {
	case err != nil:
		return nil, err
	case reply.Workflow == nil && version != nil:
		return nil, fmt.Errorf("there is no version %d of workflow %q", *version, name)
	case reply.Workflow == nil:
		return nil, fmt.Errorf("there is no workflow %q; quorate workflow list shows those there are", name)
	}
	return reply.Workflow, nil
}

func applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "apply FILE...",
		Short:             "Store workflow files on the server, each as a new version if it differs",
		Long:              "Applies the files in order, and stops at the first that is refused. Running tasks keep their version. - reads standard input.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	return remote(cmd, func(ctx context.Context, s *session, paths []string) error {
		for _, path := range paths {
			if err := s.apply(ctx, path); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *session) apply(ctx context.Context, path string) error {
	source, err := s.readText(path)
	if err != nil {
		return err
	}
	reply, err := client.ApplyWorkflow(ctx, s.api, source)
	if refusal, ok := errors.AsType[*client.Error](err); ok && len(refusal.Problems) > 0 {
		s.noteProblems(path, refusal.Problems)
		return fmt.Errorf("%s has errors and was not applied", path)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	applied := reply.ApplyWorkflow
	s.noteProblems(path, applied.Warnings)
	if !applied.Changed {
		return s.result(applied, "%s is unchanged at version %d.", applied.Workflow.Name, applied.Workflow.Version)
	}
	return s.result(applied, "Applied %s as version %d.", applied.Workflow.Name, applied.Workflow.Version)
}

func (c console) noteProblems(path string, problems []client.Problem) {
	for _, problem := range problems {
		c.notef("%s:%d:%d: %s: %s", path, problem.Line, problem.Column, word(problem.Severity), problem.Message)
	}
}

func listWorkflowsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the server's workflows", Args: takes()}
	return remote(cmd, func(ctx context.Context, s *session, _ []string) error {
		workflows, err := s.api.Workflows(ctx)
		if err != nil {
			return err
		}
		return printList(s.console, workflows, "WORKFLOW VERSION TITLE", func(w client.Workflow) []any { return []any{w.Name, w.Version, w.Title} })
	})
}

func showWorkflowCommand() *cobra.Command {
	var version int
	cmd := &cobra.Command{Use: "show WORKFLOW", Short: "Print a workflow's file as it was applied", Args: takes("WORKFLOW"), ValidArgsFunction: completeWorkflows}
	cmd.Flags().IntVar(&version, "version", 0, "an earlier version")
	return remote(cmd, func(ctx context.Context, s *session, args []string) error {
		workflow, err := s.workflow(ctx, args[0], given(cmd, "version", version))
		switch {
		case err != nil:
			return err
		case s.json:
			return writeJSON(s.out, workflow)
		case isTerminal(s.out):
			workflow.Source = harmlessLines("", workflow.Source)
		}
		_, err = io.WriteString(s.out, workflow.Source)
		return err
	})
}
