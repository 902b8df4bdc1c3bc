package compat

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store"
	"github.com/quorate/quorate/store/storetest"
)

// A fixture is the folder of one release.
type fixture string

func (f fixture) read(name string) []byte { return must(os.ReadFile(filepath.Join(string(f), name))) }

func eachRelease(t *testing.T, test func(t *testing.T, f fixture)) {
	for _, release := range must(os.ReadDir("testdata")) {
		t.Run(release.Name(), func(t *testing.T) { test(t, fixture(filepath.Join("testdata", release.Name()))) })
	}
}

func TestAReleasedMigrationIsNeverEdited(t *testing.T) {
	eachRelease(t, func(t *testing.T, f fixture) {
		for line := range strings.Lines(string(f.read("migrations.sha256"))) {
			if !slices.Contains(migrationSums(), line) {
				t.Errorf("%s was edited or removed; put it back and add a new migration", strings.Fields(line)[1])
			}
		}
	})
}

func TestAReleasedDatabaseOpensWithAllItsData(t *testing.T) {
	eachRelease(t, func(t *testing.T, f fixture) {
		storetest.Each(t, func(t *testing.T, db string) {
			var r recording
			check(t, json.Unmarshal(f.read(kindOf(db)+".json"), &r))
			f.load(t, db)

			s := testenv.Start(t, db, noBackground, loopbackWebhooks)
			s.Advance(time.Until(r.At))
			findEveryTask(t, s)
			for name, space := range r.withSpaces() {
				space.compareAnswers(t, s)
				space.compareFiles(t, s)
				audit(t, s, db, name, space.Receipts)
			}
			delivered := r.redirectWebhook(t, s)
			s.Stop()

			// Every timer, lease and delegation has expired by then, whatever today's date.
			s = testenv.Start(t, db, loopbackWebhooks)
			s.Advance(10 * 365 * 24 * time.Hour)
			testenv.Eventually(t, "the pending delivery arrives, signed with the old secret", delivered.Load)
			for name, space := range r.withSpaces() {
				for id, want := range space.Outcomes {
					task := space.finish(t, s, id)
					if task.Text("outcome") != want {
						t.Errorf("want %s, got %s", want, task)
					} else if want == "APPROVED" {
						space.Receipts = append(space.Receipts, task.Text("receipt"))
					}
				}
				audit(t, s, db, name, space.Receipts)
			}
		})
	})
}

// load runs a database's dumps, and checks that no table of the default space is empty.
func (f fixture) load(t *testing.T, db string) {
	conn := connect(db)
	defer conn.Close()
	must(conn.Exec(string(f.read(kindOf(db) + ".sql"))))
	for _, table := range tables(t, conn) {
		if table == "unindexed_tasks" {
			continue // It has a row only during an upgrade.
		}
		if kindOf(db) == "postgres" {
			table = "public." + table // The dump clears the search path.
		}
		if len(column(t, conn, "SELECT 1 FROM "+table)) == 0 {
			t.Errorf("table %s is empty; have TestRecord fill it", table)
		}
	}
	for _, file := range must(os.ReadDir(string(f))) {
		if name, ok := strings.CutPrefix(file.Name(), spaceDumpPrefix); ok && kindOf(db) == "sqlite" {
			check(t, os.MkdirAll(db+".spaces", 0o700))
			space := connect(filepath.Join(db+".spaces", strings.TrimSuffix(name, ".sql")+".db"))
			must(space.Exec(string(f.read(file.Name()))))
			check(t, space.Close())
		}
	}
}

func (r *recording) compareFiles(t *testing.T, s *testenv.Server) {
	for path, want := range r.Files {
		if got := string(get(t, s.URL()+path, r.Tokens["root"])); got != want {
			t.Errorf("%s has %q, want %q", path, got, want)
		}
	}
}

func get(t *testing.T, url, token string) []byte {
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	check(t, err)
	defer reply.Body.Close()
	return must(io.ReadAll(reply.Body))
}

func (r *recording) compareAnswers(t *testing.T, s *testenv.Server) {
	for _, a := range r.Answers {
		var want testenv.Value
		check(t, json.Unmarshal(a.Data, &want))
		if got := s.Client(r.Tokens[a.As]).Try(a.Query, nil); got.Code() != a.Code || got.Data.String() != want.String() {
			t.Errorf("as %s: %s\n got %v %s\nwant %s %s", a.As, a.Query, got.Errors, got.Data, a.Code, want)
		}
	}
}

// verify checks receipts against a space's published keys, and returns the hashes that they contain.
func verify(t *testing.T, s *testenv.Server, space string, receipts ...string) (chains []string) {
	var keys jose.JSONWebKeySet
	check(t, json.Unmarshal(get(t, s.URL()+"/.well-known/jwks.json?space="+space, ""), &keys))
	for _, signed := range receipts {
		claims, err := receipt.Verify(signed, keys, receipt.Policy{Space: space}, time.Now())
		check(t, err)
		chains = append(chains, claims.Chain)
	}
	return chains
}

// audit checks a space's receipts, and that its log is intact and has their hashes.
func audit(t *testing.T, s *testenv.Server, db, space string, receipts []string) {
	report := must(store.AuditSpaces(t.Context(), db, store.AuditOptions{Space: space, Hashes: verify(t, s, space, receipts...)}))[0]
	if report.Err != nil || report.Fault != "" || len(report.Missing) > 0 {
		t.Errorf("the audit fails: %+v", report)
	}
}

// redirectWebhook replaces the receiver, which no longer exists, before anything is sent.
func (r *recording) redirectWebhook(t *testing.T, s *testenv.Server) (delivered *atomic.Bool) {
	delivered, verifier := new(atomic.Bool), must(webhooks.NewWebhook(r.WebhookSecret))
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if body, err := io.ReadAll(request.Body); err == nil && verifier.VerifyIgnoringTimestamp(body, request.Header) == nil {
			delivered.Store(true)
		}
	}))
	t.Cleanup(receiver.Close)
	id := s.Admin().Do("{ webhooks { id } }", nil).Text("webhooks.0.id")
	s.Admin().Mutate("saveWebhook", vars{"id": id, "url": receiver.URL, "types": []string{"TASK_COMMENTED"}}, "__typename")
	return delivered
}

// finish does what a task waits for, with the recorded tokens, until it closes. Timers and leases are left to expire.
func (r *recording) finish(t *testing.T, s *testenv.Server, id string) (task testenv.Value) {
	as := func(actor string) *testenv.Client { return s.Client(r.Tokens[actor]) }
	testenv.Eventually(t, "task "+id+" closes", func() bool {
		task = as("root").Task(id, testenv.TaskFields+" receipt author { id } waitingOn { id } entry { deadline }")
		marker := vars{"entryId": task.Text("entry.id"), "position": 0}
		switch state := task.Text("entry.markers.0.state"); {
		case !task.Null("outcome"):
			return true
		case !task.Null("entry.deadline"):
		case state == "FAILED":
			as("root").Mutate("retryMarker", marker, "applied")
		case state == "READY":
			claim := vars{"entryId": marker["entryId"], "position": 0, "operationId": "later"}
			marker["epoch"] = as("deploy-bot").Mutate("claimMarker", claim, "marker { epoch }").Int("marker.epoch")
			as("deploy-bot").Mutate("completeMarker", marker, "applied")
		case task.Text("step.name") == "draft":
			as(task.Text("author.id")).Submit(task)
		case !task.Null("waitingOn.0"):
			as(task.Text("waitingOn.0.id")).Decide(task, "APPROVE")
		}
		return false
	})
	return task
}
