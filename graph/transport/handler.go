// Package transport serves a GraphQL schema over HTTP (GraphQL over HTTP, and
// graphql-sse with distinct connections) and over websockets (the
// graphql-transport-ws protocol and the older graphql-ws).
//
// It runs operations with gqlgen's executor, but does not use the transports of
// gqlgen v0.17.98, for these reasons:
//
//   - POST and GET can pass our tests behind middleware that repeats most of
//     http.go, but they parse and copy every response once more. In package
//     graph's BenchmarkRequest, that costs about 20% more processor time for
//     "bodies" and 9% more allocations for "viewer".
//   - SSE fails TestEventStream. It sends `complete` at shutdown, which tells a
//     client not to reconnect, leaves out that event's `data` line, and ignores
//     write errors.
//   - The websocket transport is not built on gorilla, and follows `error` with
//     `complete` (see TestErrorIsNotFollowedByComplete).
package transport

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/gorilla/websocket"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/turns"
)

// Config connects a Handler to the application. Only Authenticate is required.
// A hook rejects a request by returning an *approval.Refusal. Any other error is
// passed to PresentError.
type Config struct {
	// Authenticate returns a context, derived from ctx, that identifies the caller.
	// It gets the whole Authorization value ("Bearer …"), which may be empty,
	// and the Quorate-Act-As value. It runs at a websocket's connection_init,
	// and before every operation on every transport. Introspection runs even if it fails.
	Authenticate func(ctx context.Context, authorization, actAs string) (context.Context, error)

	// Caller names the caller in a context from Authenticate. Each actor and each space gets
	// a share of the memory, the streams and the processors.
	Caller func(ctx context.Context) turns.Caller
	// Space returns the same value from NewSpace for all callers of a space, and nil for the default space and unknown callers.
	Space func(ctx context.Context) *Space
	// ReadShare is how many turns, as in package turns, an actor has at once. 0 means no limit.
	ReadShare int

	// Watch is called with Authenticate's context for each websocket and SSE
	// stream. Until stop is called, the application may call end, from any
	// goroutine, when the caller has lost access. end never blocks and never
	// calls stop. A websocket closes with 4403; an SSE stream sends the error.
	Watch func(ctx context.Context, end func(error)) (stop func())

	// Admit runs after Authenticate and before each operation, and returns the
	// operation's context. A *limits.RateError is answered with status 429.
	Admit func(ctx context.Context, operation *graphql.OperationContext) (context.Context, error)

	// Files serves the routes of FileRoutes.
	Files Files

	// Extensions are added to gqlgen's executor in order. Interceptors see the
	// context from Admit; parameter and context mutators run before Authenticate.
	Extensions []graphql.HandlerExtension

	// PresentError and Recover replace gqlgen's defaults.
	PresentError graphql.ErrorPresenterFunc
	Recover      graphql.RecoverFunc

	// AllowedOrigins lists the other origins whose pages may call the API, such
	// as "https://app.example.com", or "*" for all.
	AllowedOrigins []string
}

// bounds are the handler's time and size limits. Tests shrink them.
type bounds struct {
	init         time.Duration // How long a client has to send connection_init.
	stallTimeout time.Duration // How long a client has to read some data, or to send a whole request.
	closeTimeout time.Duration // How long a client has to read the end of a closing stream.
	streams      int           // The limit on websockets, subscriptions and long polls, in units of streamBytes.
	memory       int           // The limit on bytes held by requests in progress.
}

// streamBytes is about how much memory an idle websocket or subscription uses.
const streamBytes = 12 << 10

var defaultBounds = bounds{
	init:         10 * time.Second,
	stallTimeout: 30 * time.Second,
	closeTimeout: 2 * time.Second,
	streams:      30_000,
	memory:       192 << 20,
}

// heartbeat is how often an idle stream shows that it is alive.
func (b bounds) heartbeat() time.Duration { return b.stallTimeout / 3 }

var errShuttingDown = approval.Refuse(approval.Unavailable, "the server is shutting down and did nothing; retry")

// Handler is the http.Handler of the GraphQL endpoint. Middleware around it must
// let http.ResponseController reach the connection, by an Unwrap method. The
// server must set no ReadTimeout or WriteTimeout: the Handler sets its own deadlines.
type Handler struct {
	config    Config
	bounds    bounds
	executor  *executor.Executor
	documents *documents
	queries   *queryCaches // The default space's.
	memory    *limits.Memory
	streams   *limits.Memory
	turns     *turns.Table
	pace      *turns.Pace
	transfers limits.Transfers
	origins   origins
	upgrader  websocket.Upgrader

	// closing is cancelled when Shutdown begins.
	closing      context.Context
	startClosing context.CancelFunc

	mu   sync.Mutex // Ensures that no stream opens after startClosing.
	open sync.WaitGroup
}

