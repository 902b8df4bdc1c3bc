package operator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
)

// cleanUpTimeout bounds the erasing after a failed copy. The next copy erases what is left.
const cleanUpTimeout = time.Minute

// Copy moves spaces of a SQLite database to another database, and calls copied after each table. No server may be
// running on the source, since what it committed afterwards would be left behind.
//
// With AllSpaces or the default space as the choice, the target must be an empty PostgreSQL database.
// Any other space is added to the target, which may be in use, and may be a SQLite file.
func Copy(ctx context.Context, from, to, choice string, copied func(table string, rows int64)) error {
	if database.IsPostgres(from) || to == "" || includesDefault(choice) && !database.IsPostgres(to) {
		return errors.New("this command copies from a SQLite file to a PostgreSQL database, named by a postgres:// URL or by keywords")
	}
	if err := database.CheckPath(from); err != nil {
		return err
	}
	if _, err := os.Stat(from); err != nil {
		return fmt.Errorf("cannot open the database: %w", err)
	}
	source, err := database.Open(ctx, from, database.ModeServer, quiet)
	if err != nil {
		return err
	}
	defer source.Close()
	spaces, err := chosenSpaces(ctx, source, choice)
	if err != nil {
		return err
	}
	mode := database.ModeServer
	if !database.IsPostgres(to) {
		mode = database.ModeTool // A server may have locked the file.
	}
	target, err := database.Open(ctx, to, mode, quiet)
	if err != nil {
		return err
	}
	defer target.Close()

	c := &copier{source: source, target: target, sourceHost: source.OwnHost(), targetHost: target.OwnHost(), copied: copied}
	defer c.sourceHost.Close()
	defer c.targetHost.Close()
	if !includesDefault(choice) {
		return c.addSpace(ctx, spaces[0])
	}
	err = inTransaction(ctx, target.Writers, func(tx pgx.Tx) error { return c.copyDatabase(ctx, tx, spaces) })
	if err != nil && len(spaces) > 0 {
		c.cleanUp(ctx)
	}
	return err
}

type copier struct {
	source, target         *database.DB
	sourceHost, targetHost database.Host
	copied                 func(table string, rows int64)
}

// copyDatabase copies the default space in the transaction. That space lists the others, so none can be reached before the commit.
func (c *copier) copyDatabase(ctx context.Context, tx pgx.Tx, spaces []*approval.Space) error {
	commits, err := lockHead(ctx, tx)
	if err != nil {
		return err
	}
	if commits > 0 {
		return errors.New("the target is not empty, and nothing was copied; make a new database, and start no server on it first")
	}
	if err := c.dropUnfinished(ctx); err != nil {
		return err
	}
	if err := copyTables(ctx, c.source, tx, c.copied); err != nil {
		return err
	}
	for _, space := range spaces {
		if err := c.claimSchema(ctx, space); err != nil {
			return err
		}
		if err := c.copySpace(ctx, space, space.ID); err != nil {
			return err
		}
	}
	forget := tables.KeepOnlySpaces(c.target, spaces)
	if _, err := tx.Exec(ctx, c.target.Writers.Rebind(forget.Text), forget.Args...); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "DROP TABLE IF EXISTS "+unfinishedTable)
	return err
}

// cleanUp erases what a failed copy has made, if it can. The lock makes it wait for a commit whose outcome was unknown.
func (c *copier) cleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	_ = inTransaction(ctx, c.target.Writers, func(tx pgx.Tx) error {
		if _, err := lockHead(ctx, tx); err != nil {
			return err
		}
		return c.dropUnfinished(ctx)
	})
}

func lockHead(ctx context.Context, tx pgx.Tx) (commits int64, err error) {
	err = tx.QueryRow(ctx, "SELECT commits FROM head FOR UPDATE").Scan(&commits)
	return commits, err
}

// inTransaction runs work in a transaction of pgx, which has COPY.
func inTransaction(ctx context.Context, pool *sqlx.DB, work func(pgx.Tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(conn any) error { return pgx.BeginFunc(ctx, conn.(*stdlib.Conn).Conn(), work) })
}

// copyTables replaces the rows of the tables that the transaction sees with those of one space.
func copyTables(ctx context.Context, source *database.DB, tx pgx.Tx, copied func(string, int64)) error {
	// The order of creation puts a table after those that it refers to.
	var names []string
	err := source.Readers.SelectContext(ctx, &names, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN (?, ?) ORDER BY rowid",
		database.MigrationsTable, database.AlarmTable)
	if err != nil {
		return err
	}
	quoted := make([]string, len(names))
	for i, table := range names {
		quoted[i] = pgx.Identifier{table}.Sanitize()
	}
	// A new database has a first row in some tables.
	if _, err := tx.Exec(ctx, "TRUNCATE "+strings.Join(quoted, ", ")); err != nil {
		return err
	}
	for _, table := range names {
		rows, err := copyTable(ctx, source, tx, pgx.Identifier{table})
		if err != nil {
			return fmt.Errorf("cannot copy table %s, and nothing was copied: %w", table, err)
		}
		copied(table, rows)
	}
	_, err = tx.Exec(ctx, "ANALYZE "+strings.Join(quoted, ", "))
	return err
}

func copyTable(ctx context.Context, source *database.DB, tx pgx.Tx, table pgx.Identifier) (int64, error) {
	rows, err := source.Readers.QueryxContext(ctx, "SELECT * FROM "+table.Sanitize())
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	return tx.CopyFrom(ctx, table, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return rows.SliceScan()
	}))
}
