package model

import (
	"context"
	"slices"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// Delivery is one event on its way to a webhook. Show it only to an admin.
type Delivery struct {
	*store.Delivery
	view  *View
	tasks *batch[string] // The ids of the tasks of its page.
}

// Delivery returns the model of a delivery, or nil if d is nil.
func (v *View) Delivery(d *store.Delivery) *Delivery {
	if d == nil {
		return nil
	}
	return v.deliveries([]*store.Delivery{d})[0]
}

func (v *View) deliveries(list []*store.Delivery) []*Delivery {
	tasks := &batch[string]{}
	for _, d := range list {
		if d.TaskID != "" && !slices.Contains(tasks.members, d.TaskID) {
			tasks.members = append(tasks.members, d.TaskID)
		}
	}
	return mapSlice(list, func(d *store.Delivery) *Delivery { return &Delivery{d, v, tasks} })
}

// Deliveries returns a page of a webhook's deliveries.
func (v *View) Deliveries(ctx context.Context, webhookID string, state *store.DeliveryState, first int, after string) (*DeliveryConnection, error) {
	page, err := v.store.Deliveries(ctx, webhookID, state, first, after)
	return newConnection(page, v.deliveries(page.Items), after), err
}

// TaskID returns the id of the event's task, or nil if it has none.
func (d *Delivery) TaskID() *string { return optional(d.Delivery.TaskID) }

// TaskTitle returns the title of the event's task, or nil. A task that cannot be read is not
// an error here, because its deliveries fail, and those are the ones that an admin looks for.
func (d *Delivery) TaskTitle(ctx context.Context) *string {
	tasks, _ := readOnce(d.tasks, "tasks", func(ids []string) (map[string]*approval.Task, error) { return d.view.store.Tasks(ctx, ids) })
	if task := tasks[d.Delivery.TaskID]; task != nil {
		return &task.Title
	}
	return nil
}

// LastStatus returns the HTTP status of the last attempt, or nil if there was none.
func (d *Delivery) LastStatus() *int { return optional(d.Delivery.LastStatus) }

// LastError returns the reason why the last attempt failed, or nil.
func (d *Delivery) LastError() *string { return optional(d.Delivery.LastError) }

// NextAttemptAt returns the time of the next attempt, or nil if the delivery is not
// pending.
func (d *Delivery) NextAttemptAt() *time.Time {
	if d.State != store.Pending {
		return nil
	}
	return &d.DueAt
}
