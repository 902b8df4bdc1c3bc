package planner

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/terms"
)

// Field finds a field of the filter's one workflow, and returns it with the SQL that selects
// the key of its value on tasks t, or NULL. what names the argument that named the field.
func (f Filter) Field(db *database.DB, dir *approval.Directory, what, name string) (_ terms.Field, value string, _ error) {
	field, err := f.field(dir, what, name)
	return field, valueOf(db, field), err
}

// Scan finds tasks t, in no order, and each task at most once.
type Scan struct {
	From     sqlf.Fragment // The FROM and WHERE clauses.
	Doubtful bool          // The rules must confirm each of its tasks.
}

// NewScans plans to read every task t that a viewer sees and a normalized filter
// admits. A task may be in several scans. The doubtful ones come last.
// covered says whether the caller reads only the columns of SQLite's index tasks_by_location.
func NewScans(ctx context.Context, q database.Querier, v *approval.Viewer, f Filter, covered bool) ([]Scan, error) {
	s, err := newSearch(ctx, q, v, Query{Filter: f})
	if err != nil {
		return nil, err
	}
	scans := make([]Scan, len(s.branches))
	for i, b := range s.branches {
		if b.sieve != nil {
			b.nameLocations(q.DB)
		}
		if b.driver, err = s.driverToScan(ctx, b.candidates()); err != nil {
			return nil, err
		}
		if err := s.dropNeedlessDriver(ctx, b, covered); err != nil {
			return nil, err
		}
		scans[i] = Scan{From: s.scan(b), Doubtful: b.doubtful}
	}
	return scans, nil
}

// driverToScan returns the criterion with the fewest rows, or nil if there is none. All of its rows will
// be read, so where none has few, it is worth counting further than for a page.
func (s *Search) driverToScan(ctx context.Context, drivers []*criterion) (*criterion, error) {
	if len(drivers) == 0 {
		return nil, nil
	}
	if len(drivers) == 1 {
		return drivers[0], nil
	}
	driver, rows, err := s.shortest(ctx, drivers, SmallScan)
	if err != nil {
		return nil, err
	}
	if rows >= SmallScan {
		driver, _, err = s.shortest(ctx, drivers, 20*SmallScan)
	}
	return driver, err
}

// dropNeedlessDriver has a branch read the table in order if most tasks at both ends of its range are in its
// locations. The index would visit each page of the table once for each location.
func (s *Search) dropNeedlessDriver(ctx context.Context, b *branch, covered bool) error {
	const sample = 200
	if b.driver == nil || b.driver.index != "tasks_by_location" {
		return nil
	}
	if covered && !s.q.DB.Remote && !slices.ContainsFunc(b.criteria, func(c criterion) bool { return !c.covered }) {
		return nil // The table is not read at all.
	}
	for _, direction := range []string{"ASC", "DESC"} {
		matches, _, err := database.Get[int](ctx, s.q, sqlf.New(
			"SELECT count(*) FROM (SELECT location FROM tasks WHERE num > ? AND num < ? ORDER BY num "+direction+" LIMIT ?) t WHERE ?",
			s.low, s.high, sample, b.driver.check))
		if err != nil || matches < sample/2 {
			return err
		}
	}
	b.driver = nil
	return nil
}

func (s *Search) scan(b *branch) sqlf.Fragment {
	db, num := s.q.DB, b.numColumn()
	from, found := db.From("tasks", ""), sqlf.New(num+" > ? AND "+num+" < ?", s.low, s.high)
	switch {
	case b.driver == nil:
	case b.driver.table == "tasks":
		from, found = db.From("tasks", b.driver.index), sqlf.And(b.driver.rows(db), found)
	default:
		var parts []sqlf.Fragment
		for c := b.driver; c != nil; c = c.overflow {
			parts = append(parts, sqlf.New("SELECT t.task FROM ? WHERE ? AND ?", db.From(c.table, c.index), c.rows(db), found))
		}
		found = sqlf.New("t.num IN (?)", sqlf.Join(" UNION ALL ", parts))
	}
	return sqlf.New("FROM ? WHERE ? AND ?", from, found, hidden(sqlf.And(b.checks()...)))
}

// nameLocations replaces a branch's sieve with a criterion that names all of its locations.
func (b *branch) nameLocations(db *database.DB) {
	b.criteria = append(slices.Clip(b.sieve.criteria), located(db, b.sieve.locations.listAll()))
	b.sieve, b.driver = nil, nil
}
