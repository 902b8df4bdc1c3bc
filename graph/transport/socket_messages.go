package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gorilla/websocket"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/internal/core/approval"
)

const maxIDBytes = 256

// running is an operation that a client started on a socket.
type running struct {
	id, quotedID string
	cancel       context.CancelFunc
	stopped      atomic.Bool
	mutation     bool // Guarded by the socket's mu.
}

// receive handles one message. It does so on a goroutine of its own, because
// decoding and signing in grow a stack that the reader would keep while idle.
func (s *socket) receive(frame io.Reader) {
	handled := make(chan struct{})
	go func() {
		defer close(handled)
		if err := s.handle(frame); err != nil {
			s.closeFor(err)
		}
	}()
	<-handled
}

func (s *socket) handle(frame io.Reader) (err error) {
	defer s.recoverInto(s.ctx, &err)
	hold := s.memory.HoldFor(s.actor)
	defer hold.Release()

	data, err := hold.ReadAll(frame)
	if approval.CodeOf(err) == approval.Internal {
		return nil // The connection broke, which the next read reports.
	}
	if err != nil {
		return err
	}
	var m message
	if err := decode(s.turns.For(s.ctx, s.actor), data, &m, hold); err != nil {
		return err
	}

	switch {
	case m.Type == "connection_init":
		return s.initialize(&m)
	case m.Type == s.subprotocol.subscribe:
		return s.subscribe(&m, hold)
	case m.Type == s.subprotocol.stop:
		s.stop(m.ID)
	case m.Type == "connection_terminate" && s.subprotocol.legacy:
		s.close(websocket.CloseNormalClosure, "")
	case m.Type == "ping" && !s.subprotocol.legacy:
		_ = s.send("", "pong", nil)
	case m.Type == "pong" && !s.subprotocol.legacy:
	default:
		return malformed("%.40q is not a valid client message type", m.Type)
	}
	return nil
}

func (s *socket) initialize(m *message) error {
	if s.acknowledged.Load() {
		s.close(closeRepeatedInit, "Too many initialisation requests")
		return nil
	}
	s.initTimer.Stop()
	caller, ok := m.credentials(s.caller)
	if !ok {
		return malformed("authorization and actAs must be strings")
	}
	s.caller = caller

	if caller == (credentials{}) {
		// Without a token, a connection can only read the schema. Give it time for that.
		s.initTimer = time.AfterFunc(s.bounds.stallTimeout, func() {
			s.closeFor(approval.Refuse(approval.Unauthenticated, "send a token as `authorization` in connection_init"))
		})
	} else {
		ctx, err := s.config.Authenticate(s.ctx, caller.authorization, caller.actAs)
		if err != nil {
			return err
		}
		s.actor = s.config.Caller(ctx)
		if err := s.stream.hold.Assign(s.actor); err != nil {
			return err
		}
		s.stopWatch = s.config.Watch(ctx, func(err error) { go s.closeFor(err) })
	}

	s.acknowledged.Store(true)
	_ = s.send("", "connection_ack", nil)
	if s.subprotocol.legacy {
		_ = s.send("", "ka", nil)
	}
	return nil
}

// subscribe starts an operation. It returns an error only when the message
// breaks the protocol; a refused operation is reported under its id.
func (s *socket) subscribe(m *message, decoded *limits.Hold) error {
	if !s.acknowledged.Load() {
		s.close(closeUnauthorized, "Unauthorized")
		return nil
	}
	params, ok := m.params()
	if !ok || m.ID == "" || len(m.ID) > maxIDBytes {
		return malformed("%s needs an id of at most %d bytes and a payload with a query", m.Type, maxIDBytes)
	}
	quotedID, _ := json.Marshal(m.ID) // A string always encodes.
	ctx, cancel := context.WithCancel(s.ctx)
	r := &running{id: m.ID, quotedID: string(quotedID), cancel: cancel}

	s.mu.Lock()
	_, duplicate := s.running[r.id]
	if !duplicate {
		s.running[r.id] = r
	}
	count := len(s.running)
	s.mu.Unlock()

	switch {
	case duplicate:
		cancel()
		s.close(closeDuplicateID, "Subscriber for "+r.id+" already exists")
	case count > limits.MaxOperations:
		s.sendLastMessage(r, limits.ErrTooManyOperations)
	default:
		s.launch(ctx, r, params, decoded.Move())
	}
	return nil
}

// launch runs an operation in the background. A subscription's resolver has
// returned before the next message is read, so a mutation or a ping that follows
// it on the socket finds it listening.
func (s *socket) launch(ctx context.Context, r *running, params *graphql.RawParams, hold *limits.Hold) {
	op, done, err := s.begin(ctx, r, params, hold)
	if err != nil {
		hold.Release()
		s.sendLastMessage(r, err)
		return
	}
	go func() {
		defer done()
		defer hold.Release()
		s.sendLastMessage(r, op.stream(func(response *graphql.Response) error { return s.sendNext(r, response) }))
	}()
}

// begin starts an operation, which counts against the limits until done is called.
func (s *socket) begin(ctx context.Context, r *running, params *graphql.RawParams, hold *limits.Hold) (op *operation, done func(), err error) {
	defer s.recoverInto(ctx, &err)
	caller := s.identify(ctx, s.caller)
	if op, err = s.prepare(caller.ctx, params, hold); err != nil {
		return nil, nil, err
	}
	if ctx, err = op.admit(caller); err != nil {
		return nil, nil, err
	}
	op.start(ctx)
	if !op.is(ast.Mutation) {
		// A subscription keeps its document and variables, but no request buffers.
		stream, err := s.openStream(op.actor, hold.Bytes()-requestBytes)
		return op, stream.close, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Err() != nil {
		return nil, nil, errShuttingDown
	}
	r.mutation = true
	s.mutations.Add(1)
	return op, s.mutations.Done, nil
}

func (s *socket) sendNext(r *running, response *graphql.Response) error {
	if r.stopped.Load() {
		return context.Canceled
	}
	return s.send(r.quotedID, s.subprotocol.next, func(out *bytes.Buffer) { writeResponse(out, response) })
}

// stop ends an operation at the client's request. Its id can be reused immediately.
func (s *socket) stop(id string) {
	s.mu.Lock()
	r := s.running[id]
	delete(s.running, id)
	s.mu.Unlock()
	if r == nil {
		return
	}
	r.stopped.Store(true)
	r.cancel()
	if s.subprotocol.legacy {
		_ = s.send(r.quotedID, "complete", nil)
	}
}

// sendLastMessage sends an operation's last message: `error` or `complete`, never both.
// It sends neither when the server is ending the connection, as either would
// tell the client not to resume.
func (s *socket) sendLastMessage(r *running, err error) {
	s.mu.Lock()
	current, mutation := s.running[r.id] == r, r.mutation
	if current {
		delete(s.running, r.id)
	}
	s.mu.Unlock()
	r.cancel()
	if !current {
		return // The client has stopped the operation.
	}
	if s.ctx.Err() != nil {
		return // The connection is closing.
	}
	if s.closing.Err() != nil && !mutation {
		return // The client will resume after the shutdown.
	}
	if err == nil {
		_ = s.send(r.quotedID, "complete", nil)
		return
	}

	errs := s.present(s.ctx, err)
	if hasCode(errs, approval.Unauthenticated) && s.caller != (credentials{}) {
		s.closeFor(errs) // The client may have a newer token to reconnect with.
		return
	}
	_ = s.send(r.quotedID, "error", func(out *bytes.Buffer) {
		if s.subprotocol.legacy {
			writeJSON(out, errs[0])
		} else {
			writeJSON(out, errs)
		}
	})
}
