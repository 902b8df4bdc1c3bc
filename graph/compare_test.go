package graph_test

import (
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestComparingAWorkflowFileFindsALoweredBarAndStoresNothing(t *testing.T) {
	t.Parallel()
	const file = "{name: w, steps: [{name: a, seats: {approver: [ana, bob, cy]}, gates: {to: b, need: {role: approver, approvals: 2}}}, {name: b, outcome: done}]}"
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		const query = `query($source: String!) {compareWorkflow(source: $source) {name newest {version seatChanges} changes {what risk}}}`
		compare := func(source, path string) string {
			return s.Admin().Do(query, vars{"source": source}).Get("compareWorkflow." + path).String()
		}
		needing := func(count string) string { return strings.Replace(file, "approvals: 2", "approvals: "+count, 1) }

		equal(t, "the version of a new workflow", compare(file, "newest"), "null")
		s.Workflow(file)
		equal(t, "a comment", compare("# Why\n"+file, "changes"), "[]")
		equal(t, "fewer approvals", compare(needing("1"), "changes.0.risk"), `"it needs at least 1 person, and needed at least 2 people"`)
		equal(t, "more approvals", compare(needing("3"), "changes.0.risk"), "null")
		equal(t, "another name", compare(strings.Replace(file, "name: w", "name: x", 1), "newest"), "null")
		equal(t, "the version after all that", compare(file, "newest"), `{"seatChanges":[],"version":1}`)

		s.Actor("dee")
		s.Admin().Mutate("setStepSeat", vars{"workflow": "w", "step": "a", "role": "approver", "holder": "dee"}, "seat {id}")
		equal(t, "a seat that the file lacks", compare(file, "changes"), `[{"risk":null,"what":"step a: dee is no longer seated as approver"}]`)
		equal(t, "a file with errors", s.Admin().Try(query, vars{"source": "name: w"}).Code(), "INVALID_INPUT")
	})
}
