package compat

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store"
)

const timed = `name: timed
steps:
  - name: review
    seats: {approver: [ana]}
    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]
    timers: [{after: 30d, to: expired}]
  - {name: approved, outcome: approved}
  - {name: expired, outcome: expired}
`

// quoted has a file, seats that decide in turn, an amendment, answers and a calendar.
const quoted = `name: quoted
decide_in: [slack]
fields:
  quote: {type: file, required: true}
  total: {type: number, required: true, decimals: 2}
steps:
  - name: review
    seats: {approver: [ana, bob]}
    amend: [total]
    answers: {cost_centre: {type: string}}
    gates: [{to: ordered, during: office, need: [{role: approver, approvals: 1, per: seat, in_order: true}]}]
    timers: [{after: 8h, calendar: office, remind: true}]
  - {name: ordered, outcome: approved}
`

// fill creates people, a webhook whose receiver is down, and tasks in many states.
func (r *recording) fill(t *testing.T, db string) {
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }))
	defer down.Close()
	s := testenv.Start(t, db, loopbackWebhooks)
	defer s.Stop()
	visitor := must(store.Open(t.Context(), db, store.Options{Visit: true}))
	defer visitor.Close()
	check(t, visitor.OpenMail(t.Context()))
	check(t, visitor.OpenSlack(t.Context()))

	actor := func(id string, fields vars) *testenv.Client {
		fields["email"] = id + "@example.com"
		c := s.Actor(id, fields)
		r.Tokens[id] = c.Token
		return c
	}
	admin, ana, bob, cy := actor("root", vars{"admin": true}), actor("ana", vars{"name": "Ana Conceição"}), actor("bob", vars{}), actor("cy", vars{})
	dee, eve, bot := actor("dee", vars{"attributes": vars{"manager": "ana"}}), actor("eve", vars{}), actor("deploy-bot", vars{"kind": "SERVICE"})
	revoked := actor("revoked", vars{}).Do("{ viewer { tokens { id } } }", nil)
	admin.Mutate("revokeToken", vars{"tokenId": revoked.Text("viewer.tokens.0.id")}, "removed")
	s.Group("ops", "ana", "bob")
	s.Group("security", "cy")
	s.Sample("release")
	s.Sample("expense")
	s.Workflow(timed)
	cy.Mutate("addDelegation", vars{"delegate": "eve", "until": time.Now().AddDate(0, 0, 7)}, "__typename")
	r.WebhookSecret = admin.Mutate("saveWebhook", vars{"url": down.URL, "types": []string{"TASK_COMMENTED"}}, "secret").Text("secret")

	claim := func(amount string) testenv.Value {
		return dee.Submit(dee.CreateTask("expense", vars{"title": "Café in 東京", "body": "It's *due*", "ref": "claim", "idempotencyKey": amount, "data": vars{"amount": json.Number(amount)}}))
	}
	for _, amount := range []string{"84.50", "120"} {
		must(visitor.RotateKey(t.Context()))
		r.Receipts = append(r.Receipts, dee.Task(ana.Decide(claim(amount), "APPROVE").Text("id"), "receipt").Text("receipt"))
	}
	ana.Decide(claim("300"), "REJECT")
	admin.Mutate("deleteTask", vars{"taskId": claim("1").Text("id")}, "removed")

	sentBack := ana.Decide(claim("400"), "REQUEST_CHANGES")
	dee.Mutate("reviseTask", vars{"taskId": sentBack.Text("id"), "title": "Train to Lyon"}, "changed")
	halfway := ana.Decide(dee.Submit(dee.CreateTask("release")), "APPROVE")
	leased := eve.Decide(bob.Decide(ana.Decide(dee.Submit(dee.CreateTask("release")), "APPROVE"), "APPROVE"), "APPROVE")
	bot.Mutate("claimMarker", vars{"entryId": leased.Text("entry.id"), "position": 0, "operationId": "first"}, "claimed")
	for _, task := range []testenv.Value{sentBack, halfway, leased} {
		r.Outcomes[task.Text("id")] = "APPROVED"
	}
	r.Outcomes[dee.CreateTask("timed").Text("id")] = "EXPIRED"

	dee.Mutate("addComment", vars{"taskId": halfway.Text("id"), "comment": "Ready when you are", "idempotencyKey": "ready"}, "changed")
	testenv.Eventually(t, "a delivery has failed", func() bool {
		return admin.Do("{ webhooks { deliveries { nodes { lastStatus } } } }", nil).Int("webhooks.0.deliveries.nodes.0.lastStatus") != 0
	})
	r.fillPolicies(t, s, visitor)
	r.Spaces = map[string]*recording{"acme": fillSpace(s.Space("acme"))}
	signIn := approval.SignIn{Identity: approval.Identity{Issuer: "https://id.example.com", Subject: "17"}, Name: "Fay", Groups: map[string]bool{"staff": true}}
	must(visitor.SignIn(t.Context(), signIn, store.ProviderToken{IssuedAt: time.Now(), Digest: "digest"}))
	for must(visitor.FeedMail(t.Context())) || must(visitor.FeedSlack(t.Context())) {
		continue
	}
}

