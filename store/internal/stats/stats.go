// Package stats groups tasks and adds them up. It does so in memory, because
// sums must be exact and percentiles the same on both databases.
package stats

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/planner"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/terms"
)

// Tally gathers rows into groups.
type Tally struct {
	dir *approval.Directory
	q   database.Querier

	by     finding.StatsKey
	field  terms.Field // For finding.ByField.
	key    string      // It selects a row's key.
	amount string      // The text before the number to add in a row's values, or empty if no sum was asked for.

	groups map[sql.NullString]*group
	// byLocation saves working out a key for each task. It has nil for a location whose tasks are left out.
	byLocation map[string]*group
	uncharged  int // Bytes.
}

type group struct {
	count     int
	durations []int64
	sum       terms.Sum
	example   int64 // The number of one of its tasks.
}

const (
	microsPerDay = int64(24 * time.Hour / time.Microsecond)
	// dayOffset gives the numbers of all days the same width, so that they sort as text.
	dayOffset = 10_000_000
)

// New returns an empty tally, or refuses its arguments.
func New(dir *approval.Directory, q database.Querier, f planner.Filter, by finding.StatsKey, field, sum *string) (_ *Tally, err error) {
	t := &Tally{dir: dir, q: q, by: by, groups: map[sql.NullString]*group{}}
	if (by == finding.ByField) != (field != nil) {
		return nil, approval.Refuse(approval.InvalidInput, "field must be given if by is FIELD, and only then")
	}
	switch by {
	case finding.ByWorkflow, finding.ByStep, finding.ByOutcome:
		t.key, t.byLocation = "t.location", map[string]*group{}
	case finding.ByAuthor:
		t.key = "t.author"
	case finding.ByClosedDay:
		t.key = fmt.Sprintf("CAST(NULLIF(t.closed_at, 0) / %d + %d AS TEXT)", microsPerDay, dayOffset)
	case finding.ByField:
		if t.field, t.key, err = f.Field(q.DB, dir, "field", *field); err != nil {
			return nil, err
		}
	default:
		return nil, approval.Refuse(approval.InvalidInput, "by is %.50q; use WORKFLOW, STEP, OUTCOME, AUTHOR, CLOSED_DAY or FIELD", by)
	}
	if sum == nil {
		return t, nil
	}
	summed, _, err := f.Field(q.DB, dir, "sum", *sum)
	if err != nil {
		return nil, err
	}
	if summed.Kind != terms.Number {
		return nil, approval.Refuse(approval.InvalidInput, "sum names the field %q, which has the type %s; name a number or an integer", *sum, summed.Type)
	}
	t.amount = summed.ID.Opening()
	return t, nil
}

const (
	// A request is charged for the memory of its rows, which also limits how many it can have counted.
	bytesPerRow = 16
	chargeUnit  = 64 << 10
)

// Add counts one task. It keeps none of the row's strings.
func (t *Tally) Add(ctx context.Context, row Row) error {
	g, err := t.groupOf(ctx, row)
	if err != nil {
		return err
	}
	if g == nil {
		return nil // Its workflow version, and so the task too, is newer than the request.
	}
	_, amount, _ := strings.Cut(row.values, t.amount)
	amount, _, _ = strings.Cut(amount, terms.Separator)
	if len(amount) > terms.MaxKey { // A sum keeps all the digits of a long number.
		if err := t.charge(ctx, len(amount)); err != nil {
			return err
		}
	}
	g.count++
	g.sum.Add(amount)
	if row.closed {
		g.durations = append(g.durations, row.duration)
	}
	return t.Reserve(ctx, bytesPerRow)
}

// Reserve charges the request for memory, a large unit at a time.
func (t *Tally) Reserve(ctx context.Context, bytes int) error {
	if t.uncharged += bytes; t.uncharged < chargeUnit {
		return nil
	}
	bytes, t.uncharged = t.uncharged, 0
	return t.charge(ctx, bytes)
}

func (t *Tally) charge(ctx context.Context, bytes int) error {
	if t.q.Charge == nil {
		return nil
	}
	return t.q.Charge(ctx, bytes)
}

// groupOf returns the group of a row, or nil if the row must be left out.
func (t *Tally) groupOf(ctx context.Context, row Row) (g *group, err error) {
	if t.byLocation == nil {
		return t.groupWithKey(ctx, row.key, row.Num)
	}
	if g, known := t.byLocation[row.key.String]; known {
		return g, nil
	}
	if key, ok := t.keyOf(row.key.String); ok {
		g, err = t.groupWithKey(ctx, key, row.Num)
	}
	t.byLocation[strings.Clone(row.key.String)] = g
	return g, err
}

