package graph_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/testenv"
)

const policyWorkflow = `
name: policy
requesters: [author]
managers: [manager]
workers: [worker]
steps:
  - name: draft
    on_submit: review
  - name: review
    on_enter: [{job: {name: check, lease: 24h}}]
    seats: {approver: [approver, spare]}
    amend: [amount]
    gates: [{to: done, need: [{role: approver, approvals: all}]}]
  - name: done
    outcome: approved
`

// Everyone sees this workflow's tasks, so one marks the end of what a stream would have sent.
const publicWorkflow = `
name: public
visibility: everyone
steps:
  - name: wait
    on_enter: [{job: {name: wait}}]
    gates: [{to: done}]
  - name: done
    outcome: done
`

// The kinds of callers. A name with a slash has a token with that scope, and one with ">" acts as another.
const (
	signedOut = "nobody wrong-token revoked expired inactive"
	outsiders = "stranger backend backend>boss"
	admins    = "admin boss"
	authors   = "author backend>author"
	editors   = authors + " collaborator boss/REQUEST " + admins
	deciders  = "approver approver/DECIDE"
	managers  = "manager boss/MANAGE " + admins
	workers   = "worker boss/WORK " + admins
	insiders  = editors + " " + deciders + " " + managers + " " + workers + " watcher auditor boss/none approver/REQUEST"
	signedIn  = outsiders + " " + insiders
	unscoped  = outsiders + " " + authors + " " + admins + " collaborator watcher approver manager worker auditor"
	impostor  = "stranger>author"

	served   = "served"
	hidden   = "hidden"
	rejected = "close code 4403"
)

type stage int

const (
	noTask stage = iota
	drafted
	inReview
	decided
)

// A permission says who is served by one operation, and what the others get.
type permission struct {
	// call is the root field with its arguments. $NAME stands for a value of the fixture.
	call   string
	stage  stage
	serves string
	// shows is the part of the fixture that a reply must hold to count as served; without it, that is hidden.
	shows   string
	refusal string // For the rest who see the task. FORBIDDEN by default.
	except  map[string]string
}

func without(callers string, names ...string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(callers), func(c string) bool { return slices.Contains(names, c) }), " ")
}

func forAll(callers, outcome string) map[string]string {
	outcomes := map[string]string{}
	for caller := range strings.FieldsSeq(callers) {
		outcomes[caller] = outcome
	}
	return outcomes
}

