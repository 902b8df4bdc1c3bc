package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/store"
)

func (r queryResolver) Seat(ctx context.Context, id string) (*approval.Seat, error) {
	taskID, _ := approval.SplitID(id)
	if taskID == "" {
		seat, _ := r.Store.Directory().StepSeat(id)
		return seat, nil
	}
	task, err := r.visibleTask(ctx, taskID)
	if err != nil {
		return nil, err
	}
	if task == nil {
		return nil, nil
	}
	return task.Seat(id), nil
}

func (r queryResolver) CheckSeat(ctx context.Context, input approval.AddSeat) (*model.SeatCheck, error) {
	tasks, err := r.Store.Tasks(ctx, []string{input.TaskID})
	if err != nil {
		return nil, err
	}
	warning, err := input.Warning(r.view(ctx).Viewer(), tasks[input.TaskID])
	if err != nil {
		return nil, err
	}
	if warning == "" {
		return &model.SeatCheck{}, nil
	}
	return &model.SeatCheck{Warning: &warning}, nil
}

func seatPayload(change *approval.Change, task *model.Task) *model.SeatPayload {
	return &model.SeatPayload{Seat: change.Seat, Changed: change.Changed, Task: task}
}

func stepSeatPayload(change *approval.AdminChange, _ *model.View) *model.SeatPayload {
	return &model.SeatPayload{Seat: change.Seat, Changed: change.Changed()}
}

func (r mutationResolver) SetStepSeat(ctx context.Context, input approval.SetStepSeat) (*model.SeatPayload, error) {
	return administer(ctx, r, input, stepSeatPayload)
}

func (r mutationResolver) RemoveStepSeat(ctx context.Context, input approval.RemoveSeat) (*model.RemovedPayload, error) {
	return administer(ctx, r, approval.RemoveStepSeat(input), removedPayload)
}

func (r mutationResolver) AddSeat(ctx context.Context, input approval.AddSeat) (*model.SeatPayload, error) {
	return do(ctx, r, input, seatPayload)
}

func (r mutationResolver) RemoveSeat(ctx context.Context, input approval.RemoveSeat) (*model.RemovedPayload, error) {
	if input.Target() == "" {
		return administer(ctx, r, input, removedPayload)
	}
	return do(ctx, r, input, func(change *approval.Change, _ *model.Task) *model.RemovedPayload {
		return &model.RemovedPayload{Removed: change.Changed}
	})
}

func (r mutationResolver) ReplaceSeat(ctx context.Context, input approval.ReplaceSeat) (*model.SeatPayload, error) {
	if input.Target() == "" {
		return administer(ctx, r, input, stepSeatPayload)
	}
	return do(ctx, r, input, seatPayload)
}

func (r mutationResolver) EnsureSeat(ctx context.Context, input approval.EnsureSeat) (*model.SeatPayload, error) {
	return do(ctx, r, input, seatPayload)
}

func (r mutationResolver) SetRunner(ctx context.Context, input approval.SetRunner) (*model.TaskPayload, error) {
	return do(ctx, r, input, taskPayload)
}

func (r mutationResolver) Reassign(ctx context.Context, input store.Reassignment) (*model.ReassignPayload, error) {
	// Unlike other mutations, this one reads before it writes, so it must see what other servers have acknowledged.
	if _, err := r.sync(ctx); err != nil {
		return nil, err
	}
	tasks, next, err := r.Store.Reassign(ctx, auth.Credential(ctx), input)
	if err != nil {
		return nil, err
	}
	return r.view(ctx).ReassignPayload(approval.Normalize(input.From), tasks, next), nil
}
