// Package app assembles a server from its parts, and has the commands that run one.
package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/quorate/quorate/graph"
	"github.com/quorate/quorate/graph/transport"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/background"
	"github.com/quorate/quorate/internal/service/feed"
	"github.com/quorate/quorate/internal/service/notify"
	"github.com/quorate/quorate/internal/service/slackbot"
	"github.com/quorate/quorate/internal/service/spaces"
	"github.com/quorate/quorate/internal/service/telemetry"
	"github.com/quorate/quorate/store"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// shutdownGrace is how long requests get to finish. Accepted commands are committed even after that.
	shutdownGrace = 15 * time.Second
	// flushGrace is how long the last traces get to reach their collector.
	flushGrace = 3 * time.Second
)

// Config describes a server.
type Config struct {
	Listen     string
	DB         string   // A SQLite path or a PostgreSQL URL or keywords.
	SpaceDBs   []string // Further databases for spaces, each as NAME=URL.
	AdminToken string
	OIDC       auth.OIDCConfig

	AllowedOrigins   []string
	RateLimit        int
	PrivateDirectory bool
	NoBackground     bool
	TLSCert, TLSKey  string

	Notify notify.Config // Its PublicURL defaults to the server's own URL.
	Slack  slackbot.Config

	Logger *slog.Logger
	Store  store.Options // Open sets its Logger to the one above.
}

// Server holds a port and a database. Run releases both when it returns.
type Server struct {
	config   Config
	listener net.Listener
	tls      *tls.Config // Nil for plain HTTP.
	store    *store.Store
	feed     *feed.Feed
	notifier *notify.Notifier
	auth     *auth.Authenticator
	spaces   *spaces.Set
	oidc     *auth.OIDC    // Nil without single sign-on.
	slack    *slackbot.Bot // Nil without Slack.
	metrics  *telemetry.Metrics
	traces   *telemetry.Traces
	demo     []demoLogin
}

// Open binds the port first and opens the database second, so that no database is created if the port
// is in use. Each error is one line, written for an operator.
func Open(ctx context.Context, config Config) (s *Server, err error) {
	config.Logger = slog.New(requestIDHandler{config.Logger.Handler()})
	config.Store.Logger = config.Logger
	config.Store.Charge = transport.Charge
	s = &Server{config: config, metrics: telemetry.NewMetrics()}
	if err := config.check(); err != nil {
		return nil, err
	}
	spaceDBs, err := parseSpaceDBs(config.SpaceDBs)
	if err != nil {
		return nil, err
	}
	if s.tls, err = loadTLS(config.TLSCert, config.TLSKey); err != nil {
		return nil, err
	}
	if s.traces, err = telemetry.NewTraces(ctx, config.Logger); err != nil {
		return nil, err
	}
	config.Store.OnCommand, config.Store.OnBatch = s.traces.Around(s.metrics.OnCommand), s.metrics.OnBatch
	if s.listener, err = listen(config.Listen); err != nil {
		return nil, err
	}
	if s.store, err = store.Open(ctx, config.DB, config.Store); err != nil {
		_ = s.listener.Close()
		return nil, err
	}
	s.feed = feed.New(s.store)
	s.oidc = auth.NewOIDC(s.store, config.OIDC, config.Logger)
	s.auth = auth.New(s.store, config.AdminToken, s.oidc)
	config.Notify.PublicURL = cmp.Or(config.Notify.PublicURL, s.URL())
	if s.notifier, err = notify.New(ctx, s.store, config.Notify, config.Logger); err != nil {
		return nil, errors.Join(err, s.close())
	}
	storage, err := s.store.Spaces(spaceDBs)
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	s.spaces = spaces.New(spaces.Config{Store: s.store, Auth: s.auth, Notifier: s.notifier, Storage: storage, Logger: config.Logger})
	s.metrics.Watch(s.store, s.Subscribers, func() int { return s.spaces.Counts().Open })
	if config.Slack.Enabled() {
		if s.slack, err = slackbot.New(ctx, s.store, config.Slack, config.Notify.PublicURL, config.Logger); err != nil {
			return nil, errors.Join(err, s.close())
		}
	}
	return s, nil
}

