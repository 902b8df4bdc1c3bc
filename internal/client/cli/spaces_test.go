package cli

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store"
	"github.com/quorate/quorate/store/storetest"
)

func TestSpacesFromCreationToDeletion(t *testing.T) {
	r := newFixture(t)
	r.tokens["first"] = r.ok("admin", "space", "create", "Acme")
	r.tokens["second"] = r.ok("admin", "space", "token", "acme")
	equal(t, r.ok("admin", "space", "list", "--json"), `[{"name":"acme","database":null},{"name":"default","database":null}]`)
	contains(t, strings.Join(strings.Fields(r.ok("first", "whoami")), " "), "Space acme")
	contains(t, r.ok("second", "whoami", "--json"), `"id":"admin"`, `"space":"acme"`)
	equal(t, strings.Contains(r.ok("admin", "whoami", "--json"), "space"), false)

	r.start("admin", "space", "create", "acme").exits(1).says("already a space")
	r.start("admin", "space", "create", "other", "--database", "").exits(1).says("--database is empty")
	r.start("admin", "space", "token", "nobody").exits(1).says("NOT_FOUND")
	r.start("first", "space", "list").exits(1).says("FORBIDDEN")
	r.feed("acme\n", "admin", "space", "delete", "acme").exits(1).says("add --yes")
	r.ok("first", "whoami")
	equal(t, r.ok("admin", "space", "delete", "acme", "--yes"), "Removed the space acme.")
	r.start("first", "whoami").exits(1).says("UNAUTHENTICATED")
}

func TestWhoamiWorksWithAServerThatHasNoSpaces(t *testing.T) {
	r := newFixture(t)
	want := r.ok("ana", "whoami")
	target, _ := url.Parse(r.url)
	forward := httputil.NewSingleHostReverseProxy(target)
	// The server answers a field that it does not have as version 1.0 answers this one.
	older := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte("space"), []byte("other"))))
		forward.ServeHTTP(w, request)
	}))
	defer older.Close()
	r.url = older.URL
	equal(t, r.ok("ana", "whoami"), want)
}

func TestPruningASpaceLeavesTheAuditCleanAndOtherSpacesAlone(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		r := fixtureFor(t, testenv.Start(t, db))
		acme := r.server.Space("acme")
		r.tokens["acme"] = acme.Admin().Token
		acme.Workflow(`{name: instant, steps: [{name: start, gates: [{to: done}]}, {name: done, outcome: done}]}`)
		acme.Admin().CreateTask("instant")
		acme.Admin().CreateTask("instant")
		after, _ := r.withOldTasks(1)
		r.start("acme", "prune", "--closed-before", after).exits(0).prints("Deleted 2 tasks")

		results, err := store.AuditSpaces(t.Context(), db, store.AuditOptions{})
		equal(t, err, nil)
		equal(t, len(results), 2)
		for _, result := range results {
			equal(t, result.Err, nil)
			equal(t, result.Fault, "")
			equal(t, result.Deleted, map[string]int{"acme": 2}[result.Space])
		}
	})
}
