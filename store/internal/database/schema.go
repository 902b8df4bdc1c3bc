package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx/reflectx"
	"golang.org/x/sync/semaphore"

	"github.com/quorate/quorate/store/internal/sqlf"
)

// schema is what a space on PostgreSQL has of its own. All else it shares with the other spaces of its host.
type schema struct {
	id, quoted string
	writers    *writerPool
	reads      *semaphore.Weighted // It keeps the space to half of the connections for reads.
}

// prefix returns what goes before a table's name. It is empty for a nil schema.
func (s *schema) prefix() string {
	if s == nil {
		return ""
	}
	return s.quoted + "."
}

// enterSchema makes names refer to one schema's tables, until the transaction ends.
const enterSchema = "SELECT set_config('search_path', $1, true)"

func (s *schema) set(at, _ int64) sqlf.Fragment {
	return sqlf.New("UPDATE "+alarmsTable+" SET at = ?, format = ? WHERE space = ?", at, KnownFormat, s.id)
}

func (*schema) committed(int64) {}

// isMissingSchema reports whether an error is what a statement gets after its space was deleted.
func isMissingSchema(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == noSuchSchema || e.Code == noSuchTable)
}

// readInSchema sends the schema and the query in one round trip. PostgreSQL runs them as one
// transaction, so the next user of the connection does not inherit the schema.
func (db *DB) readInSchema(ctx context.Context, text string, args []any, use func(rowSource) error) error {
	if err := db.schema.reads.Acquire(ctx, 1); err != nil {
		return db.translate(err)
	}
	defer db.schema.reads.Release(1)
	conn, err := db.Readers.Conn(ctx)
	if err != nil {
		return db.translate(err)
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		var b pgx.Batch
		b.Queue(enterSchema, db.schema.quoted)
		b.Queue(text, args...)
		results := driverConn.(*stdlib.Conn).Conn().SendBatch(ctx, &b)
		defer results.Close()
		if _, err := results.Exec(); err != nil {
			return db.translate(err)
		}
		rows, err := results.Query()
		if err != nil {
			return db.translate(err)
		}
		defer rows.Close()
		return use(&taggedRows{Rows: rows, mapper: db.Readers.Mapper})
	})
}

// taggedRows reads the rows of a pgx batch into structs by their db tags, as sqlx does for other reads.
type taggedRows struct {
	pgx.Rows
	mapper *reflectx.Mapper
	paths  [][]int // For each column, where its field is in the struct.
	fields []any
}

func (r *taggedRows) StructScan(into any) error {
	row := reflect.ValueOf(into).Elem()
	if r.paths == nil {
		for _, column := range r.FieldDescriptions() {
			field := r.mapper.TypeMap(row.Type()).GetByPath(column.Name)
			if field == nil {
				return fmt.Errorf("%s has no field for the column %s", row.Type(), column.Name)
			}
			r.paths = append(r.paths, field.Index)
		}
	}
	r.fields = r.fields[:0]
	for _, path := range r.paths {
		r.fields = append(r.fields, reflectx.FieldByIndexes(row, path).Addr().Interface())
	}
	return r.Scan(r.fields...)
}

// scanOne returns a function for a pgx batch that reads the first row of a result into a struct.
func scanOne(mapper *reflectx.Mapper, into any) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		if !rows.Next() {
			return cmp.Or(rows.Err(), pgx.ErrNoRows)
		}
		return (&taggedRows{Rows: rows, mapper: mapper}).StructScan(into)
	}
}
