package stats

import (
	"database/sql"
	"database/sql/driver"
	"strings"

	"github.com/quorate/quorate/internal/core/finding"
)

// Row is what a tally needs of one task.
type Row struct {
	Num int64

	key      sql.NullString
	closed   bool
	duration int64  // The microseconds from creation to closing.
	values   string // It is selected only for a sum.
}

// Columns lists what RowOf needs, on tasks t.
func (t *Tally) Columns() []string {
	const duration = "CASE WHEN t.closed_at = 0 THEN NULL WHEN t.real_created_at = 0 THEN t.closed_at - t.num ELSE t.closed_at - t.real_created_at END"
	columns := []string{"t.num", t.key, duration}
	if t.amount != "" {
		columns = append(columns, "t.field_values") // SQLite is slow at cutting text.
	}
	return columns
}

// Covered reports whether SQLite's index tasks_by_location has all of the columns.
func (t *Tally) Covered() bool { return t.by != finding.ByAuthor }

// RowOf reads the values of a tally's columns. The row shares their strings.
func RowOf(values []driver.Value) (row Row) {
	row.Num, _ = values[0].(int64)
	row.key.String, row.key.Valid = values[1].(string)
	row.duration, row.closed = values[2].(int64)
	row.duration = max(row.duration, 0) // A task that closed before its creation, by a clock that was set back, took no time.
	if len(values) > 3 {
		row.values, _ = values[3].(string)
	}
	return row
}

// Clone returns a row with its own strings.
func (r Row) Clone() Row {
	r.key.String, r.values = strings.Clone(r.key.String), strings.Clone(r.values)
	return r
}

// Size returns the bytes in the row's strings.
func (r Row) Size() int { return len(r.key.String) + len(r.values) }
