package database

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/store/internal/sqlf"
)

// Status is what a database says about itself. Embed it in the struct that receives the head row.
type Status struct {
	Clock  int64 `db:"clock"` // The database's time in microseconds, or 0 if it uses this machine's clock.
	Format int64 `db:"format"`
}

// StatusColumns returns the expressions that select a Status.
func (db *DB) StatusColumns() string { return statusColumns(db.Dialect, "") }

func statusColumns(d Dialect, prefix string) string {
	return d.clock() + " AS clock, " + selectFormat(prefix) + " AS format"
}

// session is the part of a Writer that differs between the dialects.
type session interface {
	begin(ctx context.Context, space *schema, headColumns string, head any) error
	write(ctx context.Context, groups []*group) error
	// commit writes and commits. With an error, unknown says that the transaction may still have been stored.
	commit(ctx context.Context, groups []*group) (unknown bool, err error)
	// release frees what the session holds on its connection.
	release()
}

// writeConn is a connection for writing.
type writeConn struct {
	conn    *sqlx.Conn
	session session
	opened  time.Time
}

// close closes the connection in whatever state it is, and does not return it to its pool.
func (c *writeConn) close() {
	c.session.release()
	_ = c.conn.Raw(func(any) error { return driver.ErrBadConn })
}

// Writer runs write transactions. It keeps one connection, except that a space on PostgreSQL
// borrows one for each transaction. Only one goroutine may use it.
type Writer struct {
	*writeConn // It is nil until it is needed, and after a failure.
	db         *DB
	failed     bool  // The last connection was closed, so the next must be a new one.
	alarmAt    int64 // What this transaction has set the alarm to, or 0.
}

// NewWriter returns a writer that connects when it is first used.
func (db *DB) NewWriter() *Writer { return &Writer{db: db} }

// Begin starts a transaction and takes the write lock, which is the row of the head
// table. Only then does it read the given columns of that row, and a Status, into head.
//
// If the connection died while it was idle, Begin replaces it once, so that no caller gets an error.
func (w *Writer) Begin(ctx context.Context, headColumns string, head any) error {
	w.alarmAt = 0
	for {
		isNew, err := w.connect(ctx)
		if err != nil {
			return w.db.translate(err)
		}
		if err = w.session.begin(ctx, w.db.schema, headColumns, head); err == nil {
			w.failed = false
			return nil
		}
		w.Disconnect()
		if isNew {
			return w.db.translate(err)
		}
	}
}

// connect gets a connection if the writer has none, and reports whether it had to open one.
func (w *Writer) connect(ctx context.Context) (isNew bool, err error) {
	if space := w.db.schema; space != nil {
		if w.writeConn, err = space.writers.borrow(ctx, space.id, w.failed); err != nil {
			return false, err
		}
	}
	if w.writeConn != nil {
		return false, nil
	}
	conn, err := w.db.Writers.Connx(ctx)
	if err != nil {
		w.giveBack()
		return false, err
	}
	w.writeConn = &writeConn{conn: conn, session: w.db.newSession(conn), opened: time.Now()}
	return true, nil
}

// giveBack ends the turn of a writer that borrows its connections.
func (w *Writer) giveBack() {
	if space := w.db.schema; space != nil {
		space.writers.giveBack(space.id, w.writeConn)
		w.writeConn = nil
	}
}

// SetAlarm puts a space's alarm off until a time. The transaction must change nothing else but
// the head, which it leaves with the given count of commits.
func (w *Writer) SetAlarm(ctx context.Context, at time.Time, commits int64) error {
	w.alarmAt = Micros(at)
	return w.Exec(ctx, w.db.alarm.set(w.alarmAt, commits))
}

// Querier returns a querier that reads inside the transaction.
func (w *Writer) Querier() Querier { return Querier{DB: w.db, transaction: w.conn} }

// Exec runs one statement.
func (w *Writer) Exec(ctx context.Context, statement sqlf.Fragment) error {
	_, err := w.conn.ExecContext(ctx, w.db.Writers.Rebind(statement.Text), statement.Args...)
	return w.db.translate(err)
}

// Write writes rows in bulk. On PostgreSQL that takes one round trip.
func (w *Writer) Write(ctx context.Context, writes *Writes) error {
	if writes.Empty() {
		return nil
	}
	return w.db.translate(w.session.write(ctx, writes.groups))
}

// Commit writes the last rows and ends the transaction, on PostgreSQL in one round trip.
// It returns ErrOutcomeUnknown if the transaction may have been stored despite a failure.
func (w *Writer) Commit(ctx context.Context, last *Writes) error {
	unknown, err := w.session.commit(ctx, last.groups)
	if err != nil {
		w.alarmAt = 0
	}
	if w.db.alarm != nil {
		w.db.alarm.committed(w.alarmAt)
	}
	if err == nil {
		w.giveBack()
		return nil
	}
	w.Disconnect()
	if !unknown {
		return w.db.translate(err)
	}
	w.db.logger.Error("the outcome of a commit is unknown", "cause", err)
	return ErrOutcomeUnknown
}

// Rollback abandons the transaction, if necessary by closing the connection.
func (w *Writer) Rollback(ctx context.Context) {
	if _, err := w.conn.ExecContext(ctx, "ROLLBACK"); err != nil {
		w.Disconnect()
		return
	}
	w.giveBack()
}

// Disconnect closes the writer's connection, if it has one.
func (w *Writer) Disconnect() {
	if w.writeConn != nil {
		w.close()
		w.writeConn, w.failed = nil, true
		w.giveBack()
	}
}
