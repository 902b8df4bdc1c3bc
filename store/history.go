package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/paging"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// HistoryQuery asks for a page of one task's entries or decisions, oldest first.
// The functions that take a list of them check no rights, and make one statement
// for all queries that differ only in their task.
type HistoryQuery struct {
	Task       *approval.Task
	Step       string // Empty means every step.
	ActiveOnly bool   // It applies only to decisions.
	First      int
	After      string

	// OmitComments lets decisions come without their comments, which WithComments can read later.
	OmitComments bool
}

// Check refuses a query that would fail, so that it does not fail the others that are read with it.
func (q HistoryQuery) Check() error {
	if n, err := strconv.ParseInt(q.After, 10, 32); q.After != "" && (err != nil || n < 0) {
		return paging.ErrBadCursor
	}
	if err := approval.CheckText("step", q.Step); err != nil {
		return err
	}
	return paging.CheckSize(q.First)
}

func (q HistoryQuery) after() int {
	n, _ := strconv.Atoi(q.After)
	return n
}

func (q HistoryQuery) at(step string) bool { return q.Step == "" || q.Step == step }

func (q HistoryQuery) stepCondition() sqlf.Fragment {
	if q.Step == "" {
		return sqlf.And()
	}
	return sqlf.New("step = ?", q.Step)
}

// groupQueries groups the tasks of queries by everything else that the queries ask. Active decisions
// are part of a task's state, so a query for those needs no statement.
func groupQueries(queries []HistoryQuery) (map[HistoryQuery][]int64, error) {
	groups := map[HistoryQuery][]int64{}
	for _, q := range queries {
		if err := q.Check(); err != nil {
			return nil, err
		}
		if num := tables.TaskNum(q.Task.ID); !q.ActiveOnly && !slices.Contains(groups[q.anyTask()], num) {
			groups[q.anyTask()] = append(groups[q.anyTask()], num)
		}
	}
	return groups, nil
}

func (q HistoryQuery) anyTask() HistoryQuery {
	q.Task = nil
	return q
}

type historyKey struct {
	query HistoryQuery
	task  int64
}

func (q HistoryQuery) key() historyKey { return historyKey{q.anyTask(), tables.TaskNum(q.Task.ID)} }

type historyRow struct {
	Task int64  `db:"task"`
	N    int64  `db:"n"`
	Body []byte `db:"body"`
}

