package database

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/migrations"
)

// alarmsTable has the alarms of all the spaces in one database. A space changes its row in its own transactions.
const alarmsTable = "quorate_spaces.alarms"

const createAlarms = `CREATE SCHEMA IF NOT EXISTS quorate_spaces;
	CREATE TABLE IF NOT EXISTS ` + alarmsTable + ` (space TEXT COLLATE "C" PRIMARY KEY, at BIGINT NOT NULL DEFAULT 0, format BIGINT NOT NULL DEFAULT 0)`

const (
	// sharedIdleTime is how long a connection for spaces stays open without being used.
	sharedIdleTime = 10 * time.Second
	// sharedLifetime bounds PostgreSQL's memory: a connection remembers every table that it has used.
	sharedLifetime = 2 * time.Minute
	dropTimeout    = time.Minute
	// dropLockTimeout is how long erasing a space waits for whoever is using its tables, as pg_dump does for hours.
	dropLockTimeout = "2s"
)

// postgresHost keeps each space in a schema. Its spaces share connections, and no connection belongs to
// a schema: each transaction names its own, which also holds behind a connection pooler.
type postgresHost struct {
	config   *pgx.ConnConfig
	poolSize int
	logger   *slog.Logger
	// own is the default space's database, if it is this one. Alarms are read through it, so that idle spaces need no connection.
	own *DB

	connecting singleflight.Group
	pools      atomic.Pointer[sharedPools]
	hasAlarms  atomic.Bool
	// migrating has one place, because a migration takes two connections.
	migrating *semaphore.Weighted
	// dropping has one place, so that deleted spaces cannot take the others' connections.
	dropping *semaphore.Weighted
}

// sharedPools are the connections of the spaces in one database.
type sharedPools struct {
	plain   *DB // It belongs to no schema.
	writers *writerPool
	notices *spaceNotices // It is nil behind a connection pooler.
}

func newPostgresHost(config *pgx.ConnConfig, poolSize int, own *DB) *postgresHost {
	return &postgresHost{config: config, poolSize: poolSize, logger: own.logger, own: own, migrating: semaphore.NewWeighted(1), dropping: semaphore.NewWeighted(1)}
}

// connect returns the pools. Callers that arrive before there are any share one attempt.
func (h *postgresHost) connect(ctx context.Context) (*sharedPools, error) {
	if pools := h.pools.Load(); pools != nil {
		return pools, nil
	}
	_, err, _ := h.connecting.Do("", func() (any, error) {
		if h.pools.Load() != nil {
			return nil, nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ConnectTimeout)
		defer cancel()
		pooled, err := probePostgres(ctx, h.config)
		if err != nil {
			return nil, fmt.Errorf("cannot use the PostgreSQL database: %w", err)
		}
		h.pools.Store(h.newPools(pooled))
		return nil, nil
	})
	return h.pools.Load(), err
}

func (h *postgresHost) newPools(pooled bool) *sharedPools {
	config := h.config.Copy()
	if !pooled {
		// A statement that named no schema would find no table, and never the default space's.
		config.RuntimeParams["search_path"] = "pg_catalog"
	}
	plain := newDB(ModeServer, h.logger)
	plain.usePostgres(config, pooled)
	plain.SetPoolSize(h.poolSize)
	plain.Readers.SetConnMaxIdleTime(sharedIdleTime)
	plain.Readers.SetConnMaxLifetime(sharedLifetime)
	pools := &sharedPools{plain: plain, writers: newWriterPool(plain.Writers, h.poolSize)}
	if !pooled {
		pools.notices = newSpaceNotices(plain)
	}
	return pools
}

// forAlarms returns a database through which alarms can be read, and makes their table if necessary.
func (h *postgresHost) forAlarms(ctx context.Context) (*DB, error) {
	db := h.own
	if db == nil {
		pools, err := h.connect(ctx)
		if err != nil {
			return nil, err
		}
		db = pools.plain
	}
	if h.hasAlarms.Load() {
		return db, nil
	}
	exists, _, err := Get[bool](ctx, db.Reader(), sqlf.New("SELECT to_regclass('"+alarmsTable+"') IS NOT NULL"))
	if err != nil {
		return nil, err
	}
	if !exists {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		// Statements without parameters that are sent together are one transaction.
		if _, err := db.Readers.ExecContext(ctx, fmt.Sprintf("SELECT pg_advisory_xact_lock(%d); %s", lockKey(alarmsTable), createAlarms)); err != nil {
			return nil, h.explain(db, err)
		}
	}
	h.hasAlarms.Store(true)
	return db, nil
}

