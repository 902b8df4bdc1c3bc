// Package database holds what belongs to a database and not to the data in it:
// connection pools, the two SQL dialects, migrations, reads into tagged structs,
// bulk writes, notices between servers, and the hosts that hold spaces.
package database

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"
	"golang.org/x/time/rate"

	"github.com/quorate/quorate/internal/core/approval"
)

// DB is an open database, or one space in it. It is safe for concurrent use.
type DB struct {
	Dialect
	// The spaces of a PostgreSQL database share these pools. A statement reaches such a space only
	// through a Querier or a Writer.
	Readers, Writers *sqlx.DB
	Remote           bool  // Other servers may be writing too.
	Peers            Peers // It is nil on SQLite, and behind a connection pooler.

	mode   Mode
	path   string          // On SQLite.
	config *pgx.ConnConfig // On PostgreSQL.
	unlock func() error
	closed atomic.Bool

	alarm  alarm   // It is nil for the default space.
	schema *schema // It is nil unless this is another space, on PostgreSQL.

	logger   *slog.Logger
	problems rate.Sometimes
	// unreadableRows has its own limit, so that one bad row cannot hide an outage from the log.
	unreadableRows rate.Sometimes
}

// Mode is how much a program may do to a database when it opens it.
type Mode int

const (
	// ModeServer creates and migrates the database, and keeps other servers away from a SQLite file.
	ModeServer Mode = iota
	// ModeTool does none of that, and needs the database to have this program's format.
	ModeTool
	// ModeAnyFormat is like ModeTool, but accepts every format.
	ModeAnyFormat
)

// Open opens a SQLite file or a PostgreSQL database. Its errors are one line, and never show a password.
func Open(ctx context.Context, name string, mode Mode, logger *slog.Logger) (*DB, error) {
	db := newDB(mode, logger)
	if IsPostgres(name) {
		return db.opened(db.openPostgres(ctx, name))
	}
	return db.opened(db.openSQLite(ctx, name))
}

func newDB(mode Mode, logger *slog.Logger) *DB {
	const logInterval = 5 * time.Second
	db := &DB{mode: mode, logger: logger}
	db.problems.Interval, db.unreadableRows.Interval = logInterval, logInterval
	return db
}

// opened returns the database if opening it has succeeded. Otherwise it closes it, and returns the error as one line.
func (db *DB) opened(err error) (*DB, error) {
	if err != nil {
		_ = db.Close()
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return db, nil
}

// Close closes the connections, and unlocks a SQLite file.
func (db *DB) Close() error {
	if db.schema != nil {
		return nil // Its host has the connections.
	}
	db.closed.Store(true)
	var errs []error
	for _, pool := range []*sqlx.DB{db.Readers, db.Writers} {
		if pool != nil {
			errs = append(errs, pool.Close())
		}
	}
	if db.unlock != nil {
		errs = append(errs, db.unlock())
	}
	return errors.Join(errs...)
}

// The errors that callers get when the database cannot be reached.
var (
	ErrUnavailable    = approval.Refuse(approval.Unavailable, "the database is not available and nothing was changed; try again shortly")
	ErrOutcomeUnknown = approval.Refuse(approval.OutcomeUnknown, "the database was lost during the commit, which may have happened; read before you try again")
)

// DefaultPoolSize is how many connections for reads are opened to PostgreSQL, at most, until SetPoolSize is called.
const DefaultPoolSize = 10

// SetPoolSize limits the connections for reads.
func (db *DB) SetPoolSize(size int) {
	db.Readers.SetMaxOpenConns(size)
	db.Readers.SetMaxIdleConns(size)
}

// Path returns the absolute path of a SQLite file.
func (db *DB) Path() string { return db.path }

// PoolSize returns the limit on the connections for reads.
func (db *DB) PoolSize() int { return db.Readers.Stats().MaxOpenConnections }

// LogProblem logs an error that is likely to repeat, at most once every few seconds.
func (db *DB) LogProblem(message string, args ...any) {
	db.problems.Do(func() { db.logger.Error(message, args...) })
}

// LogUnreadable logs a row that is left out so that the other rows can be used.
func (db *DB) LogUnreadable(err error) {
	db.unreadableRows.Do(func() { db.logger.Error("a stored row cannot be read, and is not used", "cause", err) })
}

// translate turns a driver's error into Unavailable where a retry could help.
// The cause goes to the log, not to the caller.
func (db *DB) translate(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return ErrUnavailable
	case db.IsSpace() && db.closed.Load(): // A deleted space is closed while its requests run.
		return ErrUnavailable
	case errors.Is(err, context.DeadlineExceeded) || db.transient(err) || db.schema != nil && isMissingSchema(err):
		db.problems.Do(func() { db.logger.Warn("the database is not available", "cause", err) })
		return ErrUnavailable
	}
	return err
}
