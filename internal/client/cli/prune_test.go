package cli

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/client/api"
)

// withOldTasks makes some closed tasks, and one more whose job has not run. It returns a time after they closed, and that task's id.
func (r fixture) withOldTasks(n int) (after, withJob string) {
	r.apply(`{name: instant, steps: [{name: start, gates: [{to: done}]}, {name: done, outcome: done}]}`)
	r.apply(`{name: payment, workers: [bob], steps: [{name: start, gates: [{to: done}]}, {name: done, outcome: done, on_enter: [{job: {name: pay}}]}]}`)
	for range n {
		r.server.Admin().CreateTask("instant")
	}
	withJob = r.server.Admin().CreateTask("payment").Text("id")
	last := r.task(r.server.Admin().CreateTask("release").Text("id"))
	return last.CreatedAt.In(time.FixedZone("", 2*60*60)).Format(time.RFC3339Nano), withJob
}

func TestPruneDeletesOldTasksAndNamesThoseThatItKeeps(t *testing.T) {
	r := newFixture(t)
	after, withJob := r.withOldTasks(60)
	r.start("admin", "prune", "--closed-before", "2020-01-31").exits(0).prints("Deleted 0 tasks that closed before 2020-01-31T00:00:00Z.")
	r.start("admin", "prune", "--closed-before", after, "--dry-run").exits(0).prints("Would delete 60 tasks").prints(withJob + "  unfinished job: ")
	r.start("admin", "prune", "--closed-before", after, "--workflow", "payment", "--workflow", "release").exits(0).prints("Deleted 0 tasks").prints("Kept 1 task:")

	var result pruning
	decode(t, r.ok("admin", "prune", "--closed-before", after, "--json"), &result)
	equal(t, result.Deleted, 60)
	equal(t, len(result.Kept), 1)
	equal(t, result.Kept[0].Reason, api.KeepReasonUnfinishedJob)
	equal(t, r.task(withJob).Id, withJob)
}

func TestPruneRefusesWhatItCannotBeSureOf(t *testing.T) {
	r := newFixture(t)
	after, _ := r.withOldTasks(1)
	r.start("admin", "prune").exits(1).says("--closed-before is missing")
	for _, date := range []string{"01/02/2020", "2020-01-31T12:00:00", "2020-02-30", "2020"} {
		r.start("admin", "prune", "--closed-before", date).exits(1).says("--closed-before must be a day")
	}
	r.start("admin", "prune", "--closed-before", "2999-01-01").exits(1).says("is in the future")
	for _, name := range []string{"instnat", ""} { // An unset shell variable must not mean every workflow.
		r.start("admin", "prune", "--closed-before", after, "--workflow", name).exits(1).says("workflow")
	}
	r.start("ana", "prune", "--closed-before", after).exits(1).says("only admins")
	r.start("admin", "prune", "--closed-before", after).exits(0).prints("Deleted 1 task that")
}

func TestPruneCanBeRunAgainAfterItStops(t *testing.T) {
	r := newFixture(t)
	after, _ := r.withOldTasks(110)
	var calls atomic.Int32
	stopping, _ := r.behindProxy(func(operation string) fault {
		if operation == "PruneTasks" && calls.Add(1) > 1 {
			return forbid
		}
		return pass
	})
	stopping.start("admin", "prune", "--closed-before", after).exits(1).says("stopped after deleting at least 50 tasks")

	losing, _ := r.behindProxy(loseFirstAnswers("PruneTasks"))
	losing.start("admin", "prune", "--closed-before", after).exits(0).says("trying again")
	r.start("admin", "prune", "--closed-before", after, "--dry-run").exits(0).prints("Would delete 0 tasks")
}
