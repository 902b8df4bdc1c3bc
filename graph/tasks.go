package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/store"
)

func (r queryResolver) Task(ctx context.Context, id string) (*model.Task, error) {
	return r.visibleTask(ctx, id)
}

// visibleTask returns nil when there is no such task or the viewer may not see it.
func (r *resolver) visibleTask(ctx context.Context, id string) (*model.Task, error) {
	tasks, err := r.Store.Tasks(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	return r.view(ctx).VisibleTask(tasks[id]), nil
}

func (r queryResolver) Tasks(ctx context.Context, filter *store.TaskFilter, order model.Order, sort *finding.Sort, first int, after *string) (*model.TaskConnection, error) {
	return r.listTasks(ctx, store.TaskQuery{Filter: valueOf(filter), Newest: order == model.OrderNewest, Sort: sort, First: first, After: valueOf(after)})
}

func (r queryResolver) Inbox(ctx context.Context, filter *store.TaskFilter, order model.Order, sort *finding.Sort, first int, after *string) (*model.TaskConnection, error) {
	return r.listTasks(ctx, store.TaskQuery{Filter: valueOf(filter), Inbox: true, Newest: order == model.OrderNewest, Sort: sort, First: first, After: valueOf(after)})
}

func (r *resolver) listTasks(ctx context.Context, q store.TaskQuery) (*model.TaskConnection, error) {
	page, err := r.Store.ListTasks(ctx, auth.Credential(ctx), q)
	if err != nil {
		return nil, err
	}
	if page.Incomplete != nil {
		graphql.AddError(ctx, page.Incomplete)
	}
	return r.view(ctx).TaskConnection(q, page), nil
}

func (r queryResolver) TaskStats(ctx context.Context, filter *store.TaskFilter, by finding.StatsKey, field, sum *string) ([]*finding.Stat, error) {
	return r.Store.TaskStats(ctx, auth.Credential(ctx), store.StatsQuery{Filter: valueOf(filter), By: by, Field: field, Sum: sum})
}

func (r queryResolver) Entry(ctx context.Context, id string) (*model.Entry, error) {
	taskID, _ := approval.SplitID(id)
	task, err := r.visibleTask(ctx, taskID)
	if err != nil {
		return nil, err
	}
	if task == nil {
		return nil, nil
	}
	return task.FindEntry(ctx, id)
}

func (r queryResolver) PreviewTask(ctx context.Context, input approval.CreateTask) (*model.TaskPreview, error) {
	task, err := r.Store.PreviewTask(ctx, auth.Credential(ctx), input)
	if err != nil {
		return nil, err
	}
	return r.view(ctx).TaskPreview(task, r.checkDirectoryAccess(ctx) != nil), nil
}

// do runs a command, and builds its payload from the change and the resulting task.
func do[P any](ctx context.Context, r mutationResolver, command approval.Command, payload func(*approval.Change, *model.Task) *P) (*P, error) {
	change, err := r.Store.Do(ctx, auth.Credential(ctx), command)
	if err != nil {
		return nil, err
	}
	return payload(change, r.view(ctx).Task(change.Task)), nil
}

func taskPayload(change *approval.Change, task *model.Task) *model.TaskPayload {
	return &model.TaskPayload{Task: task, Changed: change.Changed}
}

func (r mutationResolver) CreateTask(ctx context.Context, input approval.CreateTask) (*model.TaskPayload, error) {
	change, err := r.Store.CreateTask(ctx, auth.Credential(ctx), input)
	if err != nil {
		return nil, err
	}
	return taskPayload(change, r.view(ctx).Task(change.Task)), nil
}

func (r mutationResolver) ReviseTask(ctx context.Context, input approval.ReviseTask) (*model.TaskPayload, error) {
	return do(ctx, r, input, taskPayload)
}

func (r mutationResolver) SubmitTask(ctx context.Context, input approval.SubmitTask) (*model.TaskPayload, error) {
	return do(ctx, r, input, taskPayload)
}

func (r mutationResolver) MoveTask(ctx context.Context, input approval.MoveTask) (*model.TaskPayload, error) {
	return do(ctx, r, input, taskPayload)
}

func (r mutationResolver) CancelTask(ctx context.Context, input approval.CancelTask) (*model.TaskPayload, error) {
	return do(ctx, r, input, taskPayload)
}

func (r mutationResolver) AddComment(ctx context.Context, input approval.AddComment) (*model.TaskPayload, error) {
	return do(ctx, r, input, taskPayload)
}

func (r mutationResolver) DeleteTask(ctx context.Context, input model.DeleteTaskInput) (*model.RemovedPayload, error) {
	removed, err := r.Store.DeleteTask(ctx, auth.Credential(ctx), input.TaskID)
	return &model.RemovedPayload{Removed: removed}, err
}

func (r mutationResolver) PruneTasks(ctx context.Context, input model.PruneTasksInput) (*store.Pruned, error) {
	retention := approval.Retention{ClosedBefore: input.ClosedBefore, Workflows: input.Workflow}
	return r.Store.Prune(ctx, auth.Credential(ctx), store.PruneTasks{Retention: retention, After: valueOf(input.After), DryRun: input.DryRun})
}
