package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/quorate/quorate/internal/approval"
)

// Tasks loads the current state of tasks, by id, in one statement. It checks no
// rights. An id that names no task is left out.
func (s *Store) Tasks(ctx context.Context, ids []string) (map[string]*approval.Task, error) {
	return s.tasksByID(ctx, s.reader(), ids)
}

func (s *Store) tasksByID(ctx context.Context, q querier, ids []string) (map[string]*approval.Task, error) {
	nums := make([]int64, len(ids))
	for i, id := range ids {
		nums[i] = taskNum(id)
	}
	loaded, err := s.tasksByNum(ctx, q, nums)
	tasks := make(map[string]*approval.Task, len(loaded))
	for i, id := range ids {
		if t := loaded[nums[i]]; t != nil && t.ID == id {
			tasks[id] = t
		}
	}
	return tasks, err
}

// tasksByNum is loadTasks for a reader, whose directory may be older than the tasks it finds.
func (s *Store) tasksByNum(ctx context.Context, q querier, nums []int64) (map[int64]*approval.Task, error) {
	tasks, err := loadTasks(ctx, q, nums)
	for _, t := range tasks {
		if s.Directory().WorkflowOf(t) == nil {
			if err := s.refresh(ctx); err != nil {
				return nil, err
			}
		}
	}
	return tasks, err
}

// loadTasks reads tasks and their active decisions in one statement, and so as of one moment.
func loadTasks(ctx context.Context, q querier, nums []int64) (map[int64]*approval.Task, error) {
	if nums = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(nums))), func(num int64) bool { return num == 0 }); len(nums) == 0 {
		return nil, nil
	}
	query := sqlf("SELECT num, 0, state, title, body, data FROM tasks WHERE ? UNION ALL "+
		"SELECT task, n, body, '', '', '' FROM ? WHERE active = 1 AND ?",
		q.db.in("num", nums), q.db.from("decisions", "decisions_active"), q.db.in("task", nums))
	tasks := make(map[int64]*approval.Task, len(nums))
	decisions := map[int64][]*approval.Decision{}
	var num, n int64
	var state []byte
	var title, body, data string
	err := q.scan(ctx, query, []any{&num, &n, &state, &title, &body, &data}, func() (err error) {
		if n == 0 {
			tasks[num] = &approval.Task{Content: approval.Content{Title: title, Body: body, Data: json.RawMessage(data)}}
			err = json.Unmarshal(state, tasks[num])
		} else {
			list := decisions[num]
			err = decodeOnto(&list, state)
			decisions[num] = list
		}
		if err != nil {
			return fmt.Errorf("read task number %d: %w", num, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for num, t := range tasks {
		t.Decisions = decisions[num]
		slices.SortFunc(t.Decisions, func(a, b *approval.Decision) int { return partNumber(a.ID) - partNumber(b.ID) })
	}
	return tasks, nil
}

func partNumber(id string) int {
	_, n := approval.SplitID(id)
	return n
}

// bodies decodes the one JSON column of a query.
func bodies[T any](ctx context.Context, q querier, query fragment) ([]*T, error) {
	var list []*T
	var body []byte
	if err := q.scan(ctx, query, []any{&body}, func() error { return decodeOnto(&list, body) }); err != nil {
		return nil, err
	}
	return list, nil
}

// firstBody is bodies for a query of at most one row. It returns nil for none.
func firstBody[T any](ctx context.Context, q querier, query fragment) (*T, error) {
	list, err := bodies[T](ctx, q, query)
	if len(list) == 0 {
		return nil, err
	}
	return list[0], nil
}
