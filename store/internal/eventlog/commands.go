package eventlog

import (
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// CreateTask creates a task, or returns the one that was created with the same idempotency key.
func (b *Batch) CreateTask(c approval.Credential, command approval.CreateTask) (_ *approval.Change, err error) {
	var earlier *approval.Task
	if key := command.IdempotencyKey; key != nil {
		if earlier, err = b.taskByKey(authorKey{b.Directory.Viewer(c, b.Now).Actor.ID, *key}); err != nil {
			return nil, err
		}
	}
	// Numbers keep the order of creation even when the clock is set back. Times follow the clock.
	num := max(b.Now.UnixMicro(), b.head.LastTask+1)
	change, err := b.applyRule(func(env approval.Env) (*approval.Change, error) {
		return command.Create(env, c, tables.NewTaskID(num), b.Now, earlier)
	})
	if err != nil {
		return nil, err
	}
	if !change.Changed {
		return change, nil // This is a retry, and the task already exists.
	}
	b.head.LastTask = num
	if t := change.Task; t.IdempotencyKey != "" {
		b.keys[authorKey{t.Author, t.IdempotencyKey}] = num
	}
	b.stage(change)
	return change, b.attachFiles(change)
}

// Do runs a command on a task, after applying what was due for the task.
func (b *Batch) Do(c approval.Credential, command approval.Command) (*approval.Change, error) {
	t, err := b.Task(command.Target())
	if err != nil {
		return nil, err
	}
	change, err := b.applyRule(func(env approval.Env) (*approval.Change, error) { return approval.Apply(env, c, t, command) })
	if err != nil {
		return nil, err
	}
	b.stage(change)
	if err := b.storeCommentKey(change); err != nil {
		return nil, err
	}
	return change, b.attachFiles(change)
}

// Administer runs an admin command.
func (b *Batch) Administer(c approval.Credential, command approval.AdminCommand) (*approval.AdminChange, error) {
	change, err := approval.Administer(b.Env(), c, command)
	if err != nil {
		return nil, err
	}
	if b.log.db.IsSpace() {
		if err := b.Directory.FitIntoSpace(&change.DirectoryChange); err != nil {
			return nil, err
		}
	}
	return change, b.StageAdmin(change)
}

// StageAdmin makes a change to the directory part of the batch. Later commands of the batch see it.
func (b *Batch) StageAdmin(change *approval.AdminChange) error {
	b.Append(change.Events)
	if change.Empty() {
		return nil
	}
	b.head.DirectoryVersion++
	statements, err := tables.DirectoryStatements(change, b.head.DirectoryVersion)
	if err != nil {
		return err
	}
	b.Directory = b.Directory.With(b.head.DirectoryVersion, &change.DirectoryChange)
	return b.execAll(statements)
}

func (b *Batch) execAll(statements []sqlf.Fragment) error {
	for _, statement := range statements {
		if err := b.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}

// DeleteTask erases a task, and reports whether there was one. Before it erases the
// events, it calls eraseRelated, which removes the rows that others keep about the task.
func (b *Batch) DeleteTask(c approval.Credential, id string, eraseRelated func(b *Batch, task int64) error) (bool, error) {
	t, err := b.Task(id)
	if err != nil {
		return false, err
	}
	return b.Delete(c, approval.DeleteTask{Task: t}, eraseRelated)
}

// Delete is DeleteTask for a task that the batch has loaded.
func (b *Batch) Delete(c approval.Credential, deletion approval.DeleteTask, eraseRelated func(b *Batch, task int64) error) (_ bool, err error) {
	t := deletion.Task
	if t != nil && b.Directory.Viewer(c, b.Now).IsAdmin() {
		if deletion.Erased, err = b.eventRuns(t); err != nil {
			return false, err
		}
	}
	change, err := b.Administer(c, deletion)
	if err != nil {
		return false, err
	}
	if !change.Changed() {
		return false, nil
	}
	return true, b.erase(t, eraseRelated)
}

// eventRuns lists the cursors of a task's events, as the first and last of each unbroken run.
func (b *Batch) eventRuns(t *approval.Task) (runs [][2]int64, err error) {
	if err := b.Flush(); err != nil {
		return nil, err
	}
	cursors, err := database.Select[int64](b.Ctx, b.Querier(), sqlf.New("SELECT cursor FROM events WHERE task = ? ORDER BY cursor", tables.TaskNum(t.ID)))
	for _, cursor := range cursors {
		if n := len(runs); n > 0 && runs[n-1][1] == cursor-1 {
			runs[n-1][1] = cursor
		} else {
			runs = append(runs, [2]int64{cursor, cursor})
		}
	}
	return runs, err
}

func (b *Batch) erase(t *approval.Task, eraseRelated func(*Batch, int64) error) error {
	if err := b.Flush(); err != nil {
		return err
	}
	num := tables.TaskNum(t.ID)
	b.tasks[num] = &stagedTask{}
	delete(b.keys, authorKey{t.Author, t.IdempotencyKey})
	if err := eraseRelated(b, num); err != nil {
		return err
	}
	err := b.execAll([]sqlf.Fragment{
		sqlf.New("DELETE FROM events WHERE task = ? AND type <> ?", num, string(approval.TaskDeleted)),
		sqlf.New("DELETE FROM decisions WHERE task = ?", num),
		sqlf.New("DELETE FROM comment_keys WHERE task = ?", num),
		sqlf.New("DELETE FROM entries WHERE task = ?", num),
		sqlf.New("DELETE FROM tasks WHERE num = ?", num),
	})
	if err != nil {
		return err
	}
	var w database.Writes
	tables.WriteHolders(&w, b.Directory, num, t, nil)
	tables.DeleteTerms(&w, b.Directory, num, t)
	return b.FlushWith(&w)
}
