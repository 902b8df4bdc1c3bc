package approval_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
)

const callsPerRun = 120

var startTime = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func asJSON(v any) string {
	raw, err := Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(raw)
}

func wholeTask(t *Task) string { return asJSON([]any{t, t.Content, t.Decisions}) }

func perform(w *World, call approvaltest.Call) (change *Change, err error) {
	switch {
	case call.Create != nil:
		return w.Create(As(call.Actor), *call.Create)
	case call.Command != nil:
		return w.Do(As(call.Actor), call.Command)
	case call.Admin != nil:
		_, err = w.Administer(As(call.Actor), call.Admin)
	case call.Upload:
		w.Upload(call.Actor, approvaltest.QuoteOf(call.Actor))
	case call.Sweep:
		err = w.Advance(0)
	}
	w.Now = w.Now.Add(call.Wait)
	return nil, err
}

func stateOf(w *World) approvaltest.State {
	state := approvaltest.State{Directory: w.Directory, Now: w.Now}
	for _, e := range w.Events {
		if e.Type == TaskCreated {
			state.Tasks = append(state.Tasks, w.Task(e.TaskID))
		}
	}
	return state
}

// play draws a sequence of calls for a world and hands each to do, which performs it.
func play(t *rapid.T, w *World, do func(approvaltest.Call)) {
	for _, call := range approvaltest.Setup(t) {
		do(call)
	}
	var script approvaltest.Script
	for range callsPerRun {
		do(script.Next(t, stateOf(w)))
	}
	do(approvaltest.Call{Sweep: true})
}

func TestPromisesHoldAfterEveryCall(t *testing.T) {
	seen := map[string]int{}
	approvaltest.Check(t, 60, func(t *rapid.T) {
		c := checker{replay{t: t, tasks: map[string]*naiveTask{}, chains: map[string]string{}}, NewWorld(startTime)}
		play(t, c.world, c.do)
		for _, e := range c.world.Events {
			seen[describeKind(e)]++
		}
		for _, task := range stateOf(c.world).Tasks {
			seen["named a contributor"] += len(task.Named)
			seen["took a name out"] += len(task.OnceNamed)
		}
	})
	// A generator that never gets this far would prove nothing.
	for _, kind := range []string{
		"moved by GATE", "moved by SUBMITTED", "moved by REVISED", "moved by TIMER", "moved by JOB_FAILED", "moved by MANUAL", "moved by a recount",
		"created with a file", "closed as APPROVED", "stood in", "DECISION_CLEARED", "lease expired", "VETOED", "NOBODY_LEFT", "CONDITION_FAILED",
		"named a contributor", "took a name out", "met per seat", "met by a share",
		"OUTSIDE_WINDOW", "amended", "amended by a delegate", "answered",
	} {
		if seen[kind] == 0 && !t.Failed() {
			t.Errorf("no run reached %q", kind)
		}
	}
	t.Log(seen)
}

func describeKind(e *Event) string {
	switch {
	case e.Cause == CauseGate && e.Actor == "":
		return "moved by a recount"
	case e.Type == TaskMoved:
		return "moved by " + string(e.Cause)
	case e.Type == TaskWasClosed:
		return "closed as " + string(e.Outcome)
	case e.Amendment != nil && e.Amendment.OnBehalfOf != "":
		return "amended by a delegate"
	case e.Amendment != nil:
		return "amended"
	case e.Type == TaskCreated && strings.Contains(string(e.Data), "sha256"):
		return "created with a file"
	case e.Type == DecisionRecorded && e.Decision.OnBehalfOf != "":
		return "stood in"
	case e.Type == DecisionRecorded && e.Decision.Answers != nil:
		return "answered"
	case e.Type == MarkerChanged && e.Actor == "" && e.Marker.Epoch > 0:
		return "lease expired"
	case e.Type == QuorumChanged && metWith(e.Quorum, func(r RuleState) bool { return r.PerSeat > 0 }):
		return "met per seat"
	case e.Type == QuorumChanged && metWith(e.Quorum, func(r RuleState) bool { return strings.ContainsAny(r.Threshold, "/%") }):
		return "met by a share"
	case e.Type == QuorumChanged && len(e.Quorum.Blockers) > 0:
		return string(e.Quorum.Blockers[0].Code)
	}
	return string(e.Type)
}

