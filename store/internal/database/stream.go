package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"modernc.org/sqlite"

	"github.com/quorate/quorate/store/internal/sqlf"
)

// Stream is a faster Each for very many small rows, in no order. from is the statement's FROM and WHERE clauses.
// visit gets a nil, an int64 or a string for each column. They are valid only until it returns, so it must
// clone any string that it keeps. It must not use the database. Nothing is charged.
func Stream(ctx context.Context, q Querier, columns []string, from sqlf.Fragment, visit func([]driver.Value) error) error {
	list := strings.Join(columns, ", ")
	if _, ok := q.DB.Dialect.(sqliteDialect); ok {
		return streamSQLite(ctx, q, list, from, visit)
	}
	values, targets := make([]driver.Value, len(columns)), make([]any, len(columns))
	for i := range targets {
		targets[i] = (*any)(&values[i])
	}
	return q.read(ctx, sqlf.New("SELECT "+list+" ?", from), func(_ context.Context, rows rowSource) error {
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			if err := visit(values); err != nil {
				return err
			}
		}
		return nil
	})
}

// Returning a row from SQLite through database/sql costs more than finding it. So the statement
// returns only one row, and passes the others to a Go function as it finds them.
const visitFunction = "quorate_visit"

var (
	streams    sync.Map // The *stream of each running statement, by the number that it passes to visitFunction.
	lastStream atomic.Int64
)

type stream struct {
	visit func([]driver.Value) error
	err   error // SQLite keeps only the text of an error.
}

func init() {
	sqlite.MustRegisterFunction(visitFunction, &sqlite.FunctionImpl{NArgs: -1, VolatileArgs: true, Scalar: visitRow})
}

func streamSQLite(ctx context.Context, q Querier, columns string, from sqlf.Fragment, visit func([]driver.Value) error) error {
	number, s := lastStream.Add(1), &stream{visit: visit}
	streams.Store(number, s)
	defer streams.Delete(number)
	_, _, err := Get[int64](ctx, q, sqlf.New("SELECT count("+visitFunction+"(?, "+columns+")) ?", number, from))
	if s.err != nil {
		return s.err
	}
	return err
}

// visitRow is visitFunction. SQLite calls it on the goroutine that runs the statement.
func visitRow(_ *sqlite.FunctionContext, args []driver.Value) (_ driver.Value, err error) {
	found, _ := streams.Load(args[0])
	s, ok := found.(*stream)
	if !ok {
		return nil, errors.New(visitFunction + " was called outside a stream")
	}
	defer func() {
		if cause := recover(); cause != nil { // A panic that passed through SQLite would leave the connection locked.
			err = fmt.Errorf("a panic while visiting a row: %v\n%s", cause, debug.Stack())
		}
		s.err = err
	}()
	return nil, s.visit(args[1:])
}
