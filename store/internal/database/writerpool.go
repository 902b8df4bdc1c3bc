package database

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/semaphore"
)

// writerPool lends connections to the spaces of one PostgreSQL database, for a transaction each, in the order in which they ask.
//
// It gives a space the connection that it had last, if it can. PostgreSQL plans every statement
// again when the schema changes, which costs more than running them.
type writerPool struct {
	db    *sqlx.DB
	size  int
	turns *semaphore.Weighted

	mu   sync.Mutex
	lent int
	idle []*idleWriter // The one that has waited longest is first.
}

type idleWriter struct {
	*writeConn
	space  string
	expiry *time.Timer
}

func newWriterPool(db *sqlx.DB, size int) *writerPool {
	db.SetMaxOpenConns(size)
	db.SetConnMaxIdleTime(sharedIdleTime)
	return &writerPool{db: db, size: size, turns: semaphore.NewWeighted(int64(size))}
}

// borrow waits for a turn. It returns nil if the caller should open a connection, which it always does if fresh is true.
// Unless there is an error, the caller must call giveBack.
func (p *writerPool) borrow(ctx context.Context, space string, fresh bool) (*writeConn, error) {
	if err := p.turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	conn := p.choose(space)
	if conn != nil && (fresh || time.Since(conn.opened) > sharedLifetime) {
		conn.close()
		return nil, nil
	}
	return conn, nil
}

func (p *writerPool) choose(space string) *writeConn {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent++
	i := slices.IndexFunc(p.idle, func(w *idleWriter) bool { return w.space == space })
	if i < 0 && p.lent+len(p.idle) <= p.size {
		return nil
	}
	chosen := p.idle[max(i, 0)]
	p.remove(chosen)
	return chosen.writeConn
}

// remove takes a connection off the list, and reports whether it was on it. The caller holds the lock.
func (p *writerPool) remove(w *idleWriter) bool {
	w.expiry.Stop()
	before := len(p.idle)
	p.idle = slices.DeleteFunc(p.idle, func(other *idleWriter) bool { return other == w })
	return len(p.idle) < before
}

// giveBack ends a turn. conn is outside any transaction, or is nil.
func (p *writerPool) giveBack(space string, conn *writeConn) {
	defer p.turns.Release(1)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent--
	if conn == nil {
		return
	}
	w := &idleWriter{writeConn: conn, space: space}
	w.expiry = time.AfterFunc(sharedIdleTime, func() { p.expire(w) })
	p.idle = append(p.idle, w)
}

func (p *writerPool) expire(w *idleWriter) {
	p.mu.Lock()
	wasIdle := p.remove(w)
	p.mu.Unlock()
	if wasIdle {
		w.close()
	}
}

func (p *writerPool) close() {
	p.mu.Lock()
	idle := slices.Clone(p.idle)
	p.mu.Unlock()
	for _, w := range idle {
		p.expire(w)
	}
}