func metWith(q *Quorum, rule func(RuleState) bool) bool {
	return slices.ContainsFunc(q.Gates, func(g GateState) bool { return g.Met && slices.ContainsFunc(g.Rules, rule) })
}

func TestATaskReadBackFromStorageBehavesTheSame(t *testing.T) {
	approvaltest.Check(t, 20, func(t *rapid.T) {
		kept, reloaded := NewWorld(startTime), NewWorld(startTime)
		play(t, kept, func(call approvaltest.Call) {
			_, want := perform(kept, call)
			if _, got := perform(reloaded, call); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			if err := reloaded.Reload(); err != nil {
				t.Fatal(err)
			}
			// A task holds the hash of all its events, so this compares those too.
			for _, task := range stateOf(kept).Tasks {
				if got, want := wholeTask(reloaded.Task(task.ID)), wholeTask(task); got != want {
					t.Fatalf("read back\n%s\nwant\n%s", got, want)
				}
			}
		})
	})
}

// checker compares a world with the replay of its log.
type checker struct {
	replay
	world *World
}

func (c *checker) do(call approvaltest.Call) {
	w := c.world
	before := map[*Task]string{}
	for _, task := range stateOf(w).Tasks {
		before[task] = wholeTask(task)
	}
	change, err := perform(w, call)
	c.require(CodeOf(err) != Internal, promise4, "%v", err)
	for task, was := range before {
		c.require(wholeTask(task) == was, promise4, "a task that was handed out has been altered:\n%s\n%s", was, wholeTask(task))
	}

	effects := 0
	for _, e := range w.Events[c.cursor:] {
		if want, _ := Marshal(e); e.Record != string(want) {
			c.t.Fatalf("the record is %s, and encoding/json writes %s", e.Record, want)
		}
		if task := c.tasks[e.TaskID]; task != nil && e.Actor != "" && effects == 0 {
			// The task was recounted before this command, which left no event if its quorum stayed the same.
			naive{task, w.Directory, w.Now}.recordCounted()
		}
		c.read(w.Directory, e)
		c.checkFiles(e)
		if task := c.tasks[e.TaskID]; e.Type == MarkerChanged && e.Marker.EntryID == task.entry.id {
			c.sameAssigned(naive{task, w.Directory, w.Now}, e.Marker)
		}
		if e.Actor != "" {
			effects++
		}
	}
	c.require(err == nil || effects == 0, promise4, "refused with %v, yet it emitted events", err)
	if change != nil {
		c.acknowledged(call, change, effects)
	}

	for _, task := range stateOf(w).Tasks {
		n := naive{c.tasks[task.ID], w.Directory, w.Now}
		_, old := before[task]
		if !old || task.Hash != c.chains[task.ID] {
			c.sameState(n, task)
		}
		if !old || call.Command == nil {
			c.sameSlate(n, task)
			c.sameViewers(n, task)
		}
		// Other tasks may be waiting for a recount.
		if !old || call.Sweep || call.Command != nil && call.Command.Target() == task.ID {
			c.require(n.opens() == "", promise2, "%s waits at the open gate to %s", task.ID, n.opens())
			c.require(n.deadline() == nil, promise1, "%s is past its deadline", task.ID)
			c.sameQuorum(n, task)
			c.sameHold(n, task)
			c.sameAwaited(n, task)
			c.sameCounted(n)
		}
	}
}

