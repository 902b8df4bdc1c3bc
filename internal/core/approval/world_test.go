package approval_test

import (
	"encoding/json"
	"errors"
	"time"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/world"
)

// World is a world in which a test can also make changes that no command makes.
type World struct{ *world.World }

func NewWorld(now time.Time) *World { return &World{world.New(now)} }

// Reload replaces each task with what a store would read back: its JSON form,
// together with its content and the active decisions from the history.
func (w *World) Reload() error {
	active := map[string][]*Decision{}
	for _, e := range w.Events {
		if e.Type != DecisionRecorded {
			continue
		}
		if d, _ := w.Env().History.Decision(e.Decision.ID); d != nil && d.Active() {
			active[e.TaskID] = append(active[e.TaskID], d)
		}
	}
	for _, t := range stateOf(w).Tasks {
		loaded := &Task{Content: t.Content}
		if err := errors.Join(roundTrip(t, loaded), roundTrip(active[t.ID], &loaded.Decisions)); err != nil {
			return err
		}
		w.Save(&Change{Task: loaded})
	}
	return nil
}

func roundTrip(from, to any) error {
	stored, err := Marshal(from)
	return errors.Join(err, json.Unmarshal(stored, to))
}

// ForgetPath makes a task look as if it was stored under database format 3.
func (w *World) ForgetPath(id string) {
	t := *w.Task(id)
	t.Path, t.Approvers, t.SentBack = nil, nil, nil
	w.Save(&Change{Task: &t})
}

func (w *World) StartLike(model *Task) error { return w.saveResult(StartLike(w.Env(), model)) }

func (w *World) FinishDrafting(id string) error {
	return w.saveResult(FinishDrafting(w.Env(), w.Task(id)))
}

func (w *World) saveResult(change *Change, err error) error {
	if err != nil {
		return err
	}
	w.Save(change)
	return nil
}
