package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/migrations"
)

func (db *DB) openSQLite(ctx context.Context, name string) error {
	db.Dialect = sqliteDialect{}
	if err := CheckPath(name); err != nil {
		return err
	}
	if _, err := os.Stat(name); err != nil && db.mode != ModeServer {
		return fmt.Errorf("cannot open the database: %w", err)
	}
	path, err := createFile(name)
	if err != nil {
		return fmt.Errorf("cannot open the database: %w", err)
	}
	db.path = path
	writerCache, readerCache, readers := "cache_size(-16384)", "cache_size(-2000)", max(4, runtime.GOMAXPROCS(0))
	if db.IsSpace() {
		// A server has many spaces open. The sizes are in KiB.
		writerCache, readerCache, readers = "cache_size(-2048)", "cache_size(-512)", 4
	}
	// FULL syncs the log at every commit; fullfsync makes that reach the disk on macOS too.
	db.Writers = sqlitePool(path, 1, "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(1)", "foreign_keys(1)",
		writerCache, "wal_autocheckpoint(4000)", "journal_size_limit(67108864)")
	db.Readers = sqlitePool(path, readers, "query_only(1)", readerCache)
	if err := checkSQLiteFile(ctx, db.Readers); err != nil {
		return fmt.Errorf("cannot use %s: %w", name, err)
	}
	if db.mode != ModeServer {
		return db.checkFormat(ctx)
	}

	lock := flock.New(path + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("cannot lock the database: %w", err)
	} else if !locked {
		return fmt.Errorf("another server is using %s; stop it, or use PostgreSQL to run several", name)
	}
	db.unlock = lock.Close
	return SQLiteMigrator.Migrate(ctx, db.Writers.DB, migrations.Files)
}

// createFile makes the file, for its owner alone, if it does not exist, and
// returns its absolute path, with no symbolic links. It must not open a file that exists: closing that
// would drop the locks of any connection which this process has to it.
func createFile(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, os.ErrNotExist):
		err = os.WriteFile(name, nil, 0o600)
	case err == nil && info.IsDir():
		err = fmt.Errorf("%s is a folder; name a file in it", name)
	}
	if err != nil {
		return "", err
	}
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func sqlitePool(path string, size int, pragmas ...string) *sqlx.DB {
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{"_pragma": append([]string{"busy_timeout(5000)"}, pragmas...)}.Encode(),
	}
	// Opening fails only for a driver that is not linked in.
	pool := sqlx.MustOpen("sqlite", address.String())
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

// checkSQLiteFile refuses, before anything is written, a file that is not ours.
func checkSQLiteFile(ctx context.Context, pool *sqlx.DB) error {
	var count struct {
		Tables int `db:"tables"`
		Ours   int `db:"ours"`
	}
	err := pool.GetContext(ctx, &count, "SELECT count(*) AS tables, count(*) FILTER (WHERE name = ?) AS ours FROM sqlite_schema", MigrationsTable)
	switch {
	case sqliteCode(err) == sqlite3.SQLITE_NOTADB:
		return errors.New("it is not a SQLite database; name another file")
	case err == nil && count.Tables > 0 && count.Ours == 0:
		return errors.New("it is another program's SQLite database; name another file")
	}
	return err
}

// sqliteCode returns an error's primary result code, or 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

type sqliteDialect struct{}

func (sqliteDialect) list(list any) sqlf.Fragment {
	encoded, _ := json.Marshal(list) // Lists of strings and numbers always encode.
	if string(encoded) == "null" {
		encoded = []byte("[]")
	}
	return sqlf.New("json_each(?)", string(encoded))
}

func (d sqliteDialect) In(column string, list any) sqlf.Fragment {
	return sqlf.New(column+" IN (SELECT value FROM ?)", d.list(list))
}

// Merged relies on SQLite's ORDER BY LIMIT optimization, which leaves one value
// of an IN for the next as soon as its rows can no longer make the page.
func (d sqliteDialect) Merged(r Ranges) sqlf.Fragment {
	return r.Select(sqlf.And(d.In(r.Key, r.Keys), r.Where))
}