func (c *Config) check() error {
	switch {
	case c.RateLimit < 0:
		return errors.New("--rate-limit is negative; give the number of operations per second, or 0 for no limit")
	case c.DB == "":
		return errors.New("--db is empty; give the path of a SQLite file, or a postgres:// URL")
	}
	for _, origin := range c.AllowedOrigins {
		origin = strings.TrimSuffix(strings.TrimSpace(origin), "/")
		if origin != "*" && !isOrigin(origin) {
			return fmt.Errorf("--allow-origin %q is not a valid origin; give a scheme and one host, such as https://app.example.com, or * for all", origin)
		}
	}
	return cmp.Or(auth.CheckAdminToken(c.AdminToken), c.OIDC.Check(), c.Notify.Check(), c.Slack.Check())
}

// isOrigin reports whether text has the form that browsers send. Any other form
// would never match, and the mistake would show only in the browser.
func isOrigin(text string) bool {
	u, err := url.Parse(text)
	if err != nil {
		return false
	}
	return !strings.Contains(u.Host, "*") && strings.EqualFold(text, u.Scheme+"://"+u.Host)
}

func loadTLS(certFile, keyFile string) (*tls.Config, error) {
	switch {
	case certFile == "" && keyFile == "":
		return nil, nil
	case certFile == "" || keyFile == "":
		return nil, errors.New("--tls-cert and --tls-key must be used together; give both or neither")
	}
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

func listen(address string) (net.Listener, error) {
	// An empty address would mean every interface.
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("--listen %q is not a valid address; use HOST:PORT, such as %s", address, defaultListen)
	}
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is in use; stop what is listening there, or choose another port with --listen", address)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot serve on %s: %w", address, err)
	}
	return listener, nil
}

func (s *Server) address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// URL is where the server can be reached from its own machine, without a trailing slash.
func (s *Server) URL() string {
	scheme, host := "http", s.address().IP.String()
	if s.tls != nil {
		scheme = "https"
	}
	if s.address().IP.IsUnspecified() {
		host = "localhost"
	}
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(s.address().Port))
}

// Subscribers counts the open subscriptions and the calls that are waiting for a commit.
func (s *Server) Subscribers() int { return s.feed.Subscribers() + s.spaces.Counts().Subscribers }

// close releases the port, waits for accepted commands to commit, and closes the database.
func (s *Server) close() error {
	_ = s.listener.Close() // If the server ran, the listener is closed already.
	s.feed.Close()
	ctx, cancel := context.WithTimeout(context.Background(), flushGrace)
	defer cancel()
	defer s.traces.Close(ctx)
	var spacesErr error
	if s.spaces != nil {
		spacesErr = s.spaces.Close()
	}
	return errors.Join(spacesErr, s.store.Close())
}

// Run serves until ctx ends. It then closes streams in a way that tells clients to resume, answers the
// requests that it has accepted, and closes the database.
func (s *Server) Run(ctx context.Context) error {
	config, log := s.config, s.config.Logger
	api, mux := s.newAPI(), http.NewServeMux()
	for pattern, handler := range s.routes(api) {
		mux.Handle(pattern, handler)
	}
	// There is no read or write timeout: waitForTask and streams stay open for a long time, and the API sets deadlines of its own.
	server := &http.Server{
		Handler:           logRequests(log, mux),
		TLSConfig:         s.tls,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var running sync.WaitGroup
	var failure error
	running.Go(func() {
		defer stop()
		if err := s.serve(server); !errors.Is(err, http.ErrServerClosed) {
			failure = fmt.Errorf("stopped serving: %w", err)
		}
	})
	if s.oidc != nil {
		running.Go(func() { s.oidc.Prepare(ctx) })
	}
	if !config.NoBackground {
		running.Go(func() { background.Run(ctx, s.store, log) })
		running.Go(func() { s.notifier.Run(ctx) })
		running.Go(func() { s.spaces.Run(ctx) })
		if s.slack != nil {
			running.Go(func() { s.slack.Run(ctx) })
		}
	}

	<-ctx.Done()
	log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	streamsErr := api.Shutdown(grace)
	if err := errors.Join(streamsErr, server.Shutdown(grace)); err != nil {
		log.Warn("aborting requests that did not finish in time", "grace", shutdownGrace)
		_ = server.Close()
	}
	running.Wait()
	return errors.Join(failure, s.close())
}

func (s *Server) newAPI() *transport.Handler {
	return graph.NewHandler(graph.Config{
		Store: s.store, Feed: s.feed, Auth: s.auth, Spaces: s.spaces, Logger: s.config.Logger,
		AllowedOrigins: s.config.AllowedOrigins, RateLimit: s.config.RateLimit, PrivateDirectory: s.config.PrivateDirectory,
	})
}

func (s *Server) serve(server *http.Server) error {
	if s.tls != nil {
		return server.ServeTLS(s.listener, "", "")
	}
	return server.Serve(s.listener)
}