// groupWithKey returns a group. If it is new, task becomes its example.
func (t *Tally) groupWithKey(ctx context.Context, key sql.NullString, task int64) (*group, error) {
	if g := t.groups[key]; g != nil {
		return g, nil
	}
	if len(t.groups) == approval.MaxCount {
		return nil, approval.Refuse(approval.LimitExceeded, "the tasks fall into more than %d groups; narrow the filter, or group by something else", approval.MaxCount)
	}
	g := &group{example: task}
	key.String = strings.Clone(key.String)
	t.groups[key] = g
	return g, t.Reserve(ctx, len(key.String))
}

// keyOf returns the key of a location's group. It reports false if that needs a workflow version which is not known.
func (t *Tally) keyOf(location string) (_ sql.NullString, ok bool) {
	workflowID, rest, _ := strings.Cut(location, "/")
	step, outcome, _ := strings.Cut(rest, "/")
	if t.by == finding.ByStep {
		return sql.NullString{String: step, Valid: true}, true
	}
	if t.by == finding.ByOutcome {
		return sql.NullString{String: outcome, Valid: outcome != ""}, true
	}
	w := t.dir.WorkflowByID(workflowID)
	if w == nil {
		return sql.NullString{}, false
	}
	return sql.NullString{String: w.Name, Valid: true}, true
}

// Groups returns the groups in the order of their keys, and the group without a key last.
func (t *Tally) Groups(ctx context.Context) ([]*finding.Stat, error) {
	keys := slices.SortedFunc(maps.Keys(t.groups), func(a, b sql.NullString) int {
		if a.Valid == b.Valid {
			return strings.Compare(a.String, b.String)
		}
		if a.Valid {
			return -1
		}
		return 1
	})
	groups := make([]*finding.Stat, len(keys))
	long := map[int64]longKey{} // By the task that it must be read from.
	for i, key := range keys {
		g := t.groups[key]
		slices.Sort(g.durations)
		groups[i] = &finding.Stat{Count: g.count, MedianSeconds: percentile(g.durations, 0.5), P90Seconds: percentile(g.durations, 0.9)}
		if t.amount != "" {
			groups[i].Sum = json.RawMessage(g.sum.String())
		}
		if !key.Valid {
			continue
		}
		text, whole := t.show(key.String)
		if groups[i].Key = &text; !whole {
			long[g.example] = longKey{key: key.String, text: &text}
		}
	}
	return groups, t.readLongKeys(ctx, long)
}

func (t *Tally) show(key string) (text string, whole bool) {
	if t.by == finding.ByField {
		return t.field.Show(key)
	}
	if t.by == finding.ByClosedDay {
		days, _ := strconv.ParseInt(key, 10, 64) // The database wrote it.
		return time.UnixMicro((days - dayOffset) * microsPerDay).UTC().Format(time.DateOnly), true
	}
	return key, true
}

// longKey is a string of which the key has only the beginning.
type longKey struct {
	key  string
	text *string
}

var errChanged = approval.Refuse(approval.Unavailable, "a task changed while it was counted; try again")

// readLongKeys completes the text of each long key.
func (t *Tally) readLongKeys(ctx context.Context, long map[int64]longKey) error {
	type dataRow struct {
		Num  int64  `db:"num"`
		Data []byte `db:"data"`
	}
	for nums := range slices.Chunk(slices.Collect(maps.Keys(long)), approval.MaxPage) {
		err := database.Each(ctx, t.q, sqlf.New("SELECT num, data FROM tasks WHERE ?", t.q.DB.In("num", nums)), func(row dataRow) error {
			if text, ok := t.field.StringWithKey(row.Data, long[row.Num].key); ok {
				*long[row.Num].text = text
				delete(long, row.Num)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(long) > 0 {
		return errChanged
	}
	return nil
}

// percentile returns seconds, interpolated between the two nearest of some sorted microseconds. It returns nil if there are none.
func percentile(sorted []int64, fraction float64) *float64 {
	if len(sorted) == 0 {
		return nil
	}
	position := fraction * float64(len(sorted)-1)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	micros := float64(sorted[below]) + (position-float64(below))*float64(sorted[above]-sorted[below])
	return new(math.Round(micros) / 1e6)
}