// readHistory reads, for each query, one row more than its page holds.
func readHistory[T any](ctx context.Context, s *Store, table string, queries []HistoryQuery) (map[historyKey][]*T, error) {
	groups, err := groupQueries(queries)
	if err != nil {
		return nil, err
	}
	found := map[historyKey][]*T{}
	for q, tasks := range groups {
		query := s.db.FirstOfEach(table, tasks, sqlf.And(sqlf.New("n > ?", q.after()), q.stepCondition()), q.First+1)
		err := database.Each(ctx, s.reader(), query, func(row historyRow) (err error) {
			key := historyKey{q, row.Task}
			found[key], err = tables.AppendDecoded(found[key], row.Body)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// historyPage makes a page of those items that are after the query's cursor and
// not newer than its task.
func historyPage[T any](q HistoryQuery, items []T, id func(T) string) Page[T] {
	page := Page[T]{Items: []T{}}
	for _, item := range items {
		if n := tables.PartNumber(id(item)); n > q.after() && n <= q.Task.Parts {
			if page.More = len(page.Items) == q.First; page.More {
				break
			}
			page.Items, page.Cursors = append(page.Items, item), append(page.Cursors, strconv.Itoa(n))
		}
	}
	return page
}

// DecisionPages answers each query with a page of the task's decisions.
func (s *Store) DecisionPages(ctx context.Context, queries []HistoryQuery) ([]Page[*approval.Decision], error) {
	found, err := readHistory[approval.Decision](ctx, s, "decisions", queries)
	if err != nil {
		return nil, err
	}
	pages := make([]Page[*approval.Decision], len(queries))
	for i, q := range queries {
		decisions := slices.Clone(found[q.key()])
		if q.ActiveOnly {
			decisions = q.activeDecisions()
		}
		for j, d := range decisions {
			// One that was superseded since the task was read is shown as it was then.
			if d.Active() {
				continue
			}
			if k := slices.IndexFunc(q.Task.Decisions, func(active *approval.Decision) bool { return active.ID == d.ID }); k >= 0 {
				decisions[j] = q.Task.Decisions[k]
			}
		}
		pages[i] = historyPage(q, decisions, func(d *approval.Decision) string { return d.ID })
		if q.OmitComments {
			continue
		}
		if pages[i].Items, err = s.WithComments(ctx, pages[i].Items); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// WithComments returns the decisions with the comments that a task's state omits. It checks no rights.
func (s *Store) WithComments(ctx context.Context, decisions []*approval.Decision) ([]*approval.Decision, error) {
	return approval.WithComments(decisions, func(ids []string) (map[string]string, error) { return tables.ReadComments(ctx, s.reader(), ids) })
}

func (q HistoryQuery) activeDecisions() []*approval.Decision {
	return slices.DeleteFunc(slices.Clone(q.Task.Decisions), func(d *approval.Decision) bool { return !q.at(d.Step) })
}

// EntryPages answers each query with a page of the task's entries.
func (s *Store) EntryPages(ctx context.Context, queries []HistoryQuery) ([]Page[*approval.Entry], error) {
	found, err := readHistory[approval.Entry](ctx, s, "entries", queries)
	if err != nil {
		return nil, err
	}
	pages := make([]Page[*approval.Entry], len(queries))
	for i, q := range queries {
		latest := q.Task.Entry
		entries := slices.DeleteFunc(slices.Clone(found[q.key()]), func(e *approval.Entry) bool { return e.ID == latest.ID })
		if q.at(latest.Step) {
			entries = append(entries, latest)
		}
		pages[i] = historyPage(q, entries, func(e *approval.Entry) string { return e.ID })
	}
	return pages, nil
}

// CountDecisions counts what each query pages through, no further than 10,000.
func (s *Store) CountDecisions(ctx context.Context, queries []HistoryQuery) ([]int, error) {
	groups, err := groupQueries(queries)
	if err != nil {
		return nil, err
	}
	type countRow struct {
		Task  int64 `db:"task"`
		Total int   `db:"total"`
	}
	found := map[historyKey]int{}
	for q, tasks := range groups {
		query := sqlf.New("SELECT task, count(*) AS total FROM decisions WHERE ? AND ? GROUP BY task", s.db.In("task", tasks), q.stepCondition())
		err := database.Each(ctx, s.reader(), query, func(row countRow) error {
			found[historyKey{q, row.Task}] = row.Total
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	counts := make([]int, len(queries))
	for i, q := range queries {
		if counts[i] = found[q.key()]; q.ActiveOnly {
			counts[i] = len(q.activeDecisions())
		}
		counts[i] = min(counts[i], approval.MaxCount)
	}
	return counts, nil
}

// CountEntries is CountDecisions for entries. A task counts its own visits, so it reads nothing.
func (s *Store) CountEntries(_ context.Context, queries []HistoryQuery) ([]int, error) {
	counts := make([]int, len(queries))
	for i, q := range queries {
		for visited, times := range q.Task.Visits {
			if _, step, _ := strings.Cut(visited, "/"); q.at(step) {
				counts[i] = min(counts[i]+times, approval.MaxCount)
			}
		}
	}
	return counts, nil
}

// PastEntries loads, by id, entries that their tasks have left. It checks no
// rights. An id that names no such entry is left out.
func (s *Store) PastEntries(ctx context.Context, ids []string) (map[string]*approval.Entry, error) {
	entries := map[string]*approval.Entry{}
	for chunk := range slices.Chunk(ids, approval.MaxPage) {
		found, err := tables.Bodies[approval.Entry](ctx, s.reader(), sqlf.New("SELECT body FROM entries WHERE ?", tables.PartsNamed(chunk)))
		if err != nil {
			return nil, err
		}
		for _, e := range found {
			if slices.Contains(chunk, e.ID) {
				entries[e.ID] = e
			}
		}
	}
	return entries, nil
}
