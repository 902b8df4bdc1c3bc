package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/approval"
	"github.com/quorate/quorate/store"
)

var errNoStreams = approval.Refuse(approval.Unavailable, "this server has no subscriptions")

func (r subscriptionResolver) Events(context.Context, *store.EventFilter, *int64) (<-chan model.Event, error) {
	return nil, errNoStreams
}

func (r subscriptionResolver) QuorumChanged(context.Context, *string, *string, *int64) (<-chan *model.QuorumEvent, error) {
	return nil, errNoStreams
}

func (r subscriptionResolver) MarkerChanged(context.Context, *string, *string, *int64) (<-chan *model.MarkerEvent, error) {
	return nil, errNoStreams
}

func (r subscriptionResolver) TaskChanged(context.Context, string) (<-chan *model.Task, error) {
	return nil, errNoStreams
}

func (r subscriptionResolver) InboxChanged(context.Context, *store.TaskFilter, model.Order, int) (<-chan *model.TaskConnection, error) {
	return nil, errNoStreams
}
