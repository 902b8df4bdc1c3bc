package docs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/definition"
)

// People copy these workflows. `rejections` counts requests for changes too, which is easy to overlook.
func TestARequestForChangesClosesNoTaskOfASampleWorkflow(t *testing.T) {
	eachBlock(t, "yaml", func(t *testing.T, b block) { checkRequestsForChanges(t, []byte(b.text)) })
	for _, pattern := range []string{"*.yaml", "recipes/*.yaml", "*/workflow.yaml"} {
		paths, _ := filepath.Glob("../examples/" + pattern) // The patterns are well formed.
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(path, func(t *testing.T) { checkRequestsForChanges(t, source) })
		}
	}
}

func checkRequestsForChanges(t *testing.T, source []byte) {
	workflow, problems, err := definition.Check(source, nil)
	if workflow == nil {
		t.Fatal(problems, err)
	}
	for _, step := range workflow.Steps {
		var handled []string // The roles whose requests for changes open an earlier gate, or keep this one shut.
		for _, gate := range step.Gates {
			for _, rule := range gate.Rules {
				if rule.Counts == approval.ChangeRequests {
					handled = append(handled, rule.Role)
				}
			}
			for _, rule := range gate.Rules {
				closes := rule.Counts == approval.Rejections && rule.Threshold != approval.None && workflow.Step(gate.To).Outcome != ""
				if closes && !slices.Contains(handled, rule.Role) {
					t.Errorf("at %s of %s, a request for changes as %s closes the task", step.Name, workflow.Name, rule.Role)
				}
			}
		}
	}
}
