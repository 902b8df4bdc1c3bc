package store

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
	"github.com/quorate/quorate/store/storetest"
)

// inSpace names the case that runs in a space. On PostgreSQL that reads and writes through other code.
const inSpace = "a space on postgres"

func TestStoreAgreesWithTheRules(t *testing.T) {
	for name, newDatabase := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres, inSpace: storetest.Postgres} {
		t.Run(name, func(t *testing.T) {
			approvaltest.Check(t, 4, func(run *rapid.T) {
				p := &trial{t: run, name: newDatabase(oneRun{t, run}), inSpace: name == inSpace, events: map[int64]string{}}
				p.clock.Store(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).UnixNano())
				p.open()
				defer func() { _ = p.Close() }()
				for _, call := range approvaltest.Setup(run) {
					p.ok(p.perform(call))
				}
				var script approvaltest.Script
				for range 3 {
					for range 30 {
						p.step(script.Next(run, approvaltest.State{Directory: p.Directory(), Tasks: p.tasks, Now: p.Now()}))
					}
					p.reopen()
					p.step(approvaltest.Call{Sweep: true})
					p.checkReads()
				}
				p.checkPruning()
			})
		})
	}
}

// oneRun has a database dropped after each run of a property rather than after all.
type oneRun struct {
	testing.TB
	run *rapid.T
}

func (o oneRun) Cleanup(f func()) { o.run.Cleanup(f) }

// trial is a store with a clock that stands still between calls, and all that it has acknowledged.
type trial struct {
	*Store
	t     *rapid.T
	name  string
	clock atomic.Int64

	inSpace bool
	main    *Store // It is the default space, if the trial runs in another.
	spaces  *Spaces

	tasks  []*approval.Task // Oldest first.
	events map[int64]string // Records, by cursor.
}

func (p *trial) ok(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *trial) same(what string, got, want any) {
	p.t.Helper()
	if got, want := p.json(got), p.json(want); got != want {
		p.t.Fatalf("%s is\n%s\nwant\n%s", what, got, want)
	}
}

func (p *trial) json(v any) string {
	raw, err := approval.Marshal(v)
	p.ok(err)
	return string(raw)
}

func (p *trial) open() {
	var err error
	p.Store, err = Open(p.t.Context(), p.name, Options{Clock: func(time.Time) time.Time { return time.Unix(0, p.clock.Load()) }})
	if p.ok(err); !p.inSpace {
		return
	}
	p.main = p.Store
	p.spaces, err = p.main.Spaces(nil)
	p.ok(err)
	if p.main.Directory().Space("acme") == nil {
		_, _, err = p.spaces.Create(p.t.Context(), root, approval.BeginSpace{Name: "acme"})
		p.ok(err)
	}
	p.Store, err = p.spaces.Open(p.t.Context(), p.main.Directory().Space("acme"))
	p.ok(err)
}

func (p *trial) Close() error {
	if !p.inSpace {
		return p.Store.Close()
	}
	return errors.Join(p.Store.Close(), p.spaces.Close(), p.main.Close())
}

// checkAlarm requires that a space is never at rest while one of its tasks has something due. It then lets the space rest, if it can.
func (p *trial) checkAlarm() {
	due, err := p.spaces.Due(p.t.Context(), "")
	p.ok(err)
	for _, t := range p.tasks {
		left, err := approval.CatchUp(approval.Env{Directory: p.Directory(), Now: p.Now()}, t)
		if len(due) == 0 && (err != nil || left != nil && left.Changed) {
			p.t.Fatalf("the space is at rest, though this task has work: %s", p.json(t))
		}
	}
	_, err = p.Rest(p.t.Context(), p.log.Cursor(), false)
	p.ok(err)
}

func (p *trial) perform(call approvaltest.Call) (err error) {
	ctx, who := p.t.Context(), approval.As(call.Actor)
	var change *approval.Change
	switch p.clock.Add(int64(call.Wait)); {
	case call.Create != nil:
		p.clock.Add(int64(time.Millisecond))
		change, err = p.CreateTask(ctx, who, *call.Create)
	case call.Command != nil:
		change, err = p.Do(ctx, who, call.Command)
	case call.Admin != nil:
		_, err = p.Administer(ctx, who, call.Admin)
	case call.Upload:
		file := approvaltest.QuoteOf(call.Actor)
		_, err = p.UploadFile(ctx, who, file.Name, file.Size, strings.NewReader(call.Actor))
	case call.Sweep:
		if _, err = p.CatchUpDue(ctx); err == nil {
			_, err = p.Recount(ctx)
		}
	}
	if change != nil {
		if i := slices.IndexFunc(p.tasks, func(t *approval.Task) bool { return t.ID == change.Task.ID }); i >= 0 {
			p.tasks[i] = change.Task
		} else {
			p.tasks = append(p.tasks, change.Task)
		}
		for _, e := range change.Events {
			p.events[e.Cursor] = e.Record
		}
	}
	return err
}