var permissions = map[string]permission{
	"Query.viewer":        {call: `viewer {id}`, serves: signedIn},
	"Query.cursor":        {call: `cursor`, serves: signedIn},
	"Query.workflow":      {call: `workflow(name: "policy") {id}`, serves: signedIn},
	"Query.workflows":     {call: `workflows {nodes {id}}`, serves: signedIn},
	"Query.checkWorkflow": {call: `checkWorkflow(source: "") {ok}`, serves: signedIn},
	"Query.actor":         {call: `actor(id: "boss") {id}`, serves: signedIn},
	"Query.actors":        {call: `actors {totalCount}`, serves: signedIn},
	"Query.groups":        {call: `groups {nodes {name}}`, serves: signedIn},
	"Query.group":         {call: `group(name: "team") {name}`, serves: signedIn},
	"Query.calendars":     {call: `calendars {name}`, serves: signedIn},
	"Query.task":          {call: `task(id: "$task") {id}`, stage: inReview, serves: insiders, shows: "$task"},
	"Query.tasks":         {call: `tasks {nodes {id}}`, stage: inReview, serves: insiders, shows: "$task"},
	"Query.taskStats":     {call: `taskStats(by: WORKFLOW) {key}`, stage: inReview, serves: insiders, shows: "policy", except: forAll("backend>boss", served)}, // The row of createTask has made boss an author.
	"Query.inbox":         {call: `inbox(order: NEWEST) {nodes {id}}`, stage: inReview, serves: deciders + " approver/REQUEST", shows: "$task"},
	"Query.waitForTask":   {call: `waitForTask(id: "$task", timeoutSeconds: 0) {id}`, stage: inReview, serves: insiders, shows: "$task"},
	"Query.entry":         {call: `entry(id: "$entry") {id}`, stage: inReview, serves: insiders, shows: "$entry"},
	"Query.node":          {call: `node(id: "$decision") {id}`, stage: decided, serves: insiders, shows: "$decision"},
	"Query.previewTask":   {call: `previewTask(input: {workflow: "policy", title: "New"})`, serves: without(editors, "collaborator")},
	"Query.checkSeat":     {call: `checkSeat(input: {taskId: "$task", role: "approver", holder: "spare"})`, stage: inReview, serves: managers},
	"Query.seat":          {call: `seat(id: "$watch") {id}`, stage: inReview, serves: insiders, shows: "$watch"},
	"Query.events":        {call: `events(after: "$cursor") {nodes {taskId}}`, stage: inReview, serves: insiders, shows: "$task"},
	"Query.webhooks":      {call: `webhooks {id}`, serves: admins + " boss/none boss/REQUEST boss/WORK boss/MANAGE"},

	"Query.viewerScopes":    {call: `viewerScopes`, serves: signedIn},
	"Query.compareWorkflow": {call: `compareWorkflow(source: "{name: w, steps: [{name: a, on_submit: b}, {name: b, outcome: done}]}") {name}`, serves: admins},

	"Query.viewerTokenId":     {call: `viewerTokenId`, serves: signedIn},
	"Query.latestTokenExpiry": {call: `latestTokenExpiry`, serves: signedIn},

	"Subscription.events":        {call: `events(after: "$cursor") {taskId}`, stage: inReview, serves: insiders, shows: "$task"},
	"Subscription.quorumChanged": {call: `quorumChanged(after: "$cursor") {taskId}`, stage: inReview, serves: insiders, shows: "$task"},
	"Subscription.markerChanged": {call: `markerChanged(after: "$cursor") {taskId}`, stage: inReview, serves: insiders, shows: "$task"},
	"Subscription.taskChanged":   {call: `taskChanged(id: "$task") {id}`, stage: inReview, serves: insiders},
	"Subscription.tasksChanged":  {call: `tasksChanged {nodes {id}}`, stage: inReview, serves: insiders, shows: "$task"},
	"Subscription.inboxChanged":  {call: `inboxChanged(order: NEWEST) {nodes {id}}`, stage: inReview, serves: deciders + " approver/REQUEST", shows: "$task"},

	"Mutation.applyWorkflow":   {call: `applyWorkflow(input: {source: "{name: tiny, steps: [{name: a, on_submit: b}, {name: b, outcome: done}]}"})`, serves: admins},
	"Mutation.archiveWorkflow": {call: `archiveWorkflow(input: {name: "policy", archived: false})`, serves: admins},
	"Mutation.setStepSeat":     {call: `setStepSeat(input: {workflow: "policy", step: "review", role: "watcher", holder: "spare"})`, serves: admins},
	"Mutation.removeStepSeat":  {call: `removeStepSeat(input: {seatId: "gone"})`, serves: admins},

	"Mutation.createTask":  {call: `createTask(input: {workflow: "policy", title: "New"})`, serves: without(editors, "collaborator")},
	"Mutation.reviseTask":  {call: `reviseTask(input: {taskId: "$task", title: "Revised"})`, stage: drafted, serves: editors},
	"Mutation.submitTask":  {call: `submitTask(input: {entryId: "$entry"})`, stage: drafted, serves: editors},
	"Mutation.moveTask":    {call: `moveTask(input: {taskId: "$task", step: "done", reason: "Urgent"})`, stage: drafted, serves: managers},
	"Mutation.migrateTask": {call: `migrateTask(input: {taskId: "$task", workflow: "policy", version: 1})`, stage: drafted, serves: managers},
	"Mutation.cancelTask":  {call: `cancelTask(input: {taskId: "$task"})`, stage: drafted, serves: authors + " " + managers},
	"Mutation.addComment":  {call: `addComment(input: {taskId: "$task", comment: "Hello"})`, stage: drafted, serves: without(insiders, "boss/none", "boss/WORK", "boss/MANAGE")},
	"Mutation.pruneTasks":  {call: `pruneTasks(input: {closedBefore: "2020-01-01T00:00:00Z"})`, serves: admins},
	"Mutation.deleteTask":  {call: `deleteTask(input: {taskId: "$task"})`, stage: drafted, serves: admins},

	"Mutation.addSeat":     {call: `addSeat(input: {taskId: "$task", role: "approver", holder: "spare"})`, stage: drafted, serves: managers},
	"Mutation.removeSeat":  {call: `removeSeat(input: {seatId: "$watch"})`, stage: drafted, serves: editors + " " + managers},
	"Mutation.replaceSeat": {call: `replaceSeat(input: {seatId: "$watch", holder: "spare"})`, stage: drafted, serves: managers},
	"Mutation.ensureSeat":  {call: `ensureSeat(input: {taskId: "$task", role: "approver", from: "spare"})`, stage: drafted, serves: managers},
	"Mutation.setRunner":   {call: `setRunner(input: {taskId: "$task", actor: "spare"})`, stage: drafted, serves: authors + " " + managers},

	"Mutation.recordDecision": {call: `recordDecision(input: {entryId: "$entry", verdict: APPROVE})`, stage: inReview, serves: deciders,
		refusal: "NOT_SEATED", except: forAll("approver/REQUEST boss/none boss/REQUEST boss/WORK boss/MANAGE", "FORBIDDEN")},
	"Mutation.amendTask": {call: `amendTask(input: {entryId: "$entry", data: {amount: 1}})`, stage: inReview, serves: deciders,
		refusal: "NOT_SEATED", except: forAll("approver/REQUEST boss/none boss/REQUEST boss/WORK boss/MANAGE", "FORBIDDEN")},
	"Mutation.withdrawDecision":   {call: `withdrawDecision(input: {decisionId: "$decision"})`, stage: decided, serves: deciders},
	"Mutation.supersedeDecisions": {call: `supersedeDecisions(input: {taskId: "$task", reason: "Redo"})`, stage: decided, serves: managers},
	"Mutation.clearDecisions":     {call: `clearDecisions(input: {taskId: "$task", reason: "Redo"})`, stage: decided, serves: managers},

	"Mutation.claimMarker": {call: `claimMarker(input: {entryId: "$entry", position: 0, operationId: "op"})`, stage: inReview, serves: workers},
	"Mutation.claimJobs": {call: `claimJobs(input: {names: ["check"], operationId: "op", max: 200}) {markers {entryId}}`, stage: inReview, serves: workers,
		shows: "$entry", except: forAll("approver/REQUEST approver/DECIDE boss/none boss/REQUEST boss/MANAGE", "FORBIDDEN")},
	"Mutation.extendLease":    {call: `extendLease(input: {entryId: "$entry", position: 0, epoch: 1})`, stage: inReview, serves: workers},
	"Mutation.completeMarker": {call: `completeMarker(input: {entryId: "$entry", position: 0, epoch: 1})`, stage: inReview, serves: workers},
	"Mutation.retryMarker":    {call: `retryMarker(input: {entryId: "$entry", position: 0})`, stage: inReview, serves: managers},

	"Mutation.saveActor":          {call: `saveActor(input: {id: "newcomer"})`, serves: admins + " backend"},
	"Mutation.bindActor":          {call: `bindActor(input: {actor: "stranger", identity: {issuer: "https://id.example", subject: "1"}})`, serves: admins},
	"Mutation.setGroupMembers":    {call: `setGroupMembers(input: {name: "team", members: []})`, serves: admins},
	"Mutation.changeGroupMembers": {call: `changeGroupMembers(input: {name: "team", add: ["spare"]})`, serves: admins},
	"Mutation.deleteGroup":        {call: `deleteGroup(input: {name: "gone"})`, serves: admins},
	"Mutation.saveCalendar":       {call: `saveCalendar(input: {name: "office"})`, serves: admins},
	"Mutation.createToken":        {call: `createToken(input: {})`, serves: without(unscoped, "backend>author", "backend>boss")},
	"Mutation.revokeToken":        {call: `revokeToken(input: {tokenId: "$token"})`, serves: admins + " stranger"},
	"Mutation.reassign":           {call: `reassign(input: {from: "stranger", to: "spare"})`, serves: admins},
	"Mutation.addDelegation":      {call: `addDelegation(input: {delegate: "spare", workflow: "public", until: "2999-01-01T00:00:00Z"})`, serves: unscoped},
	"Mutation.removeDelegation":   {call: `removeDelegation(input: {delegationId: "$delegation"})`, serves: admins + " stranger"},

	"Query.space":               {call: `space {name}`, serves: signedIn},
	"Query.spaces":              {call: `spaces {nodes {name}}`, serves: admins},
	"Mutation.createSpace":      {call: `createSpace(input: {name: "default"})`, except: forAll(admins, "CONFLICT")},
	"Mutation.createSpaceToken": {call: `createSpaceToken(input: {name: "gone"})`, except: forAll(admins, "NOT_FOUND")},
	"Mutation.deleteSpace":      {call: `deleteSpace(input: {name: "gone"})`, serves: admins},

	// The webhook is disabled, so nothing is ever sent.
	"Mutation.saveWebhook":   {call: `saveWebhook(input: {url: "http://127.0.0.1:9/", enabled: false})`, serves: admins},
	"Mutation.changeWebhook": {call: `changeWebhook(input: {webhookId: "gone"})`, except: forAll(admins, "NOT_FOUND")},
	"Mutation.deleteWebhook": {call: `deleteWebhook(input: {webhookId: "gone"})`, serves: admins},
	"Mutation.redeliver":     {call: `redeliver(input: {deliveryId: "gone"})`, except: forAll(admins, "NOT_FOUND")},

	"Mutation.rotateWebhookSecret": {call: `rotateWebhookSecret(input: {webhookId: "gone"})`, except: forAll(admins, "NOT_FOUND")},
}

