package compat

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

// findEveryTask checks that each task is found by its words, its deciders, its deadline and its declared fields.
func findEveryTask(t *testing.T, s *testenv.Server) {
	admin := s.Admin()
	all := admin.Do(`{ tasks(first: 50) { nodes {
		id title data overridden outcome quorum { status } workflow { name version fields { name type } } entry { deadline } decisions { nodes { decider { id } } }
	} } }`, nil)
	tried := map[string]bool{}
	for _, task := range all.List("tasks.nodes") {
		find := func(key string, value any) {
			tried[key] = true
			filter := testenv.Vars{"workflow": []string{task.Text("workflow.name")}, "version": task.Int("workflow.version"), key: value}
			found := admin.Do(`query($filter: TaskFilter) { tasks(filter: $filter) { nodes { id } } }`, testenv.Vars{"filter": filter})
			if !slices.Contains(found.Texts("tasks.nodes", "id"), task.Text("id")) {
				t.Errorf("%v does not find %s", filter, task)
			}
		}
		find("text", task.Text("title"))
		find("overridden", task.Bool("overridden"))
		find("stuck", task.Text("quorum.status") == "STUCK" && task.Text("outcome") != "CANCELLED")
		for _, decider := range task.Texts("decisions.nodes", "decider.id") {
			find("decidedBy", decider)
		}
		if !task.Null("entry.deadline") {
			find("deadlineBefore", "9000-01-01T00:00:00Z")
		}
		for _, field := range task.List("workflow.fields") {
			if name := field.Text("name"); !slices.Contains([]string{"JSON", "FILE"}, field.Text("type")) && !task.Null("data."+name) {
				find("data", testenv.Vars{"field": name, "eq": json.RawMessage(task.Get("data." + name).String())})
			}
		}
	}
	if len(tried) != 6 {
		t.Errorf("the tasks gave a reason to try only %v", tried)
	}
}
