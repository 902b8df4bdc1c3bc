package store

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
)

// fragment is a piece of SQL with the values of its ? placeholders.
type fragment struct {
	text string
	args []any
}

// sqlf builds a fragment. An argument that is itself a fragment is spliced in
// at its placeholder; any other is bound, and never becomes part of the text.
func sqlf(text string, args ...any) fragment {
	var out strings.Builder
	var bound []any
	for _, arg := range args {
		before, after, _ := strings.Cut(text, "?")
		out.WriteString(before)
		if inner, ok := arg.(fragment); ok {
			out.WriteString(inner.text)
			bound = append(bound, inner.args...)
		} else {
			out.WriteByte('?')
			bound = append(bound, arg)
		}
		text = after
	}
	out.WriteString(text)
	return fragment{out.String(), bound}
}

func join(separator string, parts []fragment) fragment {
	var joined fragment
	for i, part := range parts {
		if i > 0 {
			joined.text += separator
		}
		joined.text += part.text
		joined.args = append(joined.args, part.args...)
	}
	return joined
}

// allOf is true when it has no conditions.
func allOf(conditions ...fragment) fragment {
	if len(conditions) == 0 {
		return sqlf("TRUE")
	}
	return join(" AND ", conditions)
}

// querier runs reads: on the pool, or inside the committer's transaction.
type querier struct {
	db      *database
	on      sqlx.QueryerContext
	counted func()
	charge  func(ctx context.Context, bytes int) error
}

// reader returns the querier for what a request reads.
func (s *Store) reader() querier {
	return querier{s.db, s.db.readers, s.options.OnStatement, s.options.Charge}
}

// quietReader returns the querier for the store's own background reads.
func (s *Store) quietReader() querier { return querier{db: s.db, on: s.db.readers} }

// readTimeout keeps a stalled database from holding a request for ever.
const readTimeout = 15 * time.Second

// each calls row for every row of a query, until it returns false or an error.
func (q querier) each(ctx context.Context, query fragment, row func(*sql.Rows) (more bool, err error)) error {
	if q.counted != nil {
		q.counted()
	}
	if q.db.remote {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, readTimeout)
		defer cancel()
	}
	rows, err := q.on.QueryContext(ctx, q.db.readers.Rebind(query.text), query.args...)
	if err != nil {
		return q.db.translate(err)
	}
	defer rows.Close()
	for rows.Next() {
		more, err := row(rows)
		if err != nil && rows.Err() != nil {
			break // The connection is at fault, not the row.
		}
		if !more || err != nil {
			return err
		}
	}
	return q.db.translate(rows.Err())
}

// scan reads every row of a query into the same variables, calling row after each.
func (q querier) scan(ctx context.Context, query fragment, into []any, row func() error) error {
	var unpaid int
	return q.each(ctx, query, func(rows *sql.Rows) (bool, error) {
		if err := q.scanRow(ctx, rows, &unpaid, into...); err != nil || row == nil {
			return true, err
		}
		return true, row()
	})
}

// scanRow reads one row, and charges for its text once enough is unpaid, which a small read never has.
func (q querier) scanRow(ctx context.Context, rows *sql.Rows, unpaid *int, into ...any) error {
	const step = 64 << 10
	if err := rows.Scan(into...); err != nil || q.charge == nil {
		return err
	}
	for _, value := range into {
		switch text := value.(type) {
		case *string:
			*unpaid += len(*text)
		case *[]byte:
			*unpaid += len(*text)
		}
	}
	bytes := *unpaid / step * step
	if *unpaid -= bytes; bytes == 0 {
		return nil
	}
	return q.charge(ctx, bytes)
}

// column returns the one column of a query.
func column[T any](ctx context.Context, q querier, query fragment) ([]T, error) {
	var values []T
	var value T
	err := q.scan(ctx, query, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}

// micros and flag give a time and a truth value as columns hold them.
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
