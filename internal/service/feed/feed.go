// Package feed delivers new events from the log to those who wait for them: event streams, subscribers
// to a task, an inbox or a list, and workers waiting for a job.
//
// A commit only marks and wakes the subscribers it concerns. Each then pulls
// what it needs on its caller's goroutine, so a subscriber has no goroutine or
// queue of its own and cannot slow a commit.
package feed

import (
	"context"
	"sync"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/turns"
	"github.com/quorate/quorate/store"
)

// Log is what a Feed reads. *store.Store implements it and documents the methods.
type Log interface {
	Skim(follow func(store.Commit), idle func(through int64) bool) (from int64)
	Now() time.Time
	Directory() *approval.Directory
	Events(ctx context.Context, c approval.Credential, f store.EventFilter, after, through int64, first int) (store.EventPage, error)
	Tasks(ctx context.Context, ids []string) (map[string]*approval.Task, error)
	ListTasks(ctx context.Context, c approval.Credential, q store.TaskQuery) (store.Page[*approval.Task], error)
}

// limits holds a feed's memory limits and intervals. Tests use smaller ones.
type limits struct {
	recentBytes   int           // The memory for events that subscribers have not read yet.
	pagedBytes    int           // The memory for pages read from the table, for all subscribers together.
	tick          time.Duration // The time between checks of the clock and the directory.
	inboxInterval time.Duration // The shortest time between two reads of one inbox.
	listInterval  time.Duration // The shortest time between two refreshes of one list.
}

var defaultLimits = limits{
	recentBytes:   16 << 20,
	pagedBytes:    16 << 20,
	tick:          200 * time.Millisecond,
	inboxInterval: time.Second,
	listInterval:  250 * time.Millisecond,
}

// maxReads leaves most database connections to requests, however many subscribers need one.
const maxReads = 3

var errClosed = approval.Refuse(approval.Unavailable, "the server is shutting down; retry")

// Feed fans one log out to its subscribers.
type Feed struct {
	log    Log
	limits limits
	reads  chan struct{} // Holds a value for each read in progress.
	done   chan struct{}
	ticker sync.WaitGroup

	mu              sync.Mutex // Guards the fields below, and every subscriber's state.
	closed          bool
	head            int64 // The cursor of the last event that was dispatched.
	subscribers     subscriberSet
	index           map[topic]subscriberSet
	tasks           knownTasks
	recent          eventQueue // Recent events that at least one subscriber wanted.
	evictedThrough  int64      // Events up to this cursor may have been evicted from recent.
	pagedBytes      int
	lists           map[listKey]*sharedList
	staleLists      map[string]int // By actor: how many lists wait for a refresh or are being refreshed. It has no zeros.
	typicalListCost time.Duration  // A moving average of the latest refreshes.

	indexedVersion   int64     // The directory version that the index reflects.
	nextChange       time.Time // The next time at which a subscriber's permissions start or expire, or zero.
	directoryChanged bool      // The directory has changed since the last tick.
	recounts         backoff   // When to look for the effects of a change to a step seat.
}

// New starts to follow the log, until Close.
func New(log Log) *Feed { return newFeed(log, defaultLimits) }

// NewForSpace is like New, but keeps fewer events in memory, because a server has many spaces.
func NewForSpace(log Log) *Feed {
	smaller := defaultLimits
	smaller.recentBytes, smaller.pagedBytes = 2<<20, 2<<20
	return newFeed(log, smaller)
}

func newFeed(log Log, limits limits) *Feed {
	f := &Feed{
		log: log, limits: limits, reads: make(chan struct{}, maxReads), done: make(chan struct{}),
		subscribers: subscriberSet{}, index: map[topic]subscriberSet{}, tasks: knownTasks{}, lists: map[listKey]*sharedList{},
		staleLists: map[string]int{}, indexedVersion: log.Directory().Version,
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.head = log.Skim(f.dispatch, f.skipIfIdle)
	f.ticker.Go(f.runTicker)
	return f
}

// Close ends all current and future waits with Unavailable. Call it after the transports have shut
// down, because they end streams in a way that tells clients to resume.
func (f *Feed) Close() {
	f.mu.Lock()
	if !f.closed {
		f.closed = true
		close(f.done)
	}
	for s := range f.subscribers {
		s.signal()
	}
	f.mu.Unlock()
	f.ticker.Wait()
}

// Subscribers counts the open streams and waits.
func (f *Feed) Subscribers() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	count := 0
	for s := range f.subscribers {
		if s.onInvalid == nil && s.list == nil {
			count++
		}
	}
	return count
}

// Watch calls onInvalid once, soon after the credential stops being valid: its token is revoked or
// expires, or its actor is deactivated. onInvalid must not block or call the feed.
func (f *Feed) Watch(c approval.Credential, onInvalid func(error)) (stop func()) {
	s := &subscriber{credential: c, onInvalid: onInvalid}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.add(s)
	return s.Close
}

func (f *Feed) viewer(c approval.Credential) *approval.Viewer {
	return f.log.Directory().Viewer(c, f.log.Now())
}

// read waits for its actor's turn and for a free slot, and runs a database read. It retries for as long as the database is
// unavailable.
func (f *Feed) read(ctx context.Context, read func() error) error {
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := turns.Run(ctx, func(ctx context.Context) error { return f.readOnce(ctx, read) })
		if approval.CodeOf(err) != approval.Unavailable {
			return err
		}
		if err := f.sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func (f *Feed) readOnce(ctx context.Context, read func() error) error {
	select {
	case f.reads <- struct{}{}:
		defer func() { <-f.reads }()
		return read()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (f *Feed) sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-f.done:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}
