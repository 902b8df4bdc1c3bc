package model

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// Connection is one page of a list.
type Connection[T any] struct {
	Nodes []T

	cursors              []string
	hasPrevious, hasNext bool
	count                func(context.Context) (int, error)
}

// Edge is a node with its place in the list.
type Edge[T any] struct {
	Node   T
	Cursor string
}

// PageInfo describes the position of a page in its list.
type PageInfo struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *string
}

// These aliases bind the connection and edge types of the schema.
//
//nolint:revive // One comment describes them all.
type (
	TaskConnection     = Connection[*Task]
	TaskEdge           = Edge[*Task]
	EntryConnection    = Connection[*Entry]
	EntryEdge          = Edge[*Entry]
	DecisionConnection = Connection[*Decision]
	DecisionEdge       = Edge[*Decision]
	WorkflowConnection = Connection[*Workflow]
	WorkflowEdge       = Edge[*Workflow]
	ActorConnection    = Connection[*Actor]
	ActorEdge          = Edge[*Actor]
	GroupConnection    = Connection[*Group]
	GroupEdge          = Edge[*Group]
	SpaceConnection    = Connection[*Space]
	SpaceEdge          = Edge[*Space]
	EventConnection    = Connection[Event]
	EventEdge          = Edge[Event]
	DeliveryConnection = Connection[*Delivery]
	DeliveryEdge       = Edge[*Delivery]
)

// newConnection makes the connection of a page that was read after a cursor, or from the start for "".
func newConnection[S, T any](page store.Page[S], nodes []T, after string) *Connection[T] {
	return &Connection[T]{Nodes: nodes, cursors: page.Cursors, hasPrevious: after != "", hasNext: page.More}
}

// Edges returns each node with its cursor.
func (c *Connection[T]) Edges() []Edge[T] {
	edges := make([]Edge[T], len(c.Nodes))
	for i, node := range c.Nodes {
		edges[i] = Edge[T]{node, c.cursors[i]}
	}
	return edges
}

// PageInfo returns the position of the page in its list.
func (c *Connection[T]) PageInfo() *PageInfo {
	info := &PageInfo{HasNextPage: c.hasNext, HasPreviousPage: c.hasPrevious}
	if n := len(c.cursors); n > 0 {
		info.StartCursor, info.EndCursor = &c.cursors[0], &c.cursors[n-1]
	}
	return info
}

// TotalCount counts the whole list, up to approval.MaxCount.
func (c *Connection[T]) TotalCount(ctx context.Context) (int, error) { return c.count(ctx) }

// pageByName cuts a page from a sorted list of names of one kind. A cursor holds
// a name, so it keeps its place when the list changes.
func pageByName[T any](kind string, names []string, first int, after *string, show func([]string) []T) (*Connection[T], error) {
	start := 0
	if cursor := textOf(after); cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(cursor)
		name, ok := strings.CutPrefix(string(decoded), kind+":")
		if err != nil || !ok {
			return nil, approval.Refuse(approval.BadCursor, "%.50q is not a valid cursor for a list of %s; send the endCursor of the previous page", cursor, kind)
		}
		var found bool
		if start, found = slices.BinarySearch(names, name); found {
			start++
		}
	}
	end := min(start+first, len(names))
	return &Connection[T]{
		Nodes: show(names[start:end]), hasPrevious: start > 0, hasNext: end < len(names),
		cursors: mapSlice(names[start:end], func(name string) string { return base64.RawURLEncoding.EncodeToString([]byte(kind + ":" + name)) }),
		count:   func(context.Context) (int, error) { return min(len(names), approval.MaxCount), nil },
	}, nil
}

func textOf(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
