package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync/atomic"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/internal/service/turns"
)

// requestBytes is the memory that is reserved for every operation: a stack, buffers and a
// small response.
const requestBytes = 48 << 10

// credentials are the values that a caller sent to identify itself.
type credentials struct{ authorization, actAs string }

// An operation is a valid request on its way through the executor. Every
// transport takes the same steps: prepare, admit, start, then next until nil.
type operation struct {
	*graphql.OperationContext
	handler *Handler
	hold    *limits.Hold
	plan
	actor turns.Caller

	ctx       context.Context
	responses graphql.ResponseHandler
	meter     *limits.Meter
	endError  atomic.Pointer[error]
	parked    atomic.Bool
	// unchargedBytes is what has been read for the next response without being charged to it.
	unchargedBytes atomic.Int64
}

type operationKey struct{}

// EndStream makes err the last thing that a subscription sends. Call it with
// the context that the subscription's resolver got, and then close the channel;
// values already in the channel are sent first. It takes the place of gqlgen's
// AddSubscriptionError, and works on every transport.
func EndStream(ctx context.Context, err error) {
	if op, ok := ctx.Value(operationKey{}).(*operation); ok && err != nil {
		op.endError.CompareAndSwap(nil, &err)
	}
}

// Charge adds the bytes that a query has read to the size of its response, because a page
// of large rows fills memory even if few fields are selected. Streams and long polls read
// for an unlimited time, so they are not charged.
func Charge(ctx context.Context, bytes int) error {
	op, ok := ctx.Value(operationKey{}).(*operation)
	if !ok {
		return nil
	}
	if op.is(ast.Query) && !op.parked.Load() {
		return op.meter.Add(bytes)
	}
	if op.unchargedBytes.Add(int64(bytes)) > costlyResponseBytes {
		turns.MarkCostly(ctx)
	}
	return nil
}

// Park tells the transport that a resolver will now wait, as a long poll does,
// until it calls resume. Meanwhile the operation counts as a stream and not as a
// request in flight, so that waiting callers never use up the memory for decisions.
//
// The returned context ends with ctx, or with an UNAVAILABLE cause at shutdown or
// when the server holds too many streams. Use it only for waiting, and
// use ctx for work that must not be interrupted.
func Park(ctx context.Context) (waiting context.Context, resume func()) {
	waiting, cancel := context.WithCancelCause(ctx)
	op, ok := ctx.Value(operationKey{}).(*operation)
	if !ok {
		return waiting, func() { cancel(nil) }
	}
	stream, err := op.handler.openStream(op.actor, op.hold.Bytes())
	if err != nil {
		cancel(err)
		return waiting, func() {}
	}
	op.parked.Store(true)
	leavePace(ctx)
	op.hold.Release()
	stop := context.AfterFunc(op.handler.closing, func() { cancel(errShuttingDown) })
	return waiting, func() {
		op.parked.Store(false)
		stop()
		cancel(nil)
		stream.close()
	}
}

// decode reads one JSON value within the limits, and keeps the digits of its numbers.
func decode(ctx context.Context, data []byte, into any, hold *limits.Hold) error {
	if len(data) > costlyMessageBytes {
		return inCostlyTurn(ctx, func() error { return decodeNow(data, into, hold) })
	}
	return decodeNow(data, into, hold)
}

