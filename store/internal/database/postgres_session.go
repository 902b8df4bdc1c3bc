package database

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
)

func (postgresDialect) newSession(conn *sqlx.Conn) session { return &postgresSession{conn: conn} }

// postgresSession sends each step of a batch in one round trip, with one statement a table.
type postgresSession struct {
	conn *sqlx.Conn
	used bool
}

// evictSilentWriter takes the write lock from a connection that went silent in the
// middle of a statement. PostgreSQL does not count that as idle, and would wait
// for hours, until TCP gave up.
const evictSilentWriter = `SELECT pg_terminate_backend(a.pid) FROM pg_stat_activity a
	WHERE a.datname = current_database() AND a.usename = session_user
	AND a.state = 'active' AND a.wait_event_type = 'Client' AND a.query_start < clock_timestamp() - interval '10s'
	AND EXISTS (SELECT FROM pg_locks l WHERE l.pid = a.pid AND l.relation = $1::text::regclass AND l.mode = 'RowShareLock')`

// writerSettings last for one transaction, so that they hold behind a pooler.
// The timeout takes the write lock from a stalled server. Every statement of the
// writer goes by an index, and saying so keeps PostgreSQL from caching a scan
// while a table is small, so a plan can be made once and kept. A commit always waits for the disk.
const writerSettings = `SELECT
	set_config('idle_in_transaction_session_timeout', '5s', true),
	set_config('enable_seqscan', 'off', true),
	set_config('enable_bitmapscan', 'off', true),
	set_config('enable_hashjoin', 'off', true),
	set_config('enable_mergejoin', 'off', true),
	set_config('jit', 'off', true),
	set_config('plan_cache_mode', 'force_generic_plan', true),
	CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`

func (w *postgresSession) begin(ctx context.Context, space *schema, headColumns string, head any) error {
	// These statements name their schema, because pgx prepares them all before it runs the first.
	headTable := space.prefix() + "head"
	if !w.used {
		// Whoever waits too long for the write lock comes back on a new connection.
		w.used = true
		_, _ = w.conn.ExecContext(ctx, evictSilentWriter, headTable) // A role that may not do this can still write.
	}
	var b pgx.Batch
	b.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	b.Queue(writerSettings)
	if space != nil {
		b.Queue(enterSchema, space.quoted)
	}
	b.Queue("SELECT " + headColumns + " FROM " + headTable + " WHERE id = 1 FOR UPDATE").Query(scanOne(w.conn.Mapper, head))
	// A separate statement sees a migration that was committed while the one above waited.
	b.Queue("SELECT " + statusColumns(postgresDialect{}, space.prefix())).Query(scanOne(w.conn.Mapper, head))
	if space != nil {
		b.Queue("UPDATE "+alarmsTable+" SET at = 0 WHERE space = $1 AND at > 0", space.id)
	}
	return w.send(ctx, &b)
}

func batchOf(groups []*group) *pgx.Batch {
	var b pgx.Batch
	for _, g := range groups {
		b.Queue(g.postgres, g.byColumn()...)
	}
	return &b
}

func (w *postgresSession) write(ctx context.Context, groups []*group) error {
	return w.send(ctx, batchOf(groups))
}

// commit relies on PostgreSQL skipping the rest of a round trip after an error.
func (w *postgresSession) commit(ctx context.Context, groups []*group) (unknown bool, err error) {
	b := batchOf(groups)
	written := len(groups) == 0
	if !written {
		b.QueuedQueries[len(groups)-1].Exec(func(pgconn.CommandTag) error {
			written = true
			return nil
		})
	}
	b.Queue("COMMIT")
	err = w.send(ctx, b)
	if _, unsent := errors.AsType[pgx.ErrPreprocessingBatch](err); unsent {
		return false, err
	}
	// Only the server itself can say that nothing was stored. A pooler's error (class 08)
	// does not, and a fatal error in the commit may come after it was written.
	e, answered := errors.AsType[*pgconn.PgError](err)
	if !answered || strings.HasPrefix(e.Code, "08") {
		return true, err
	}
	return written && e.SeverityUnlocalized != "ERROR", err
}

func (w *postgresSession) send(ctx context.Context, b *pgx.Batch) error {
	return w.conn.Raw(func(conn any) error { return conn.(*stdlib.Conn).Conn().SendBatch(ctx, b).Close() })
}

func (*postgresSession) release() {}
