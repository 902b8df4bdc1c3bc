package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/wake"
	"github.com/quorate/quorate/store/migrations"
)

// ConnectTimeout is how long a PostgreSQL server has to answer a new connection or a small read.
const ConnectTimeout = 5 * time.Second

const migrationLock = 0x71756f72617465 // "quorate"

func (db *DB) openPostgres(ctx context.Context, name string) error {
	config, err := postgresConfig(name)
	if err != nil {
		return err
	}
	pooled, err := probePostgres(ctx, config)
	if err != nil {
		return fmt.Errorf("cannot use the PostgreSQL database: %w", err)
	}
	db.usePostgres(config, pooled)
	if !pooled {
		db.Peers = defaultPeers{channel{db, "quorate"}}
	}
	if db.mode != ModeServer {
		return db.checkFormat(ctx)
	}
	return withMigrationLock(ctx, db.Readers, migrationLock, func() error {
		return explainMigration(PostgresMigrator.Migrate(ctx, db.Readers.DB, migrations.Files), config.User)
	})
}

// postgresConfig reads a database's name, and adds the settings of every connection.
func postgresConfig(name string) (*pgx.ConnConfig, error) {
	config, err := parsePostgres(name)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = ConnectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "quorate"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	// Unnamed statements work through a pooler, and are planned for the values and
	// table sizes at hand, so no plan made for an empty table is kept.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	return config, nil
}

// usePostgres makes the pools, which connect when they are first used.
func (db *DB) usePostgres(config *pgx.ConnConfig, pooled bool) {
	db.Dialect, db.Remote, db.config = postgresDialect{}, true, config
	reading, writing := config.Copy(), config.Copy()
	if !pooled {
		writing.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
		// Each read names its index, as far as SQL can. The planner goes by the average
		// holder, and would read all of a busy one's rows, or the table, for a page of them.
		for _, setting := range []string{"enable_seqscan", "enable_bitmapscan", "jit"} {
			reading.RuntimeParams[setting] = "off"
		}
	}
	db.Readers = postgresPool(reading, DefaultPoolSize)
	db.Writers = postgresPool(writing, 1)
}

// probePostgres checks the database and reports whether a connection pooler is in front
// of it, which shows in the process id that it makes up for each client.
func probePostgres(ctx context.Context, config *pgx.ConnConfig) (pooled bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var pid int64
	var encoding string
	if err := conn.QueryRow(ctx, "SELECT pg_backend_pid(), current_setting('server_encoding')").Scan(&pid, &encoding); err != nil {
		return false, err
	}
	if encoding != "UTF8" && encoding != "SQL_ASCII" {
		return false, fmt.Errorf("its encoding is %s, which cannot hold all text; create it with ENCODING 'UTF8'", encoding)
	}
	return pid != int64(conn.PgConn().PID()), nil
}

func postgresPool(config *pgx.ConnConfig, size int) *sqlx.DB {
	pool := sqlx.NewDb(stdlib.OpenDB(*config), "pgx")
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return pool
}

// withMigrationLock lets one server at a time migrate. The lock belongs to a
// transaction, because a pooler keeps no session. A server waits outside a
// transaction, so that those waiting cannot use up the pooler's connections.
func withMigrationLock(ctx context.Context, pool *sqlx.DB, key int64, migrate func() error) error {
	try := func() (locked bool, err error) {
		tx, err := pool.BeginTxx(ctx, nil)
		if err != nil {
			return false, err
		}
		defer func() { _ = tx.Rollback() }()
		if err := tx.GetContext(ctx, &locked, "SELECT pg_try_advisory_xact_lock($1)", key); err != nil {
			return false, err
		}
		if !locked {
			return false, nil
		}
		return true, migrate()
	}
	for {
		locked, err := try()
		if err != nil {
			return err
		}
		if locked {
			return nil
		}
		if !wake.Sleep(ctx, 25*time.Millisecond) {
			return ctx.Err()
		}
	}
}

type postgresDialect struct{}

func (postgresDialect) list(list any) sqlf.Fragment {
	if numbers, ok := list.([]int64); ok {
		return sqlf.New("?::bigint[]", append([]int64{}, numbers...))
	}
	return sqlf.New("?::text[]", append([]string{}, list.([]string)...))
}

func (d postgresDialect) In(column string, list any) sqlf.Fragment {
	return sqlf.New(column+" = ANY(?)", d.list(list))
}

func (d postgresDialect) Merged(r Ranges) sqlf.Fragment {
	order := r.list(func(c Output) string { return "r." + c.Name + r.direction() })
	return sqlf.New("SELECT r.* FROM unnest(?) k(value), LATERAL (?) r ORDER BY "+order+" LIMIT ?",
		d.list(r.Keys), r.Select(sqlf.And(sqlf.New(r.Key+" = k.value"), r.Where)), r.Limit)
}

func (d postgresDialect) FirstOfEach(table string, tasks []int64, where sqlf.Fragment, limit int) sqlf.Fragment {
	return sqlf.New("SELECT h.* FROM unnest(?) k(value), LATERAL "+
		"(SELECT task, n, body FROM "+table+" WHERE task = k.value AND ? ORDER BY n LIMIT ?) h ORDER BY h.task, h.n", d.list(tasks), where, limit)
}

func (postgresDialect) From(table, _ string) sqlf.Fragment { return sqlf.New(table + " t") }

func (postgresDialect) Contains(column, text string) sqlf.Fragment {
	return sqlf.New("strpos("+column+", ?::text) > 0", text)
}

func (postgresDialect) Between(column, opening, closing string) string {
	return fmt.Sprintf("split_part(NULLIF(split_part(%s, '%s', 2), ''), '%s', 1)", column, opening, closing)
}

func (d postgresDialect) HasAnyWord(column string, words []string) sqlf.Fragment {
	return sqlf.New("(string_to_array("+column+", ' ') && ?)", d.list(words))
}

func (postgresDialect) clock() string {
	return "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint"
}

// transient is true for a lost connection, and for the server's errors that are not about the statement.
// Any other error, such as a value that cannot be encoded or scanned, is a fault that waiting would not cure.
func (postgresDialect) transient(err error) bool {
	if connectionLost(err) {
		return true
	}
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	// These are the classes for connections, transaction state, rollback, resources, locks, shutdown and I/O.
	return slices.Contains([]string{"08", "25", "40", "53", "55", "57", "58"}, e.Code[:min(2, len(e.Code))])
}

// connectionLost reports whether an error comes from making or using a connection.
func connectionLost(err error) bool {
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err)
	if connecting || network || pgconn.Timeout(err) || pgconn.SafeToRetry(err) {
		return true
	}
	return slices.ContainsFunc([]error{io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed},
		func(lost error) bool { return errors.Is(err, lost) })
}
