package plain

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/ast"
)

// Serve listens on a free loopback port, which it writes to out, and serves until the process ends.
func Serve(out io.Writer) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := handler.New(NewExecutableSchema(Config{Resolvers: &hub{subscribers: map[chan *TaskEvent]bool{}}}))
	server.AddTransport(transport.Websocket{})
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](100))
	fmt.Fprintf(out, "http://%s\n", listener.Addr())
	return http.Serve(listener, server)
}

// hub hands each comment to every subscriber's channel.
type hub struct {
	mu          sync.Mutex
	cursor      int
	subscribers map[chan *TaskEvent]bool
}

func (h *hub) Query() QueryResolver               { return h }
func (h *hub) Mutation() MutationResolver         { return h }
func (h *hub) Subscription() SubscriptionResolver { return h }

func (h *hub) Ok(context.Context) (bool, error) { return true, nil }

func (h *hub) AddComment(_ context.Context, input AddCommentInput) (*Payload, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cursor++
	event := &TaskEvent{Cursor: strconv.Itoa(h.cursor), Type: "TASK_COMMENTED", At: time.Now().UTC(), TaskID: &input.TaskID, Comment: &input.Comment}
	for subscriber := range h.subscribers {
		select {
		case subscriber <- event:
		default: // Lost, which the benchmark would notice.
		}
	}
	return &Payload{Changed: true}, nil
}

func (h *hub) Events(ctx context.Context, _ *EventFilter) (<-chan *TaskEvent, error) {
	events := make(chan *TaskEvent, 256)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subscribers[events] = true
	context.AfterFunc(ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.subscribers, events)
	})
	return events, nil
}
