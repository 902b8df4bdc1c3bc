package transport

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/turns"
)

// maxCloseReason is the number of bytes that fit in a control frame after the close code.
const maxCloseReason = 123

// A socket is one websocket connection. While idle it costs one goroutine,
// which reads, and one for each subscription.
type socket struct {
	*Handler
	stream      stream
	conn        *websocket.Conn
	outbox      *outbox
	subprotocol *subprotocol
	ctx         context.Context
	cancel      context.CancelFunc

	// Only the reading goroutine sets these, before it starts any operation.
	caller    credentials
	actor     turns.Caller
	initTimer *time.Timer
	stopWatch func()

	acknowledged atomic.Bool
	closeOnce    sync.Once
	writing      sync.Mutex // gorilla allows one writer at a time.

	mu              sync.Mutex
	running         map[string]*running
	mutations       sync.WaitGroup
	heartbeat       *time.Timer
	disconnectTimer *time.Timer
}

func newUpgrader(allowed origins) websocket.Upgrader {
	return websocket.Upgrader{
		ReadBufferSize:  512,
		WriteBufferPool: &sync.Pool{},
		Subprotocols:    []string{currentSubprotocol, legacySubprotocol},
		CheckOrigin:     allowed.allows,
	}
}

func (h *Handler) serveWebsocket(w http.ResponseWriter, r *http.Request) {
	stream, err := h.openStream(turns.Caller{}, 0)
	if err != nil {
		(&exchange{Handler: h, w: w, r: r}).refuse(err)
		return
	}
	out := &outbox{bounds: &h.bounds}
	conn, err := h.upgrader.Upgrade(outboxHijacker{w, out}, r, nil)
	if err != nil { // Upgrade has replied.
		stream.close()
		return
	}
	s := &socket{
		Handler: h, stream: stream, conn: conn, outbox: out, subprotocol: subprotocols[conn.Subprotocol()],
		caller: credentialsOf(r), stopWatch: func() {}, running: map[string]*running{},
	}
	s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(r.Context()))
	// Returning frees the HTTP server's goroutine, its buffers and the request.
	go s.serve()
}

func (s *socket) serve() {
	defer s.stream.close()
	defer s.finish()
	defer context.AfterFunc(s.closing, s.closeForShutdown)()

	s.initTimer = time.AfterFunc(s.bounds.init, func() { s.close(closeInitTimeout, "Connection initialisation timeout") })
	s.mu.Lock()
	s.heartbeat = time.AfterFunc(s.bounds.heartbeat(), s.ping)
	s.mu.Unlock()
	s.conn.SetPongHandler(func(string) error {
		s.outbox.extendReadDeadline()
		return nil
	})
	if s.subprotocol == nil {
		s.close(closeBadSubprotocol, "Subprotocol not acceptable")
	}

	// Reading continues after close, until the peer answers. Disconnecting with
	// unread bytes would reset the connection and could lose the close code.
	for {
		s.outbox.extendReadDeadline()
		_, frame, err := s.conn.NextReader()
		if err != nil {
			return
		}
		if s.ctx.Err() == nil {
			s.receive(frame)
		}
	}
}

func (s *socket) finish() {
	s.close(websocket.CloseGoingAway, "")
	s.stopWatch()
	s.outbox.drain()
	s.conn.Close()

	s.initTimer.Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heartbeat.Stop()
	s.disconnectTimer.Stop()
}

// close cancels every operation, sends the close code after what is queued, and
// disconnects when the peer answers or times out. It does not wait for the peer.
func (s *socket) close(code int, reason string) {
	s.closeOnce.Do(func() {
		s.cancel()
		s.mu.Lock()
		s.disconnectTimer = time.AfterFunc(s.bounds.closeTimeout, func() { s.conn.Close() })
		s.mu.Unlock()
		s.outbox.unblockWriters()
		frame := websocket.FormatCloseMessage(code, shorten(reason, maxCloseReason))
		_ = s.conn.WriteControl(websocket.CloseMessage, frame, time.Time{}) // The peer may be gone.
	})
}

// closeFor closes with the code that tells a client whether to try again.
func (s *socket) closeFor(err error) {
	problem := s.present(s.ctx, err)[0]
	code := closeInternal
	switch codeOf(problem) { //nolint:exhaustive // All other codes close with closeInternal.
	case approval.Unauthenticated, approval.Forbidden:
		code = closeForbidden
	case approval.Unavailable:
		code = websocket.CloseTryAgainLater
	case approval.InvalidInput, approval.LimitExceeded:
		code = closeBadRequest
	}
	if errors.Is(err, limits.ErrTooLarge) {
		code = websocket.CloseMessageTooBig
	}
	if s.subprotocol.legacy && !s.acknowledged.Load() {
		_ = s.send("", "connection_error", func(out *bytes.Buffer) { writeJSON(out, problem) })
	}
	s.close(code, string(codeOf(problem))+": "+problem.Message)
}

// closeForShutdown closes for a shutdown, once running mutations have been answered.
func (s *socket) closeForShutdown() {
	s.mu.Lock() // No mutation starts after this.
	for _, op := range s.running {
		if !op.mutation {
			op.cancel()
		}
	}
	s.mu.Unlock()
	s.mutations.Wait()
	s.close(websocket.CloseGoingAway, "the server is shutting down; reconnect and resume")
}

// ping sends a heartbeat. Every client that is reading answers it automatically.
func (s *socket) ping() {
	if s.conn.WriteControl(websocket.PingMessage, nil, time.Time{}) != nil {
		return
	}
	if s.acknowledged.Load() && s.subprotocol.legacy {
		_ = s.send("", "ka", nil)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		s.heartbeat.Reset(s.bounds.heartbeat())
	}
}

// send queues one message, and waits while the peer is behind. The id is empty
// or already JSON. An error means that the connection is closing.
func (s *socket) send(quotedID, kind string, payload func(*bytes.Buffer)) error {
	out := takeBuffer()
	defer returnBuffer(out)
	out.WriteByte('{')
	if quotedID != "" {
		out.WriteString(`"id":`)
		out.WriteString(quotedID)
		out.WriteByte(',')
	}
	out.WriteString(`"type":"`)
	out.WriteString(kind)
	out.WriteByte('"')
	if payload != nil {
		out.WriteString(`,"payload":`)
		payload(out)
	}
	out.WriteByte('}')

	s.writing.Lock()
	defer s.writing.Unlock()
	return s.conn.WriteMessage(websocket.TextMessage, out.Bytes())
}