func (p permission) want(caller string) string {
	among := func(callers string) bool { return slices.Contains(strings.Fields(callers), caller) }
	switch {
	case among(signedOut):
		return "UNAUTHENTICATED"
	case caller == impostor:
		return "FORBIDDEN"
	case p.except[caller] != "":
		return p.except[caller]
	case among(p.serves):
		return served
	case p.shows != "":
		return hidden
	case p.stage != noTask && among(outsiders):
		return "NOT_FOUND"
	case p.refusal != "":
		return p.refusal
	}
	return "FORBIDDEN"
}

func TestEveryOperationHasADecidedPermission(t *testing.T) {
	var operations []string
	for _, root := range []string{"Query", "Mutation", "Subscription"} {
		for _, field := range fieldsOf(root) {
			operations = append(operations, root+"."+field.Name)
		}
	}
	for _, operation := range operations {
		if permissions[operation].call == "" {
			t.Errorf("%s is not in the table of permissions; decide who may call it", operation)
		}
	}
}

func TestEveryOperationServesOnlyThoseItShould(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		callers := makeCallers(s)
		for _, name := range slices.Sorted(maps.Keys(permissions)) {
			root, _, _ := strings.Cut(name, ".")
			p, kind := permissions[name], strings.ToLower(root)
			var fixture *strings.Replacer
			for _, caller := range slices.Sorted(maps.Keys(callers)) {
				if fixture == nil {
					fixture = makeFixture(s, callers, p)
				}
				got := attempt(t, callers[caller], kind, p, fixture)
				want := p.want(caller)
				if kind == "subscription" && (want == "UNAUTHENTICATED" || caller == impostor) {
					want = rejected
				}
				if got != want {
					t.Errorf("%s by %s: got %s, want %s", name, caller, got, want)
				}
				if kind == "mutation" && got == served {
					fixture = nil
				}
			}
		}
	})
}

