package compat

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

type vars = testenv.Vars

// recording holds the answers that a release gave from one database.
type recording struct {
	At            time.Time
	Tokens        map[string]string // By actor.
	WebhookSecret string
	Receipts      []string
	Outcomes      map[string]string // Of the open tasks, by id, once they are finished.
	Answers       []answer
	Files         map[string]string     `json:",omitempty"` // Their bytes, by the path of their download.
	Spaces        map[string]*recording `json:",omitempty"` // Those other than the default one, by name.
}

// withSpaces returns the recording of every space, by name.
func (r *recording) withSpaces() map[string]*recording {
	all := map[string]*recording{approval.DefaultSpace: r}
	maps.Copy(all, r.Spaces)
	return all
}

// On SQLite, each space has a dump of its own. Its name is this and the space's id.
const spaceDumpPrefix = "sqlite-space-"

type answer struct {
	As, Query, Code string
	Data            json.RawMessage
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func noBackground(c *app.Config) { c.NoBackground = true }

func loopbackWebhooks(c *app.Config) { c.Notify.AllowPrivate = true }

func kindOf(db string) string {
	if store.IsPostgres(db) {
		return "postgres"
	}
	return "sqlite"
}

// connect opens the database without the store, so that nothing is migrated.
func connect(db string) *sqlx.DB {
	driver := "sqlite"
	if store.IsPostgres(db) {
		driver = "pgx"
	}
	return sqlx.NewDb(must(sql.Open(driver, db)), driver)
}

func column(t *testing.T, conn *sqlx.DB, query string) (values []string) {
	t.Helper()
	check(t, conn.Select(&values, query))
	return values
}

func tables(t *testing.T, conn *sqlx.DB) []string {
	if conn.DriverName() == "pgx" {
		return column(t, conn, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
	}
	return column(t, conn, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid")
}

// migrationSums has a line for each migration, as sha256sum prints them.
func migrationSums() (lines []string) {
	for _, path := range must(filepath.Glob("../store/migrations/*/*.sql")) {
		lines = append(lines, fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(path))), filepath.ToSlash(path)[len("../"):]))
	}
	return lines
}
