package database

import (
	"context"
	"log/slog"
	"time"

	"github.com/quorate/quorate/store/internal/sqlf"
)

// A Host holds spaces: a folder of SQLite files, or a PostgreSQL database with a schema for each.
// It is safe for concurrent use.
//
// A host keeps an alarm for each space, which says when the space next needs background work. Every
// commit in a space makes its alarm due, and only Writer.SetAlarm puts it off. So no crash can
// hide work, and a space with nothing to do need not be opened.
type Host interface {
	// Create makes the empty storage of a space. Open then makes its tables.
	Create(ctx context.Context, id string) error
	// Open opens a space's storage. It never creates storage that is missing.
	Open(ctx context.Context, id string, mode Mode, logger *slog.Logger) (*DB, error)
	// Drop erases a space's storage, if it has any. The caller must have closed it.
	Drop(ctx context.Context, id string) error
	// Watch must be called once with each space's id before Due reports on that space.
	Watch(ctx context.Context, ids []string) error
	// Due lists the spaces whose alarms are due by a time, and those that have an older format.
	Due(ctx context.Context, by time.Time) (ids []string, err error)
	// Close must come after that of every space.
	Close() error
}

// OwnHost returns the host of the spaces that are kept beside a database. It must be closed before the database.
func (db *DB) OwnHost() Host {
	if !db.Remote {
		return &sqliteHost{folder: SpacesFolder(db.path), logger: db.logger, alarms: map[string]int64{}}
	}
	return newPostgresHost(db.config, db.PoolSize(), db)
}

// OtherHost returns the host of the spaces in another PostgreSQL database, with pools as large as this
// database's. It connects when it is first used, so a database that is down is no error yet.
func (db *DB) OtherHost(name string) (Host, error) {
	config, err := postgresConfig(name)
	if err != nil {
		return nil, err
	}
	h := newPostgresHost(config, db.PoolSize(), db)
	h.own = nil
	return h, nil
}

// alarm is a space's link to its alarm at its host.
type alarm interface {
	// set returns the statement that stores an alarm, for a transaction that leaves the head with that count of commits.
	set(at, commits int64) sqlf.Fragment
	// committed is called after each attempt to commit. at is 0 unless it certainly set the alarm.
	committed(at int64)
}

// IsSpace reports whether a Host opened the database.
func (db *DB) IsSpace() bool { return db.alarm != nil }