// New returns a Handler that serves the schema.
func New(schema graphql.ExecutableSchema, config Config) *Handler {
	return newHandler(schema, config, defaultBounds)
}

func newHandler(schema graphql.ExecutableSchema, config Config, bounds bounds) *Handler {
	if config.PresentError == nil {
		config.PresentError = graphql.DefaultErrorPresenter
	}
	if config.Recover == nil {
		config.Recover = graphql.DefaultRecover
	}
	if config.Watch == nil {
		config.Watch = func(context.Context, func(error)) func() { return func() {} }
	}
	if config.Caller == nil {
		config.Caller = func(context.Context) turns.Caller { return turns.Caller{} }
	}
	if config.Space == nil {
		config.Space = func(context.Context) *Space { return nil }
	}
	costlyShare := math.MaxInt
	if config.ReadShare > 0 {
		costlyShare = max(1, runtime.GOMAXPROCS(0)/2)
	}
	h := &Handler{
		config:    config,
		bounds:    bounds,
		executor:  executor.New(schema),
		documents: newDocuments(schema.Schema()),
		memory:    limits.NewMemory(bounds.memory),
		streams:   limits.NewMemory(bounds.streams * streamBytes),
		turns:     turns.New(cmp.Or(config.ReadShare, math.MaxInt), costlyShare),
		queries:   newQueryCaches(1),
		pace:      turns.NewPace(fewRequestsPerCore * max(2, runtime.GOMAXPROCS(0))),
		origins:   newOrigins(config.AllowedOrigins),
	}
	h.closing, h.startClosing = context.WithCancel(context.Background())
	h.upgrader = newUpgrader(h.origins)
	h.executor.SetQueryCache(preparedDocument{})
	h.executor.SetErrorPresenter(config.PresentError)
	h.executor.SetRecoverFunc(config.Recover)
	for _, extension := range config.Extensions {
		h.executor.Use(extension)
	}
	return h
}

// ServeHTTP answers a CORS preflight, upgrades to a websocket, or runs one operation.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodOptions:
		h.origins.preflight(w, r)
	case r.Method == http.MethodGet && websocket.IsWebSocketUpgrade(r):
		h.serveWebsocket(w, r)
	default:
		h.origins.setCORSHeaders(w, r)
		h.serveRequest(w, r)
	}
}

// Shutdown refuses new operations and ends every stream in a way that tells its
// client to reconnect and resume. Mutations running on a websocket are answered
// first. It returns when all streams are closed, or with ctx's error.
//
// Call it before http.Server.Shutdown, which would wait for SSE streams, and
// before closing the channels that subscriptions read, which would tell clients
// that their streams are complete. Plain HTTP requests are left to finish.
func (h *Handler) Shutdown(ctx context.Context) error {
	h.mu.Lock()
	h.startClosing()
	h.mu.Unlock()

	closed := make(chan struct{})
	go func() {
		h.open.Wait()
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A stream is the place of a websocket, subscription or long poll in the limit on streams.
type stream struct {
	handler *Handler
	hold    *limits.Hold
}

// openStream counts a stream against the limit, and against its actor's share of it. bytes is
// the memory that it uses in addition to streamBytes. Shutdown waits until the stream is closed.
func (h *Handler) openStream(actor turns.Caller, bytes int) (stream, error) {
	weight := 1 + max(bytes, 0)/streamBytes
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closing.Err() != nil {
		return stream{}, errShuttingDown
	}
	hold := h.streams.HoldFor(actor)
	if err := hold.Grow(weight * streamBytes); err != nil {
		return stream{}, err
	}
	h.open.Add(1)
	return stream{h, hold}, nil
}

func (s stream) close() {
	s.hold.Release()
	s.handler.open.Done()
}

// identity is the result of authenticating a caller.
type identity struct {
	ctx   context.Context // It carries the caller's credential and turns.
	actor turns.Caller    // It is the zero value if err is set.
	err   error
}

// identify authenticates a caller. Work in the returned context counts as that caller's, or as unknown callers' after an error.
func (h *Handler) identify(ctx context.Context, caller credentials) identity {
	known, err := h.config.Authenticate(ctx, caller.authorization, caller.actAs)
	if err != nil {
		return identity{ctx: h.turns.For(ctx, turns.Caller{}), err: err}
	}
	actor := h.config.Caller(known)
	return identity{ctx: h.turns.For(known, actor), actor: actor}
}
