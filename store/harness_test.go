package store

import (
	"os"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/definition"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

// review has a veto, rework, a deadline and a job.
const review = `
name: review
managers: [lead]
workers: [bot]
steps:
  - name: draft
    on_submit: review
  - name: review
    seats: {approver: [group:ops]}
    on_enter: [clear_decisions]
    gates:
      - {to: draft, need: [{role: approver, rejections: 1}]}
      - {to: deploy, need: [{role: approver, approvals: all}]}
    timers: [{after: 1h, to: expired}]
  - name: deploy
    on_enter: [{job: {name: deploy, lease: 1m, attempts: 2}}]
    gates: [{to: shipped}]
  - {name: shipped, outcome: approved}
  - {name: expired, outcome: expired}
`

var root = approval.As(approval.AdminID)

// fixture is a store that holds the review workflow and its people, with a clock that a test moves.
type fixture struct {
	*Store
	t     testing.TB
	name  string
	ahead *atomic.Int64
}

func onBoth(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) { test(t, newFixture(t, db)) })
}

func newEmptyFixture(t testing.TB, db string) *fixture {
	return (&fixture{t: t, name: db, ahead: new(atomic.Int64)}).another()
}

func newFixture(t testing.TB, db string) *fixture { return newEmptyFixture(t, db).withReview() }

// withReview adds the review workflow and its people.
func (f *fixture) withReview() *fixture {
	for _, id := range []string{"author", "ana", "bob", "cy", "lead", "bot", "outsider"} {
		f.admin(approval.SaveActor{ID: id})
	}
	f.admin(approval.SetGroupMembers{Name: "ops", Members: []string{"ana", "bob"}})
	f.apply(review)
	return f
}

// another opens the same database again.
func (f *fixture) another() *fixture {
	f.t.Helper()
	clock := func(actual time.Time) time.Time { return actual.Add(time.Duration(f.ahead.Load())) }
	s, err := Open(f.t.Context(), f.name, Options{Clock: clock})
	f.ok(err)
	f.t.Cleanup(func() { _ = s.Close() })
	return &fixture{s, f.t, f.name, f.ahead}
}

func (f *fixture) restart() {
	f.t.Helper()
	f.ok(f.Close())
	*f = *f.another()
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) refused(code approval.Code, err error) {
	f.t.Helper()
	if approval.CodeOf(err) != code {
		f.t.Fatalf("got %q (%v), want %s", approval.CodeOf(err), err, code)
	}
}

func (f *fixture) admin(command approval.AdminCommand) *approval.AdminChange {
	f.t.Helper()
	change, err := f.Administer(f.t.Context(), root, command)
	f.ok(err)
	return change
}

func (f *fixture) apply(source string) {
	f.t.Helper()
	d, problems, err := definition.Check([]byte(source), nil)
	if d == nil {
		f.t.Fatal(problems, err)
	}
	f.admin(approval.ApplyWorkflow{Definition: d, Source: source})
}

func (f *fixture) create(actor string, command approval.CreateTask) *approval.Task {
	f.t.Helper()
	change, err := f.CreateTask(f.t.Context(), approval.As(actor), command)
	f.ok(err)
	return change.Task
}

func (f *fixture) do(actor string, command approval.Command) *approval.Change {
	f.t.Helper()
	change, err := f.Do(f.t.Context(), approval.As(actor), command)
	f.ok(err)
	return change
}

func (f *fixture) submit(t *approval.Task) *approval.Task {
	f.t.Helper()
	return f.do("author", approval.SubmitTask{EntryID: t.Entry.ID}).Task
}

func (f *fixture) inReview() *approval.Task {
	f.t.Helper()
	return f.submit(f.create("author", approval.CreateTask{Workflow: "review", Title: "Ship it"}))
}

func (f *fixture) decide(actor string, t *approval.Task, verdict approval.Verdict) *approval.Task {
	f.t.Helper()
	return f.do(actor, approval.RecordDecision{EntryID: t.Entry.ID, Verdict: verdict}).Task
}

func (f *fixture) inDeploy() *approval.Task {
	f.t.Helper()
	return f.decide("bob", f.decide("ana", f.inReview(), approval.Approve), approval.Approve)
}

func (f *fixture) reload(t *approval.Task) *approval.Task {
	f.t.Helper()
	tasks, err := f.Tasks(f.t.Context(), []string{t.ID})
	f.ok(err)
	return tasks[t.ID]
}

func (f *fixture) logOf(c approval.Credential, filter EventFilter) []*approval.Event {
	f.t.Helper()
	head, err := f.Sync(f.t.Context())
	f.ok(err)
	var events []*approval.Event
	for after := int64(0); ; after = events[len(events)-1].Cursor {
		page, err := f.Events(f.t.Context(), c, filter, after, head, 150)
		f.ok(err)
		if events = append(events, page.Events...); !page.More {
			return events
		}
	}
}

// together runs the functions as requests of one batch, in order, and returns their errors.
func (f *fixture) together(runs ...func(*eventlog.Batch) error) []error {
	held, release := make(chan struct{}), make(chan struct{})
	f.log.Submit(f.t.Context(), eventlog.Ticket{}, func(*eventlog.Batch) error { close(held); <-release; return nil })
	<-held
	requests := make([]*eventlog.Request, len(runs))
	for i, run := range runs {
		requests[i] = f.log.Submit(f.t.Context(), eventlog.Ticket{Sender: eventlog.Sender{Work: strconv.Itoa(i)}}, run)
	}
	close(release)
	errs := make([]error, len(runs))
	for i, r := range requests {
		errs[i] = r.Wait()
	}
	return errs
}

func doing(actor string, command approval.Command) func(*eventlog.Batch) error {
	return func(b *eventlog.Batch) error {
		_, err := b.Do(approval.As(actor), command)
		return err
	}
}
