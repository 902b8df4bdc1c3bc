package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/bar"
	"github.com/quorate/quorate/internal/core/definition"
	"github.com/quorate/quorate/internal/core/yamldoc"
	"github.com/quorate/quorate/internal/service/turns"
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

func (r queryResolver) CheckWorkflow(ctx context.Context, source string) (*model.WorkflowCheck, error) {
	def, problems, err := r.checkFile(ctx, source, r.Store.Directory())
	check := &model.WorkflowCheck{Ok: def != nil, Problems: problems}
	if def != nil {
		check.Name = &def.Name
	}
	return check, err
}

// checkingBytes bounds the files that are being checked at once, since parsing can
// take 500 times a file's size. It has room for the largest file and a few typical ones.
const checkingBytes = yamldoc.MaxSize + 64<<10

// checkFile waits for its actor's turn before it waits for room, so one actor's files cannot fill the line for room.
func (r *resolver) checkFile(ctx context.Context, source string, dir *approval.Directory) (def *approval.Definition, problems []definition.Problem, err error) {
	err = turns.Run(ctx, func(ctx context.Context) error {
		turns.MarkCostly(ctx)
		size := int64(min(len(source), yamldoc.MaxSize))
		if err := r.checking.Acquire(ctx, size); err != nil {
			return err
		}
		defer r.checking.Release(size)
		def, problems, err = definition.CheckAgainst([]byte(source), dir)
		return err
	})
	return def, problems, err
}

// readFile is like checkFile, but it refuses a file that has errors.
func (r *resolver) readFile(ctx context.Context, source string, dir *approval.Directory) (*approval.Definition, []definition.Problem, error) {
	def, problems, err := r.checkFile(ctx, source, dir)
	if err != nil || def != nil {
		return def, problems, err
	}
	first := problems[slices.IndexFunc(problems, func(p definition.Problem) bool { return p.Severity == definition.Error })]
	return nil, nil, &problemsError{problems: problems, error: approval.Refuse(approval.InvalidInput,
		"the workflow file has errors, the first at line %d, column %d: %s", first.Line, first.Column, first.Message)}
}

func (r queryResolver) CompareWorkflow(ctx context.Context, source string) (*model.WorkflowComparison, error) {
	viewer := r.viewer(ctx)
	if err := viewer.RequireAdmin("compare workflows"); err != nil {
		return nil, err
	}
	def, _, err := r.readFile(ctx, source, viewer.Directory())
	if err != nil {
		return nil, err
	}
	comparison := &model.WorkflowComparison{Name: def.Name, Changes: []*model.WorkflowChange{}}
	newest := viewer.Directory().Workflow(def.Name, nil)
	if newest != nil {
		comparison.Newest = r.view(ctx).Workflow(newest)
	}
	for _, change := range bar.Workflow(newest, def) {
		shown := &model.WorkflowChange{What: change.What}
		if change.Risk != "" {
			shown.Risk = &change.Risk
		}
		comparison.Changes = append(comparison.Changes, shown)
	}
	return comparison, nil
}

// ApplyWorkflow checks the file here, so that compiling it never delays the committer.
func (r mutationResolver) ApplyWorkflow(ctx context.Context, input model.ApplyWorkflowInput) (*model.WorkflowPayload, error) {
	if _, err := r.sync(ctx); err != nil {
		return nil, err
	}
	viewer := r.viewer(ctx)
	if err := viewer.RequireAdmin("apply workflows"); err != nil {
		return nil, err
	}
	def, problems, err := r.readFile(ctx, input.Source, viewer.Directory())
	if err != nil {
		return nil, err
	}
	command := approval.ApplyWorkflow{
		Definition: def, Source: input.Source, ExpectedVersion: input.ExpectedVersion, ExpectedSeatChanges: input.ExpectedSeatChanges,
	}
	return administer(ctx, r, command, func(change *approval.AdminChange, view *model.View) *model.WorkflowPayload {
		return &model.WorkflowPayload{Workflow: view.Workflow(change.Workflow), Changed: change.Changed(), Warnings: problems}
	})
}

func (r mutationResolver) ArchiveWorkflow(ctx context.Context, input approval.ArchiveWorkflow) (*model.WorkflowPayload, error) {
	return administer(ctx, r, input, func(change *approval.AdminChange, view *model.View) *model.WorkflowPayload {
		return &model.WorkflowPayload{Workflow: view.Workflow(change.Workflow), Changed: change.Changed(), Warnings: []definition.Problem{}}
	})
}

func (r mutationResolver) MigrateTask(ctx context.Context, input approval.MigrateTask) (*model.MigratePayload, error) {
	return do(ctx, r, input, func(change *approval.Change, task *model.Task) *model.MigratePayload {
		after := cmp.Or(change.Trial, change.Task)
		payload := &model.MigratePayload{Task: task, Changed: change.Changed, Step: after.Entry.Step}
		if !after.Open() {
			payload.Outcome = new(after.Outcome)
		}
		return payload
	})
}
