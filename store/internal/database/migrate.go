package database

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/migrations"
)

// MigrationsTable records the migrations that have run.
const MigrationsTable = "quorate_migrations"

// selectFormat reads the database's format, which is the number of its newest migration. A migration
// therefore changes the format without having to say so. prefix is empty, or a schema and a dot.
func selectFormat(prefix string) string {
	return "(SELECT max(version_id) FROM " + prefix + MigrationsTable + ")"
}

// KnownFormat is the only format that this program works with.
var KnownFormat = func() int64 {
	files, _ := migrations.Files.ReadDir("sqlite") // The folder is part of the program.
	return int64(len(files))
}()

// Migrator says how one kind of database is migrated.
type Migrator struct {
	dialect goose.Dialect
	Folder  string
	// lockWriters waits for the write in progress, and keeps out all others until its transaction ends.
	lockWriters string
	schema      string // It is empty for the default space.
}

// The migrators of the two dialects.
var (
	SQLiteMigrator = Migrator{dialect: goose.DialectSQLite3, Folder: "sqlite", lockWriters: "UPDATE head SET id = id"}
	// Locking only the row would deadlock with a waiting writer as soon as a migration altered the table.
	PostgresMigrator = Migrator{dialect: goose.DialectPostgres, Folder: "postgres", lockWriters: "LOCK TABLE head IN EXCLUSIVE MODE"}
)

// InSchema returns a migrator for one schema, whose name must need no quotes.
func (m Migrator) InSchema(schema string) Migrator {
	m.schema = schema
	return m
}

// Migrate brings the tables up to date, with one transaction for each file. The caller keeps other servers from migrating.
func (m Migrator) Migrate(ctx context.Context, db *sql.DB, files fs.FS) error {
	steps, err := m.steps(files)
	if err != nil {
		return err
	}
	table := MigrationsTable
	if m.schema != "" {
		table = m.schema + "." + table
	}
	provider, err := goose.NewProvider(m.dialect, db, nil,
		goose.WithGoMigrations(steps...), goose.WithTableName(table), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the database's format: %w", err)
	}
	if current > known {
		return formatTooNew(current)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("cannot update the database's format: %w", err)
	}
	return nil
}

// steps makes a migration of each file. Each takes the write lock first, and is
// recorded in the same transaction, so a write either comes before the migration
// or sees the new format.
func (m Migrator) steps(files fs.FS) ([]*goose.Migration, error) {
	paths, err := fs.Glob(files, m.Folder+"/*.sql")
	if err != nil {
		return nil, err
	}
	steps := make([]*goose.Migration, len(paths))
	for i, path := range paths {
		version, err := goose.NumericComponent(path)
		if err != nil {
			return nil, err
		}
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		statements := string(text)
		if version > 1 { // The first migration makes the table that writers lock.
			statements = m.lockWriters + ";\n" + statements
		}
		if m.schema != "" {
			statements = "SET LOCAL search_path = " + m.schema + ";\n" + statements
		}
		steps[i] = goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, statements)
			return err
		}}, nil)
	}
	return steps, nil
}

func formatTooNew(current int64) error {
	return fmt.Errorf("the database has format %d and this program knows up to %d; run a newer quorate", current, KnownFormat)
}

// checkFormat refuses a database that cannot be used as it is in this mode. It writes nothing.
func (db *DB) checkFormat(ctx context.Context) error {
	var current int64
	switch err := db.Readers.GetContext(ctx, &current, "SELECT "+selectFormat(db.schema.prefix())); {
	case err != nil:
		return fmt.Errorf("this is not a Quorate database, or it cannot be read: %w", err)
	case db.mode == ModeAnyFormat:
	case current > KnownFormat:
		return formatTooNew(current)
	case current < KnownFormat:
		return fmt.Errorf("the database has format %d and this program uses %d; start a server on it once, which updates it", current, KnownFormat)
	}
	return nil
}

// ErrFormatChanged is the answer of a server whose database another release has migrated.
var ErrFormatChanged = approval.Refuse(approval.Unavailable, "the database is in the format of another release, and nothing was changed; try again when this server has been replaced")

// RequireFormat refuses to go on with a database whose format changed after it was opened.
func (db *DB) RequireFormat(current int64) error {
	if current == KnownFormat {
		return nil
	}
	db.LogProblem("the database's format has changed; replace this server with the release that changed it", "format", current, "known", KnownFormat)
	return ErrFormatChanged
}
