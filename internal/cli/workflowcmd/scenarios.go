package workflowcmd

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/approval"
	"github.com/quorate/quorate/internal/definition"
	"github.com/quorate/quorate/internal/definition/yamldoc"
	"github.com/quorate/quorate/internal/scenario"
)

func testCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test FILE...",
		Short: "Run scenario files against the real rules, without a server",
		Long: "Test plays each scenario in memory. For one that fails it prints the expectation\n" +
			"and the quorum at that point, and exits 1.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			out := cmd.OutOrStdout()
			var passed, failed, unusable int
			for _, path := range paths {
				scenarios, problems := loadScenarios(cmd, path)
				printProblems(out, path, problems)
				if scenarios == nil {
					unusable++
				}
				for _, s := range scenarios {
					failure := s.Run()
					if failure == nil {
						passed++
						fmt.Fprintf(out, "ok    %s: %s\n", path, s.Name)
						continue
					}
					failed++
					fmt.Fprintf(out, "FAIL  %s: %s\n%s:%d:%d: %s\n", path, s.Name, path, failure.Line, failure.Column, failure.Message)
					for _, line := range failure.State {
						fmt.Fprintf(out, "      %s\n", line)
					}
				}
			}
			fmt.Fprintf(out, "%d passed, %d failed", passed, failed)
			if unusable > 0 {
				fmt.Fprintf(out, ", %d of %d files could not be run", unusable, len(paths))
			}
			fmt.Fprintln(out)
			if failed+unusable > 0 {
				return reported{}
			}
			return nil
		},
	}
}

// loadScenarios reads a scenario file and its workflow, whose errors it prints.
func loadScenarios(cmd *cobra.Command, path string) ([]*scenario.Scenario, []definition.Problem) {
	source, err := read(cmd, path)
	if err != nil {
		return nil, wholeFile(err)
	}
	scenarios, problems, err := scenario.Read(source, func(workflow string) (*approval.Definition, error) {
		// Either slash works, so that one file serves on every system.
		if workflow = filepath.FromSlash(strings.ReplaceAll(workflow, `\`, "/")); !filepath.IsAbs(workflow) {
			workflow = filepath.Join(filepath.Dir(path), workflow)
		}
		def, problems := loadWorkflow(cmd, workflow)
		if def == nil {
			printProblems(cmd.OutOrStdout(), yamldoc.Printable(workflow), problems)
			return nil, errors.New("see its errors above")
		}
		return def, nil
	})
	if err != nil {
		return nil, wholeFile(err)
	}
	return scenarios, problems
}
