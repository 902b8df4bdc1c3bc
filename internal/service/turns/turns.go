// Package turns bounds how much work one actor does at once, so that no actor can take all
// the processors or all the database connections.
//
// A turn covers work that uses at most one goroutine and one connection at a time. Work that
// gets no turn waits for the same actor's earlier work, in order. In the default space it never
// waits for another actor's. Any other space also has, as a whole, only as many turns as one actor.
package turns

import (
	"container/list"
	"context"
	"sync"
	"time"
)

// costlyPeriod is how long the lower limit applies after an actor's work proved costly.
const costlyPeriod = time.Second

// Table counts the turns of every actor and space that has work in progress.
type Table struct {
	ordinary, costly int

	mu     sync.Mutex
	queues map[Caller]*queue
}

// queue is the work of one actor or one space. It is forgotten when it is empty.
type queue struct {
	running     int
	waiting     list.List // Each element is a channel, which is closed to give it a turn.
	costlyUntil time.Time
}

// New gives each actor ordinary turns at once, but only costly turns while their work is costly.
func New(ordinary, costly int) *Table {
	return &Table{ordinary: ordinary, costly: min(costly, ordinary), queues: map[Caller]*queue{}}
}

// worker says whose work a context belongs to, and whether that work has a turn.
type worker struct {
	table   *Table
	caller  Caller
	hasTurn bool
}

type workerKey struct{}

// For returns a context whose work counts as the caller's. Work in any other context is never limited.
func (t *Table) For(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, workerKey{}, &worker{table: t, caller: caller})
}

// Run waits for a turn, and calls work in it. If ctx ends first, it returns ctx's error. Work
// that already has a turn goes on in that turn. work must not share its context with other goroutines.
func Run(ctx context.Context, work func(context.Context) error) error {
	w, limited := ctx.Value(workerKey{}).(*worker)
	if !limited || w.hasTurn {
		return work(ctx)
	}
	if err := w.table.takeAll(ctx, w.caller); err != nil {
		return err
	}
	defer w.table.giveAllBack(w.caller)
	return work(context.WithValue(ctx, workerKey{}, &worker{table: w.table, caller: w.caller, hasTurn: true}))
}

// Pause gives up the turn of work that is about to wait, if it has one. The work must call
// resume before it returns, which waits for a new turn.
func Pause(ctx context.Context) (resume func()) {
	w, limited := ctx.Value(workerKey{}).(*worker)
	if !limited || !w.hasTurn {
		return func() {}
	}
	w.hasTurn = false
	w.table.giveAllBack(w.caller)
	return func() {
		_ = w.table.takeAll(context.WithoutCancel(ctx), w.caller) // Only a context that ends can make it fail.
		w.hasTurn = true
	}
}

// MarkCostly says that the work in progress needs much processor time. It never waits.
func MarkCostly(ctx context.Context) {
	w, limited := ctx.Value(workerKey{}).(*worker)
	if !limited {
		return
	}
	w.table.mu.Lock()
	defer w.table.mu.Unlock()
	w.table.markCostly(w.caller)
	if w.caller.InSpace() {
		w.table.markCostly(w.caller.WholeSpace())
	}
}

func (t *Table) markCostly(key Caller) {
	if q := t.queues[key]; q != nil {
		q.costlyUntil = time.Now().Add(costlyPeriod)
	}
}

// takeAll takes the actor's turn and then that of the whole space, so one actor cannot fill the space's line.
func (t *Table) takeAll(ctx context.Context, caller Caller) error {
	if err := t.take(ctx, caller); err != nil {
		return err
	}
	if !caller.InSpace() {
		return nil
	}
	err := t.take(ctx, caller.WholeSpace())
	if err != nil {
		t.giveBack(caller)
	}
	return err
}

func (t *Table) giveAllBack(caller Caller) {
	if caller.InSpace() {
		t.giveBack(caller.WholeSpace())
	}
	t.giveBack(caller)
}

func (t *Table) take(ctx context.Context, key Caller) error {
	t.mu.Lock()
	q := t.queues[key]
	if q == nil {
		q = &queue{}
		t.queues[key] = q
	}
	if !await(ctx, &t.mu, &q.waiting, func() { t.grant(q) }) {
		return ctx.Err()
	}
	return nil
}

// await joins a line, calls grant, and waits until the line lets it go. It returns false if ctx ends
// first. The caller holds the lock that guards the line, and await releases it.
func await(ctx context.Context, mu *sync.Mutex, waiting *list.List, grant func()) bool {
	granted := make(chan struct{})
	place := waiting.PushBack(granted)
	grant()
	mu.Unlock()

	select {
	case <-granted:
		return true
	case <-ctx.Done():
	}
	mu.Lock()
	defer mu.Unlock()
	select {
	case <-granted:
		return true
	default:
		waiting.Remove(place)
		return false
	}
}

func (t *Table) giveBack(key Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.queues[key]
	q.running--
	if t.grant(q); q.running == 0 {
		delete(t.queues, key)
	}
}

// grant gives the free turns to the work that has waited longest.
func (t *Table) grant(q *queue) {
	limit := t.ordinary
	if time.Now().Before(q.costlyUntil) {
		limit = t.costly
	}
	for q.running < limit && q.waiting.Len() > 0 {
		q.running++
		close(q.waiting.Remove(q.waiting.Front()).(chan struct{}))
	}
}
