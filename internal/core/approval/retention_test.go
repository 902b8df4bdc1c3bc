package approval_test

import (
	"testing"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
)

// hasWorkLeft asks the rules whether an action of a task can still be claimed, completed or retried.
func hasWorkLeft(w *World, task *Task) bool {
	for _, entry := range append([]*Entry{task.Entry}, task.Lingering...) {
		for _, m := range entry.Markers {
			if m.State == InProgress {
				return true
			}
			for _, command := range []Command{ClaimMarker{EntryID: entry.ID, Position: m.Position, OperationID: "try"}, RetryMarker{EntryID: entry.ID, Position: m.Position}} {
				if change, err := Apply(w.Env(), As(AdminID), task, command); err == nil && change.Changed {
					return true
				}
			}
		}
	}
	return false
}

func TestPruningDeletesExactlyTheOldTasksWithNoWorkLeft(t *testing.T) {
	deleted, kept := 0, 0
	approvaltest.Check(t, 15, func(t *rapid.T) {
		w := NewWorld(startTime)
		play(t, w, func(call approvaltest.Call) {
			_, _ = perform(w, call) // A refused call is part of the history too.
			if err := w.Advance(0); err != nil {
				t.Fatal(err)
			}
			for _, task := range stateOf(w).Tasks {
				// A task that closed at this very moment is not old enough.
				old := task.ClosedAt != nil && task.ClosedAt.Before(w.Now)
				want := old && !hasWorkLeft(w, task)
				change, err := Administer(w.Env(), As(AdminID), DeleteTask{Task: task, Retention: &Retention{ClosedBefore: w.Now}})
				if err != nil || change.Changed() != want {
					t.Fatalf("pruning should give %t (%v) for %s", want, err, wholeTask(task))
				}
				if want {
					deleted++
				} else if old {
					kept++
				}
			}
		})
	})
	if (deleted == 0 || kept == 0) && !t.Failed() {
		t.Errorf("the runs deleted %d tasks and kept %d old ones; both must happen", deleted, kept)
	}
}
