package database

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/store/internal/sqlf"
)

// Querier runs reads, either on the pool of readers or inside a transaction.
type Querier struct {
	DB *DB
	// OnStatement, if set, is called for each statement.
	OnStatement func()
	// Charge, if set, is told the bytes that a large read takes into memory. An error ends the read.
	Charge func(ctx context.Context, bytes int) error

	transaction sqlx.QueryerContext // It is nil for the pool of readers.
}

// Reader returns a querier on the pool of readers.
func (db *DB) Reader() Querier { return Querier{DB: db} }

// Snapshot calls read with a querier that sees the database as of one moment.
func (db *DB) Snapshot(ctx context.Context, read func(Querier) error) error {
	tx, err := db.Readers.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if db.schema != nil {
		if _, err := tx.ExecContext(ctx, enterSchema, db.schema.quoted); err != nil {
			return err
		}
	}
	return read(Querier{DB: db, transaction: tx})
}

const (
	// readTimeout keeps a stalled database from holding a request forever.
	readTimeout = 15 * time.Second
	// chargeUnit is the number of bytes that are charged at a time, so a small read is never charged.
	chargeUnit = 64 << 10
)

// ErrStop ends a call of Each early, without an error.
var ErrStop = errors.New("stop reading rows")

// Each calls visit for every row of a query. T is a struct with a db tag for each
// column or, if the query has one column, the type of that column.
func Each[T any](ctx context.Context, q Querier, query sqlf.Fragment, visit func(T) error) error {
	return q.read(ctx, query, func(ctx context.Context, rows rowSource) error { return visitRows(ctx, q, rows, visit) })
}

// read runs a query within the time limit, and passes its rows to consume.
func (q Querier) read(ctx context.Context, query sqlf.Fragment, consume func(context.Context, rowSource) error) error {
	if q.OnStatement != nil {
		q.OnStatement()
	}
	if q.DB.Remote {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, readTimeout)
		defer cancel()
	}
	return q.run(ctx, query, func(rows rowSource) error {
		err := consume(ctx, rows)
		if rows.Err() != nil {
			return q.DB.translate(rows.Err()) // The connection is at fault, not a row.
		}
		if errors.Is(err, ErrStop) {
			return nil
		}
		return err
	})
}

// rowSource is the result of a query.
type rowSource interface {
	Next() bool
	Scan(columns ...any) error
	StructScan(row any) error
	Err() error
}

// run sends a query, and calls use with its rows.
func (q Querier) run(ctx context.Context, query sqlf.Fragment, use func(rowSource) error) error {
	text, on := q.DB.Readers.Rebind(query.Text), q.transaction
	if on == nil && q.DB.schema != nil {
		return q.DB.readInSchema(ctx, text, query.Args, use)
	}
	if on == nil {
		on = q.DB.Readers
	}
	rows, err := on.QueryxContext(ctx, text, query.Args...)
	if err != nil {
		return q.DB.translate(err)
	}
	defer rows.Close()
	return use(rows)
}

func visitRows[T any](ctx context.Context, q Querier, rows rowSource, visit func(T) error) error {
	var row T
	value := reflect.ValueOf(&row).Elem()
	scan := rows.StructScan
	if value.Kind() != reflect.Struct {
		scan = func(into any) error { return rows.Scan(into) }
	}
	unchargedBytes := 0
	for rows.Next() {
		if err := scan(&row); err != nil {
			return err
		}
		if q.Charge != nil {
			unchargedBytes += textBytes(value)
		}
		if unchargedBytes >= chargeUnit {
			if err := q.Charge(ctx, unchargedBytes/chargeUnit*chargeUnit); err != nil {
				return err
			}
			unchargedBytes %= chargeUnit
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

// textBytes adds up the lengths of a row's strings and byte slices.
func textBytes(v reflect.Value) int {
	kind := v.Kind()
	if kind == reflect.String || kind == reflect.Slice {
		return v.Len()
	}
	total := 0
	if kind == reflect.Struct {
		for i := range v.NumField() {
			total += textBytes(v.Field(i))
		}
	}
	return total
}

// Select returns all rows of a query. T is as for Each.
func Select[T any](ctx context.Context, q Querier, query sqlf.Fragment) ([]T, error) {
	var rows []T
	err := Each(ctx, q, query, func(row T) error {
		rows = append(rows, row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Get runs a query that has at most one row, and reports whether it had one. T is as for Each.
func Get[T any](ctx context.Context, q Querier, query sqlf.Fragment) (row T, found bool, err error) {
	err = Each(ctx, q, query, func(read T) error {
		row, found = read, true
		return nil
	})
	return row, found, err
}
