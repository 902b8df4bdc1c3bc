package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/auth"
	"github.com/quorate/quorate/store"
)

func (r queryResolver) WaitForTask(ctx context.Context, id string, _ *string, _ int) (*model.Task, error) {
	return r.visibleTask(ctx, id)
}

func (r mutationResolver) ClaimJobs(ctx context.Context, input model.ClaimJobsInput) (*model.JobsPayload, error) {
	claim := store.JobClaim{Names: input.Names, Workflow: input.Workflow, OperationID: input.OperationID, Max: input.Max}
	claims, err := r.Store.ClaimJobs(ctx, auth.Credential(ctx), claim)
	if err != nil {
		return nil, err
	}
	return r.jobsPayload(ctx, claims), nil
}
