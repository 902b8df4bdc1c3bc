package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/definition"
)

func applyCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "apply FILE...",
		Short: "Store workflow files on the server, each as a new version if it differs",
		Long: "Checks all the files first, and stores none unless all pass. Then stores them in order.\n" +
			"Running tasks keep their version. - reads standard input.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "store nothing if any file has a warning")
	return withSession(cmd, func(ctx context.Context, s *session, paths []string) error {
		files, err := s.checkWorkflowFiles(ctx, paths, strict)
		if err != nil && len(paths) > 1 {
			return fmt.Errorf("%w; no file was applied", err)
		}
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := s.apply(ctx, file); err != nil {
				return err
			}
		}
		return nil
	})
}

// workflowFile is read only once, so that what is stored is what was checked.
type workflowFile struct{ path, source string }

// checkWorkflowFiles prints the problems of every file, and fails unless all can be
// applied. The server does the checking, since it knows which actors and groups exist.
func (s *session) checkWorkflowFiles(ctx context.Context, paths []string, strict bool) ([]workflowFile, error) {
	var files []workflowFile
	var firstFailure error
	for _, path := range paths {
		source, err := s.readText(path)
		if err != nil {
			return nil, err
		}
		reply, err := api.Retry(ctx, s.api, func() (*api.CheckWorkflowResponse, error) { return api.CheckWorkflow(ctx, s.api, source) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		check := reply.CheckWorkflow
		s.noteProblems(path, check.Problems)
		switch {
		case firstFailure != nil:
		case !check.Ok:
			firstFailure = fmt.Errorf("%s has errors and was not applied", path)
		case strict && len(check.Problems) > 0:
			firstFailure = fmt.Errorf("%s has warnings, which --strict does not allow", path)
		}
		files = append(files, workflowFile{path, source})
	}
	if firstFailure != nil {
		return nil, firstFailure
	}
	return files, checkWorkflowNames(files)
}

// checkWorkflowNames refuses two different workflows of one name: the order of
// the files would decide which stays, and each run would add two versions.
func checkWorkflowNames(files []workflowFile) error {
	if len(files) == 1 {
		return nil
	}
	type named struct {
		path      string
		canonical []byte
	}
	seen := map[string]named{}
	for _, file := range files {
		def, _, _ := definition.Check([]byte(file.source), nil)
		if def == nil {
			continue // The server accepts it, so it uses something that this older program cannot read.
		}
		if other, ok := seen[def.Name]; ok && !bytes.Equal(other.canonical, def.Canonical) {
			return fmt.Errorf("%s and %s both define the workflow %q, and they differ; rename one or leave it out", other.path, file.path, def.Name)
		}
		seen[def.Name] = named{file.path, def.Canonical}
	}
	return nil
}

func (s *session) apply(ctx context.Context, file workflowFile) error {
	reply, err := api.ApplyWorkflow(ctx, s.api, file.source)
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		s.noteProblems(file.path, refusal.Problems)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.path, err)
	}
	applied := reply.ApplyWorkflow
	if !applied.Changed {
		return s.result(applied, "%s is unchanged at version %d.", applied.Workflow.Name, applied.Workflow.Version)
	}
	return s.result(applied, "Applied %s as version %d.", applied.Workflow.Name, applied.Workflow.Version)
}

func (c console) noteProblems(path string, problems []api.Problem) {
	for _, problem := range problems {
		c.notef("%s:%d:%d: %s: %s", path, problem.Line, problem.Column, enumText(problem.Severity), problem.Message)
	}
}