// explain says what the operator must change if a schema could not be made for lack of a right.
func (h *postgresHost) explain(db *DB, err error) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == insufficientPrivilege {
		return fmt.Errorf("the PostgreSQL user %q has no right to create schemas (%s); grant it CREATE on the database", h.config.User, e.Message)
	}
	return db.translate(err)
}

// SchemaName returns the name of a space's schema, without quotes.
func SchemaName(id string) string { return "quorate_" + id }

// QuotedSchema returns that name as it is written in SQL.
func QuotedSchema(id string) string { return pgx.Identifier{SchemaName(id)}.Sanitize() }

func lockKey(name string) int64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return int64(hash.Sum64() >> 1)
}

func (h *postgresHost) Create(ctx context.Context, id string) error {
	pools, err := h.connect(ctx)
	if err != nil {
		return err
	}
	if _, err := pools.plain.Readers.ExecContext(ctx, "CREATE SCHEMA IF NOT EXISTS "+QuotedSchema(id)); err != nil {
		return h.explain(pools.plain, err)
	}
	return h.Watch(ctx, []string{id})
}

func (h *postgresHost) Open(ctx context.Context, id string, mode Mode, logger *slog.Logger) (*DB, error) {
	pools, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	db := newDB(mode, logger)
	db.Dialect, db.Remote, db.Readers, db.Writers = postgresDialect{}, true, pools.plain.Readers, pools.plain.Writers
	db.schema = &schema{id: id, quoted: QuotedSchema(id), writers: pools.writers, reads: semaphore.NewWeighted(int64(max(1, h.poolSize/2)))}
	db.alarm = db.schema
	if pools.notices != nil {
		db.Peers = spacePeers{pools.notices, id}
	}
	if mode != ModeServer {
		return db.opened(db.checkFormat(ctx))
	}
	if _, err := h.forAlarms(ctx); err != nil {
		return nil, err
	}
	checking, cancel := context.WithTimeout(ctx, ConnectTimeout)
	defer cancel()
	if err := db.checkFormat(checking); err == nil || checking.Err() != nil || db.transient(err) {
		return db.opened(err)
	}
	return db.opened(h.migrate(ctx, db.Readers, id))
}

func (h *postgresHost) migrate(ctx context.Context, pool *sqlx.DB, id string) error {
	if err := h.migrating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer h.migrating.Release(1)
	return withMigrationLock(ctx, pool, lockKey(id), func() error {
		return PostgresMigrator.InSchema(SchemaName(id)).Migrate(ctx, pool.DB, migrations.Files)
	})
}

func (h *postgresHost) Drop(ctx context.Context, id string) error {
	if _, err := h.forAlarms(ctx); err != nil {
		return err
	}
	pools, err := h.connect(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, dropTimeout)
	defer cancel()
	if err := h.dropping.Acquire(ctx, 1); err != nil {
		return pools.plain.translate(err)
	}
	defer h.dropping.Release(1)
	drop := fmt.Sprintf("SET LOCAL lock_timeout = '%s'; DROP SCHEMA IF EXISTS %s CASCADE", dropLockTimeout, QuotedSchema(id))
	if _, err := pools.plain.Readers.ExecContext(ctx, drop); err != nil {
		return pools.plain.translate(err)
	}
	_, err = pools.plain.Readers.ExecContext(ctx, "DELETE FROM "+alarmsTable+" WHERE space = $1", id)
	return pools.plain.translate(err)
}

// Watch gives a due alarm to each space that has none, such as one that was restored from a dump.
func (h *postgresHost) Watch(ctx context.Context, ids []string) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	db, err := h.forAlarms(ctx)
	if err != nil {
		return err
	}
	// ON CONFLICT alone would wait for a transaction that is changing the row.
	_, err = db.Readers.ExecContext(ctx, "INSERT INTO "+alarmsTable+" (space) SELECT id FROM unnest($1::text[]) id "+
		"WHERE NOT EXISTS (SELECT FROM "+alarmsTable+" WHERE space = id) ON CONFLICT DO NOTHING", ids)
	return db.translate(err)
}

func (h *postgresHost) Due(ctx context.Context, by time.Time) ([]string, error) {
	db, err := h.forAlarms(ctx)
	if err != nil {
		return nil, err
	}
	return Select[string](ctx, db.Reader(), sqlf.New("SELECT space FROM "+alarmsTable+" WHERE at <= ? OR format < ?", Micros(by), KnownFormat))
}

func (h *postgresHost) Close() error {
	pools := h.pools.Load()
	if pools == nil {
		return nil
	}
	pools.writers.close()
	return pools.plain.Close()
}
