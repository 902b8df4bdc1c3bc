package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/approval"
	"github.com/quorate/quorate/internal/auth"
	"github.com/quorate/quorate/store"
)

func (r queryResolver) Cursor(ctx context.Context) (int64, error) { return headAtStart(ctx), nil }

func (r queryResolver) Events(ctx context.Context, filter *store.EventFilter, first int, after *int64) (*model.EventConnection, error) {
	from, head := valueOf(after), headAtStart(ctx)
	if from > head {
		return nil, approval.Refuse(approval.BadCursor, "cursor %d is past the head of the log, %d; it may be of another database, so read `cursor` again", from, head)
	}
	page, err := r.Store.Events(ctx, auth.Credential(ctx), valueOf(filter), from, head, first)
	if err != nil {
		return nil, err
	}
	return r.view(ctx).EventConnection(page, from), nil
}