// acknowledged checks that what the caller was told is in the log.
func (c *checker) acknowledged(call approvaltest.Call, change *Change, effects int) {
	task := c.tasks[change.Task.ID]
	switch command := call.Command.(type) {
	case ExtendLease:
		if change.Changed {
			m := &task.entries[command.EntryID].markers[command.Position]
			c.require(m.State == InProgress && m.Epoch == command.Epoch && m.ClaimedBy == call.Actor, promise3, "extended another's lease")
			m.LeaseExpiresAt = change.Marker.LeaseExpiresAt
		}
		c.require(effects == 0, chained, "extending a lease emitted events")
		return
	case CompleteMarker:
		c.require(!change.Changed || change.Marker.Epoch == command.Epoch, promise3, "completed another epoch")
	case AmendTask:
		c.checkAmendment(command, change)
	case RecordDecision:
		logged := slices.ContainsFunc(c.world.Events, func(e *Event) bool {
			d := e.Decision
			return e.Type == DecisionRecorded && d.ID == change.Decision.ID && d.EntryID == command.EntryID && d.Decider == call.Actor && d.Verdict == command.Verdict
		})
		c.require(logged, promise4, "decision %s is not in the log as it was sent", change.Decision.ID)
		c.require(change.Decision.EntryID != task.entry.id || change.Decision.Active() || task.entry.ended, promise4, "acknowledged a decision that does not stand")
	}
	c.require(change.Changed == (effects > 0), promise4, "changed is %t with %d events", change.Changed, effects)
}

// checkFiles checks that a task gets a file only from the one actor who has uploaded it.
func (c *checker) checkFiles(e *Event) {
	if e.Content == nil {
		return
	}
	task := c.tasks[e.TaskID]
	for _, file := range FilesIn(c.world.Directory.Workflow(e.Workflow, &e.Version).Fields, e.Data) {
		own := file.SHA256 == approvaltest.QuoteOf(e.Actor).SHA256
		c.require(own || slices.Contains(task.files, file.SHA256), viewed, "attached another's file: %s", e.Record)
		c.require(c.world.Holds(e.TaskID, file), promise4, "the task does not hold its file: %s", e.Record)
		task.files = append(task.files, file.SHA256)
	}
}

func (c *checker) same(claim, what string, got, want any) {
	c.t.Helper()
	text := func(v any) string { return strings.ReplaceAll(asJSON(v), "null", "[]") }
	c.require(text(got) == text(want), claim, "%s is\n%s\nwant\n%s", what, text(got), text(want))
}

func (c *checker) sameState(n naive, task *Task) {
	entry := task.Entry
	c.same(promise4, "the task",
		[]any{entry.ID, entry.Step, entry.Sequence, entry.Ended(), task.Outcome, task.Revision, task.Data, task.Hash, task.Seats, task.Contributors},
		[]any{n.entry.id, n.entry.step, n.entry.sequence, n.entry.ended, n.outcome, n.revision, n.data, c.chains[n.id], n.seats, slices.Sorted(maps.Keys(n.contributors))})
	c.require(len(task.Answers)+len(n.answers) == 0 || asJSON(task.Answers) == asJSON(n.answers), promise1,
		"the answers are %s, want %s", asJSON(task.Answers), asJSON(n.answers))
	c.same(promise1, "the path", []any{task.Path, task.Overridden}, []any{append(slices.Clone(n.path), n.entry.step), n.overridden})
	c.require(entry.Revision == task.Revision || editStaysAt(n.workflow(), entry.Step), promise1, "an edit left %s at %s", task.ID, entry.Step)
	for _, d := range task.Decisions {
		c.require(d.Revision == task.Revision, promise1, "decision %s survived an edit", d.ID)
	}
	c.same(promise4, "the last quorum", entry.Quorum, n.entry.quorum)
	c.same(promise4, "the active decisions", task.Decisions, slices.DeleteFunc(slices.Clone(n.decisions), func(d *Decision) bool { return d.SupersededAt != nil }))
	history := c.world.Env().History
	for _, d := range n.decisions {
		stored, _ := history.Decision(d.ID)
		c.same(promise4, "a stored decision", stored, d)
	}
	for id, want := range n.entries {
		stored := task.LiveEntry(id)
		if id != entry.ID {
			stored, _ = history.Entry(id)
		}
		c.require(stored != nil && len(stored.Markers) == len(want.markers), promise4, "entry %s is not stored whole", id)
		for i, m := range stored.Markers {
			if want.markers[i].State != Pending || m.State != Pending {
				c.same(promise4, "a stored marker", m, want.markers[i])
			}
			c.require(!want.ended || m.State != Pending && m.State != Ready, promise3, "entry %s has ended with a marker %s", id, m.State)
			c.require(m.State != InProgress || task.LiveEntry(id) != nil, promise4, "the job of entry %s can no longer expire", id)
		}
	}
}

