package planner

import (
	"context"
	"slices"
	"strconv"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// Query describes a list of the tasks that a viewer may see.
type Query struct {
	Filter Filter // It must be normalized.
	Inbox  bool   // List the tasks that wait on the viewer, by the start of their current entry.
	Newest bool
	Sort   *finding.Sort // If it is set, it replaces Newest and the list's usual order.
}

// sorting is how a list is read: first the tasks that have the value, in its order, and then the others.
type sorting struct {
	name  string // See Hit.Sort.
	order ordering
	value string // It selects the value on tasks t.
	// with and without find the two parts. Each is nil if the filter leaves nothing of that part.
	with, without []criterion
}

// sorting plans the query's order, given the criteria of its filter.
func (query Query) sorting(db *database.DB, dir *approval.Directory, filtered []criterion, tests []*valueTest) (sorting, error) {
	f, sort := query.Filter, query.Sort
	plain := sorting{order: byCreation, with: append([]criterion{}, filtered...)}
	switch {
	case sort == nil && query.Inbox:
		plain.order, plain.value = byEntry, "t.entered_at"
		return plain, nil
	case sort == nil:
		return plain, nil
	case (sort.By == finding.SortField) != (sort.Field != nil):
		return plain, approval.Refuse(approval.InvalidInput, "sort.field must be given if sort.by is FIELD, and only then")
	}
	onlyOpen := query.Inbox || f.Seated != nil || f.Submitter != nil || f.Open != nil && *f.Open
	onlyClosed := f.Outcome != nil || f.Open != nil && !*f.Open
	switch sort.By {
	case finding.SortCreated:
		if query.Inbox {
			plain.name = "created" // It tells these cursors from those of the inbox's usual order.
		}
		return plain, nil
	case finding.SortClosed:
		s := sorting{name: "closed", order: byClosing, value: "t.closed_at"}
		return s.split(filtered, closedBetween(between(nil, nil)), stillOpen(), onlyOpen, onlyClosed), nil
	case finding.SortDeadline:
		s := sorting{name: "deadline", order: byDeadline, value: "t.deadline"}
		return s.split(filtered, deadlineBetween(between(nil, nil)), criterion{check: sqlf.New("t.deadline = 0")}, onlyClosed, false), nil
	case finding.SortField:
		field, err := f.field(dir, "sort.field", *sort.Field)
		if err != nil {
			return plain, err
		}
		value, test := valueOf(db, field), testOf(tests, field)
		s := sorting{name: strconv.FormatInt(int64(field.ID), 36), order: byField, value: "COALESCE(" + value + ", '')"}
		required := test != nil
		if !required {
			test = &valueTest{field: field}
		}
		return s.split(filtered, test.criterion(db, true), criterion{check: sqlf.New(value + " IS NULL")}, false, required), nil
	}
	return plain, approval.Refuse(approval.InvalidInput, "sort.by is %.50q; use CREATED, CLOSED, DEADLINE or FIELD", sort.By)
}

// split sets the criteria of the two parts. noneHas and allHave are what the filter's other fields imply.
func (s sorting) split(filtered []criterion, has, lacks criterion, noneHas, allHave bool) sorting {
	if slices.ContainsFunc(filtered, func(c criterion) bool { return c.order == s.order }) {
		s.with = filtered // It already asks for a range of the value.
		return s
	}
	if !noneHas {
		s.with = append(slices.Clip(filtered), has)
	}
	if !allHave {
		s.without = append(slices.Clip(filtered), lacks)
	}
	return s
}

// NewSearch plans a list.
func NewSearch(ctx context.Context, q database.Querier, v *approval.Viewer, query Query) (*Search, error) {
	s, err := newSearch(ctx, q, v, query)
	if err != nil {
		return nil, err
	}
	return s, s.chooseDrivers(ctx)
}

// newSearch makes the branches of a list, and leaves their drivers to be chosen.
func newSearch(ctx context.Context, q database.Querier, v *approval.Viewer, query Query) (*Search, error) {
	f, db, dir := query.Filter, q.DB, v.Directory()
	tests, err := f.valueTests(dir)
	if err != nil {
		return nil, err
	}
	filtered, err := f.textCriteria(db)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		// The sort has its own criterion for a range of its field.
		if test.keys != nil || query.Sort == nil || query.Sort.Field == nil || *query.Sort.Field != test.field.Name {
			filtered = append(filtered, test.criterion(db, false))
		}
	}
	plan, err := query.sorting(db, dir, append(filtered, f.criteria(db, dir)...), tests)
	if err != nil {
		return nil, err
	}
	s := &Search{q: q, sort: plan.name, order: plan.order, value: plan.value, newest: query.Newest}
	if query.Sort != nil {
		s.newest = query.Sort.Descending
	}
	if s.low, s.high, err = f.numbers(ctx, q); err != nil {
		return nil, err
	}
	if plan.without != nil {
		s.rest = &Search{q: q, sort: s.sort, order: byCreation, newest: s.newest, low: s.low, high: s.high}
	}
	for _, w := range query.ways(db, v) {
		if plan.with != nil {
			s.addBranch(w, plan.with, query.Inbox)
		}
		if plan.without != nil {
			s.rest.addBranch(w, plan.without, query.Inbox)
		}
	}
	return s, nil
}

func (query Query) ways(db *database.DB, v *approval.Viewer) []way {
	findWays := waysToSee
	if query.Inbox {
		findWays = waysToAwait
	}
	ways := findWays(db, v, query.Filter)
	if submitter := query.Filter.Submitter; submitter != nil {
		ways = whereSubmitter(db, ways, *submitter)
	}
	if seated := query.Filter.Seated; seated != nil {
		return whereSeated(db, v.Directory(), ways, *seated)
	}
	return ways
}
