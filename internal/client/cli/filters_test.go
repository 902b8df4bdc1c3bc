package cli

import (
	"strings"
	"testing"
)

func TestListsTotalsAndExportsTakeTheSameFilters(t *testing.T) {
	r := newFixture(t)
	for _, task := range [][]string{
		{"Flight to Zürich", "a,1", "500.00000000000000000001", "1.10"},
		{"Team dinner", "b", "500", "1.1"},
		{"Zurich hotel", "c", "90", "2"},
	} {
		r.ok("ci", "ask", "release", "--title", task[0], "--ref", task[1], "--data", "amount="+task[2], "--data", "version="+task[3])
	}
	for flags, want := range map[string]string{
		"--text zurich":                            "a,1 c",
		"--ref a,1 --ref b":                        "a,1 b",
		"--where amount>500":                       "a,1",
		"--where amount>=90 --where amount<500":    "c",
		"--where version=1.10 --where version=2":   "a,1 c",
		"--waiting-on ana --step review --open":    "a,1 b c",
		"--decided-by ana":                         "",
		"--status stuck":                           "",
		"--overridden=false --from 2001-01-01":     "a,1 b c",
		"--workflow-version 1 --to 2001-01-01":     "",
		"--deadline-before 2999-01-01 --author ci": "",
	} {
		args := append(strings.Fields(flags), "--workflow", "release", "--json")
		var listed []struct{ Ref string }
		decode(t, r.ok("admin", append([]string{"tasks", "--sort", "created"}, args...)...), &listed)
		var refs []string
		for _, task := range listed {
			refs = append(refs, task.Ref)
		}
		exported := strings.Count(r.ok("admin", append([]string{"export"}, args...)...), `"ref":`)
		if strings.Join(refs, " ") != want || exported != len(refs) {
			t.Errorf("%s lists %q and exports %d tasks, want %q", flags, refs, exported, want)
		}
	}
	contains(t, r.ok("ana", "inbox", "--workflow", "release", "--sort", "data.amount", "--descending", "--limit", "1"), "Flight")
	contains(t, r.ok("ci", "stats", "--workflow", "release", "--group", "step", "--sum", "amount", "--text", "zurich"), "review  2      590.00000000000000000001")

	r.start("ci", "tasks", "--where", "amount>5").exits(1).says("exactly one --workflow")
	r.start("ci", "tasks", "--workflow", "release", "--where", "amount").exits(1).says("in quotes")
	r.start("ci", "tasks", "--workflow", "release", "--where", "amount>1,000").exits(1).says("a number such as")
	r.start("ci", "tasks", "--workflow", "release", "--where", "cost>1").exits(1).says(`no field "cost"`)
	r.start("ci", "tasks", "--descending").exits(1).says("--sort takes")
}

func TestListsMarkTasksThatCannotGoOn(t *testing.T) {
	r := newFixture(t)
	r.apply(`{name: pay, steps: [{name: draft, on_submit: review},
		{name: review, seats: {approver: ana}, gates: [{to: draft, need: {role: approver, rejections: 1}}, {to: paid, need: {role: approver, approvals: 1}}]},
		{name: paid, outcome: approved, on_enter: [{job: transfer}]}]}`)
	ask := func(actor, title string) string {
		return strings.TrimSpace(r.ok(actor, "ask", "pay", "--title", title))
	}
	r.ok("ana", "reject", ask("ci", "Returned"), "--note", "No")
	r.ok("ana", "approve", ask("ci", "Unpaid"))
	admin := r.server.Admin()
	job := admin.Mutate("claimJobs", map[string]any{"names": []string{"transfer"}, "operationId": "1"}, "markers { entryId }")
	admin.Mutate("completeMarker", map[string]any{"entryId": job.Text("markers.0.entryId"), "position": 0, "epoch": 1, "error": "No funds"}, "__typename")
	ask("ana", "Own")
	r.ok("ana", "cancel", ask("ana", "Given up"))

	for flags, want := range map[string][]string{
		"--stuck":                     {"approved (job failed)", "at review (stuck)"},
		"--stuck=false":               {"at draft (sent back)", "cancelled  "},
		"--stuck --open":              {"Own"},
		"--sent-back":                 {"Returned"},
		"--submitter ci":              {"Returned"},
		"--status stuck --open=false": {"Unpaid", "Given up"},
	} {
		listed := strings.TrimSpace(r.ok("admin", append([]string{"tasks"}, strings.Fields(flags)...)...))
		contains(t, listed, want...)
		equal(t, strings.Count(listed, "\n"), len(want))
	}
}

func TestExportForExcelBeginsWithAByteOrderMark(t *testing.T) {
	r := newFixture(t)
	r.ok("ci", "ask", "release", "--title", "Zürich")
	equal(t, r.ok("ci", "export", "--excel"), "\ufeff"+r.ok("ci", "export"))
	r.start("ci", "export", "--excel", "--json").exits(1).says("JSON Lines")
}