// step performs a call and compares the tasks. Only a sweep, or what was due
// before a refused command, may change one without an acknowledgement.
func (p *trial) step(call approvaltest.Call) {
	err := p.perform(call)
	if code := approval.CodeOf(err); code == approval.Internal || code == approval.Unavailable || code == approval.OutcomeUnknown {
		p.t.Fatal(err)
	}
	for i, t := range p.load() {
		sameKey := call.Create != nil && call.Create.IdempotencyKey != nil && *call.Create.IdempotencyKey == t.IdempotencyKey && call.Actor == t.Author
		if call.Sweep || err != nil && (sameKey || call.Command != nil && call.Command.Target() == t.ID) {
			p.same("whether the cursor has kept up", t.Cursor >= p.tasks[i].Cursor, true)
			p.tasks[i] = t
		}
		p.sameTask(t, p.tasks[i])
		if call.Sweep {
			left, err := approval.CatchUp(approval.Env{Directory: p.Directory(), Now: p.Now()}, t)
			p.ok(err)
			if left != nil && left.Changed {
				p.t.Fatalf("background work left %s\nshort of\n%s", p.json(t), p.json(left.Task))
			}
		}
	}
	if p.inSpace {
		p.checkAlarm()
	}
}

func (p *trial) load() []*approval.Task {
	loaded, err := p.Tasks(p.t.Context(), idsOfTasks(p.tasks))
	p.ok(err)
	p.same("the number of tasks", len(loaded), len(p.tasks))
	tasks := make([]*approval.Task, len(p.tasks))
	for i, t := range p.tasks {
		tasks[i] = loaded[t.ID]
	}
	return tasks
}

func idsOfTasks(tasks []*approval.Task) []string {
	ids := []string{}
	for _, t := range tasks {
		ids = append(ids, t.ID)
	}
	return ids
}

func (p *trial) sameTask(got, want *approval.Task) {
	p.t.Helper()
	p.same("a loaded task", []any{got, got.Content, got.Decisions}, []any{want, want.Content, want.Decisions})
}

func (p *trial) reopen() {
	directory := func() (all []any) {
		dir := p.Directory()
		for _, id := range dir.ActorIDs() {
			all = append(all, dir.Actor(id), dir.GroupsOf(id), dir.DelegationsOf(id))
		}
		all = append(all, dir.Calendars())
		for _, name := range dir.WorkflowNames() {
			for _, w := range dir.Versions(name) {
				all = append(all, w, w.Canonical)
			}
		}
		return all
	}
	before := directory()
	p.ok(p.Close())
	p.open()
	p.same("the directory", directory(), before)
	for i, t := range p.load() {
		p.sameTask(t, p.tasks[i])
	}
}

// checkReads holds every active actor's lists, counts and events to the rules.
func (p *trial) checkReads() {
	log := p.readLog(approval.AdminID, EventFilter{}, math.MaxInt32, approval.MaxPage)
	chains := map[string]string{}
	for _, e := range log {
		p.same("an event's hash", e.Hash, approval.ChainHash(chains[e.TaskID], e.Record))
		chains[e.TaskID] = e.Hash
	}
	for cursor, record := range p.events {
		p.same("whether the log holds "+record, slices.ContainsFunc(log, func(e *approval.Event) bool { return e.Cursor == cursor && e.Record == record }), true)
	}
	for _, t := range p.tasks {
		p.same("the end of a task's chain", chains[t.ID], t.Hash)
	}
	for _, actor := range p.Directory().ActorIDs() {
		if !p.Directory().Actor(actor).Active {
			continue
		}
		for _, inbox := range []bool{false, true} {
			p.checkList(actor, inbox, TaskFilter{})
			p.checkList(actor, inbox, p.drawFilter())
		}
		p.checkList(cmp.Or(*sample(p.t, []string{"", approval.AdminID}), actor), false, p.drawFilter())
		p.checkEvents(actor, log)
	}
	for _, actor := range p.Directory().ActorIDs() {
		p.checkList(approval.AdminID, false, TaskFilter{Seated: &actor})
	}
}

