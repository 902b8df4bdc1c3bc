package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/graph/transport"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/spaces"
	"github.com/quorate/quorate/internal/service/turns"
)

// router gives each operation to the resolver of its token's space. A resolver
// knows one store and has its own caches, so it cannot reach another space by mistake.
type router struct {
	graphql.ExecutableSchema // The default space's, which also answers introspection without a token.
	main                     *resolver
}

func (r router) resolverOf(ctx context.Context) *resolver {
	space := spaces.From(ctx)
	if space == nil {
		return r.main
	}
	return spaces.Attached(space, func() *resolver {
		return newResolver(Config{
			Store: space.Store, Feed: space.Feed, Logger: r.main.Logger.With("space", space.Store.Space().Name),
			PrivateDirectory: r.main.PrivateDirectory,
		}, r.main.checking, limits.NewSpaceRateLimiter(r.main.RateLimit), newRenderings(spaceRenderingCacheBytes))
	})
}

// Exec implements graphql.ExecutableSchema.
func (r router) Exec(ctx context.Context) graphql.ResponseHandler {
	return r.resolverOf(ctx).executable.Exec(ctx)
}

func (r router) admit(ctx context.Context, op *graphql.OperationContext) (context.Context, error) {
	return r.resolverOf(ctx).admit(ctx, op)
}

// watch arranges for a websocket or SSE stream to end when its caller loses access.
func (r router) watch(ctx context.Context, end func(error)) (stop func()) {
	stopFeed := r.resolverOf(ctx).Feed.Watch(auth.Credential(ctx), end)
	space := spaces.From(ctx)
	if space == nil {
		return stopFeed
	}
	stopSpace := space.OnDeleted(end)
	return func() {
		stopFeed()
		stopSpace()
	}
}

// callerOf names the caller for the server's limits.
func callerOf(ctx context.Context) turns.Caller {
	caller := turns.Caller{Actor: auth.Credential(ctx).ActorID()}
	if space := spaces.From(ctx); space != nil {
		caller.Space = space.Store.Space().ID
	}
	return caller
}

// transportSpaceOf returns what the transport keeps for the caller's space, or nil for the default space.
func transportSpaceOf(ctx context.Context) *transport.Space {
	if space := spaces.From(ctx); space != nil {
		return spaces.Attached(space, transport.NewSpace)
	}
	return nil
}
