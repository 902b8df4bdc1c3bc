package model

import (
	"context"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// SentBack is the move that returned a task for more work.
type SentBack struct {
	*approval.SentBack
	task *Task
}

// SentBack returns how the task was sent back, or nil unless it waits to be submitted again.
func (t *Task) SentBack() *SentBack {
	record := t.view.directory().SentBack(t.Task)
	if record == nil {
		return nil
	}
	return &SentBack{record, t}
}

// By returns the manager who moved the task, or nil.
func (s *SentBack) By() *Actor { return s.task.view.actor(s.SentBack.By) }

// Objections returns the objections that stood when the task was sent back. Those of a whole page are read together.
func (s *SentBack) Objections(ctx context.Context) ([]*Decision, error) {
	view := s.task.view
	byTask, err := readOnce(s.task.page, "objections", func(tasks []*approval.Task) (map[string][]*Decision, error) {
		found, err := view.store.Objections(ctx, tasks)
		all, shown := &batch[store.TaskDecision]{members: found}, map[string][]*Decision{}
		for _, objection := range found {
			shown[objection.Task.ID] = append(shown[objection.Task.ID], &Decision{objection.Decision, view, all})
		}
		return shown, err
	})
	return byTask[s.task.ID], err
}