// checkPruning prunes up to a drawn time, and checks which tasks are left and that the log is whole.
func (p *trial) checkPruning() {
	p.clock.Add(int64(time.Second))
	like := *sample(p.t, p.tasks)
	r := approval.Retention{
		ClosedBefore: *sample(p.t, []time.Time{p.Now(), p.Now(), like.UpdatedAt}),
		Workflows:    *sample(p.t, [][]string{nil, nil, {like.Entry.Workflow}}),
	}
	result, err := p.Prune(p.t.Context(), approval.As(approval.AdminID), PruneTasks{Retention: r})
	p.ok(err)
	before := len(p.tasks)
	p.tasks = slices.DeleteFunc(p.tasks, func(t *approval.Task) bool { return r.Covers(t) && !t.HasUnfinishedJob() })
	p.same("the number of pruned tasks", result.Deleted, before-len(p.tasks))
	for i, t := range p.load() {
		p.sameTask(t, p.tasks[i])
	}
	p.checkList(approval.AdminID, false, TaskFilter{})
	report, err := Audit(p.t.Context(), p.name, nil)
	p.ok(err)
	p.same("the audit", []any{report.Fault, report.Deleted}, []any{"", result.Deleted})
}

func sample[T any](t *rapid.T, from []T) *T { return new(rapid.SampledFrom(from).Draw(t, "choice")) }

// drawFilter sets up to three fields, mostly to what one of the tasks has.
func (p *trial) drawFilter() (f TaskFilter) {
	like, other := *sample(p.t, p.tasks), *sample(p.t, p.tasks)
	actor := func() *string { return sample(p.t, p.Directory().ActorIDs()) }
	near := func(at time.Time) *time.Time { return new(at.Add(*sample(p.t, []time.Duration{0, 1, -1, time.Hour}))) }
	closed := *cmp.Or(like.ClosedAt, &like.CreatedAt)
	fields := rapid.Permutation([]func(){
		func() { f.WaitingOn = sample(p.t, append(p.Directory().WaitingOn(like, 9), *actor())) },
		func() {
			f.Runner = new(cmp.Or(p.Directory().WorkflowOf(like).RunnerAt(like, like.Entry.Step), *actor()))
		},
		func() {
			f.Author = sample(p.t, []string{cmp.Or(like.RequestedFor, like.Author), like.Author, *actor()})
		},
		func() { f.Seated = sample(p.t, append(onSlate(p.Directory(), like), *actor())) },
		func() { f.Workflow = []string{like.Entry.Workflow} },
		func() { f.Step = []string{like.Entry.Step, other.Entry.Step} },
		func() { f.Open = new(like.Open()) },
		func() { f.Outcome = []approval.Outcome{cmp.Or(like.Outcome, approval.Approved), approval.Cancelled} },
		func() { f.Ref = cmp.Or(like.Ref, new("r1")) },
		func() {
			f.Quorum = slices.Compact([]approval.QuorumStatus{like.Entry.Quorum.Status, other.Entry.Quorum.Status})
		},
		func() { f.IdempotencyKey = &like.IdempotencyKey },
		func() { f.Search = sample(p.t, []string{"SHIP", "%", "éTÉ", "_", "later", ""}) },
		func() { f.CreatedAfter = near(like.CreatedAt) },
		func() { f.CreatedBefore = near(like.CreatedAt) },
		func() { f.ClosedAfter = near(closed) },
		func() { f.ClosedBefore = near(closed) },
	})
	shuffled := fields.Example(rapid.Int().Draw(p.t, "shuffle"))
	for _, set := range shuffled[:rapid.IntRange(1, 3).Draw(p.t, "fields")] {
		set()
	}
	return f
}

func onSlate(dir *approval.Directory, t *approval.Task) (actors []string) {
	for _, voter := range dir.Slate(t, "", approval.MaxPage) {
		actors = append(actors, voter.Actor.ID)
	}
	return actors
}

