// Package world runs the approval rules in memory, with a clock that moves only
// when it is told to. Scenarios and tests use it where a server would use a store.
package world

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
)

// World holds a directory, tasks and their events. It is not safe for concurrent use.
type World struct {
	Directory *approval.Directory
	Now       time.Time
	Events    []*approval.Event

	tasks   map[string]*approval.Task
	history history
	files   files
	hash    string
	ids     int
	created int // The number of tasks created, including deleted ones.
}

// New returns a world whose only actor is the built-in admin.
func New(now time.Time) *World {
	return &World{
		Directory: approval.NewDirectory(), Now: now.UTC(), tasks: map[string]*approval.Task{},
		history: history{entries: map[string]*approval.Entry{}, tokens: map[string]*approval.Token{}, commentKeys: map[approval.CommentKey]string{}},
		files:   files{uploads: map[upload]time.Time{}, held: map[string][]upload{}},
	}
}

// Task returns a task as it is now, or nil.
func (w *World) Task(id string) *approval.Task { return w.tasks[id] }

// TaskID is the id that a World gives its nth task, counted from 1.
func TaskID(n int) string { return fmt.Sprintf("task-%06d", n) }

// Create creates a task.
func (w *World) Create(c approval.Credential, command approval.CreateTask) (*approval.Change, error) {
	var earlier *approval.Task
	author := w.Directory.Viewer(c, w.Now).Actor.ID
	for _, t := range w.tasks {
		if command.IdempotencyKey != nil && t.IdempotencyKey == *command.IdempotencyKey && t.Author == author {
			earlier = t
		}
	}
	change, err := w.saveResult(command.Create(w.Env(), c, TaskID(w.created+1), w.Now, earlier))
	if err == nil && change.Changed {
		w.created++
	}
	return change, err
}

// Do runs a command on a task, after handling its timers and leases that are due.
func (w *World) Do(c approval.Credential, command approval.Command) (*approval.Change, error) {
	if t := w.tasks[command.Target()]; t != nil {
		if _, err := w.saveResult(approval.CatchUp(w.Env(), t)); err != nil {
			return nil, err
		}
	}
	return w.saveResult(approval.Apply(w.Env(), c, w.tasks[command.Target()], command))
}

// Administer runs an admin command. Idle tasks see a change to the directory at
// the next Advance. The events of a deleted task stay in Events.
func (w *World) Administer(c approval.Credential, command approval.AdminCommand) (*approval.AdminChange, error) {
	change, err := approval.Administer(w.Env(), c, command)
	if err != nil {
		return nil, err
	}
	if !change.Changed() {
		return change, nil
	}
	w.Directory = w.Directory.With(w.Directory.Version+1, &change.DirectoryChange)
	w.Events = append(w.Events, change.Events...)
	w.hash = w.Events[len(w.Events)-1].Hash
	if deletion, ok := command.(approval.DeleteTask); ok {
		delete(w.tasks, deletion.Task.ID)
	}
	if change.Token != nil {
		w.history.tokens[change.Token.ID] = change.Token
	}
	for _, id := range change.RevokedTokens {
		delete(w.history.tokens, id)
	}
	return change, nil
}

// Advance lets time pass as under a running server: tasks are recounted, and
// each timer and lease is handled at its own moment. Advance(0) only recounts.
func (w *World) Advance(by time.Duration) error {
	for end := w.Now.Add(by); ; {
		next := end
		for _, id := range slices.Sorted(maps.Keys(w.tasks)) {
			if _, err := w.saveResult(approval.CatchUp(w.Env(), w.tasks[id])); err != nil {
				return err
			}
			if due := w.tasks[id].DueAt(); !due.IsZero() && due.Before(next) {
				next = due
			}
		}
		if !w.Now.Before(end) {
			return nil
		}
		w.Now = next
	}
}

// Counted reports whether a decision counts now or, once its entry has ended, counted then.
func (w *World) Counted(d *approval.Decision) bool {
	counted, known := w.Directory.Counted(w.tasks[d.TaskID()], d)
	if !known {
		counted, _ = w.history.entries[d.EntryID].Counted(d)
	}
	return counted
}

// Env returns the environment for running a rule directly. Pass the result to Save.
func (w *World) Env() approval.Env {
	return approval.Env{
		Directory: w.Directory, History: &w.history, Files: &w.files, Now: w.Now, Cursor: int64(len(w.Events)), Hash: w.hash,
		NewID: func() string { w.ids++; return fmt.Sprintf("id-%06d", w.ids) },
	}
}

// saveResult saves what a rule returned, if it returned a change.
func (w *World) saveResult(change *approval.Change, err error) (*approval.Change, error) {
	if err != nil {
		return nil, err
	}
	if change != nil {
		w.Save(change)
	}
	return change, nil
}

// Save records a change to a task, as a store would commit it.
func (w *World) Save(change *approval.Change) {
	w.tasks[change.Task.ID] = change.Task
	w.Events = append(w.Events, change.Events...)
	w.files.attach(change)
	h := &w.history
	h.events = append(h.events, change.Events...)
	if c := change.KeyedComment; c != nil {
		h.commentKeys[c.CommentKey] = c.Fingerprint
	}
	for _, entry := range change.Ended {
		h.entries[entry.ID] = entry
	}
	for _, d := range change.Decisions {
		if i := h.index(d.ID); i >= 0 {
			h.decisions[i] = d
		} else {
			h.decisions = append(h.decisions, d)
		}
	}
	for _, d := range change.Cleared {
		if i := h.index(d.ID); i >= 0 {
			h.decisions = slices.Delete(h.decisions, i, i+1)
		}
	}
}
