package transport

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/quorate/quorate/internal/service/turns"
)

// spaceCacheDivisor is how many times smaller another space's caches are than the default space's.
const spaceCacheDivisor = 4

// Space is what the handler keeps for one open space other than the default one. Its queries are
// cached apart, so that it can neither push out another space's nor run them by their hashes.
type Space struct{ queries *queryCaches }

// NewSpace returns a space with empty caches.
func NewSpace() *Space { return &Space{newQueryCaches(spaceCacheDivisor)} }

// queriesOf returns the caches for the caller in a context.
func (h *Handler) queriesOf(ctx context.Context) *queryCaches {
	if space := h.config.Space(ctx); space != nil {
		return space.queries
	}
	return h.queries
}

type leavePaceKey struct{}

// paced runs each root field at the pace of the caller's space.
func paced(pace *turns.Pace, caller turns.Caller, resolve graphql.RootFieldMiddleware) graphql.RootFieldMiddleware {
	return func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
		leave, err := pace.Enter(ctx, caller)
		if err != nil {
			graphql.AddError(ctx, err)
			return graphql.Null
		}
		defer leave()
		return resolve(context.WithValue(ctx, leavePaceKey{}, leave), next)
	}
}

// leavePace gives up the place of a root field that is about to wait for a long time.
func leavePace(ctx context.Context) {
	if leave, ok := ctx.Value(leavePaceKey{}).(func()); ok {
		leave()
	}
}
