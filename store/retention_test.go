package store

import (
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/sqlf"
)

const (
	closesAtOnce   = `{name: instant, steps: [{name: start, gates: [{to: done}]}, {name: done, outcome: done}]}`
	closesWithAJob = `{name: payment, managers: [lead], workers: [bot], steps: [{name: start, gates: [{to: done}]}, {name: done, outcome: done, on_enter: [{job: {name: pay}}]}]}`
)

func (f *fixture) closedIn(workflow string) *approval.Task {
	return f.create("author", approval.CreateTask{Workflow: workflow, Title: "Old"})
}

// untilNow lets a second pass, and returns a request for all that has closed so far.
func (f *fixture) untilNow() PruneTasks {
	f.ahead.Add(int64(time.Second))
	return PruneTasks{Retention: approval.Retention{ClosedBefore: f.Now()}}
}

// prunes goes through all pages, first as a dry run, and checks both results and the log.
func (f *fixture) prunes(command PruneTasks, deleted int, kept map[string]approval.KeepReason) {
	f.t.Helper()
	for _, command.DryRun = range []bool{true, false} {
		gotDeleted, gotKept, before := 0, map[string]approval.KeepReason{}, f.log.Cursor()
		for next := new(""); next != nil; {
			command.After = *next
			page, err := f.Prune(f.t.Context(), root, command)
			f.ok(err)
			gotDeleted, next = gotDeleted+page.Deleted, page.Next
			for _, task := range page.Kept {
				gotKept[task.TaskID] = task.Reason
			}
		}
		if gotDeleted != deleted || len(gotKept)+len(kept) > 0 && !gocmp.Equal(gotKept, kept) {
			f.t.Fatalf("dry run %t: deleted %d and kept %v, want %d and %v", command.DryRun, gotDeleted, gotKept, deleted, kept)
		}
		if command.DryRun && f.log.Cursor() != before {
			f.t.Fatal("a dry run wrote to the log")
		}
	}
	report, err := Audit(f.t.Context(), f.name, nil)
	if f.ok(err); report.Fault != "" {
		f.t.Fatal(report.Fault)
	}
}

func (f *fixture) holdsOnly(tasks ...*approval.Task) {
	f.t.Helper()
	page, err := f.ListTasks(f.t.Context(), root, TaskQuery{First: approval.MaxPage})
	f.ok(err)
	if diff := gocmp.Diff(idsOf(tasks...), idsOf(page.Items...)); diff != "" {
		f.t.Fatal(diff)
	}
}

func TestPruningDeletesOnlyWhatClosedEarlierInTheNamedWorkflows(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.apply(closesAtOnce)
		open, closesLate := f.inReview(), f.inReview()
		other := f.do("author", approval.CancelTask{TaskID: f.inReview().ID}).Task
		for range prunePage + 1 {
			f.closedIn("instant")
		}
		onTheDot := f.closedIn("instant")
		f.do("author", approval.CancelTask{TaskID: closesLate.ID})

		command := f.untilNow()
		command.ClosedBefore, command.Workflows = *onTheDot.ClosedAt, []string{"Instant"}
		f.prunes(command, prunePage+1, nil)
		f.holdsOnly(open, closesLate, other, onTheDot)
		f.prunes(command, 0, nil)
		command.Workflows = []string{}
		f.prunes(command, 0, nil)
		command.Workflows = nil
		f.prunes(command, 1, nil)
		f.holdsOnly(open, closesLate, onTheDot)

		left := f.logOf(root, EventFilter{TaskID: &other.ID})
		if len(left) != 1 || left[0].Actor != approval.AdminID || !strings.Contains(left[0].Record, `"closedBefore":"`+command.ClosedBefore.UTC().Format(time.RFC3339Nano)) {
			t.Fatalf("the log has %+v", left)
		}
	})
}

func TestPruningRefusesBadRequests(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		task := f.do("author", approval.CancelTask{TaskID: f.inReview().ID}).Task
		refuses := func(code approval.Code, c approval.Credential, change func(*PruneTasks)) {
			t.Helper()
			command := f.untilNow()
			change(&command)
			_, err := f.Prune(t.Context(), c, command)
			f.refused(code, err)
		}
		refuses(approval.Forbidden, approval.As("lead"), func(*PruneTasks) {})
		refuses(approval.Forbidden, approval.As("lead"), func(c *PruneTasks) { c.DryRun = true })
		refuses(approval.InvalidInput, root, func(c *PruneTasks) { c.ClosedBefore = c.ClosedBefore.Add(time.Hour) })
		refuses(approval.NotFound, root, func(c *PruneTasks) { c.Workflows = []string{"review", "unknown"} })
		refuses(approval.NotFound, root, func(c *PruneTasks) { c.Workflows = []string{""} })
		refuses(approval.BadCursor, root, func(c *PruneTasks) { c.After = "?" })
		f.holdsOnly(task)
	})
}

