package e2e

import (
	"path/filepath"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/store"
)

// These functions look at the storage of spaces without asking a server, which would open them.

func spaceSchemas(t *testing.T, db string) (schemas []string) {
	conn := sqlx.MustOpen("pgx", db)
	defer conn.Close()
	must(t, conn.Select(&schemas, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'quorate%' AND nspname <> 'quorate_spaces'"))
	return schemas
}

// closedTasksOnDisk counts the closed tasks of a database's only space.
func closedTasksOnDisk(t *testing.T, db string) (count int) {
	driver, table := "pgx", "tasks"
	if store.IsPostgres(db) {
		table = spaceSchemas(t, db)[0] + ".tasks"
	} else {
		files, err := filepath.Glob(db + ".spaces/*.db")
		must(t, err)
		driver, db = "sqlite", files[0]+"?_pragma=busy_timeout(5000)"
	}
	conn := sqlx.MustOpen(driver, db)
	defer conn.Close()
	must(t, conn.Get(&count, "SELECT count(*) FROM "+table+" WHERE closed_at > 0"))
	return count
}
