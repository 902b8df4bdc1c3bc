// Package graph is the GraphQL API: thin resolvers over the store. Package approval
// decides who may do and see what.
package graph

// The comments on marshalList and resolveInPlace in package generated explain the later steps.
//go:generate go run github.com/99designs/gqlgen generate
//go:generate gofmt -w -r "graphql.MarshalSliceConcurrently(c, n, l, p, f) -> marshalList(c, n, f)" generated/generated.go
//go:generate gofmt -w -r "out.ResolveConcurrently(o, d, i, r, n, f) -> resolveInPlace(ctx, out, i, n, f)" generated/generated.go

import (
	"context"
	"log/slog"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"golang.org/x/sync/semaphore"

	"github.com/quorate/quorate/graph/generated"
	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/graph/transport"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/feed"
	"github.com/quorate/quorate/internal/service/spaces"
	"github.com/quorate/quorate/store"
)

// Config holds the API's dependencies and settings.
type Config struct {
	Store  *store.Store
	Feed   *feed.Feed
	Auth   *auth.Authenticator
	Logger *slog.Logger
	// Spaces is nil if the store is the only space. Otherwise it takes the place of Auth.
	Spaces *spaces.Set

	AllowedOrigins []string
	// RateLimit is how many operations an actor may start each second. 0 means no limit.
	RateLimit int
	// PrivateDirectory keeps ordinary actors from listing actors and groups.
	PrivateDirectory bool
}

// NewHandler returns the handler of the GraphQL endpoint.
func NewHandler(config Config) *transport.Handler {
	r := newResolver(config, semaphore.NewWeighted(checkingBytes), limits.NewRateLimiter(config.RateLimit), newRenderings(renderingCacheBytes))
	bySpace := router{r.executable, r}
	authenticate := config.Auth.Authenticate
	if config.Spaces != nil {
		authenticate = config.Spaces.Authenticate
	}
	return transport.New(bySpace, transport.Config{
		Authenticate:   authenticate,
		Caller:         callerOf,
		Space:          transportSpaceOf,
		ReadShare:      config.Store.ReadShare(),
		Watch:          bySpace.watch,
		Admit:          bySpace.admit,
		Files:          fileRoutes{bySpace},
		Extensions:     []graphql.HandlerExtension{pullExtension{}},
		PresentError:   r.presentError,
		Recover:        r.recoverPanic,
		AllowedOrigins: config.AllowedOrigins,
	})
}

// resolver answers for one space.
type resolver struct {
	Config
	executable graphql.ExecutableSchema
	schema     *ast.Schema
	rate       *limits.RateLimiter
	renderings *renderings
	checking   *semaphore.Weighted // Bytes of the workflow files that are being checked, in all spaces.
}

func newResolver(config Config, checking *semaphore.Weighted, rate *limits.RateLimiter, rendered *renderings) *resolver {
	r := &resolver{Config: config, rate: rate, renderings: rendered, checking: checking}
	r.executable = generated.NewExecutableSchema(generated.Config{Resolvers: r})
	r.schema = r.executable.Schema()
	return r
}

type (
	queryResolver        struct{ *resolver }
	mutationResolver     struct{ *resolver }
	subscriptionResolver struct{ *resolver }
	webhookResolver      struct{ *resolver }
)

func (r *resolver) Query() generated.QueryResolver               { return queryResolver{r} }
func (r *resolver) Mutation() generated.MutationResolver         { return mutationResolver{r} }
func (r *resolver) Subscription() generated.SubscriptionResolver { return subscriptionResolver{r} }
func (r *resolver) Webhook() generated.WebhookResolver           { return webhookResolver{r} }

type headKey struct{}

// admit checks that an operation may start. A query or subscription first catches
// up with the database, so that it sees every change that any server has acknowledged.
func (r *resolver) admit(ctx context.Context, op *graphql.OperationContext) (context.Context, error) {
	actor := r.viewer(ctx).Actor.ID
	if err := r.rate.Allow(actor); err != nil {
		return ctx, err
	}
	if err := r.checkDirectoryScope(ctx, op); err != nil {
		return ctx, err
	}
	if err := checkVariables(r.schema, op); err != nil {
		return ctx, err
	}
	if r.Logger.Enabled(ctx, slog.LevelDebug) {
		r.Logger.DebugContext(ctx, "operation", "kind", op.Operation.Operation, "name", op.Operation.Name, "actor", actor)
	}
	if op.Operation.Operation == ast.Mutation {
		return ctx, nil
	}
	head, err := r.sync(ctx)
	return context.WithValue(ctx, headKey{}, head), err
}

// sync updates the directory from the database and checks the caller's credential against it.
func (r *resolver) sync(ctx context.Context) (head int64, err error) {
	if head, err = r.Store.Sync(ctx); err != nil {
		return 0, err
	}
	return head, r.viewer(ctx).Check()
}

// headAtStart is the head of the log when a query or subscription began.
func headAtStart(ctx context.Context) int64 { return ctx.Value(headKey{}).(int64) }

func (r *resolver) viewer(ctx context.Context) *approval.Viewer {
	return r.Store.Viewer(auth.Credential(ctx))
}

// view makes the models of one root field, or of one message of a stream. Call
// it after loading the tasks that it is to show.
func (r *resolver) view(ctx context.Context) *model.View {
	return model.NewView(r.Store, auth.Credential(ctx))
}

// valueOf returns an optional argument, or the zero value if it was left out.
func valueOf[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}
