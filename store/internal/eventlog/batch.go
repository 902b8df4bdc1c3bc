package eventlog

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// Batch is one transaction of the committer. Commands change tasks in memory,
// and Flush writes what they changed in bulk.
type Batch struct {
	Ctx       context.Context     // It belongs to the transaction, not to any caller.
	Now       time.Time           // The time of the command that is running.
	Directory *approval.Directory // It includes the batch's own changes.

	log       *Log
	committer *committer
	head      head  // The head as the batch leaves it.
	from      int64 // The cursor at which the batch began.
	wrote     bool
	alone     bool // It has only one request.
	turns     turns

	tasks  map[int64]*stagedTask
	keys   map[authorKey]int64 // The keys that were looked up or used in this batch. 0 means that no task has the key.
	events []*approval.Event

	// These have not been flushed yet. A nil decision is one to delete.
	entries   map[string]*approval.Entry
	decisions map[string]*approval.Decision
	flushed   int // The number of events that have been flushed.
}

// stagedTask is a task as the database has it and as the batch has it. Either
// is nil where it does not exist.
type stagedTask struct {
	stored, current *approval.Task
	dirty           bool
	size            int // The bytes of its state, if the batch has written it.
	unreadable      *tables.UnreadableTaskError
}

func newBatch(ctx context.Context, c *committer, h head) *Batch {
	return &Batch{
		Ctx: ctx, Now: c.log.readClock(h), log: c.log, committer: c, head: h, from: h.Cursor,
		tasks: map[int64]*stagedTask{}, keys: map[authorKey]int64{},
		entries: map[string]*approval.Entry{}, decisions: map[string]*approval.Decision{},
	}
}

// runAll applies the requests in order, and returns the rows that are left to write with the commit.
// An error fails the whole transaction, but a refusal fails only its own request.
func (b *Batch) runAll(requests []*Request) (last *database.Writes, err error) {
	defer recoverAsError(&err)
	if err := b.log.db.RequireFormat(b.head.Format); err != nil {
		return nil, err
	}
	if known := b.log.Cursor(); b.head.Cursor < known {
		return nil, b.log.refuseLostCommits(b.head.Cursor, known)
	}
	if b.Directory, err = tables.ReadDirectory(b.Ctx, b.Querier(), b.log.Directory(), b.head.DirectoryVersion); err != nil {
		return nil, err
	}
	b.alone = len(requests) == 1
	if err := b.loadFor(requests); err != nil {
		return nil, err
	}
	if err := b.runRequests(requests); err != nil {
		return nil, err
	}
	if !b.wrote {
		return nil, nil
	}
	b.head.Commits++
	last = &database.Writes{}
	tables.UpdateHead.Add(last, b.head.Head)
	return last, b.addStaged(last)
}

// loadFor loads what the requests' tickets name.
func (b *Batch) loadFor(requests []*Request) error {
	var keys []authorKey
	for _, r := range requests {
		if r.ticket.Key != "" {
			keys = append(keys, authorKey{r.ticket.Sender.Actor, r.ticket.Key})
		}
	}
	nums, err := b.loadKeys(keys)
	if err != nil {
		return err
	}
	for _, r := range requests {
		nums = append(nums, r.ticket.Task)
	}
	return b.Load(nums)
}

// Querier reads inside the transaction. It sees the batch's changes to tasks only after a flush.
func (b *Batch) Querier() database.Querier { return b.committer.writer.Querier() }

// Exec runs a statement at once. It is for writes too rare to be worth gathering.
func (b *Batch) Exec(statement sqlf.Fragment) error {
	b.wrote = true
	return b.committer.writer.Exec(b.Ctx, statement)
}

// SetAlarm puts a space's alarm off until a time, and reports whether it could. It cannot
// if the batch has other requests, because they may leave work to do.
func (b *Batch) SetAlarm(at time.Time) (bool, error) {
	if !b.alone {
		return false, nil
	}
	b.wrote = true
	return true, b.committer.writer.SetAlarm(b.Ctx, at, b.head.Commits+1)
}

// Cursor returns the cursor of the last event, including those of this batch.
func (b *Batch) Cursor() int64 { return b.head.Cursor }

