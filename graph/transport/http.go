package transport

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/internal/core/approval"
)

// writeChunk is how much a client must read to show that it has not stalled.
const writeChunk = 32 << 10

// An exchange is one HTTP request and its reply.
type exchange struct {
	*Handler
	w       http.ResponseWriter
	r       *http.Request
	accepts accepted
	hold    *limits.Hold
}

func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	x := exchange{Handler: h, w: w, r: r, accepts: parseAccept(r.Header.Get("Accept"))}
	if err := x.serve(); err != nil {
		x.refuse(err)
	}
}

func credentialsOf(r *http.Request) credentials {
	return credentials{r.Header.Get("Authorization"), r.Header.Get("Quorate-Act-As")}
}

// serve sends the reply. If it returns an error, it has written nothing.
func (x *exchange) serve() (err error) {
	ctx := x.r.Context()
	defer x.recoverInto(ctx, &err)

	// The caller is identified first, so that reading the request already counts against their shares.
	caller := x.identify(ctx, credentialsOf(x.r))
	x.hold = x.memory.HoldFor(caller.actor)
	defer x.hold.Release()
	params, err := x.readParams(caller.ctx)
	if err != nil {
		return err
	}
	op, err := x.prepare(caller.ctx, params, x.hold)
	if err != nil {
		return err
	}
	if op.is(ast.Mutation) && x.r.Method == http.MethodGet {
		x.w.Header().Set("Allow", http.MethodPost)
		return refuseRequest(http.StatusMethodNotAllowed, "send mutations with POST")
	}
	if ctx, err = op.admit(caller); err != nil {
		return err
	}
	if op.is(ast.Subscription) {
		if !x.accepts.stream {
			return refuseRequest(http.StatusNotAcceptable, "a subscription needs a websocket, or the header Accept: %s", streamType)
		}
		return x.serveEvents(ctx, op)
	}

	op.start(ctx)
	response, err := op.next()
	if err != nil {
		return err
	}
	if response == nil {
		return approval.Refuse(approval.Unavailable, "the request was cancelled before it ran; retry")
	}
	status := http.StatusOK
	if hasCode(response.Errors, approval.Unauthenticated) {
		status = http.StatusUnauthorized
	}
	x.reply(status, response)
	return nil
}

func (x *exchange) readParams(ctx context.Context) (*graphql.RawParams, error) {
	params := &graphql.RawParams{Headers: x.r.Header}
	switch {
	case x.r.Method != http.MethodGet && x.r.Method != http.MethodPost:
		x.w.Header().Set("Allow", allowedMethods)
		return nil, refuseRequest(http.StatusMethodNotAllowed, "use POST, or GET for a query")
	case x.accepts == accepted{}:
		return nil, refuseRequest(http.StatusNotAcceptable, "the Accept header must allow %s, %s or %s", responseType, jsonType, streamType)
	case x.r.ContentLength > limits.MaxRequestBytes || len(x.r.URL.RawQuery) > limits.MaxRequestBytes:
		return nil, limits.ErrTooLarge
	case x.r.Method == http.MethodGet:
		return params, x.readQueryString(ctx, params)
	case !isJSON(x.r.Header.Get("Content-Type")):
		return nil, refuseRequest(http.StatusUnsupportedMediaType, "send the request as UTF-8 with the header Content-Type: %s", jsonType)
	}
	return params, x.readBody(ctx, params)
}

func (x *exchange) readBody(ctx context.Context, params *graphql.RawParams) error {
	// Errors are ignored: a writer without deadlines, such as a test's recorder, cannot stall.
	control := http.NewResponseController(x.w)
	_ = control.SetReadDeadline(time.Now().Add(x.bounds.stallTimeout))
	body, err := x.hold.ReadAll(x.r.Body)
	if approval.CodeOf(err) == approval.Internal {
		return malformed("the request body did not arrive completely; send it again")
	}
	if err != nil {
		return err
	}
	_ = control.SetReadDeadline(time.Time{})
	return decode(ctx, body, params, x.hold)
}

func (x *exchange) readQueryString(ctx context.Context, params *graphql.RawParams) error {
	if err := x.hold.Grow(2 * len(x.r.URL.RawQuery)); err != nil {
		return err
	}
	values, err := url.ParseQuery(x.r.URL.RawQuery)
	if err != nil {
		return malformed("the query string is malformed: %v", err)
	}
	params.Query, params.OperationName = values.Get("query"), values.Get("operationName")
	for name, into := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := values.Get(name); text != "" {
			if err := decode(ctx, []byte(text), into, x.hold); err != nil {
				return err
			}
		}
	}
	return nil
}

// refuse sends the error reply for an operation that produced no data.
func (x *exchange) refuse(err error) {
	errs := x.present(x.r.Context(), err)
	status := x.statusOf(err, errs)
	if limited, ok := errors.AsType[*limits.RateError](err); ok {
		status = http.StatusTooManyRequests
		x.w.Header().Set("Retry-After", strconv.Itoa(int(limited.RetryAfter.Seconds())))
	} else if status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	x.reply(status, &graphql.Response{Errors: errs})
}

func (x *exchange) statusOf(err error, errs gqlerror.List) int {
	if request, ok := errors.AsType[*requestError](err); ok {
		return request.status
	}
	if errors.Is(err, limits.ErrTooLarge) {
		return http.StatusRequestEntityTooLarge
	}
	switch codeOf(errs[0]) { //nolint:exhaustive // All other codes share the statuses below.
	case approval.Unauthenticated:
		return http.StatusUnauthorized
	case approval.Forbidden:
		return http.StatusForbidden
	case approval.Unavailable:
		return http.StatusServiceUnavailable
	case approval.Internal:
		return http.StatusInternalServerError
	}
	// With application/json, a client cannot tell whether an error status came from
	// a proxy, so GraphQL over HTTP requires 200 for every well-formed request.
	if x.accepts.json == responseType {
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (x *exchange) reply(status int, response *graphql.Response) {
	body := takeBuffer()
	defer returnBuffer(body)

	contentType := jsonType + "; charset=utf-8"
	switch {
	case x.accepts.json == "" && status == http.StatusOK:
		contentType = streamType + "; charset=utf-8"
		writeNextEvent(body, response)
		body.WriteString(completeEvent)
	case x.accepts.json == responseType:
		contentType = responseType + "; charset=utf-8"
		fallthrough
	default:
		writeResponse(body, response)
	}

	header := x.w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Length", strconv.Itoa(body.Len()))
	if x.r.Method == http.MethodGet {
		header.Set("Cache-Control", "no-store")
	}
	if status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	x.w.WriteHeader(status)
	_ = x.write(body.Bytes(), func() time.Duration { return x.bounds.stallTimeout }) // If this fails, the client is gone.
}

// write sends data in chunks. The client must read each chunk within the timeout.
func (x *exchange) write(data []byte, timeout func() time.Duration) error {
	for chunk := range slices.Chunk(data, writeChunk) {
		_ = http.NewResponseController(x.w).SetWriteDeadline(time.Now().Add(timeout()))
		if _, err := x.w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}
