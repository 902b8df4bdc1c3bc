package app_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

const invoiceWorkflow = `
name: invoice
fields: {scan: file}
steps:
  - name: review
    seats: {approver: [ana]}
    gates: [{to: paid, need: [{role: approver, approvals: 1}]}]
  - {name: paid, outcome: approved}
`

// spaceRequests has, for each route, requests that might show what a space holds. Those that
// begin with "!" do show it to that space's own admin.
var spaceRequests = map[string][]string{
	"/graphql":                   {`!GET /graphql?query={tasks{nodes{title}}}`},
	"/files":                     {"POST /files?name=a.txt"},
	"/files/":                    {"!GET /files/TASK/SHA"},
	"/scim/v2/":                  {"!GET /scim/v2/Users", "!GET /scim/v2/Users/ana", "!GET /scim/v2/Groups", "DELETE /scim/v2/Users/nobody"},
	"/playground":                {"GET /playground"},
	"/playground/":               {"GET /playground/"},
	"GET /healthz":               {"GET /healthz"},
	"GET /readyz":                {"GET /readyz"},
	"GET /metrics":               {"GET /metrics"},
	"GET /config.json":           {"GET /config.json"},
	"GET /.well-known/jwks.json": {"GET /.well-known/jwks.json?space=rival"},
	"/":                          {"GET /", "GET /tasks/TASK"},
}

func sendAs(e *testenv.Endpoint, token, request, body string) string {
	method, path, _ := strings.Cut(request, " ")
	r := must(http.NewRequest(method, e.URL()+path, strings.NewReader(body)))
	r.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(r)
	if err != nil {
		panic(err)
	}
	defer reply.Body.Close()
	return string(must(io.ReadAll(reply.Body)))
}

func TestEveryRouteIsTriedAcrossSpaces(t *testing.T) {
	t.Parallel()
	s := must(app.Open(t.Context(), app.Config{Listen: "127.0.0.1:0", DB: storetest.SQLite(t), Logger: slog.New(slog.DiscardHandler)}))
	defer func() { _ = app.Close(s) }()
	for _, pattern := range app.RoutePatterns(s) {
		if spaceRequests[pattern] == nil {
			t.Errorf("the route %s is not in spaceRequests; say how it could show another space's data", pattern)
		}
	}
}

func TestNoRouteReachesAnotherSpace(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		const secret = "classified"
		// SCIM takes only tokens with the DIRECTORY scope.
		tokenFor := func(e *testenv.Endpoint, route string) string {
			if route == "/scim/v2/" {
				return e.Token("admin", testenv.Vars{"scopes": []string{"DIRECTORY"}}).Token
			}
			return e.Admin().Token
		}
		acme, rival := s.Space("acme"), s.Space("rival")
		rival.Workflow(invoiceWorkflow)
		for _, pair := range [][2]*testenv.Endpoint{{acme, rival}, {acme, &s.Endpoint}, {&s.Endpoint, rival}} {
			target, outside := pair[0], pair[1]
			target.Actor("ana", testenv.Vars{"name": secret})
			target.Group(secret, "ana")
			target.Workflow(invoiceWorkflow)
			var file map[string]any
			if err := json.Unmarshal([]byte(sendAs(target, target.Admin().Token, "POST /files?name=scan.pdf", secret)), &file); err != nil {
				t.Fatal(err)
			}
			input := testenv.Vars{"workflow": "invoice", "title": secret, "data": testenv.Vars{"scan": file}}
			ids := strings.NewReplacer("TASK", target.Admin().CreateTask("invoice", input).Text("id"), "SHA", file["sha256"].(string))
			// Knowing a file's hash must not be enough to attach it.
			rival.Admin().MutationRefused("INVALID_INPUT", "createTask", input)

			for route, requests := range spaceRequests {
				for _, request := range requests {
					request, shows := strings.CutPrefix(ids.Replace(request), "!")
					if reply := sendAs(outside, tokenFor(outside, route), request, ""); strings.Contains(reply, secret) {
						t.Errorf("%s gave an outsider %.300s", request, reply)
					}
					if reply := sendAs(target, tokenFor(target, route), request, ""); shows && !strings.Contains(reply, secret) {
						t.Errorf("%s gave the space's own admin only %.300s", request, reply)
					}
				}
			}
		}
	})
}

func TestAReceiptNamesItsSpaceAndVerifiesOnlyWithThatSpacesKeys(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		acme := s.Space("acme")
		s.Space("rival")
		ana := acme.Actor("ana")
		acme.Workflow(paymentWorkflow)
		signed := ana.Task(ana.Decide(acme.Admin().CreateTask("pay"), "APPROVE").Text("id"), "receipt").Text("receipt")
		for query, want := range map[string]int{
			"": 200, "?space=default": 200, "?space=rival": 200, "?space=acme": 200,
			"?space=": 404, "?space=none": 404, "?space=acme&space=rival": 400, "?space=acme;x": 400,
		} {
			status, keys := get(http.DefaultClient, s.URL()+"/.well-known/jwks.json"+query, "")
			if status != want {
				t.Errorf("%q gave status %d, want %d", query, status, want)
			}
			if status != http.StatusOK {
				continue
			}
			var set jose.JSONWebKeySet
			if err := json.Unmarshal([]byte(keys), &set); err != nil {
				t.Fatal(err)
			}
			claims, err := receipt.Verify(signed, set, receipt.Policy{Space: "acme"}, time.Now())
			if verified := err == nil && claims.Space == "acme"; verified != (query == "?space=acme") {
				t.Errorf("the keys at %q gave %+v, %v", query, claims, err)
			}
		}
	})
}
