// Package testenv runs real servers for tests, in the test's own process or as
// processes of their own, and talks to them as a client would. A package that
// uses it has
//
//	func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
package testenv

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/store/storetest"
)

const (
	// AdminToken signs in as the built-in admin on every server of this package.
	AdminToken = "admin-token-for-tests"
	// Patience is the timeout for anything that a test waits for.
	Patience = 60 * time.Second

	anyPort = "127.0.0.1:0"
)

// Main runs a package's tests, and then removes its databases and the binary it built.
func Main(m *testing.M) int {
	defer func() { _ = os.RemoveAll(buildDir) }()
	return storetest.Main(m)
}

// Eventually waits until a condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Endpoint is the address of a server. Its clients keep working after a restart, even on a new port.
type Endpoint struct {
	t   testing.TB
	url atomic.Pointer[string]
	log output

	// These are set in an endpoint that InSpace returned.
	server     *Endpoint
	adminToken string
}

// URL is the server's root, without a trailing slash.
func (e *Endpoint) URL() string { return *cmp.Or(e.server, e).url.Load() }

// Log is all that the server has logged and printed so far.
func (e *Endpoint) Log() string { return cmp.Or(e.server, e).log.String() }

// addresses lists where to try listening: a restarted server takes its old port if that is still free.
func (e *Endpoint) addresses() []string {
	if e.url.Load() == nil {
		return []string{anyPort}
	}
	_, address, _ := strings.Cut(e.URL(), "://")
	return []string{address, anyPort}
}

// cleanUp stops the server when the test ends, and prints its log if the test failed.
func (e *Endpoint) cleanUp(stop func()) {
	e.t.Cleanup(func() {
		stop()
		if log := e.Log(); e.t.Failed() && log != "" {
			e.t.Logf("the server's log ends:\n%s", log[max(0, len(log)-4000):])
		}
	})
}

type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Server is a server in the test's process, with a clock that the test can move.
type Server struct {
	Endpoint
	config      app.Config
	ahead       atomic.Int64
	statements  atomic.Int64
	subscribers func() int
	stop        func() error // Nil while stopped.
}

// Each runs a subtest against a new server on each kind of database.
func Each(t *testing.T, test func(t *testing.T, s *Server), configure ...func(*app.Config)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, db string) { test(t, Start(t, db, configure...)) })
}

// Start serves a database until the test ends. There is no rate limit unless configure sets one.
func Start(t testing.TB, db string, configure ...func(*app.Config)) *Server {
	t.Helper()
	s := &Server{Endpoint: Endpoint{t: t}}
	s.config = app.Config{DB: db, AdminToken: AdminToken, Logger: slog.New(slog.NewTextHandler(&s.log, nil))}
	s.config.Store.Clock = func(now time.Time) time.Time { return now.Add(time.Duration(s.ahead.Load())) }
	s.config.Store.OnStatement = func() { s.statements.Add(1) }
	for _, change := range configure {
		change(&s.config)
	}
	s.cleanUp(s.Stop)
	s.Restart()
	return s
}

// Restart stops the server if it runs, and starts it again with the same clock offset.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	var server *app.Server
	var err error
	for _, s.config.Listen = range s.addresses() {
		if server, err = app.Open(context.Background(), s.config); err == nil {
			break
		}
	}
	if err != nil {
		s.t.Fatalf("start a server: %v", err)
	}
	s.url.Store(new(server.URL()))
	s.subscribers = server.Subscribers
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- server.Run(ctx) }()
	s.stop = func() error {
		cancel()
		return <-done
	}
}

// Stop shuts the server down as SIGTERM would.
func (s *Server) Stop() {
	if s.stop == nil {
		return
	}
	if err := s.stop(); err != nil {
		s.t.Errorf("stop the server: %v", err)
	}
	s.stop = nil
	// A call right after a restart could otherwise pick a connection that is closing.
	httpClient.CloseIdleConnections()
}

// Advance moves the server's clock forward.
func (s *Server) Advance(d time.Duration) { s.ahead.Add(int64(d)) }

// Subscribers counts the open subscriptions and the calls that are waiting for a commit.
func (s *Server) Subscribers() int { return s.subscribers() }

// Statements counts the SQL statements of the server's reads so far.
func (s *Server) Statements() int { return int(s.statements.Load()) }
