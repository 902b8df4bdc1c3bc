package store

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// Objections loads the decisions with which tasks were sent back, each task's oldest first. It checks no rights.
// The decisions come without their comments, and those that a workflow has cleared since are left out.
func (s *Store) Objections(ctx context.Context, tasks []*approval.Task) ([]TaskDecision, error) {
	var ids []string
	owners := map[string]*approval.Task{}
	for _, t := range tasks {
		if t.SentBack != nil && owners[t.ID] == nil {
			ids, owners[t.ID] = append(ids, t.SentBack.Objections...), t
		}
	}
	var objections []TaskDecision
	for chunk := range slices.Chunk(ids, approval.MaxPage) {
		found, err := tables.Bodies[approval.Decision](ctx, s.reader(), sqlf.New("SELECT body FROM decisions WHERE ? ORDER BY task, n", tables.PartsNamed(chunk)))
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			objections = append(objections, TaskDecision{Task: owners[d.TaskID()], Decision: d})
		}
	}
	return objections, nil
}
