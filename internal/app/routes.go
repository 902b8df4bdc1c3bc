package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/quorate/quorate/graph/playground"
	"github.com/quorate/quorate/graph/transport"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/scim"
	"github.com/quorate/quorate/store"
	"github.com/quorate/quorate/web"
)

const readyTimeout = 3 * time.Second

// routes returns the handler of each pattern.
func (s *Server) routes(api *transport.Handler) map[string]http.Handler {
	files := api.FileRoutes()
	routes := map[string]http.Handler{
		"/graphql":                   s.traces.Handler(api),
		"/files":                     files,
		"/files/":                    files,
		scim.Path + "/":              scim.NewHandler(s.store, s.spaces, cmp.Or(s.config.Notify.PublicURL, s.URL()), s.config.Logger),
		playground.Path:              playground.Handler(),
		playground.Path + "/":        playground.Handler(),
		"GET /healthz":               http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }),
		"GET /readyz":                http.HandlerFunc(s.serveReadiness),
		"GET /metrics":               s.metrics.Handler(),
		"GET /config.json":           http.HandlerFunc(s.serveConsoleConfig),
		"GET /.well-known/jwks.json": http.HandlerFunc(s.serveReceiptKeys),
		"/":                          web.Handler(),
	}
	if s.oidc != nil {
		routes[auth.SessionPath] = s.oidc.SessionRoutes()
	}
	return routes
}

func (s *Server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	if err := s.store.Ping(ctx); err != nil {
		s.config.Logger.WarnContext(ctx, "not ready", "cause", err)
		reason := "the database is not available"
		if errors.Is(err, store.ErrFormatChanged) {
			reason = "the database is in the format of another release; replace this server"
		}
		http.Error(w, reason, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// consoleConfig tells the console how people sign in.
type consoleConfig struct {
	Demo []demoLogin  `json:"demo"`
	OIDC *auth.Client `json:"oidc"`
}

func (s *Server) serveConsoleConfig(w http.ResponseWriter, r *http.Request) {
	var config consoleConfig
	// Another website can point its own name at a loopback address (DNS rebinding), but it cannot forge
	// the Host header.
	if !s.address().IP.IsLoopback() || auth.IsLoopbackHost(r.Host) {
		config.Demo = s.demo
	}
	if s.oidc != nil {
		config.OIDC = s.oidc.Client()
	}
	serveJSON(w, config)
}

func serveJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = json.NewEncoder(w).Encode(value) // Fails only when the caller has disconnected.
}

func (s *Server) serveReceiptKeys(w http.ResponseWriter, r *http.Request) {
	name := approval.DefaultSpace
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil || len(query["space"]) > 1 {
		http.Error(w, "name one space, as in ?space=NAME", http.StatusBadRequest)
		return
	}
	// A blank name finds no space. It is probably an unset variable, and the default space's keys would be the wrong ones to trust.
	if query.Has("space") {
		name = approval.Normalize(query.Get("space"))
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	var keys []receipt.Key
	err = s.spaces.Use(r.Context(), name, func(space *store.Store) (err error) {
		keys, err = space.SigningKeys(r.Context())
		return err
	})
	if approval.CodeOf(err) == approval.NotFound {
		http.Error(w, "there is no such space", http.StatusNotFound)
		return
	}
	if err != nil {
		s.config.Logger.WarnContext(r.Context(), "cannot read the keys that sign receipts", "cause", err)
		http.Error(w, "the database is not available", http.StatusServiceUnavailable)
		return
	}
	serveJSON(w, receipt.PublicKeys(keys))
}