func (c *checker) sameSlate(n naive, task *Task) {
	var got, want []string
	for _, v := range n.dir.Slate(task, "", MaxPage) {
		got = append(got, v.Role+" "+v.Actor.ID+" "+v.Seat.ID)
	}
	for _, role := range n.roles() {
		slate := n.slate(role)
		for _, actor := range slices.Sorted(maps.Keys(slate)) {
			want = append(want, role+" "+actor+" "+slate[actor].ID)
		}
	}
	c.same(promise1, "the slate", got, want)
}

func (c *checker) sameViewers(n naive, task *Task) {
	listed := n.expand(slices.Concat(n.workflow().Audience(), task.Participants())...)
	for _, actor := range n.dir.ActorIDs() {
		if viewer := n.dir.Viewer(As(actor), n.now); n.active(actor) {
			want := n.sees(actor)
			c.require(viewer.Sees(task) == want, viewed, "%s sees %s: want %t", actor, task.ID, want)
			c.require((viewer.SeesAll() || slices.Contains(listed, actor) || n.standsInForAny(actor)) == want,
				viewed, "%s is in the audience or a participant of %s: want %t", actor, task.ID, want)
		}
	}
}

func (c *checker) sameQuorum(n naive, task *Task) {
	if n.entry.ended {
		return
	}
	for i, gate := range n.step().Gates {
		got := task.Entry.Quorum.Gates[i]
		want, _ := n.gate(gate, n.standing())
		want.Reachable = want.Applies && n.reachable(gate, n.roles(), n.standing()) || got.Reachable && splitsARole(want)
		c.same(promise1, "a gate's count", got, want)
	}
}

// splitsARole reports whether a gate asks one role for approvals and for objections.
func splitsARole(g GateState) bool {
	return slices.ContainsFunc(g.Rules, func(objection RuleState) bool {
		return objection.Counts != Approvals && objection.Counts != Decisions && objection.Need > 0 &&
			slices.ContainsFunc(g.Rules, func(r RuleState) bool { return r.Role == objection.Role && r.Counts == Approvals })
	})
}

func (c *checker) sameAwaited(n naive, task *Task) {
	var everyone []string
	inbox := map[string]bool{}
	for _, role := range n.roles() {
		want := n.awaited(role)
		everyone = append(everyone, want...)
		var placed []string
		for _, p := range task.Places {
			for _, actor := range n.expand(p.Holder) {
				if p.Role == role && n.active(actor) && !slices.Contains(n.expand(strings.Fields(p.Except)...), actor) {
					placed = append(placed, actor)
				}
			}
		}
		c.same(viewed, "whom the places of "+role+" await", distinct(placed), distinct(want))
		for _, holder := range want {
			inbox[holder] = true
			for _, g := range n.dir.DelegationsOf(holder) {
				inbox[g.Delegate] = inbox[g.Delegate] || n.standsIn(g.Delegate, holder, role)
			}
		}
	}
	everyone = distinct(everyone)
	c.same(viewed, "whom it waits on", n.dir.WaitingOn(task, MaxPage), everyone)
	c.same(viewed, "the first whom it waits on", n.dir.WaitingOn(task, 1), everyone[:min(1, len(everyone))])
	for _, actor := range n.dir.ActorIDs() {
		c.require(n.dir.WaitsOn(task, actor) == slices.Contains(everyone, actor), viewed, "%s waits on %v, so not as said on %s", task.ID, everyone, actor)
		c.require(!n.active(actor) || n.dir.Viewer(As(actor), n.now).InInbox(task) == inbox[actor], viewed, "%s in the inbox of %s: want %t", task.ID, actor, inbox[actor])
	}
}
