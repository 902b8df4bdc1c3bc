package transport

import (
	"net/http"
	"net/url"
	"strings"
)

const allowedMethods = "GET, POST, OPTIONS"

// origins is the set of other origins whose pages may use the API.
type origins map[string]bool

func newOrigins(allowed []string) origins {
	set := origins{}
	for _, origin := range allowed {
		set[strings.ToLower(strings.TrimSuffix(strings.TrimSpace(origin), "/"))] = true
	}
	return set
}

// permits passes programs, which send no Origin, the server's own pages, and listed origins.
func (o origins) permits(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || o["*"] || o[strings.ToLower(origin)] {
		return true
	}
	page, err := url.Parse(origin)
	return err == nil && strings.EqualFold(page.Host, r.Host)
}

// share lets a permitted page read the response. Tokens travel in a header and
// never in cookies, so credentials are not allowed.
func (o origins) share(w http.ResponseWriter, r *http.Request) {
	if len(o) == 0 {
		return
	}
	w.Header().Add("Vary", "Origin")
	if origin := r.Header.Get("Origin"); origin != "" && o.permits(r) {
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After, X-Request-Id")
	}
}

func (o origins) preflight(w http.ResponseWriter, r *http.Request) {
	if !o.permits(r) {
		http.Error(w, "this origin may not call the API; list it with --allow-origin", http.StatusForbidden)
		return
	}
	o.share(w, r)
	header := w.Header()
	header.Set("Allow", allowedMethods)
	header.Set("Access-Control-Allow-Methods", allowedMethods)
	// Clients add headers of their own, for tracing and to name themselves.
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}