func TestPruningKeepsATaskUntilItsJobIsDone(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.apply(closesWithAJob)
		task := f.closedIn("payment")
		entry := task.Entry.ID
		for _, next := range []approval.Command{
			approval.ClaimMarker{EntryID: entry, OperationID: "first"},
			approval.CompleteMarker{EntryID: entry, Epoch: 1, Error: new("the bank is closed")},
			approval.RetryMarker{EntryID: entry},
			approval.ClaimMarker{EntryID: entry, OperationID: "second"},
			approval.CompleteMarker{EntryID: entry, Epoch: 2},
		} {
			f.prunes(f.untilNow(), 0, map[string]approval.KeepReason{task.ID: approval.UnfinishedJob})
			f.do(approval.AdminID, next)
		}
		f.prunes(f.untilNow(), 1, nil)
	})
}

func TestPruningJudgesATaskAgainUnderTheLock(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.apply(closesAtOnce)
		f.apply(closesWithAJob)
		reopened, closedAgain, gone := f.closedIn("instant"), f.closedIn("instant"), f.closedIn("instant")
		command := f.untilNow()
		f.ahead.Add(int64(time.Second))
		other := f
		if IsPostgres(f.name) {
			other = f.another() // The first server still has the tasks in its cache.
		}
		other.do(approval.AdminID, approval.MoveTask{TaskID: reopened.ID, Workflow: new("review"), Step: "draft", Reason: "Again"})
		other.do(approval.AdminID, approval.MoveTask{TaskID: closedAgain.ID, Step: "start", Reason: "Again"})
		_, err := other.DeleteTask(t.Context(), root, gone.ID)
		f.ok(err)

		outcomes, err := f.pruneEach(t.Context(), root, command, []*approval.Task{reopened, closedAgain, gone})
		f.ok(err)
		for i, outcome := range outcomes {
			if outcome != (pruneOutcome{}) {
				t.Errorf("task %d gives %+v", i, outcome)
			}
		}
		f.holdsOnly(reopened, closedAgain)
	})
}

func TestPruningWaitsForWebhooks(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.apply(closesAtOnce)
		f.closedIn("instant")
		hook, _, err := f.SaveWebhook(t.Context(), root, webhook.Save{URL: "https://hooks.example/", Format: webhook.Standard, Enabled: true})
		f.ok(err)
		task := f.closedIn("instant")
		waiting := map[string]approval.KeepReason{task.ID: approval.PendingDelivery}
		f.prunes(f.untilNow(), 1, waiting) // Its deliveries are not queued yet.

		_, _, err = f.SaveWebhook(t.Context(), root, webhook.Save{ID: &hook.ID, URL: hook.URL, Format: hook.Format, Enabled: true, Types: []approval.EventType{approval.TaskCreated}})
		f.ok(err)
		f.prunes(f.untilNow(), 0, waiting) // They are to be queued under the earlier settings.

		for more := true; more; {
			more, err = f.FeedWebhook(t.Context(), hook.ID)
			f.ok(err)
		}
		f.prunes(f.untilNow(), 0, waiting)
		f.ok(f.log.Write(t.Context(), "", func(b *eventlog.Batch) error {
			return b.Exec(sqlf.New("UPDATE deliveries SET state = ?", string(Delivered)))
		}))
		f.prunes(f.untilNow(), 1, nil)
	})
}

func TestPruningLeavesAFileThatAnotherTaskHolds(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		file := f.withInvoices().upload("author", scanBytes)
		tasks := []*approval.Task{f.create("author", withScan("invoice", file)), f.create("author", withScan("invoice", file))}
		f.ahead.Store(int64(approval.UploadLifetime + time.Minute))
		for _, task := range tasks {
			f.sweepFiles()
			f.downloads("author", task, file, scanBytes)
			f.do("author", approval.CancelTask{TaskID: task.ID})
			f.prunes(f.untilNow(), 1, nil)
		}
		f.sweepFiles()
		f.storesNoFile()
	})
}

func TestPruningGoesPastAnUnreadableTask(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.apply(closesAtOnce)
		f.addUnknownKey(f.closedIn("instant"))
		f.closedIn("instant")
		result, err := f.Prune(t.Context(), root, f.untilNow())
		if f.ok(err); result.Deleted != 1 || !result.Unreadable || result.Next != nil {
			t.Fatalf("got %+v", result)
		}
	})
}