func passes(dir *approval.Directory, f TaskFilter, t *approval.Task) bool {
	is := func(want *string, got string) bool { return want == nil || got != "" && *want == got }
	within := func(at, after, before *time.Time) bool {
		return (after == nil || at != nil && at.After(*after)) && (before == nil || at != nil && at.Before(*before))
	}
	return (f.Workflow == nil || slices.Contains(f.Workflow, t.Entry.Workflow)) &&
		(f.Step == nil || slices.Contains(f.Step, t.Entry.Step)) &&
		(f.Open == nil || *f.Open == t.Open()) &&
		(f.Outcome == nil || slices.Contains(f.Outcome, t.Outcome)) &&
		(f.Quorum == nil || slices.Contains(f.Quorum, t.Entry.Quorum.Status)) &&
		(f.Author == nil || t.IsAuthor(*f.Author)) &&
		(f.WaitingOn == nil || dir.WaitsOn(t, *f.WaitingOn)) &&
		(f.Seated == nil || t.Open() && slices.Contains(onSlate(dir, t), *f.Seated)) &&
		(f.Search == nil || strings.Contains(strings.ToUpper(t.Title), strings.ToUpper(*f.Search))) &&
		is(f.Ref, *cmp.Or(t.Ref, new(""))) && is(f.IdempotencyKey, t.IdempotencyKey) && is(f.Runner, dir.WorkflowOf(t).RunnerAt(t, t.Entry.Step)) &&
		within(&t.CreatedAt, f.CreatedAfter, f.CreatedBefore) && within(t.ClosedAt, f.ClosedAfter, f.ClosedBefore)
}

func (p *trial) checkList(actor string, inbox bool, f TaskFilter) {
	q := TaskQuery{Filter: f, Inbox: inbox, Newest: rapid.Bool().Draw(p.t, "newest"), First: rapid.IntRange(1, 3).Draw(p.t, "first")}
	who, what := approval.As(actor), "for "+actor+", "+p.json(q)
	v := p.Viewer(who)
	want := slices.DeleteFunc(slices.Clone(p.tasks), func(t *approval.Task) bool {
		return !v.Sees(t) || inbox && !v.InInbox(t) || !passes(p.Directory(), f, t)
	})
	if inbox {
		slices.SortStableFunc(want, func(a, b *approval.Task) int { return a.Entry.CreatedAt.Compare(b.Entry.CreatedAt) })
	}
	if q.Newest {
		slices.Reverse(want)
	}
	count, err := p.CountTasks(p.t.Context(), who, q)
	p.ok(err)
	p.same(what+": the count", count, len(want))
	for {
		page, err := p.ListTasks(p.t.Context(), who, q)
		p.ok(err)
		size := min(q.First, len(want))
		p.same(what+": a page", []any{idsOfTasks(page.Items), page.More}, []any{idsOfTasks(want[:size]), size < len(want)})
		if want = want[size:]; !page.More {
			return
		}
		q.After = page.Cursors[size-1]
	}
}

func (p *trial) readLog(actor string, f EventFilter, through int64, first int) (events []*approval.Event) {
	for after := int64(0); ; after = events[len(events)-1].Cursor {
		page, err := p.Events(p.t.Context(), approval.As(actor), f, after, through, first)
		p.ok(err)
		if events = append(events, page.Events...); !page.More {
			return events
		}
	}
}

func (p *trial) checkEvents(actor string, log []*approval.Event) {
	like := *sample(p.t, p.tasks)
	f := *sample(p.t, []EventFilter{
		{}, {}, {TaskID: &like.ID}, {Workflow: &like.Entry.Workflow}, {Types: []approval.EventType{approval.TaskMoved, approval.ActorChanged}},
	})
	// A long part of the log is read with a different plan than a short one.
	through := *sample(p.t, []int64{math.MaxInt32, int64(len(log) - 5)})
	v := p.Viewer(approval.As(actor))
	var got, want []int64
	for _, e := range p.readLog(actor, f, through, rapid.IntRange(20, 60).Draw(p.t, "first")) {
		got = append(got, e.Cursor)
	}
	for _, e := range log {
		seen := v.SeesAll() || slices.ContainsFunc(p.tasks, func(t *approval.Task) bool { return t.ID == e.TaskID && v.Sees(t) })
		if seen && e.Cursor <= through && f.Matches(e) {
			want = append(want, e.Cursor)
		}
	}
	p.same("for "+actor+", "+p.json(f)+": the log", got, want)
}