func (d sqliteDialect) FirstOfEach(table string, tasks []int64, where sqlf.Fragment, limit int) sqlf.Fragment {
	return sqlf.New("SELECT h.task, h.n, h.body FROM ? k CROSS JOIN "+table+" h WHERE h.rowid IN "+
		"(SELECT rowid FROM "+table+" WHERE task = k.value AND ? ORDER BY n LIMIT ?) ORDER BY h.task, h.n", d.list(tasks), where, limit)
}

func (sqliteDialect) From(table, index string) sqlf.Fragment {
	if index == "" {
		return sqlf.New(table + " t")
	}
	return sqlf.New(table + " t INDEXED BY " + index)
}

func (sqliteDialect) Contains(column, text string) sqlf.Fragment {
	return sqlf.New("instr("+column+", ?) > 0", text)
}

func (sqliteDialect) Between(column, opening, closing string) string {
	start := fmt.Sprintf("instr(%s, '%s')", column, opening)
	rest := fmt.Sprintf("substr(%s, NULLIF(%s, 0) + %d)", column, start, len(opening))
	return fmt.Sprintf("substr(%s, 1, instr(%[1]s, '%s') - 1)", rest, closing)
}

func (d sqliteDialect) HasAnyWord(column string, words []string) sqlf.Fragment {
	return sqlf.New("("+column+" <> '' AND EXISTS (SELECT 1 FROM ? w WHERE instr(' ' || "+column+" || ' ', ' ' || w.value || ' ') > 0))", d.list(words))
}

func (sqliteDialect) clock() string { return "0" }

func (sqliteDialect) transient(err error) bool {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_INTERRUPT,
		sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PROTOCOL:
		return true
	}
	return errors.Is(err, sql.ErrConnDone)
}

func (sqliteDialect) newSession(conn *sqlx.Conn) session {
	return &sqliteSession{conn: conn, prepared: map[string]*sqlx.Stmt{}}
}

// sqliteSession writes through statements that it prepares once.
type sqliteSession struct {
	conn     *sqlx.Conn
	prepared map[string]*sqlx.Stmt
}

func (w *sqliteSession) prepare(ctx context.Context, text string) (*sqlx.Stmt, error) {
	if stmt := w.prepared[text]; stmt != nil {
		return stmt, nil
	}
	stmt, err := w.conn.PreparexContext(ctx, text)
	if err != nil {
		return nil, err
	}
	w.prepared[text] = stmt
	return stmt, nil
}

func (w *sqliteSession) begin(ctx context.Context, _ *schema, headColumns string, head any) error {
	if _, err := w.conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	stmt, err := w.prepare(ctx, "SELECT "+headColumns+", "+statusColumns(sqliteDialect{}, "")+" FROM head")
	if err != nil {
		return err
	}
	return stmt.GetContext(ctx, head)
}

func (w *sqliteSession) write(ctx context.Context, groups []*group) error {
	for _, g := range groups {
		for written := 0; written < g.rows; {
			text, count := g.sqlite, 1
			if g.sqliteMany != "" && g.rows-written >= manyRows {
				text, count = g.sqliteMany, manyRows
			}
			stmt, err := w.prepare(ctx, text)
			if err != nil {
				return err
			}
			if _, err := stmt.ExecContext(ctx, g.byRow(written, count)...); err != nil {
				return err
			}
			written += count
		}
	}
	return nil
}

func (w *sqliteSession) commit(ctx context.Context, groups []*group) (unknown bool, err error) {
	if err := w.write(ctx, groups); err != nil {
		return false, err
	}
	_, err = w.conn.ExecContext(ctx, "COMMIT")
	// After an I/O error, the log may be complete although its sync failed.
	code := sqliteCode(err)
	return code != sqlite3.SQLITE_FULL && code != sqlite3.SQLITE_BUSY && code != sqlite3.SQLITE_CONSTRAINT, err
}

func (w *sqliteSession) release() {
	for _, stmt := range w.prepared {
		_ = stmt.Close()
	}
}
