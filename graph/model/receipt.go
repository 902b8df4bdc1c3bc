package model

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/store"
)

// Receipt signs a statement of how the task closed, or returns nil while it is
// open. A whole page of receipts costs three SQL statements.
func (t *Task) Receipt(ctx context.Context) (*string, error) {
	if t.Open() {
		return nil, nil
	}
	events, err := readOnce(t.page, "receipt events", func(tasks []*approval.Task) (map[string][]*approval.Event, error) {
		return t.view.store.ReceiptEvents(ctx, slices.DeleteFunc(slices.Clone(tasks), (*approval.Task).Open))
	})
	if err != nil {
		return nil, err
	}
	counted, err := readOnce(t.page, "counted", func(tasks []*approval.Task) (map[string]bool, error) {
		return t.view.store.Counted(ctx, t.view.directory(), decisionsOfClosed(tasks))
	})
	if err != nil {
		return nil, err
	}
	keys, err := readOnce(t.page, "signing keys", func([]*approval.Task) ([]receipt.Key, error) { return t.view.store.SigningKeys(ctx) })
	if err != nil {
		return nil, err
	}
	claims := receipt.Of(t.Task, events[t.ID], counted)
	if claims == nil {
		return nil, nil
	}
	if name := t.view.store.Space().Name; name != approval.DefaultSpace {
		claims.Space = name
	}
	signed, err := claims.Sign(keys[0])
	return optional(signed), err
}

func decisionsOfClosed(tasks []*approval.Task) []store.TaskDecision {
	var decisions []store.TaskDecision
	for _, t := range tasks {
		if t.Open() {
			continue
		}
		for _, d := range t.Decisions {
			decisions = append(decisions, store.TaskDecision{Task: t, Decision: d})
		}
	}
	return decisions
}
