// Package planner turns a filter and a viewer into SQL that reads one page of tasks
// or events from the best index. It may find too much; the rules have the last word.
package planner

import (
	"context"
	"slices"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// Filter narrows a list of tasks. Every given field must match; a list
// matches by any of its values, so an empty one matches nothing.
type Filter struct {
	Workflow       []string
	Step           []string
	Open           *bool
	Outcome        []approval.Outcome
	Ref            *string
	Author         *string // Or the actor it was requested for.
	WaitingOn      *string
	Seated         *string // An actor on the current slate, active or not.
	Participant    *string // A normalized holder that may have a task seat, at any step. The API does not offer it.
	Runner         *string
	Quorum         []approval.QuorumStatus
	IdempotencyKey *string
	Search         *string // Text in the title, in any letter case.
	CreatedAfter   *time.Time
	CreatedBefore  *time.Time
	ClosedAfter    *time.Time
	ClosedBefore   *time.Time
	DeadlineBefore *time.Time
	Data           []finding.DataFilter // All must match.
	Refs           []string
	Text           *string // Words that begin words of the title, the ref or a string field.
	DecidedBy      *string
	Version        *int
	Overridden     *bool
	SentBack       *bool
	Submitter      *string // An actor who is to submit the task.
	Stuck          *bool   // Its quorum is stuck, and it was not cancelled.
}

// Normalized returns the filter with its names normalized and its lists as sorted sets, or refuses its text.
func (f Filter) Normalized() (_ Filter, err error) {
	if f.Workflow, err = NormalizeNames("filter.workflow", f.Workflow); err != nil {
		return f, err
	}
	if f.Step, err = NormalizeNames("filter.step", f.Step); err != nil {
		return f, err
	}
	f.Outcome, f.Quorum = sortedSet(f.Outcome), sortedSet(f.Quorum)
	if f.WaitingOn != nil && f.Open == nil {
		f.Open = new(true) // Only an open task waits, and saying so offers an index.
	}
	for _, id := range []**string{&f.Author, &f.WaitingOn, &f.Seated, &f.DecidedBy, &f.Runner, &f.Submitter} {
		if *id != nil {
			*id = new(approval.Normalize(**id))
		}
	}
	for _, text := range []*string{f.Ref, f.Author, f.WaitingOn, f.Seated, f.DecidedBy, f.Runner, f.Submitter, f.IdempotencyKey, f.Search, f.Text} {
		if text == nil {
			continue
		}
		if err := approval.CheckText("the filter", *text); err != nil {
			return f, err
		}
	}
	if err := checkLength("filter.refs", len(f.Refs), maxValues); err != nil {
		return f, err
	}
	for _, ref := range f.Refs {
		if err := approval.CheckText("filter.refs", ref); err != nil {
			return f, err
		}
	}
	return f, nil
}

const (
	maxValues     = 1000 // In one list of refs or of a field's values.
	maxConditions = 20   // Words, or filters on fields.
)

func checkLength(what string, length, limit int) error {
	if length > limit {
		return approval.Refuse(approval.LimitExceeded, "%s has %d items and the limit is %d; send fewer", what, length, limit)
	}
	return nil
}

// NormalizeNames returns names as a sorted set, which is nil only if names is nil.
func NormalizeNames(what string, names []string) ([]string, error) {
	names = slices.Clone(names)
	for i, name := range names {
		if err := approval.CheckText(what, name); err != nil {
			return nil, err
		}
		names[i] = approval.Normalize(name)
	}
	return sortedSet(names), nil
}

// sortedSet returns a sorted copy of a list without repeats, which is nil only if the list is nil.
func sortedSet[T ~string](list []T) []T {
	set := slices.Clone(list)
	slices.Sort(set)
	return slices.Compact(set)
}

// anyOrOneOf needs a sorted list. It runs for every event and subscriber, so it must not read all of a long one.
func anyOrOneOf[T ~string](sorted []T, value T) bool {
	_, found := slices.BinarySearch(sorted, value)
	return sorted == nil || found
}

func (f Filter) narrowsLocation() bool {
	return f.Workflow != nil || f.Step != nil || f.Open != nil || f.Outcome != nil || f.Version != nil
}

// Admits reports whether a normalized filter allows a task to be at a step with an outcome.
func (f Filter) Admits(workflow, step string, outcome approval.Outcome) bool {
	return anyOrOneOf(f.Workflow, workflow) && anyOrOneOf(f.Step, step) && anyOrOneOf(f.Outcome, outcome) &&
		(f.Open == nil || *f.Open == (outcome == ""))
}

// criteria turns the filter, except for its locations, words and fields, into the criteria that a task must meet.
func (f Filter) criteria(db *database.DB, dir *approval.Directory) []criterion {
	var all []criterion
	if f.IdempotencyKey != nil {
		all = append(all, indexed("tasks_by_key", unordered, sqlf.New("t.idempotency_key <> '' AND t.idempotency_key = ?", *f.IdempotencyKey)))
	}
	if f.Ref != nil {
		all = append(all, indexed("tasks_by_ref", byCreation, sqlf.New("t.ref <> '' AND t.ref = ?", *f.Ref)))
	}
	if f.Refs != nil {
		all = append(all, withRefs(db, sortedSet(f.Refs)))
	}
	if f.Overridden != nil {
		all = append(all, marked(db, tables.Overridden, *f.Overridden))
	}
	if f.SentBack != nil {
		all = append(all, marked(db, tables.SentBack, *f.SentBack))
	}
	if f.Stuck != nil {
		all = append(all, stuck(*f.Stuck))
	}
	if f.DecidedBy != nil {
		all = append(all, participating(db, []string{tables.AsDecider + *f.DecidedBy}))
	}
	if slices.Equal(f.Quorum, []approval.QuorumStatus{approval.Stuck}) {
		all = append(all, indexed("tasks_stuck", byCreation, sqlf.New("t.status = 'STUCK'")))
	} else if f.Quorum != nil {
		all = append(all, criterion{check: db.In("t.status", sqlf.Strings(f.Quorum))})
	}
	if f.Author != nil {
		all = append(all, participating(db, []string{tables.AsAuthor + *f.Author}))
	}
	if f.Participant != nil {
		all = append(all, participating(db, []string{*f.Participant}))
	}
	if f.Runner != nil {
		all = append(all, participating(db, []string{tables.AsRunner + *f.Runner}))
	}
	if f.WaitingOn != nil {
		all = append(all, awaiting(db, dir, *f.WaitingOn))
	}
	if f.Search != nil {
		all = append(all, criterion{check: db.Contains("t.folded_title", tables.FoldCase(*f.Search))})
	}
	return append(all, f.timeCriteria()...)
}

func (f Filter) timeCriteria() (all []criterion) {
	if f.CreatedAfter != nil || f.CreatedBefore != nil {
		after, before := between(f.CreatedAfter, f.CreatedBefore)
		// Totals test this on every row, and SQLite evaluates CASE and BETWEEN much faster than NULLIF and two comparisons.
		const createdAt = "CASE WHEN t.real_created_at = 0 THEN t.num ELSE t.real_created_at END"
		all = append(all, criterion{check: sqlf.New(createdAt+" BETWEEN ? AND ?", after+1, before-1), covered: true})
	}
	if f.ClosedAfter != nil || f.ClosedBefore != nil {
		after, before := between(f.ClosedAfter, f.ClosedBefore)
		all = append(all, closedBetween(after, before))
	}
	if f.DeadlineBefore != nil {
		all = append(all, deadlineBetween(between(nil, f.DeadlineBefore)))
	}
	return all
}

// numbers gives exclusive bounds on the numbers of the tasks that the filter can match.
// A task's number is its time of creation, or later if the clock had been set back.
// The time of closing gives no bound: by a clock that was set back, a task can close before it is created.
func (f Filter) numbers(ctx context.Context, q database.Querier) (low, high int64, err error) {
	low, high = between(f.CreatedAfter, f.CreatedBefore)
	if f.CreatedBefore == nil {
		return low, high, nil
	}
	last, _, err := database.Get[int64](ctx, q, sqlf.New("SELECT COALESCE(max(created_at), 0) FROM ? WHERE real_created_at > 0 AND real_created_at > ? AND real_created_at < ?",
		q.DB.From("tasks", "tasks_by_real_creation"), low, high))
	return low, max(high, last+1), err
}

// between gives the exclusive bounds, in microseconds, of two optional times.
func between(after, before *time.Time) (low, high int64) {
	low, high = 0, 1<<62
	if after != nil {
		low = after.UnixMicro()
	}
	if before != nil {
		high = before.Add(time.Microsecond - 1).UnixMicro()
	}
	return low, high
}