func decodeNow(data []byte, into any, hold *limits.Hold) error {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	memory, err := limits.CheckJSON(data)
	if err != nil {
		return err
	}
	if err := hold.Grow(memory); err != nil {
		return err
	}
	// The decoder would silently replace invalid bytes, which would change the text that is stored.
	if !utf8.Valid(data) {
		return malformed("the request is not valid UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			if mismatch.Field == "" {
				return malformed("expected a JSON object, not a JSON %s", mismatch.Value)
			}
			return malformed("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
		}
		return malformed("the request is not valid JSON: %v", err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return malformed("the request has extra text after its JSON object")
	}
	return nil
}

// prepare runs every check that does not depend on the caller.
func (h *Handler) prepare(ctx context.Context, params *graphql.RawParams, hold *limits.Hold) (*operation, error) {
	if h.closing.Err() != nil {
		return nil, errShuttingDown
	}
	if err := hold.Grow(requestBytes); err != nil {
		return nil, err
	}
	ctx = graphql.StartOperationTrace(ctx)
	doc, err := h.documents.find(ctx, h.queriesOf(ctx), params, hold)
	if err != nil {
		return nil, err
	}
	definition, err := doc.operation(params.OperationName)
	if err != nil {
		return nil, err
	}
	if err := readIntegers(h.documents.schema, definition, params.Variables); err != nil {
		return nil, err
	}
	params.Variables = doc.constants.withDefaults(definition, params.Variables)
	opCtx, problems := h.executor.CreateOperationContext(context.WithValue(ctx, preparedDocument{}, doc.ast), params)
	if problems != nil {
		if hasCode(problems, errcode.ValidationFailed) {
			return nil, withCode(errcode.ValidationFailed, problems...)
		}
		return nil, problems
	}
	maps.Copy(opCtx.Variables, doc.constants)
	opCtx.DisableIntrospection = false

	plan := doc.plans[definition]
	if err := plan.pages.Check(opCtx.Variables); err != nil {
		return nil, err
	}
	return &operation{OperationContext: opCtx, handler: h, hold: hold, plan: plan}, nil
}

func (op *operation) is(kind ast.Operation) bool { return op.Operation.Operation == kind }

// admit checks that the caller may run the operation now, and returns the operation's context.
func (op *operation) admit(caller identity) (context.Context, error) {
	op.actor = caller.actor
	switch admit := op.handler.config.Admit; {
	case op.introspection:
		return caller.ctx, nil
	case caller.err != nil || admit == nil:
		return caller.ctx, caller.err
	default:
		return admit(caller.ctx, op.OperationContext)
	}
}

// start runs a subscription's resolver. Queries and mutations run in next.
func (op *operation) start(ctx context.Context) {
	ctx = context.WithValue(ctx, operationKey{}, op)
	op.meter = limits.NewMeter(op.OperationContext, op.hold, op.introspection)
	op.takeTurns(ctx)
	op.responses, op.ctx = op.handler.executor.DispatchOperation(ctx, op.OperationContext)
}

// next waits for the next response. It returns neither a response nor an error
// when there are no more, or when the context is done.
func (op *operation) next() (*graphql.Response, error) {
	if op.is(ast.Subscription) {
		op.hold.Release() // A waiting subscription is not in flight.
	}
	op.unchargedBytes.Store(0)
	response := op.responses(op.ctx)
	if err := op.meter.Finish(); err != nil {
		return nil, err
	}
	switch {
	case response == nil:
		if err := op.endError.Load(); err != nil {
			return nil, *err
		}
	case response.Data == nil && len(response.Errors) > 0:
		return nil, response.Errors // Refused before execution, as by a subscription's resolver.
	}
	return response, nil
}

// stream sends every response, and returns the error that ended them, if any.
func (op *operation) stream(send func(*graphql.Response) error) (err error) {
	defer op.handler.recoverInto(op.ctx, &err)
	for {
		response, err := op.next()
		if err != nil {
			return err
		}
		if response == nil {
			return nil
		}
		if err := send(response); err != nil {
			return err
		}
		if !op.is(ast.Subscription) {
			return nil
		}
	}
}

// recoverInto, when deferred, turns a panic into an error.
func (h *Handler) recoverInto(ctx context.Context, err *error) {
	if cause := recover(); cause != nil {
		*err = h.config.Recover(ctx, cause)
	}
}

// writeResponse encodes a response. Its data is already JSON, so it is copied without
// being parsed.
func writeResponse(out *bytes.Buffer, response *graphql.Response) {
	out.WriteByte('{')
	if len(response.Errors) > 0 {
		out.WriteString(`"errors":`)
		writeJSON(out, response.Errors)
		if response.Data != nil {
			out.WriteByte(',')
		}
	}
	if response.Data != nil {
		out.WriteString(`"data":`)
		out.Write(response.Data)
	}
	if len(response.Extensions) > 0 {
		out.WriteString(`,"extensions":`)
		writeJSON(out, response.Extensions)
	}
	out.WriteByte('}')
}

func writeJSON(out *bytes.Buffer, value any) {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only an extension that is not JSON can cause this: a bug in the application.
	}
	out.Write(encoded)
}
