package eventlog

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/collections"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
	"github.com/quorate/quorate/store/internal/wake"
)

const (
	// batchTimeout bounds a transaction on PostgreSQL. It is longer than a stalled
	// server may hold the write lock.
	batchTimeout = 12 * time.Second
	// overlong is the time after which one request is taken for the cause if its transaction fails.
	overlong = time.Second
)

// committer applies queued requests, many in each transaction.
type committer struct {
	log     *Log
	arrived wake.Signal
	stopped chan struct{}
	failing atomic.Bool // The last attempt to write found the database unavailable.

	mu     sync.Mutex // It guards the queue and closed.
	queue  *fairQueue
	closed bool

	evaluator *evaluator
	writer    *database.Writer
	// tasks matches the database as long as the head's count of commits is the one that this committer left.
	tasks   collections.Cache[int64, cachedTask]
	commits int64
}

func newCommitter(l *Log) *committer {
	cores, cacheBytes := max(1, runtime.GOMAXPROCS(0)/2), taskCacheBytes
	if l.db.IsSpace() {
		cores, cacheBytes = 1, spaceTaskCacheBytes
	}
	return &committer{
		log: l, arrived: wake.NewSignal(), stopped: make(chan struct{}), queue: newFairQueue(),
		evaluator: newEvaluator(cores), writer: l.db.NewWriter(), tasks: newTaskCache(cacheBytes), commits: -1,
	}
}

// submit queues a request. When there is no room, one request is refused at once.
func (c *committer) submit(r *Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		r.answer(errShuttingDown)
		return
	}
	if refused := c.queue.add(r, time.Now()); refused != nil {
		refused.answer(errQueueFull)
	}
	c.arrived.Raise()
}

func (c *committer) withQueue(use func(*fairQueue)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use(c.queue)
}

func (c *committer) close() {
	c.withQueue(func(*fairQueue) { c.closed = true })
	c.arrived.Raise()
	<-c.stopped
	c.evaluator.close()
}

func (c *committer) run() {
	defer close(c.stopped)
	defer c.writer.Disconnect()
	for c.awaitTurn() {
		c.runBatch(c.take)
	}
}

// awaitTurn waits until a request may run. It returns false once the committer is closed and none is left.
func (c *committer) awaitTurn() bool {
	for {
		c.mu.Lock()
		at, found := c.queue.nextTurn()
		closed := c.closed
		c.mu.Unlock()
		switch {
		case !found && closed:
			return false
		case !found:
			<-c.arrived
		case !at.After(time.Now()):
			return true
		default:
			select {
			case <-c.arrived:
			case <-time.After(time.Until(at)):
			}
		}
	}
}

// take returns the requests of the next batch, and refuses those whose callers have left.
func (c *committer) take() (requests []*Request) {
	c.withQueue(func(q *fairQueue) { requests = q.take(time.Now()) })
	return slices.DeleteFunc(requests, func(r *Request) bool {
		ended := r.ctx.Err() != nil
		if ended {
			r.answer(errRequestEnded)
		}
		return ended
	})
}

// refuseWaiting answers every request in the queue.
func (c *committer) refuseWaiting(err error) {
	c.withQueue(func(q *fairQueue) {
		for _, r := range q.takeAll() {
			r.answer(err)
		}
	})
}

// runBatch runs one transaction, and answers its requests after the commit or its failure.
// It calls take once it has the write lock, so requests that arrive until then can join.
func (c *committer) runBatch(take func() []*Request) {
	began, ctx := time.Now(), context.Background()
	if c.log.db.Remote {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, batchTimeout)
		defer cancel()
	}
	b, err := c.begin(ctx)
	requests := take()
	for _, r := range requests {
		r.err, r.skipped = nil, false
	}
	if err == nil {
		err = c.commit(b, requests)
	}
	took := time.Since(began)
	var ran, skipped []*Request
	for _, r := range requests {
		if r.skipped {
			skipped = append(skipped, r)
		} else {
			ran = append(ran, r)
		}
	}
	c.withQueue(func(q *fairQueue) {
		q.charge(ran, time.Now())
		q.putBack(skipped)
		if err == nil && b.wrote {
			q.noteCommit(took)
		}
	})
	if observe := c.log.options.OnBatch; observe != nil {
		observe(len(ran), took, err)
	}
	if err != nil {
		c.fail(b, ran, err, took)
		return
	}
	for _, r := range ran {
		if errors.Is(r.err, approval.ErrPostponed) {
			c.postpone(r)
		} else {
			r.answer(r.err)
		}
	}
}

// fail deals with the requests of a transaction that failed. b is nil if the transaction did not begin.
func (c *committer) fail(b *Batch, requests []*Request, err error, took time.Duration) {
	code := approval.CodeOf(err)
	if code == approval.Internal && len(requests) > 1 {
		// One command is at fault and nothing was committed. Halving the batch finds it, and lets the others succeed.
		half := len(requests) / 2
		c.runBatch(func() []*Request { return requests[:half] })
		c.runBatch(func() []*Request { return requests[half:] })
		return
	}
	if code == approval.Unavailable || code == approval.OutcomeUnknown {
		c.failing.Store(true)
	}
	if code == approval.Unavailable && b != nil && b.turns.slowestTook > overlong && took-b.turns.slowestTook < database.ConnectTimeout && b.turns.slowest.err == nil {
		// PostgreSQL ends a transaction that is idle for too long. The others are not to blame for that.
		b.turns.slowest.answer(err)
		c.withQueue(func(q *fairQueue) {
			q.putBack(slices.DeleteFunc(requests, func(r *Request) bool { return r == b.turns.slowest }))
		})
		return
	}
	for _, r := range requests {
		if code == approval.OutcomeUnknown && r.err != nil {
			r.answer(database.ErrUnavailable) // It was refused, but because of changes that may not have been committed.
		} else {
			r.answer(err)
		}
	}
	if took > database.ConnectTimeout {
		// The database is stalled. Those who have waited behind this batch would only wait as long again.
		c.refuseWaiting(database.ErrUnavailable)
	}
}

// begin starts a transaction and takes the write lock.
func (c *committer) begin(ctx context.Context) (*Batch, error) {
	var h head
	if err := c.writer.Begin(ctx, tables.HeadColumns, &h); err != nil {
		return nil, err
	}
	if h.Commits != c.commits {
		c.tasks.InvalidateAll()
		if c.commits >= 0 {
			c.withQueue(func(q *fairQueue) { q.peerWrote = time.Now() })
		}
		c.commits = h.Commits
	}
	return newBatch(ctx, c, h), nil
}

// commit runs requests and ends the transaction. With no error it is committed, and
// each request holds its own refusal, if any.
func (c *committer) commit(b *Batch, requests []*Request) error {
	last, err := b.runAll(requests)
	if err != nil {
		c.writer.Rollback(b.Ctx)
		return err
	}
	if !b.wrote {
		c.writer.Rollback(b.Ctx)
		b.publish()
		return nil
	}
	if err := c.writer.Commit(b.Ctx, last); err != nil {
		c.tasks.InvalidateAll()
		return err
	}
	c.commits = b.head.Commits
	c.failing.Store(false)
	b.publish()
	return nil
}

// recoverAsError turns a panic into an internal error.
func recoverAsError(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic in a command: %v\n%s", p, debug.Stack())
	}
}