func makeCallers(s *testenv.Server) map[string]*testenv.Client {
	callers := actors(s, "author", "collaborator", "watcher", "approver", "manager", "worker", "stranger", "inactive")
	s.Actor("spare")
	s.Actor("backend", vars{"kind": "SERVICE"})
	s.Workflow(policyWorkflow)
	s.Workflow(publicWorkflow)

	backend := s.Token("backend", vars{"actAs": true})
	revoked := s.Admin().Mutate("createToken", vars{"actor": "admin"}, "secret token {id}")
	maps.Copy(callers, map[string]*testenv.Client{
		"nobody": s.Client(""), "wrong-token": s.Client("qrt_wrong"), "revoked": s.Client(revoked.Text("secret")),
		"expired": s.Token("admin", vars{"expiresAt": time.Now().Add(time.Hour)}),
		"admin":   s.Admin(), "boss": s.Actor("boss", vars{"admin": true}), "auditor": s.Actor("auditor", vars{"auditor": true}),
		"boss/none": s.Token("boss", vars{"scopes": []string{}}),
		"backend":   backend, "backend>author": backend.As("author"), "backend>boss": backend.As("boss"), impostor: callers["stranger"].As("author"),
	})
	for _, name := range []string{"boss/REQUEST", "boss/WORK", "boss/MANAGE", "approver/REQUEST", "approver/DECIDE"} {
		actor, scope, _ := strings.Cut(name, "/")
		callers[name] = s.Token(actor, vars{"scopes": []string{scope}})
	}
	s.Admin().Mutate("revokeToken", vars{"tokenId": revoked.Text("token.id")}, "removed")
	s.Admin().Mutate("saveActor", vars{"id": "inactive", "active": false}, "__typename")
	s.Advance(2 * time.Hour)
	return callers
}

