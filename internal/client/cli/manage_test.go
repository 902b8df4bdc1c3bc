package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/client/cli/filevalue"
	"github.com/quorate/quorate/internal/testenv"
)

func TestAManagerSeatsAndMoves(t *testing.T) {
	r := newFixture(t)
	id := r.ok("ci", "ask", "release", "--title=Ship")
	contains(t, r.ok("admin", "seat", "add", id, "approver", "admin"), "admin is seated as approver at review.")
	contains(t, r.ok("admin", "seat", "add", id, "approver", "bob", "--required=false"), "not required")
	var seats []api.Seat
	decode(t, r.ok("ana", "seat", "list", id, "--json"), &seats)
	ids := map[string]string{}
	for _, seat := range seats {
		ids[seat.Holder] = seat.Id
	}
	equal(t, len(seats), 3)
	r.start("ana", "seat", "remove", ids["bob"]).exits(1).says("only a manager")
	contains(t, r.ok("admin", "seat", "remove", ids["bob"]), "Removed the seat of bob")
	r.start("admin", "seat", "remove", ids["bob"]).exits(1).says("no seat")
	contains(t, r.ok("admin", "seat", "replace", ids["admin"], "ana"), "ana is seated")
	r.start("admin", "seat", "replace", ids["group:ops"], "bob").exits(1).says("--all-tasks")
	r.ok("admin", "seat", "replace", ids["group:ops"], "bob", "--all-tasks")
	equal(t, strings.Contains(r.ok("ana", "seat", "list", id), "group:ops"), false)

	r.start("admin", "move", id, "approved").exits(1).says("reason")
	r.start("ana", "move", id, "approved", "--reason=Urgent").exits(1).says("only a manager")
	r.start("admin", "move", id, "approved", "--reason=Urgent", "--entry=").exits(1)
	r.start("admin", "move", id, "approved", "--reason=Urgent", "--entry", r.task(id).Entry.Id).exits(0).says("overridden").prints("is approved")
}

func TestSeatingWarnsOfASeatThatCannotCountAndTakesAnothersPlace(t *testing.T) {
	r := newFixture(t)
	id := r.ok("ci", "ask", "release", "--title=Ship")
	r.start("admin", "seat", "add", id, "approver", "ci").exits(0).says("no decision will count through this seat (contributor)")
	r.start("admin", "seat", "add", id, "approver", "ci", "--instead-of=bob").exits(1).says("cannot take the place of bob")
	r.ok("admin", "seat", "add", id, "approver", "admin", "--instead-of=bob")
	r.start("bob", "approve", id, "--yes").exits(1).says("excused")
}

func TestADecidingCommandSaysWhatTheVerdictWillDo(t *testing.T) {
	r := newFixture(t)
	id := r.ok("ci", "ask", "release", "--title=Ship")
	r.start("ana", "approve", id, "--yes").exits(0).says("This is only recorded.")
	r.start("bob", "approve", id, "--yes").exits(0).says("This closes the task as approved.")
}

func TestACommentWithAKeyIsAddedOnce(t *testing.T) {
	r := newFixture(t)
	id := r.ok("ci", "ask", "release", "--title=Ship")
	for range 2 {
		r.ok("ci", "comment", id, "The build is green", "--key=run-1")
	}
	equal(t, strings.Count(r.ok("ana", "show", id), "The build is green"), 1)
}

func TestAskPrintsAJobsErrorAndAManagerRetries(t *testing.T) {
	r := newFixture(t)
	r.apply(`{name: build, steps: [
  {name: compile, on_enter: [{job: {name: compile}}], gates: [{to: test}]},
  {name: test, on_enter: [{job: {name: test, on_failure: tidy}}], gates: [{to: done}]},
  {name: tidy, gates: [{to: failed}]}, {name: done, outcome: done}, {name: failed, outcome: rejected}]}`)
	run := r.start("ci", "ask", "build", "--title=Build", "--wait")
	id := run.taskID()
	finish := func(job string, failure any) {
		admin := r.server.Admin()
		claimed := admin.Mutate("claimJobs", testenv.Vars{"names": []string{job}, "operationId": fmt.Sprint(job, failure != nil)}, "markers {entryId epoch}").List("markers")[0]
		admin.Mutate("completeMarker", testenv.Vars{"entryId": claimed.Text("entryId"), "position": 0, "epoch": claimed.Int("epoch"), "error": failure}, "applied")
	}
	r.start("admin", "retry", id).exits(1).says("no failed action")
	finish("compile", "disk full\x1b")
	run.says(`Job compile failed at compile: disk full\u001b`)
	r.start("ci", "retry", id).exits(1).says("only a manager")
	contains(t, r.ok("admin", "retry", id), "Retried compile, which is ready.")
	finish("compile", nil)
	finish("test", "3 tests failed")
	run.exits(1).says("Job test failed at test: 3 tests failed")
}

