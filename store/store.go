// Package store keeps Quorate's state in SQLite or PostgreSQL.
//
// Commands queue, and one committer applies whatever is waiting in a single
// transaction that first locks the log's head row. That makes cursor order
// commit order and leaves no race between commands. The price is one writer at
// a time in each space. A Store holds one space, and Spaces reaches the others.
//
// Errors are *approval.Refusal, Unavailable and OutcomeUnknown among them, or internal.
//
// This package is the repository that callers use. Its machinery is in the packages under internal.
package store

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/collections"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/files"
	"github.com/quorate/quorate/store/internal/paging"
	"github.com/quorate/quorate/store/internal/queue"
)

// Options adjust a store. The zero value is fine.
type Options struct {
	Logger *slog.Logger
	// Visit is for an operator's tool, which may run beside a server: the database
	// must exist and be up to date, and a SQLite file is not locked.
	Visit bool
	// PoolSize limits the connections for reads from PostgreSQL. 0 means DefaultPoolSize.
	PoolSize int
	// Clock turns the database's time into the time that rules see. Tests shift time with it.
	Clock func(actual time.Time) time.Time
	// OnStatement is called for each SQL statement that a read makes. Background work does not count.
	OnStatement func()
	// OnCommand is called when a command joins the queue. The function that it returns is called with the outcome.
	OnCommand func(ctx context.Context, name string) (done func(error))
	// Charge is told the bytes that a large read takes into memory, as they arrive. An error ends the read.
	Charge func(ctx context.Context, bytes int) error
	// OnBatch is called after each of the committer's transactions.
	OnBatch func(commands int, took time.Duration, err error)
}

func (o Options) mode() database.Mode {
	if o.Visit {
		return database.ModeTool
	}
	return database.ModeServer
}

// Store is an open database with its log. It is safe for concurrent use.
type Store struct {
	db      *database.DB
	log     *eventlog.Log
	queue   *queue.Queue
	files   *files.Files
	tokens  collections.Cache[string, *approval.Token] // The key is the hash of the secret.
	options Options
	space   *approval.Space
}

// DefaultPoolSize is the default of Options.PoolSize.
const DefaultPoolSize = database.DefaultPoolSize

// ErrFormatChanged is returned by a server whose database another release has migrated.
var ErrFormatChanged = database.ErrFormatChanged

// IsPostgres reports whether a database is named by a PostgreSQL URL or keywords, and not by a file's path.
func IsPostgres(name string) bool { return database.IsPostgres(name) }

// Open opens a SQLite file, which it creates if necessary, or a PostgreSQL database,
// and brings its tables up to date. Its errors are one line, suitable for an operator.
func Open(ctx context.Context, name string, options Options) (*Store, error) {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	db, err := database.Open(ctx, name, options.mode(), options.Logger)
	if err != nil {
		return nil, err
	}
	if db.Remote && options.PoolSize > 0 {
		db.SetPoolSize(options.PoolSize)
	}
	return start(ctx, db, &approval.Space{Name: approval.DefaultSpace, State: approval.SpaceReady}, options)
}

// start makes a store of an open database. If it fails, it closes the database.
func start(ctx context.Context, db *database.DB, space *approval.Space, options Options) (*Store, error) {
	log, err := eventlog.Open(ctx, db, eventlog.Options{Clock: options.Clock, OnBatch: options.OnBatch})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	cachedTokens := tokenCacheSize
	if db.IsSpace() {
		cachedTokens = spaceTokenCacheSize
	}
	s := &Store{db: db, log: log, queue: queue.New(db, log), files: files.New(db, log), tokens: collections.NewCache[string, *approval.Token](cachedTokens, nil), options: options, space: space}
	if err := s.indexOldTasks(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close finishes the commands that were accepted, refuses later ones, and closes the database.
func (s *Store) Close() error {
	s.log.Close()
	return s.db.Close()
}

// Ping reports whether the store can take commands. After a failed write it
// returns an error until a write succeeds, and tries one itself.
func (s *Store) Ping(ctx context.Context) error { return s.log.Ping(ctx) }

// ReadShare is how many reads one actor may run at once: half of the connections to PostgreSQL,
// or half of the processors on SQLite, where a read is work for this server's own processors.
func (s *Store) ReadShare() int {
	if s.db.Remote {
		return max(1, s.db.PoolSize()/2)
	}
	return max(1, runtime.GOMAXPROCS(0)/2)
}

// Space says which space the store holds.
func (s *Store) Space() *approval.Space { return s.space }

// Now returns the time by the database's clock, as closely as this server knows it.
func (s *Store) Now() time.Time { return s.log.Now() }

// Sync brings Directory up to what any server has acknowledged and returns the
// head of the log. It is free on SQLite. On PostgreSQL it is one small read,
// which callers that arrive together share.
func (s *Store) Sync(ctx context.Context) (int64, error) { return s.log.Sync(ctx) }

// Directory returns the newest directory that this server knows. It has the
// workflow of every task that the store has returned.
func (s *Store) Directory() *approval.Directory { return s.log.Directory() }

// Viewer returns who a credential acts as now. It is cheap; take a new one after loading a task.
func (s *Store) Viewer(c approval.Credential) *approval.Viewer {
	return s.Directory().Viewer(c, s.Now())
}

// Page is one page of a list. Each item has a cursor from which the list continues.
type Page[T any] = paging.Page[T]

// reader returns the querier for what a request reads. Background work uses the database's own, which is not measured.
func (s *Store) reader() database.Querier {
	q := s.db.Reader()
	q.OnStatement, q.Charge = s.options.OnStatement, s.options.Charge
	return q
}
