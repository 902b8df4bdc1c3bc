package model

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/approval"
	"github.com/quorate/quorate/internal/receipt"
)

// Receipt signs a statement of how the task closed, or gives nil while it is
// open. A whole page of receipts costs two statements.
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
	keys, err := readOnce(t.page, "signing keys", func([]*approval.Task) ([]receipt.Key, error) { return t.view.store.SigningKeys(ctx) })
	claims := receipt.Of(t.Task, events[t.ID])
	if err != nil || claims == nil {
		return nil, err
	}
	signed, err := claims.Sign(keys[0])
	return optional(signed), err
}
