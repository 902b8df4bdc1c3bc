package transport

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/internal/service/turns"
)

// This file says which work needs one of its actor's turns. A small mutation needs none, so
// that one actor's commands can still share a commit.

// Work counts as costly above these sizes, each of which takes a few milliseconds at most.
const (
	costlyMessageBytes  = 16 << 10
	costlyQueryTokens   = 200
	costlyResponseBytes = 512 << 10
)

// fewRequestsPerCore is how many requests a space may have in progress before it counts as flooded.
const fewRequestsPerCore = 4

// inCostlyTurn runs costly work in a turn.
func inCostlyTurn(ctx context.Context, work func() error) error {
	return turns.Run(ctx, func(ctx context.Context) error {
		turns.MarkCostly(ctx)
		return work()
	})
}

// takeTurns makes the fields of a query, and the large replies of a mutation, run in turns.
// The resolver of a subscription takes a turn for each message itself.
func (op *operation) takeTurns(ctx context.Context) {
	op.meter.OnPassing(costlyResponseBytes, func() { turns.MarkCostly(ctx) })
	switch {
	case op.is(ast.Query):
		op.RootResolverMiddleware = inTurn(op.RootResolverMiddleware)
	case op.is(ast.Mutation) && op.largeReply:
		op.RootResolverMiddleware = inTurn(op.RootResolverMiddleware)
		op.ResolverMiddleware = pauseForCommand(op.ResolverMiddleware)
	}
	if op.actor.InSpace() && !op.is(ast.Subscription) {
		op.RootResolverMiddleware = paced(op.handler.pace, op.actor, op.RootResolverMiddleware)
	} else if op.actor != (turns.Caller{}) {
		op.handler.pace.Notice(op.actor.Space)
	}
}

// inTurn runs each root field, with all the fields below it, in a turn.
func inTurn(resolve graphql.RootFieldMiddleware) graphql.RootFieldMiddleware {
	return func(ctx context.Context, next graphql.RootResolver) (result graphql.Marshaler) {
		err := turns.Run(ctx, func(ctx context.Context) error {
			result = resolve(ctx, next)
			return nil
		})
		if err != nil {
			graphql.AddError(ctx, err)
			return graphql.Null
		}
		return result
	}
}

// pauseForCommand gives up the turn while a mutation's own resolver waits for its commit.
func pauseForCommand(resolve graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		if graphql.GetFieldContext(ctx).Object == "Mutation" {
			defer turns.Pause(ctx)()
		}
		return resolve(ctx, next)
	}
}
