package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Migrations are forward-only and numbered alike in both dialects. A released one is never edited.
//
//go:embed migrations
var migrations embed.FS

const migrationsTable = "quorate_migrations"

// migrate brings the tables up to date, one transaction a file. The caller holds the lock.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string) error {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, goose.WithTableName(migrationsTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the database's format: %w", err)
	}
	if current > known {
		return formatTooNew(current, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("cannot update the database's format: %w", err)
	}
	return nil
}

func formatTooNew(current, known int64) error {
	return fmt.Errorf("the database has format %d and this program knows up to %d; run a newer quorate", current, known)
}

// checkFormat refuses a database that its access cannot use as it is. It writes nothing.
func (db *database) checkFormat(ctx context.Context) error {
	files, err := migrations.ReadDir("migrations/sqlite")
	if err != nil {
		return err
	}
	var current int64
	switch known, err := int64(len(files)), db.readers.GetContext(ctx, &current, "SELECT max(version_id) FROM "+migrationsTable); {
	case err != nil:
		return fmt.Errorf("this is no Quorate database, or it cannot be read: %w", err)
	case db.access == copying:
	case current > known:
		return formatTooNew(current, known)
	case current < known:
		return fmt.Errorf("the database has format %d and this program uses %d; start a server on it once, which updates it", current, known)
	}
	return nil
}
