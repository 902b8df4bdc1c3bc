package graph_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

// conditionalWorkflow returns a small file whose conditions take about 15 MiB once they are compiled.
func conditionalWorkflow(name string) string {
	condition := "title in [" + strings.Repeat(`"a", `, 600) + `"b"]`
	return "name: " + name + "\nsteps:\n  - name: review\n    seats: {approver: [admin]}\n    gates:\n" +
		strings.Repeat("      - {to: done, if: '"+condition+"', need: [{role: approver, approvals: 1}]}\n", 19) +
		"  - {name: done, outcome: approved}\n"
}

func TestDirectoryAndWebhooksOfASpaceAreLimited(t *testing.T) {
	testenv.Each(t, func(_ *testing.T, s *testenv.Server) {
		acme := s.Space("acme")
		ana := acme.Actor("ana")
		for i := range 5 {
			s.Workflow(conditionalWorkflow(fmt.Sprint("w", i)))
		}
		for i := range 4 {
			acme.Workflow(conditionalWorkflow(fmt.Sprint("w", i)))
		}
		acme.Admin().MutationRefused("LIMIT_EXCEEDED", "applyWorkflow", testenv.Vars{"source": conditionalWorkflow("w4")})
		s.Restart()
		acme.Admin().MutationRefused("LIMIT_EXCEEDED", "applyWorkflow", testenv.Vars{"source": conditionalWorkflow("w4")})

		operator := s.Client(s.Admin().Mutate("createSpaceToken", testenv.Vars{"name": "acme"}, "secret").Text("secret"))
		operator.Mutate("saveActor", testenv.Vars{"id": "ana", "active": false}, "__typename")
		ana.Refused("UNAUTHENTICATED", "{ cursor }", nil)

		hook := testenv.Vars{"url": "http://127.0.0.1/unused", "enabled": false}
		var last string
		for range 10 {
			s.Admin().Mutate("saveWebhook", hook, "__typename")
			last = operator.Mutate("saveWebhook", hook, "webhook { id }").Text("webhook.id")
		}
		operator.MutationRefused("LIMIT_EXCEEDED", "saveWebhook", hook)
		s.Admin().Mutate("saveWebhook", hook, "__typename")
		operator.Mutate("saveWebhook", testenv.Vars{"id": last, "url": "http://127.0.0.1/other", "enabled": false}, "__typename")
	})
}

func TestPersistedQueriesStayInTheirSpace(t *testing.T) {
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		const query = "{ cursor }"
		byHash := url.Values{"extensions": {fmt.Sprintf(`{"persistedQuery": {"version": 1, "sha256Hash": "%x"}}`, sha256.Sum256([]byte(query)))}}
		runs := func(c *testenv.Client, params string) bool {
			request, _ := http.NewRequest(http.MethodGet, s.URL()+"/graphql?"+params, nil)
			request.Header.Set("Authorization", "Bearer "+c.Token)
			request.Header.Set("Accept", "application/graphql-response+json")
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			return response.StatusCode == http.StatusOK
		}
		acme, other := s.Space("acme").Admin(), s.Space("other").Admin()
		if !runs(acme, byHash.Encode()+"&query="+url.QueryEscape(query)) || !runs(acme, byHash.Encode()) {
			t.Error("a space cannot run its own persisted query")
		}
		if runs(other, byHash.Encode()) || runs(s.Admin(), byHash.Encode()) {
			t.Error("another space ran the query by its hash")
		}
	})
}

func TestCrowdedSpaceAnswersAllItsCallers(t *testing.T) {
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		acme := s.Space("acme")
		acme.Sample("three-approvers")
		task := acme.Admin().CreateTask("three-approvers").Text("id")
		var waits, writes sync.WaitGroup
		send := func(query string, vars testenv.Vars) {
			if reply, err := acme.Admin().Send(query, vars); err != nil || len(reply.Errors) > 0 {
				t.Errorf("%s: got %v, %v", query, reply.Errors, err)
			}
		}
		// Waiting calls keep no place, so all of them begin although a space has fewer places.
		const callers = 40
		for range callers {
			waits.Go(func() {
				send(`query($id: ID!) { waitForTask(id: $id, timeoutSeconds: 60) { outcome } }`, testenv.Vars{"id": task})
			})
		}
		testenv.Eventually(t, "all calls wait", func() bool { return s.Subscribers() == callers })
		s.Admin().Do("{ cursor }", nil)
		for range callers {
			writes.Go(func() {
				send(`mutation { createTask(input: {workflow: "three-approvers", title: "A task"}) { task { decisions(first: 5) { totalCount } } } }`, nil)
			})
		}
		writes.Wait()
		acme.Admin().Mutate("cancelTask", testenv.Vars{"taskId": task}, "__typename")
		waits.Wait()
	})
}
