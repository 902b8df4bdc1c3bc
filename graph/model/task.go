package model

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// Task is one state of a task. Every model reached from it refers to this same state. Only
// pages of its history are read from the database again.
type Task struct {
	*approval.Task
	view  *View
	page  *batch[*approval.Task]
	index int // The task's position in the batch.
}

// Task returns the model of a task, or nil if t is nil. It does not check that the viewer
// may see the task.
func (v *View) Task(t *approval.Task) *Task {
	if t == nil {
		return nil
	}
	return v.Tasks([]*approval.Task{t})[0]
}

// VisibleTask is like Task, but returns nil when the viewer may not see the task.
func (v *View) VisibleTask(t *approval.Task) *Task {
	if t == nil || !v.viewer.Sees(t) {
		return nil
	}
	return v.Task(t)
}

// Tasks is like Task for a page of tasks. Their histories are read together.
func (v *View) Tasks(tasks []*approval.Task) []*Task {
	page := &batch[*approval.Task]{members: tasks}
	shown := make([]*Task, len(tasks))
	for i, t := range tasks {
		shown[i] = &Task{Task: t, view: v, page: page, index: i}
	}
	return shown
}

// TaskConnection returns the model of a page that the store returned for a query.
func (v *View) TaskConnection(q store.TaskQuery, page store.Page[*approval.Task]) *TaskConnection {
	c := newConnection(page, v.Tasks(page.Items), q.After)
	c.count = func(ctx context.Context) (int, error) {
		if q.After == "" && !page.More && q.First > 0 {
			return len(page.Items), nil
		}
		return v.store.CountTasks(ctx, v.credential, q)
	}
	return c
}

func (t *Task) workflow() *approval.Workflow { return t.view.directory().WorkflowOf(t.Task) }

// Author returns the actor who created the task.
func (t *Task) Author() *Actor { return t.view.actor(t.Task.Author) }

// RequestedFor returns the actor for whom the task was created, or nil.
func (t *Task) RequestedFor() *Actor { return t.view.actor(t.Task.RequestedFor) }

// Workflow returns the workflow version that the task follows.
func (t *Task) Workflow() *Workflow { return t.view.Workflow(t.workflow()) }

// Entry returns the task's latest entry.
func (t *Task) Entry() *Entry { return t.ShowEntry(t.Task.Entry) }

// Outcome returns how the task closed, or nil while it is open.
func (t *Task) Outcome() *approval.Outcome { return optional(t.Task.Outcome) }

// Quorum returns the quorum of the latest entry.
func (t *Task) Quorum() *approval.Quorum { return t.Task.Entry.Quorum }

// Step returns the task's current step.
func (t *Task) Step() *Step {
	w := t.workflow()
	return &Step{w.Step(t.Task.Entry.Step), w}
}

// Seats returns the step seats and task seats that apply at a step, by default the current
// one.
func (t *Task) Seats(step, role, holder *string) []*approval.Seat {
	return filterSeats(t.workflow().SeatsAt(t.Task, nameOr(step, t.Task.Entry.Step)), role, holder)
}

// TaskSeats returns only the task's own seats.
func (t *Task) TaskSeats(step, role, holder *string, anyWorkflow bool) []*approval.Seat {
	return filterSeats(t.Task.TaskSeats(nameOr(step, ""), anyWorkflow), role, holder)
}

// filterSeats removes, in place, the seats that do not match the given role and holder.
func filterSeats(seats []*approval.Seat, role, holder *string) []*approval.Seat {
	wantRole, wantHolder := nameOr(role, ""), nameOr(holder, "")
	return slices.DeleteFunc(seats, func(s *approval.Seat) bool {
		return wantRole != "" && s.Role != wantRole || wantHolder != "" && s.Holder != wantHolder
	})
}

// Runner returns the actor who does the work at a step, or nil.
func (t *Task) Runner(step *string) *Actor {
	return t.view.actor(t.workflow().RunnerAt(t.Task, nameOr(step, t.Task.Entry.Step)))
}

// WaitingOn returns the actors whose decision is still needed.
func (t *Task) WaitingOn(first int) []*Actor {
	return t.view.actors(t.view.directory().WaitingOn(t.Task, first))
}

// Voter is one person in one role on the slate.
type Voter struct {
	Actor    *Actor
	Role     string
	Seat     *approval.Seat
	Decision *Decision
}

// Slate returns the people whose decisions count at the current step.
func (t *Task) Slate(role *string, first int) []*Voter {
	return mapSlice(t.view.directory().Slate(t.Task, nameOr(role, ""), first), func(v *approval.Voter) *Voter {
		decision := t.ShowDecision(v.Decision)
		if decision != nil && decision.CommentOmitted {
			decision.page = t.slateDecisions(nameOr(role, ""), first)
		}
		return &Voter{t.view.Actor(v.Actor), v.Role, v.Seat, decision}
	})
}

// Abilities say what the viewer may do to a task now.
type Abilities struct {
	*approval.Abilities
	task *Task
}

// ViewerCan returns what the viewer may do to the task now.
func (t *Task) ViewerCan() *Abilities { return &Abilities{t.view.viewer.Can(t.Task), t} }
