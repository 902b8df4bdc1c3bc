package approval

import (
	"encoding/json"
	"errors"
)

// Reload replaces each task with what a store would read back: its JSON form,
// and beside it the content and the active decisions of the history.
func (w *World) Reload() error {
	for id, t := range w.tasks {
		loaded := &Task{Content: t.Content}
		if err := roundTrip(t, loaded); err != nil {
			return err
		}
		active := filter(w.history.decisions, func(d *Decision) bool { return d.TaskID() == id && d.Active() })
		if err := roundTrip(active, &loaded.Decisions); err != nil {
			return err
		}
		w.tasks[id] = loaded
	}
	return nil
}

func roundTrip(from, to any) error {
	stored, err := Marshal(from)
	return errors.Join(err, json.Unmarshal(stored, to))
}

// Env lets a test run a rule by hand.
func (w *World) Env() Env { return w.env() }