// fillPolicies adds a calendar, files, an amended task and an archived workflow.
func (r *recording) fillPolicies(t *testing.T, s *testenv.Server, visitor *store.Store) {
	admin, ana, dee := s.Client(r.Tokens["root"]), s.Client(r.Tokens["ana"]), s.Client(r.Tokens["dee"])
	admin.Mutate("saveCalendar", vars{"name": "office", "zone": "Europe/Lisbon", "closures": []vars{{"from": "2020-12-24", "until": "2020-12-27", "reason": "Natal"}}}, "__typename")
	s.Workflow(quoted)
	const content = "Café, 2 kg\n"
	upload := func(name, content string) approval.FileValue {
		return must(visitor.UploadFile(t.Context(), approval.As("dee"), name, int64(len(content)), strings.NewReader(content)))
	}
	upload("unused.txt", "never attached")
	quote := upload("quote.txt", content)
	task := dee.CreateTask("quoted", vars{"data": vars{"quote": quote, "total": json.Number("99.90")}})
	ana.Mutate("amendTask", vars{"entryId": task.Text("entry.id"), "data": vars{"total": json.Number("89.90")}, "answers": vars{"cost_centre": "CC-1"}}, "__typename")
	r.Outcomes[task.Text("id")] = "APPROVED"
	r.Files = map[string]string{"/files/" + task.Text("id") + "/" + quote.SHA256: content}
	admin.Mutate("archiveWorkflow", vars{"name": "timed"}, "__typename")
}

// fillSpace gives a space a receipt and a running timer. Its actors have the same ids as some of the default space.
func fillSpace(space *testenv.Endpoint) *recording {
	admin, ana, dee := space.Actor("root", vars{"admin": true}), space.Actor("ana", vars{"name": "Ana at Acme"}), space.Actor("dee")
	space.Workflow(timed)
	approved := ana.Decide(dee.CreateTask("timed"), "APPROVE")
	return &recording{
		Tokens:   map[string]string{"root": admin.Token, "ana": ana.Token, "dee": dee.Token},
		Receipts: []string{dee.Task(approved.Text("id"), "receipt").Text("receipt")},
		Outcomes: map[string]string{dee.CreateTask("timed").Text("id"): "EXPIRED"},
	}
}

// leaveWorkPending makes changes that background work would complete.
func leaveWorkPending(s *testenv.Server) {
	admin := s.Admin()
	s.Group("finance", "bob")
	hook := admin.Do("{ webhooks { id url } }", nil).Get("webhooks.0")
	admin.Mutate("changeWebhook", vars{"webhookId": hook.Text("id"), "types": []string{"TASK_COMMENTED", "TASK_DELETED"}}, "__typename")
	other := admin.Mutate("saveWebhook", vars{"url": hook.Text("url")}, "webhook { id }")
	admin.Mutate("deleteWebhook", vars{"webhookId": other.Text("webhook.id")}, "removed")
}
