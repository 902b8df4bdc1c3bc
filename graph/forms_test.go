package graph_test

import (
	"testing"
	"time"

	"github.com/quorate/quorate/internal/testenv"
)

const hurriedWorkflow = `
name: hurried
requesters: [ana]
proxies: [ci]
steps:
  - name: review
    seats: {approver: [bob]}
    gates: [{to: done, need: [{role: approver, approvals: 1}]}]
    timers: [{after: 1h, remind: true}, {after: 3h, to: done}]
  - name: done
    outcome: done
`

func TestAWorkflowSaysWhoMayCreateItsTasks(t *testing.T) {
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		people := actors(s, "ana", "bob", "ci")
		people["ci without the scope"] = s.Token("ci", vars{"scopes": []string{"WORK"}})
		s.Workflow(hurriedWorkflow)
		for who, want := range map[string][2]bool{"ana": {true, false}, "ci": {true, true}, "bob": {}, "ci without the scope": {}} {
			w := people[who].Do(`{workflow(name: "hurried") {viewerCanCreate viewerCanProxy}}`, nil).Get("workflow")
			equal(t, who, [2]bool{w.Bool("viewerCanCreate"), w.Bool("viewerCanProxy")}, want)
		}
	})
}

func TestTheDeadlineIsTheTimerThatMovesAndEndsWithTheEntry(t *testing.T) {
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		people := actors(s, "ana", "bob")
		s.Workflow(hurriedWorkflow)
		task := people["ana"].CreateTask("hurried")
		first := func() testenv.Value {
			return people["ana"].Task(task.Text("id"), "entries {nodes {createdAt deadline}}").List("entries.nodes")[0]
		}
		began, _ := time.Parse(time.RFC3339, first().Text("createdAt"))
		deadline, _ := time.Parse(time.RFC3339, first().Text("deadline"))
		equal(t, "time to the deadline", deadline.Sub(began), 3*time.Hour)

		people["bob"].Decide(task, "APPROVE")
		equal(t, "no deadline after the entry", first().Null("deadline"), true)
	})
}
