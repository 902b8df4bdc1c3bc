package store

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/paging"
	"github.com/quorate/quorate/store/internal/planner"
)

// TaskFilter narrows a list of tasks. Every given field must match. A list matches
// by any of its values, so an empty list matches nothing.
type TaskFilter planner.Filter

// TaskQuery asks for a page of the tasks that a viewer may see, by creation, or
// with Inbox of those that wait on the viewer, by the start of their current entry.
type TaskQuery struct {
	Filter TaskFilter
	Inbox  bool
	Newest bool
	First  int
	After  string
	Sort   *finding.Sort // If it is set, it replaces Newest and the list's usual order.
}

var errIncompleteList = approval.Refuse(approval.Internal, "this list leaves out a task that the server cannot read; the server's log has the cause")

// ListTasks returns one page. Its cost depends on the page, not on the number
// of tasks, except for a search in titles, which reads until the page is full.
func (s *Store) ListTasks(ctx context.Context, c approval.Credential, q TaskQuery) (Page[*approval.Task], error) {
	page := Page[*approval.Task]{Items: []*approval.Task{}}
	after, err := planner.ParseCursor(q.After)
	if err != nil {
		return page, err
	}
	if err := paging.CheckSize(q.First); err != nil {
		return page, err
	}
	search, err := s.search(ctx, c, &q)
	if err != nil {
		return page, err
	}
	for more := true; more && !page.More; {
		var hits []planner.Hit
		if hits, more, err = search.Next(ctx, after, max(q.First+1, 2)); err != nil {
			return page, err
		}
		if len(hits) == 0 {
			break
		}
		if len(hits) > q.First+1 {
			hits, more = hits[:q.First+1], true
		}
		after = &hits[len(hits)-1]
		unreadable, err := s.confirm(ctx, c, q, hits, func(h planner.Hit, t *approval.Task) {
			if page.More = len(page.Items) == q.First; !page.More {
				page.Items, page.Cursors = append(page.Items, t), append(page.Cursors, h.Cursor())
			}
		})
		if err != nil {
			return page, err
		}
		// An inbox has only what its owner can decide, so an unreadable task is not missing from it.
		if unreadable && !q.Inbox {
			page.Incomplete = errIncompleteList
		}
	}
	return page, nil
}

// CountTasks counts what a query pages through, no further than 10,000.
func (s *Store) CountTasks(ctx context.Context, c approval.Credential, q TaskQuery) (int, error) {
	q.Sort = nil // The usual order is the cheapest.
	search, err := s.search(ctx, c, &q)
	if err != nil {
		return 0, err
	}
	count := 0
	var after *planner.Hit
	for count < approval.MaxCount {
		hits, more, err := search.Next(ctx, after, approval.MaxCount)
		if err != nil {
			return count, err
		}
		if len(hits) == 0 {
			break
		}
		after = new(hits[len(hits)-1])
		doubtful := slices.DeleteFunc(slices.Clone(hits), func(h planner.Hit) bool { return !h.Doubtful })
		count += len(hits) - len(doubtful)
		for chunk := range slices.Chunk(doubtful, approval.MaxPage) {
			if _, err := s.confirm(ctx, c, q, chunk, func(planner.Hit, *approval.Task) { count++ }); err != nil {
				return 0, err
			}
		}
		if !more {
			break
		}
	}
	return min(count, approval.MaxCount), nil
}

// search normalizes the query's filter and plans its search.
func (s *Store) search(ctx context.Context, c approval.Credential, q *TaskQuery) (*planner.Search, error) {
	filter, err := planner.Filter(q.Filter).Normalized()
	if err != nil {
		return nil, err
	}
	q.Filter = TaskFilter(filter)
	return planner.NewSearch(ctx, s.reader(), s.Viewer(c), planner.Query{Filter: filter, Inbox: q.Inbox, Newest: q.Newest, Sort: q.Sort})
}

// confirm loads the tasks that a search found, and passes on those that the rules
// agree are in the list. The rules may disagree with the search about delegates and slates, and about
// a task that has changed since or waits for its recount.
func (s *Store) confirm(ctx context.Context, c approval.Credential, q TaskQuery, hits []planner.Hit, listed func(planner.Hit, *approval.Task)) (anyUnreadable bool, _ error) {
	tasks, unreadable, err := s.log.TasksByNum(ctx, s.reader(), planner.Nums(hits))
	v, f := s.Viewer(c), planner.Filter(q.Filter)
	for _, h := range hits {
		t := tasks[h.Num]
		if t != nil && belongsInList(v, f, t) && (!q.Inbox || v.InInbox(t)) {
			listed(h, t)
		}
	}
	return len(unreadable) > 0, err
}

// belongsInList checks visibility, and the parts of a filter about which a search can be wrong.
func belongsInList(v *approval.Viewer, f planner.Filter, t *approval.Task) bool {
	dir := v.Directory()
	return f.Admits(t.Entry.Workflow, t.Entry.Step, t.Outcome) && v.Sees(t) &&
		(f.Version == nil || dir.WorkflowOf(t).Version == *f.Version) &&
		(f.WaitingOn == nil || dir.WaitsOn(t, *f.WaitingOn)) &&
		(f.Seated == nil || dir.Seated(t, *f.Seated)) &&
		(f.Submitter == nil || dir.IsSubmitter(t, *f.Submitter))
}