func makeFixture(s *testenv.Server, callers map[string]*testenv.Client, p permission) *strings.Replacer {
	stranger, author := callers["stranger"], callers["author"]
	switch {
	case strings.Contains(p.call, "$token"):
		return strings.NewReplacer("$token", stranger.Mutate("createToken", vars{}, "token {id}").Text("token.id"))
	case strings.Contains(p.call, "$delegation"):
		given := stranger.Mutate("addDelegation", vars{"delegate": "spare", "until": "2999-01-01T00:00:00Z"}, "delegation {id}")
		return strings.NewReplacer("$delegation", given.Text("delegation.id"))
	case p.stage == noTask:
		return strings.NewReplacer()
	}
	cursor := author.Do("{cursor}", nil).Text("cursor")
	task := author.Mutate("createTask", vars{"workflow": "policy", "title": "Fixture", "seats": []vars{
		{"role": "collaborator", "holder": "collaborator"}, {"role": "watcher", "holder": "watcher"},
	}}, `task {id entry {id} taskSeats(role: "watcher") {id}}`).Get("task")
	watch, decision := task.Text("taskSeats.0.id"), ""
	if p.stage >= inReview {
		task = author.Submit(task)
	}
	if p.stage == decided {
		decision = callers["approver"].Mutate("recordDecision", vars{"entryId": task.Text("entry.id"), "verdict": "APPROVE"}, "decision {id}").Text("decision.id")
	}
	if strings.Contains(p.call, "$cursor") {
		s.Admin().CreateTask("public")
	}
	return strings.NewReplacer("$task", task.Text("id"), "$entry", task.Text("entry.id"), "$watch", watch, "$decision", decision, "$cursor", cursor)
}

