package eventlog

import (
	"context"
	"sync"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/tables"
	"github.com/quorate/quorate/store/internal/wake"
)

// Commit is the next part of the log, from this server or another.
type Commit struct {
	Through int64 // The cursor that the part ends at. A deleted task's events may be missing from it.
	Events  []*approval.Event
	// Tasks has each event's task, as of Through or later, unless it was deleted.
	Tasks map[string]*approval.Task
}

// Follow calls follow with everything committed after the cursor that it
// returns: once, in order, from one goroutine, until the log closes. Directory
// is at least as new as each commit. A slow follower delays the others, but no commit.
func (l *Log) Follow(follow func(Commit)) (from int64) {
	t := l.tail
	t.mu.Lock()
	defer t.mu.Unlock()
	t.followers, t.needsAll = append(t.followers, follow), true
	return t.delivered
}

// Skim is like Follow, for a follower that can do without most of what other servers write. Reading that
// costs nearly as much as writing it, so while no follower needs it, they get only the events of
// skimmedTypes, without tasks, and at the next poll.
//
// idle is nil if the follower never needs more. Otherwise it is asked before each such read, and by
// returning true gives up the rest of the log through a cursor. Only one follower may give one.
func (l *Log) Skim(follow func(Commit), idle func(through int64) bool) (from int64) {
	t := l.tail
	t.mu.Lock()
	defer t.mu.Unlock()
	t.followers = append(t.followers, follow)
	if idle != nil {
		t.needsAll, t.idle = t.needsAll || t.idle != nil, idle
	}
	return t.delivered
}

// skimmedTypes are the events that metrics count, and those that start a recount.
var skimmedTypes = []string{string(approval.TaskReminded), string(approval.TaskMoved), string(approval.StepSeatChanged)}

// tail hands commits to followers. This server's own come from memory; what
// others wrote, and what did not fit in the queue, is read from the log.
type tail struct {
	log    *Log
	local  chan localCommit
	behind wake.Signal // This server knows of a later cursor.
	heard  wake.Signal // Another server has announced one.

	mu        sync.Mutex
	followers []func(Commit)
	needsAll  bool
	idle      func(through int64) bool
	delivered int64 // Only the tail's goroutine changes it.

	skimThrough int64 // The followers have given up the log up to here.
}

type localCommit struct {
	from int64
	Commit
}

const (
	// pollInterval is the most that a lost notice, or a pooler without LISTEN, delays an event.
	pollInterval = 200 * time.Millisecond
	// A server may have many spaces open, so they poll less often where they need not depend on it.
	spacePollInterval = 2 * time.Second
	tailPage          = 1000
)

func newTail(l *Log) *tail {
	return &tail{log: l, local: make(chan localCommit, 32), behind: wake.NewSignal(), heard: wake.NewSignal()}
}

func (t *tail) offer(from int64, c Commit) {
	select {
	case t.local <- localCommit{from, c}:
	default:
		t.behind.Raise()
	}
}

func (t *tail) hear(cursor int64) {
	if cursor > t.log.Cursor() {
		t.heard.Raise()
	}
}

func (t *tail) run(ctx context.Context) {
	// Polling is needed on SQLite too, where it finds a commit whose outcome was unknown.
	interval := pollInterval
	if db := t.log.db; db.IsSpace() && (!db.Remote || db.Peers != nil) {
		interval = spacePollInterval
	}
	poll := time.NewTicker(interval)
	defer poll.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case c := <-t.local:
			err = t.take(ctx, c)
		case <-t.behind:
			err = t.catchUp(ctx)
		case <-t.heard:
			if !t.maySkim(t.log.Cursor()) {
				err = t.log.refreshing.do(ctx, t.log.Refresh)
			}
		case <-poll.C:
			err = t.poll(ctx)
		}
		// The next poll tries again.
		if approval.CodeOf(err) == approval.Internal {
			t.log.db.LogProblem("cannot follow the event log", "cause", err)
		}
	}
}

func (t *tail) poll(ctx context.Context) error {
	if err := t.log.refreshing.do(ctx, t.log.Refresh); err != nil {
		return err
	}
	if err := t.catchUp(ctx); err != nil {
		return err
	}
	return t.skim(ctx)
}

// catchUp delivers all that this server knows to be committed.
func (t *tail) catchUp(ctx context.Context) error {
	through := t.log.Cursor()
	for range len(t.local) {
		if err := t.take(ctx, <-t.local); err != nil {
			return err
		}
	}
	return t.read(ctx, through)
}

func (t *tail) take(ctx context.Context, c localCommit) error {
	if err := t.read(ctx, c.from); err != nil {
		return err
	}
	if c.from == t.delivered && t.skimThrough <= t.delivered {
		t.deliver(c.Commit)
	}
	return t.read(ctx, c.Through)
}

// read delivers the log up to a cursor, unless the followers give that part up.
func (t *tail) read(ctx context.Context, through int64) error {
	if through <= max(t.delivered, t.skimThrough) || t.maySkim(through) {
		return nil
	}
	if err := t.skim(ctx); err != nil {
		return err
	}
	q := t.log.db.Reader()
	for t.delivered < through {
		events, reached, err := tables.ReadLog(ctx, q, t.delivered, through, tailPage)
		if err != nil {
			return err
		}
		c := Commit{Through: reached, Events: events}
		if c.Tasks, err = t.log.TasksOf(ctx, q, events); err != nil {
			return err
		}
		t.deliver(c)
	}
	return nil
}

// skim delivers the few events of the part that the followers have given up.
func (t *tail) skim(ctx context.Context) error {
	for t.delivered < t.skimThrough {
		events, reached, err := tables.ReadTypes(ctx, t.log.db.Reader(), skimmedTypes, t.delivered, t.skimThrough, tailPage)
		if err != nil {
			return err
		}
		t.deliver(Commit{Through: reached, Events: events})
	}
	return nil
}

// maySkim asks the followers to give up the log through a cursor, and reports whether they did.
func (t *tail) maySkim(through int64) bool {
	t.mu.Lock()
	needsAll, idle := t.needsAll, t.idle
	t.mu.Unlock()
	if needsAll || idle != nil && !idle(through) {
		return false
	}
	t.skimThrough = through
	return true
}

func (t *tail) deliver(c Commit) {
	t.mu.Lock()
	followers := t.followers
	t.delivered = c.Through
	t.mu.Unlock()
	for _, follow := range followers {
		follow(c)
	}
}