func TestALeaverIsReassigned(t *testing.T) {
	r := newFixture(t)
	const leaver, successor = "updater[bot]", "d.o'hara@example.com"
	for _, id := range []string{leaver, successor} {
		r.ok("admin", "actor", "save", id)
		r.tokens[id] = r.ok("admin", "token", "create", id)
	}
	r.ok("admin", "group", "set", "acme/platform", leaver)
	r.ok("admin", "actor", "save", "ci", `--attributes={"manager": "updater[bot]"}`)
	r.server.Admin().Mutate("addDelegation", testenv.Vars{"holder": leaver, "delegate": "ana", "until": "2999-01-01T00:00:00Z"}, "__typename")
	plain, own := r.ok("ci", "ask", "release", "--title=Plain"), r.ok(successor, "ask", "release", "--title=Own")
	for _, id := range []string{plain, own} {
		r.ok("admin", "seat", "add", id, "approver", leaver)
	}
	r.start("admin", "actor", "save", leaver, "--active=false").exits(0).says("quorate reassign")
	contains(t, r.ok("admin", "actor", "show", leaver), "ana stands in for updater[bot]", "useless: updater[bot] is not active")

	r.start("ana", "reassign", leaver, successor).exits(1).says("only admins")
	r.start("admin", "reassign", leaver, successor, "--dry-run").exits(1).prints("Would give the seats of updater[bot] to d.o'hara@example.com on 1 task.")
	equal(t, r.ok(successor, "inbox", "--json"), "[]")
	r.start("admin", "reassign", leaver, successor).exits(1).says("seats on 1 task").
		prints(plain + "  approver at review: Plain").prints("this task's author").prints("group acme/platform").prints(`attribute "manager" of ci`)
	left := r.ok("admin", "tasks", "--seated", leaver)
	contains(t, left, own)
	equal(t, strings.Contains(left, plain), false)
	r.ok(successor, "approve", plain)
	contains(t, r.ok("admin", "export"), ",approver,d.o'hara@example.com,HUMAN,")

	var report reassignment
	decode(t, r.ok("admin", "reassign", leaver, "admin", "--json"), &report)
	equal(t, len(report.Tasks), 1)
	equal(t, report.Tasks[0].Task.Id, own)
}

func TestAFileInARowIsAttachedAndDownloaded(t *testing.T) {
	r := newFixture(t)
	r.apply(strings.Replace(releaseWorkflow, "plan: {type: json}", "lines: {type: list, fields: {price: number, receipt: file}}", 1))
	ask := []string{"ask", "release", "--title=Trip", `--data=lines=[{"price": 1.50}, {"price": 2}]`}
	first, second := "--file=lines[0].receipt="+saved(t, "taxi.txt", "one"), "--file=lines[1].receipt="+saved(t, "train.txt", "two")
	id := r.ok("ci", append(ask, second)...)
	r.start("ana", "download", id, "lines[0].receipt").exits(1).says("has no file")
	r.ok("ci", "revise", id, first)
	equal(t, r.ok("ana", "download", id, "lines[0].receipt", "-o", "-"), "one")
	equal(t, r.ok("ana", "download", id, "lines[1].receipt", "-o", "-"), "two")
	contains(t, string(r.task(id).Data), "1.50")
	_, err := filevalue.At(r.task(id).Data, "lines")
	equal(t, err != nil, true)

	r.start("ci", "revise", id, strings.Replace(first, "[0]", "[2]", 1)).exits(1).says("no row lines[2]")
	r.start("ci", "revise", id, strings.Replace(first, "receipt", "price", 1)).exits(1).says("no field")
	r.start("ci", "revise", id, first, strings.Replace(first, "[0]", "[00]", 1)).exits(1).says("given twice")
}