// attempt returns served, hidden, rejected or an error's code.
func attempt(t *testing.T, c *testenv.Client, kind string, p permission, fixture *strings.Replacer) string {
	call := fixture.Replace(p.call)
	if strings.HasSuffix(call, ")") {
		call += " {__typename}"
	}
	operation := kind + " {" + call + "}"
	var response testenv.Response
	if kind == "subscription" {
		stream, err := c.Dial(operation, nil)
		if err == nil {
			defer stream.Close()
			response, err = stream.Receive()
		}
		if websocket.IsCloseError(err, 4403) {
			return rejected
		} else if err != nil {
			t.Fatalf("%s: %v", operation, err)
		}
	} else {
		response = c.Try(operation, nil)
	}
	switch {
	case response.Code() != "":
		return response.Code()
	case !strings.Contains(response.Data.String(), fixture.Replace(p.shows)):
		return hidden
	}
	return served
}

// Every other type is shown whole to whoever may reach it.
func TestEveryFieldOfAnActorIsPublicOrShownOnlyToThoseWhoNeedIt(t *testing.T) {
	t.Parallel()
	public := []string{"id", "name", "kind", "admin", "auditor", "active", "groups"}
	private := map[string]string{"email": "email", "attributes": "attributes", "identity": "identity {subject}", "delegations": "delegations {id}", "tokens": "tokens {id}"}
	for _, field := range fieldsOf("Actor") {
		if !slices.Contains(public, field.Name) && private[field.Name] == "" {
			t.Errorf("Actor.%s has no decided permission", field.Name)
		}
	}
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		ana, bob := s.Actor("ana", vars{"email": "ana@example.com", "attributes": vars{"level": 3}}), s.Actor("bob")
		ana.Mutate("addDelegation", vars{"delegate": "bob", "until": "2999-01-01T00:00:00Z"}, "__typename")
		s.Admin().Mutate("bindActor", vars{"actor": "ana", "identity": vars{"issuer": "https://id.example", "subject": "1"}}, "__typename")
		backend := s.Token("bob", vars{"actAs": true})
		for name, c := range map[string]struct {
			client *testenv.Client
			sees   string
		}{
			"the actor":              {ana, "attributes delegations email identity tokens"},
			"an admin":               {s.Admin(), "attributes delegations email identity tokens"},
			"a backend in her name":  {backend.As("ana"), "attributes delegations email identity"},
			"a backend as the admin": {backend.As("admin"), ""},
			"her delegate":           {bob, ""},
			"an auditor":             {s.Actor("aud", vars{"auditor": true}), "attributes"},
		} {
			selection := strings.Join(slices.Collect(maps.Values(private)), " ")
			data := c.client.Do(`{actor(id: "ana") {`+selection+`} actors(search: "ana") {nodes {`+selection+`}}}`, nil)
			for _, actor := range []testenv.Value{data.Get("actor"), data.Get("actors.nodes.0")} {
				shown := slices.DeleteFunc(slices.Sorted(maps.Keys(private)), func(f string) bool { return actor.Null(f) || actor.Text(f) == "[]" })
				equal(t, "the private fields shown to "+name, strings.Join(shown, " "), c.sees)
			}
		}
	})
}

func TestPrivateDirectoryIsListedOnlyByAdminsAuditorsAndBackends(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		ana := s.Actor("ana")
		s.Group("team", "ana")
		backend := s.Token("ana", vars{"actAs": true})
		for _, list := range []string{`{actors {totalCount}}`, `{groups {nodes {members {totalCount}}}}`, `{group(name: "team") {members {totalCount}}}`} {
			ana.Refused("FORBIDDEN", list, nil)
			backend.As("ana").Refused("FORBIDDEN", list, nil)
			for _, c := range []*testenv.Client{s.Admin(), s.Actor("aud", vars{"auditor": true}), backend} {
				c.Do(list, nil)
			}
		}
		equal(t, "an actor looked up by id", ana.Do(`{actor(id: "admin") {id}}`, nil).Text("actor.id"), "admin")
	}, func(c *app.Config) { c.PrivateDirectory = true })
}