// Env returns what the rules need to run a command in this batch.
func (b *Batch) Env() approval.Env {
	newID := func() string { return uuid.Must(uuid.NewV7()).String() }
	return approval.Env{Directory: b.Directory, History: batchHistory{b}, Files: batchFiles{b}, Now: b.Now, Cursor: b.head.Cursor, Hash: b.head.Hash, NewID: newID}
}

// Load brings tasks into the batch, with one statement for all that are not cached.
func (b *Batch) Load(nums []int64) error {
	var missing []int64
	for _, num := range nums {
		if num == 0 || b.tasks[num] != nil {
			continue
		}
		cached, found := b.committer.tasks.GetIfPresent(num)
		b.tasks[num] = &stagedTask{stored: cached.task, current: cached.task}
		if !found {
			missing = append(missing, num)
		}
	}
	loaded, unreadable, err := tables.LoadTasks(b.Ctx, b.Querier(), missing)
	for num, t := range loaded {
		b.tasks[num] = &stagedTask{stored: t, current: t}
	}
	for num, cause := range unreadable {
		b.tasks[num].unreadable = cause
	}
	return err
}

// TaskByNum returns a task after applying its due timers and expired leases, or nil if there is none.
func (b *Batch) TaskByNum(num int64) (*approval.Task, error) {
	if num == 0 {
		return nil, nil
	}
	if err := b.Load([]int64{num}); err != nil {
		return nil, err
	}
	if cause := b.tasks[num].unreadable; cause != nil {
		return nil, cause
	}
	if b.tasks[num].current == nil {
		return nil, nil
	}
	change, err := b.applyRule(func(env approval.Env) (*approval.Change, error) { return approval.CatchUp(env, b.tasks[num].current) })
	if change != nil {
		b.stage(change)
	}
	return b.tasks[num].current, err
}

// Task is TaskByNum for an id that a caller gave.
func (b *Batch) Task(id string) (*approval.Task, error) {
	t, err := b.TaskByNum(tables.TaskNum(id))
	if err != nil {
		return nil, err
	}
	if t == nil || t.ID != id {
		return nil, nil
	}
	return t, nil
}

// stage makes a rule's change part of the batch.
func (b *Batch) stage(change *approval.Change) {
	num := tables.TaskNum(change.Task.ID)
	if b.tasks[num] == nil {
		b.tasks[num] = &stagedTask{}
	}
	staged := b.tasks[num]
	staged.current = change.Task
	if !change.Changed {
		return
	}
	staged.dirty, b.wrote = true, true
	for _, entry := range change.Ended {
		b.entries[entry.ID] = entry
	}
	for _, d := range change.Decisions {
		b.decisions[d.ID] = d
	}
	for _, d := range change.Cleared {
		b.decisions[d.ID] = nil
	}
	b.Append(change.Events)
}

// Append adds sealed events to the log.
func (b *Batch) Append(events []*approval.Event) {
	for _, e := range events {
		b.events, b.head.Cursor, b.wrote = append(b.events, e), e.Cursor, true
		if !e.OfTask() {
			b.head.Hash = e.Hash
		}
	}
}

// publish makes what was committed known: to the next batch, to readers, to
// subscribers and to other servers. Callers are answered only afterwards.
func (b *Batch) publish() {
	commit := Commit{Through: b.head.Cursor, Events: b.events, Tasks: make(map[string]*approval.Task, len(b.tasks))}
	for num, staged := range b.tasks {
		t := staged.current
		if t != nil {
			commit.Tasks[t.ID] = t
		}
		if t == nil || !t.Open() {
			b.committer.tasks.Invalidate(num)
		} else if staged.size > 0 {
			b.committer.tasks.Set(num, cachedTask{task: t, bytes: staged.size + bytesOutsideState(t)})
		}
	}
	if len(b.events) == 0 {
		if b.log.advance(b.Directory, b.head.Cursor) {
			b.log.tail.behind.Raise()
		}
		return
	}
	b.log.advance(b.Directory, b.head.Cursor)
	b.log.tail.offer(b.from, commit)
	b.log.committed.Raise()
}
