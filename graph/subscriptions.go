package graph

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/store"
)

func (r subscriptionResolver) Events(ctx context.Context, filter *store.EventFilter, after *int64, afterHash *string) (<-chan model.Event, error) {
	return streamEvents[model.Event](ctx, r, valueOf(filter), after, afterHash)
}

func (r subscriptionResolver) QuorumChanged(ctx context.Context, taskID, workflow *string, after *int64, afterHash *string) (<-chan *model.QuorumEvent, error) {
	filter := store.EventFilter{TaskID: taskID, Workflow: workflow, Types: []approval.EventType{approval.QuorumChanged}}
	return streamEvents[*model.QuorumEvent](ctx, r, filter, after, afterHash)
}

func (r subscriptionResolver) MarkerChanged(ctx context.Context, taskID, workflow *string, after *int64, afterHash *string) (<-chan *model.MarkerEvent, error) {
	filter := store.EventFilter{TaskID: taskID, Workflow: workflow, Types: []approval.EventType{approval.MarkerChanged}}
	return streamEvents[*model.MarkerEvent](ctx, r, filter, after, afterHash)
}

// streamEvents streams the events that match a filter, all of which must be of kind E.
func streamEvents[E model.Event](ctx context.Context, r subscriptionResolver, filter store.EventFilter, after *int64, afterHash *string) (<-chan E, error) {
	start, err := r.startOfStream(ctx, after, afterHash)
	if err != nil {
		return nil, err
	}
	stream := r.Feed.Events(auth.Credential(ctx), filter, start)
	context.AfterFunc(ctx, stream.Close)
	selection, shared := hashSharedSelection(graphql.GetFieldContext(ctx).Field)

	return pull(ctx, func(render func(E) *graphql.Response) (*graphql.Response, error) {
		e, task, err := stream.Next(ctx)
		if err != nil {
			return nil, err
		}
		if !shared {
			return render(r.view(ctx).Event(e, task).(E)), nil
		}
		key := renderingKey{selection: selection, event: e.Cursor, directory: r.Store.Directory().Version}
		if task != nil {
			key.task = task.Cursor
		}
		if data, ok := r.renderings.Get(ctx, key); ok {
			return &graphql.Response{Data: data}, nil
		}
		view := r.view(ctx)
		response := render(view.Event(e, task).(E))
		// A viewer who has just lost access to the task got null for it. Others must not get that message.
		if response != nil && len(response.Errors) == 0 && (task == nil || view.Viewer().Sees(task)) {
			r.renderings.Add(ctx, key, bytes.Clone(response.Data)) // gqlgen reuses its buffer.
		}
		return response, nil
	}), nil
}

func (r subscriptionResolver) TaskChanged(ctx context.Context, id string) (<-chan *model.Task, error) {
	stream, err := r.Feed.Task(ctx, auth.Credential(ctx), id)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, stream.Close)

	var last lastMessage[int64]
	gone := false
	return pull(ctx, func(render func(*model.Task) *graphql.Response) (*graphql.Response, error) {
		for !gone {
			task, err := stream.Next(ctx)
			if gone = approval.CodeOf(err) == approval.NotFound; gone {
				return render(nil), nil
			}
			if err != nil {
				return nil, err
			}
			if response := render(r.view(ctx).Task(task)); !last.repeats(response, task.Cursor) {
				return response, nil
			}
		}
		return nil, nil
	}), nil
}

func (r subscriptionResolver) InboxChanged(ctx context.Context, filter *store.TaskFilter, order model.Order, sort *finding.Sort, first int) (<-chan *model.TaskConnection, error) {
	query := store.TaskQuery{Filter: valueOf(filter), Inbox: true, Newest: order == model.OrderNewest, Sort: sort, First: first}
	stream := r.Feed.Inbox(auth.Credential(ctx), query)
	context.AfterFunc(ctx, stream.Close)

	var last lastMessage[string]
	return pull(ctx, func(render func(*model.TaskConnection) *graphql.Response) (*graphql.Response, error) {
		for {
			page, err := stream.Next(ctx)
			if err != nil {
				return nil, err
			}
			if response := render(r.view(ctx).TaskConnection(query, page)); !last.repeats(response, page.Cursors...) {
				return response, nil
			}
		}
	}), nil
}

// lastMessage remembers what a stream of snapshots last sent, and the cursors of the tasks in it.
type lastMessage[C comparable] struct {
	data    [sha256.Size]byte
	cursors []C
}

// repeats records a message, and reports whether it equals the previous one.
func (m *lastMessage[C]) repeats(response *graphql.Response, cursors ...C) bool {
	if response == nil {
		return false
	}
	before := *m
	m.data, m.cursors = sha256.Sum256(response.Data), cursors
	return m.data == before.data && slices.Equal(cursors, before.cursors)
}
