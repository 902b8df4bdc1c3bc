package model

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// Event is a pointer to one of the types below.
type Event interface{ isEvent() }

type (
	// TaskEvent reports a change to a task itself.
	TaskEvent struct{ event }
	// SeatEvent reports a change to a task's seats.
	SeatEvent struct{ event }
	// DecisionEvent reports that a decision was recorded, superseded or cleared.
	DecisionEvent struct{ event }
	// QuorumEvent reports a change to an entry's quorum.
	QuorumEvent struct{ event }
	// MarkerEvent reports a change to a marker.
	MarkerEvent struct{ event }
	// AdminEvent reports a change that belongs to no task, such as one to a workflow or an actor.
	AdminEvent struct{ event }
)

type event struct {
	*approval.Event
	view *View
	task *Task
}

// Event returns the model of an event. task is the current state of its task, or nil if
// that was deleted. Event does not check that the viewer may see the event.
func (v *View) Event(e *approval.Event, task *approval.Task) Event { return v.event(e, v.Task(task)) }

func (v *View) event(e *approval.Event, task *Task) Event {
	common := event{e, v, task}
	switch e.Type {
	case approval.TaskCreated, approval.TaskRevised, approval.TaskMoved, approval.TaskWasClosed,
		approval.TaskCommented, approval.TaskReminded, approval.TaskDeleted:
		return &TaskEvent{common}
	case approval.SeatAdded, approval.SeatUpdated, approval.SeatRemoved:
		return &SeatEvent{common}
	case approval.DecisionRecorded, approval.DecisionSuperseded, approval.DecisionCleared:
		return &DecisionEvent{common}
	case approval.QuorumChanged:
		return &QuorumEvent{common}
	case approval.MarkerChanged:
		return &MarkerEvent{common}
	case approval.WorkflowApplied, approval.WorkflowArchived, approval.StepSeatChanged, approval.ActorChanged,
		approval.GroupChanged, approval.TokenChanged, approval.WebhookChanged, approval.KeyChanged, approval.SpaceChanged, approval.CalendarChanged:
		return &AdminEvent{common}
	}
	// Only a newer server that shares the database can have written another type.
	return &AdminEvent{common}
}

// EventConnection returns the model of a page of the log that was read after a cursor.
func (v *View) EventConnection(page store.EventPage, after int64) *EventConnection {
	tasks := make(map[string]*Task, len(page.Tasks))
	for _, t := range v.Tasks(slices.Collect(maps.Values(page.Tasks))) {
		tasks[t.ID] = t
	}
	return &EventConnection{
		Nodes:       mapSlice(page.Events, func(e *approval.Event) Event { return v.event(e, tasks[e.TaskID]) }),
		cursors:     mapSlice(page.Events, func(e *approval.Event) string { return strconv.FormatInt(e.Cursor, 10) }),
		hasPrevious: after > 0,
		hasNext:     page.More,
	}
}

func (*event) isEvent() {}

func (e *event) Actor() *Actor { return e.view.actor(e.Event.Actor) }
func (e *event) Via() *Actor   { return e.view.actor(e.Event.Via) }

func (e *event) Task() *Task {
	if e.task == nil || !e.view.viewer.Sees(e.task.Task) {
		return nil
	}
	return e.task
}

// FromStep returns the step that the task left, or nil.
func (e *TaskEvent) FromStep() *string { return optional(e.Event.FromStep) }

// Step returns the step that the event is about, or nil.
func (e *TaskEvent) Step() *string { return optional(e.Event.Step) }

// Cause returns the reason why the task entered the step, or nil.
func (e *TaskEvent) Cause() *approval.EntryCause { return optional(e.Event.Cause) }

// Revision returns the task's revision, or nil if the event has none.
func (e *TaskEvent) Revision() *int { return optional(e.Event.Revision) }

// Outcome returns the task's outcome, or nil if the event has none.
func (e *TaskEvent) Outcome() *approval.Outcome { return optional(e.Event.Outcome) }

// Detail returns the event's private values. It checks no permissions, because everyone
// who may see the event may read them.
func (e *AdminEvent) Detail() json.RawMessage { return json.RawMessage(e.PrivateDetail) }

// Decision returns the decision as it was at the time of the event.
func (e *DecisionEvent) Decision() *Decision {
	return &Decision{Decision: e.Event.Decision, view: e.view}
}

// Marker returns the marker as it was at the time of the event.
func (e *MarkerEvent) Marker() *Marker { return &Marker{e.Event.Marker, e.Task(), e.view} }
