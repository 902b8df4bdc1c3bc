package eventlog

import (
	"context"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
)

// PreviewTask runs the rules for a new task on what is committed, without the committer.
func (l *Log) PreviewTask(ctx context.Context, q database.Querier, c approval.Credential, command approval.CreateTask) (_ *approval.Task, err error) {
	var earlier *approval.Task
	if key := command.IdempotencyKey; key != nil {
		if earlier, err = l.committedByKey(ctx, q, authorKey{l.Directory().Viewer(c, l.Now()).Actor.ID, *key}); err != nil {
			return nil, err
		}
	}
	env := approval.Env{Directory: l.Directory(), Files: previewFiles{ctx, q}, Now: l.Now()}
	return command.Preview(env, c, tables.NewTaskID(env.Now.UnixMicro()), earlier)
}

// committedByKey returns the committed task that was created with a key, or nil.
func (l *Log) committedByKey(ctx context.Context, q database.Querier, k authorKey) (*approval.Task, error) {
	found, err := findKeys(ctx, q, []authorKey{k})
	if err != nil {
		return nil, err
	}
	num, used := found[k]
	if !used {
		return nil, nil
	}
	tasks, unreadable, err := l.TasksByNum(ctx, q, []int64{num})
	if cause := unreadable[num]; cause != nil {
		return nil, cause
	}
	return tasks[num], err
}

// previewFiles implements approval.Files for a task that does not exist, and so holds no file.
type previewFiles struct {
	ctx context.Context
	q   database.Querier
}

func (previewFiles) Held(string, approval.FileValue) (bool, error) { return false, nil }

func (f previewFiles) Uploaded(actor string, file approval.FileValue, after time.Time) (bool, error) {
	_, found, err := database.Get[int64](f.ctx, f.q, findUpload(actor, file, after))
	return found, err
}
