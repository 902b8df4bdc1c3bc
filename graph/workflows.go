package graph

import (
	"context"
	"slices"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/approval"
	"github.com/quorate/quorate/internal/definition"
)

func (r queryResolver) Workflow(ctx context.Context, name string, version *int) (*model.Workflow, error) {
	if w := r.Store.Directory().Workflow(approval.Normalize(name), version); w != nil {
		return r.view(ctx).Workflow(w), nil
	}
	return nil, nil
}

func (r queryResolver) Workflows(ctx context.Context, first int, after *string) (*model.WorkflowConnection, error) {
	return r.view(ctx).Workflows(first, after)
}

func (r queryResolver) CheckWorkflow(_ context.Context, source string) (*model.WorkflowCheck, error) {
	def, problems, err := definition.Check([]byte(source), r.Store.Directory().Knows)
	return &model.WorkflowCheck{Ok: def != nil, Problems: problems}, err
}

// ApplyWorkflow checks the file here, so that compiling it never holds up the committer.
func (r mutationResolver) ApplyWorkflow(ctx context.Context, input model.ApplyWorkflowInput) (*model.WorkflowPayload, error) {
	if _, err := r.sync(ctx); err != nil {
		return nil, err
	}
	viewer := r.viewer(ctx)
	if err := viewer.RequireAdmin("apply workflows"); err != nil {
		return nil, err
	}
	def, problems, err := definition.Check([]byte(input.Source), viewer.Directory().Knows)
	if err != nil {
		return nil, err
	}
	if def == nil {
		first := problems[slices.IndexFunc(problems, func(p definition.Problem) bool { return p.Severity == definition.Error })]
		return nil, &problemsError{problems: problems, error: approval.Refuse(approval.InvalidInput,
			"the workflow file has errors, the first at line %d, column %d: %s", first.Line, first.Column, first.Message)}
	}
	command := approval.ApplyWorkflow{Definition: def, Source: input.Source}
	return administer(ctx, r, command, func(change *approval.AdminChange, view *model.View) *model.WorkflowPayload {
		return &model.WorkflowPayload{Workflow: view.Workflow(change.Workflow), Changed: change.Changed(), Warnings: problems}
	})
}
