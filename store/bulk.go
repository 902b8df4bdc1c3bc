package store

import (
	"fmt"
	"strings"
)

// shape is one way of writing rows to a table, in both dialects: SQLite takes a
// row at a time, PostgreSQL an array for each column.
//
// Columns are given as a space-separated list, with # before each that holds an
// int64. All others hold a string.
type shape struct {
	sqlite, postgres string
	sqliteMany       string // For an insertion, the statement that takes manyRows rows.
	numeric          []bool
}

const manyRows = 16

func newShape(columns string) (s *shape, names []string, source string) {
	s = &shape{}
	var arrays []string
	for i, column := range strings.Fields(columns) {
		name, numeric := strings.CutPrefix(column, "#")
		kind := "text"
		if numeric {
			kind = "bigint"
		}
		s.numeric, names = append(s.numeric, numeric), append(names, name)
		arrays = append(arrays, fmt.Sprintf("$%d::%s[]", i+1, kind))
	}
	return s, names, "unnest(" + strings.Join(arrays, ", ") + ") AS u(" + strings.Join(names, ", ") + ")"
}

// inserting adds rows. onConflict may be empty.
func inserting(table, columns, onConflict string) *shape {
	s, names, source := newShape(columns)
	into := "INTO " + table + " (" + strings.Join(names, ", ") + ") "
	row := "(" + listed(names, "?", ", ") + ")"
	s.sqlite = "INSERT " + into + "VALUES " + row + " " + onConflict
	// Any failure rolls the whole batch back, so SQLite need keep no journal to undo one statement.
	s.sqliteMany = "INSERT OR FAIL " + into + "VALUES " + row + strings.Repeat(", "+row, manyRows-1) + " " + onConflict
	s.postgres = "INSERT " + into + "SELECT * FROM " + source + " " + onConflict
	return s
}

// updating sets columns in the rows that have a key. A row gives the key last.
func updating(table, columns, key string) *shape {
	s, names, source := newShape(columns + " " + key)
	set, where := names[:len(names)-1], names[len(names)-1:]
	s.sqlite = "UPDATE " + table + " SET " + listed(set, "@ = ?", ", ") + " WHERE " + listed(where, "@ = ?", "")
	s.postgres = "UPDATE " + table + " t SET " + listed(set, "@ = u.@", ", ") + " FROM " + source + " WHERE " + listed(where, "t.@ = u.@", "")
	return s
}

// deleting removes the rows that have a key.
func deleting(table, key string) *shape {
	s, names, source := newShape(key)
	s.sqlite = "DELETE FROM " + table + " WHERE " + listed(names, "@ = ?", " AND ")
	s.postgres = "DELETE FROM " + table + " t USING " + source + " WHERE " + listed(names, "t.@ = u.@", " AND ")
	return s
}

// listed writes a pattern once for each name, which takes the place of @.
func listed(names []string, pattern, separator string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strings.ReplaceAll(pattern, "@", name)
	}
	return strings.Join(parts, separator)
}

// bulk is rows of one shape.
type bulk struct {
	shape *shape
	rows  [][]any
}

// arrays turns the rows into one array a column.
func (b *bulk) arrays() []any {
	arrays := make([]any, len(b.shape.numeric))
	for i, numeric := range b.shape.numeric {
		if numeric {
			arrays[i] = columnOf[int64](b.rows, i)
		} else {
			arrays[i] = columnOf[string](b.rows, i)
		}
	}
	return arrays
}

func columnOf[T any](rows [][]any, i int) []T {
	values := make([]T, len(rows))
	for j, row := range rows {
		values[j] = row[i].(T)
	}
	return values
}

// writes gathers the rows of one flush.
type writes map[*shape]*bulk

func (w writes) add(s *shape, row ...any) {
	if w[s] == nil {
		w[s] = &bulk{shape: s}
	}
	w[s].rows = append(w[s].rows, row)
}

// inOrder lists what there is to write, in the order of the shapes.
func (w writes) inOrder(shapes []*shape) []*bulk {
	var list []*bulk
	for _, s := range shapes {
		if w[s] != nil {
			list = append(list, w[s])
		}
	}
	return list
}
