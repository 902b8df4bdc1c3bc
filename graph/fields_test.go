package graph_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/internal/testenv"
)

const everythingWorkflow = `
name: everything
title: Everything
description: Gives every field a value.
roles: [legal]
managers: [lena]
workers: [bot]
fields:
  size: {type: string, one_of: [small, large], default: small, description: How much}
steps:
  - name: draft
    runner: dev
    on_enter: [{job: {name: lint, attempts: 2, lease: 1h}}]
    on_submit: review
  - name: review
    seats: {approver: [ana, bob]}
    invite: {reviewer: group:team}
    gates: [{to: stuck, need: [{role: approver, approvals: 2}, {role: approver, approvals: 1, per: seat, in_order: true}]}]
    timers: [{after: 24h, to: draft}]
  - name: stuck
    gates: [{to: done, if: data.size == "small", need: [{role: reviewer, approvals: 1}]}]
  - name: done
    outcome: approved
`

const amendedWorkflow = `
name: amended
summary: [amount]
fields:
  amount: {type: number, min: 1, max: 100, decimals: 2}
  tags: {type: list, min_length: 1, max_length: 3, of: {type: string, pattern: '[a-z]+'}}
  lines: {type: list, fields: {item: string}}
steps:
  - name: review
    seats: {approver: [ana, bob]}
    require_note: [reject]
    answers: {reason: string}
    amend: [amount]
    gates: [{to: done, need: [{role: approver, approvals: 2}]}]
  - {name: done, outcome: approved}
`

// A fieldCoverage asks for every field of a type, and notes which have had a value.
type fieldCoverage struct {
	t    *testing.T
	seen map[string]bool
}

// selectAll selects every field, down to a depth. Below that, and where a type appears again, it selects only scalars.
func selectAll(name string, depth int, within ...string) string {
	selection := "__typename"
	if schema.Types[name].Kind == ast.Interface {
		for _, kind := range schema.PossibleTypes[name] {
			selection += " ... on " + kind.Name + " {" + selectAll(kind.Name, depth, within...) + "}"
		}
		return selection
	}
	for _, field := range fieldsOf(name) {
		switch inner := field.Type.Name(); {
		case schema.Types[inner].IsLeafType():
			selection += " " + field.Name
		case depth > 0 && !slices.Contains(within, name):
			arguments := ""
			if field.Arguments.ForName("first") != nil && name != "Group" {
				arguments = "(first: 9)"
			}
			selection += " " + field.Name + arguments + " {" + selectAll(inner, depth-1, append(slices.Clip(within), name)...) + "}"
		}
	}
	return selection
}

func (c fieldCoverage) note(value testenv.Value) {
	for _, element := range value.List("") {
		c.note(element)
	}
	if name := value.Text("__typename"); name != "" {
		for _, field := range fieldsOf(name) {
			if part := value.Get(field.Name); !part.Null("") && part.String() != "[]" {
				c.seen[name+"."+field.Name] = true
				c.note(part)
			}
		}
	}
}

func (c fieldCoverage) call(client *testenv.Client, root, call string, depth int) testenv.Value {
	c.t.Helper()
	name, _, _ := strings.Cut(call, "(")
	if kind := schema.Types[root].Fields.ForName(name).Type.Name(); !schema.Types[kind].IsLeafType() {
		call += " {" + selectAll(kind, depth) + "}"
	}
	data := client.Do(strings.ToLower(root)+" {__typename "+call+"}", nil)
	c.note(data)
	return data.Get(name)
}

func (c fieldCoverage) query(client *testenv.Client, call string) testenv.Value {
	c.t.Helper()
	return c.call(client, "Query", call, 3)
}

func (c fieldCoverage) mutate(client *testenv.Client, name, input string) testenv.Value {
	c.t.Helper()
	return c.call(client, "Mutation", name+"(input: {"+input+"})", 3)
}

func TestEveryFieldHasAValueAtSomePointInATasksLife(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		c := fieldCoverage{t, map[string]bool{}}
		p := actors(s, "ana", "bob", "dev", "eli", "lena", "bot")
		c.administer(s, p)
		c.work(s, p)
		c.amend(s, p)
		c.sendBack(s, p)
		c.hold(s)
		c.migrate(s)
		c.reassign(s)
		c.read(s)
		c.prune(s)

		// Webhooks, spaces, receipts and subscriptions have tests of their own.
		elsewhere := func(name string) bool {
			return strings.Contains(strings.ToLower(name), "webhook") || strings.Contains(strings.ToLower(name), "deliver") ||
				strings.Contains(strings.ToLower(name), "space") || name == "Task.receipt" || strings.HasPrefix(name, "Subscription.")
		}
		// An admin's event has no task.
		never := []string{"AdminEvent.task", "AdminEvent.taskId"}
		for _, name := range slices.Sorted(maps.Keys(schema.Types)) {
			if schema.Types[name].Kind != ast.Object || schema.Types[name].BuiltIn {
				continue
			}
			for _, field := range fieldsOf(name) {
				if full := name + "." + field.Name; !elsewhere(full) && c.seen[full] == slices.Contains(never, full) {
					t.Errorf("%s: had a value is %v", full, c.seen[full])
				}
			}
		}
	})
}

func (c fieldCoverage) administer(s *testenv.Server, p map[string]*testenv.Client) {
	admin := s.Admin()
	c.mutate(admin, "saveActor", `id: "dev", email: "dev@example.com", attributes: {level: 2}`)
	c.mutate(admin, "bindActor", `actor: "dev", identity: {issuer: "https://id.example", subject: "1"}`)
	c.mutate(admin, "applyWorkflow", "source: "+strconv.Quote(everythingWorkflow))
	c.mutate(admin, "setGroupMembers", `name: "team", members: ["eli", "ana"]`)
	changed := c.mutate(admin, "changeGroupMembers", `name: "team", add: ["dev", "bob"], remove: ["ana", "bob"]`)
	equal(c.t, "a changed group's name", changed.Text("group.name"), "team")
	s.Group("unused")
	equal(c.t, "deleting a group", c.mutate(admin, "deleteGroup", `name: "unused"`).Bool("removed"), true)
	c.query(s.Token("dev", vars{"expiresAt": time.Now().Add(time.Hour)}), "latestTokenExpiry")
	c.query(s.Token("dev", vars{"scopes": []string{"DECIDE"}}), "viewerScopes")
	c.query(p["dev"], "viewerTokenId")
	seat := c.mutate(admin, "setStepSeat", `workflow: "everything", step: "draft", role: "watcher", holder: "ana"`).Text("seat.id")
	workflow := c.query(admin, `workflow(name: "everything")`)
	c.query(admin, "checkWorkflow(source: "+strconv.Quote(workflow.Text("source"))+")")
	c.query(admin, "compareWorkflow(source: "+strconv.Quote(workflow.Text("source"))+")")
	c.query(admin, `compareWorkflow(source: "{name: new, steps: [{name: a, on_submit: b}, {name: b, outcome: done}]}")`)
	equal(c.t, "a step seat given away", c.mutate(admin, "replaceSeat", `seatId: "`+seat+`", holder: "bob"`).Text("seat.holder"), "bob")
	equal(c.t, "a step seat's task", c.query(p["eli"], `seat(id: "`+seat+`")`).Get("taskId").String(), "null")
	equal(c.t, "removing a step seat", c.mutate(admin, "removeStepSeat", `seatId: "`+seat+`"`).Bool("removed"), true)

	until := strconv.Quote(time.Now().Add(time.Hour).Format(time.RFC3339))
	token := c.mutate(p["dev"], "createToken", `scopes: [WORK], expiresAt: `+until).Text("token.id")
	equal(c.t, "revoking a token", c.mutate(p["dev"], "revokeToken", `tokenId: "`+token+`"`).Bool("removed"), true)
	backend := s.Token("bot", vars{"actAs": true})
	given := c.mutate(backend.As("ana"), "addDelegation", `delegate: "dev", until: `+until).Text("delegation.id")
	equal(c.t, "removing a delegation", c.mutate(p["ana"], "removeDelegation", `delegationId: "`+given+`"`).Bool("removed"), true)
	c.mutate(p["ana"], "addDelegation", `delegate: "eli", workflow: "everything", until: `+until)
}

func (c fieldCoverage) work(s *testenv.Server, p map[string]*testenv.Client) {
	backend := s.Token("bot", vars{"actAs": true})
	dev, bot, lena := backend.As("dev"), backend.As("bot"), p["lena"]
	created := c.mutate(s.Admin(), "createTask", `workflow: "everything", title: "All", ref: "R-1", requestedFor: "dev"`).Get("task")
	task, job := `taskId: "`+created.Text("id")+`"`, `entryId: "`+created.Text("entry.id")+`", position: 0`

	c.mutate(bot, "claimJobs", `names: ["lint"], operationId: "first"`)
	c.mutate(bot, "extendLease", job+`, epoch: 1`)
	c.mutate(bot, "completeMarker", job+`, epoch: 1, error: "flaky"`)
	c.mutate(bot, "claimMarker", job+`, operationId: "second"`)
	c.mutate(bot, "completeMarker", job+`, epoch: 2, error: "flaky"`)
	c.mutate(lena, "retryMarker", job)
	c.mutate(bot, "claimMarker", job+`, operationId: "third"`)
	c.mutate(bot, "completeMarker", job+`, epoch: 3, result: {warnings: 0}`)
	c.mutate(dev, "reviseTask", task+`, body: "More"`)
	c.mutate(dev, "setRunner", task+`, actor: "dev"`)
	c.mutate(dev, "addComment", task+`, comment: "Ready"`)
	watch := c.mutate(dev, "addSeat", task+`, role: "watcher", holder: "eli"`).Text("seat.id")
	c.query(dev, `seat(id: "`+watch+`")`)
	entry := `entryId: "` + c.mutate(dev, "submitTask", `entryId: "`+created.Text("entry.id")+`"`).Text("task.entry.id") + `"`

	c.note(dev.Do(`{task(id: "`+created.Text("id")+`") {quorum {`+selectAll("Quorum", 3)+`}}}`, nil).Get("task.quorum"))
	ballots := c.query(p["eli"], `task(id: "`+created.Text("id")+`")`).Get("viewerCan.ballots")
	equal(c.t, "a delegate's ballot", []string{ballots.Text("0.role"), ballots.Text("0.onBehalfOf.id"), ballots.Text("0.seat.holder")}, []string{"approver", "ana", "ana"})
	c.call(p["bob"], "Query", "inbox(first: 1)", 2)
	decision := c.mutate(backend.As("eli"), "recordDecision", entry+`, verdict: APPROVE, note: "Fine", comment: "All of it"`).Text("decision.id")
	c.mutate(p["eli"], "withdrawDecision", `decisionId: "`+decision+`"`)
	c.query(dev, `task(id: "`+created.Text("id")+`")`)
	c.mutate(p["ana"], "recordDecision", entry+`, verdict: ABSTAIN`)
	equal(c.t, "superseded", c.mutate(lena, "supersedeDecisions", task+`, reason: "Again"`).Int("count"), 1)
	c.mutate(p["ana"], "recordDecision", entry+`, verdict: APPROVE`)
	c.mutate(p["bob"], "recordDecision", entry+`, verdict: APPROVE`)
	equal(c.t, "cleared", c.mutate(lena, "clearDecisions", task+`, step: "review", reason: "Tidy"`).Int("count"), 4)
	s.Admin().Mutate("saveActor", vars{"id": "gone", "active": false}, "__typename")
	c.query(lena, `checkSeat(input: {`+task+`, role: "reviewer", holder: "gone"})`)
	c.mutate(lena, "addSeat", task+`, role: "reviewer", holder: "gone"`)
	c.mutate(lena, "addSeat", task+`, role: "reviewer", holder: "gone", required: false`)
	c.mutate(lena, "ensureSeat", task+`, role: "reviewer", from: "group:team"`)
	equal(c.t, "removing a seat", c.mutate(dev, "removeSeat", `seatId: "`+watch+`"`).Bool("removed"), true)
	c.mutate(lena, "moveTask", task+`, step: "done", reason: "Enough"`)
	c.query(dev, `entry(id: "`+created.Text("entry.id")+`")`)
	c.note(dev.Do(`{__typename node(id: "`+created.Text("id")+`") {id}}`, nil))
	c.query(dev, `waitForTask(id: "`+created.Text("id")+`")`)

	other := `taskId: "` + dev.CreateTask("everything").Text("id") + `"`
	c.mutate(dev, "cancelTask", other)
	equal(c.t, "deleting a task", c.mutate(s.Admin(), "deleteTask", other).Bool("removed"), true)
}

// prune makes more closed tasks than one call looks at, each with a job that keeps it.
func (c fieldCoverage) prune(s *testenv.Server) {
	const source = `{name: old, workers: [bot], steps: [{name: start, gates: [{to: done}]}, {name: done, outcome: done, on_enter: [{job: {name: archive}}]}]}`
	s.Admin().Mutate("applyWorkflow", vars{"source": source}, "changed")
	for range 51 {
		s.Admin().CreateTask("old")
	}
	later := s.Admin().Mutate("createTask", vars{"workflow": "old", "title": "Later"}, "task {createdAt}").Text("task.createdAt")
	pruned := c.mutate(s.Admin(), "pruneTasks", `workflow: ["old"], closedBefore: "`+later+`"`)
	equal(c.t, "kept tasks", len(pruned.List("kept")), 50)
}

func (c fieldCoverage) amend(s *testenv.Server, p map[string]*testenv.Client) {
	c.mutate(s.Admin(), "applyWorkflow", "source: "+strconv.Quote(amendedWorkflow))
	c.query(s.Admin(), `workflow(name: "amended")`)
	until := strconv.Quote(time.Now().Add(time.Hour).Format(time.RFC3339))
	c.mutate(p["bob"], "addDelegation", `delegate: "lena", workflow: "amended", until: `+until)
	c.query(p["dev"], `previewTask(input: {workflow: "amended", title: "Refund"})`)
	s.Workflow(`{name: instant, steps: [{name: a, on_submit: b}, {name: b, outcome: done}]}`)
	c.query(p["dev"], `previewTask(input: {workflow: "instant", title: "At once"})`)
	created := c.mutate(p["dev"], "createTask", `workflow: "amended", title: "Refund", data: {amount: 50}`).Get("task")
	amended := c.mutate(p["lena"], "amendTask",
		`entryId: "`+created.Text("entry.id")+`", data: {amount: 40}, note: "Less", comment: "Only part", answers: {reason: "Late"}`)
	equal(c.t, "the holder of an amending approval", amended.Text("decision.onBehalfOf.id"), "bob")
	c.query(s.Admin(), `events(filter: {taskId: "`+created.Text("id")+`"})`)
	c.query(s.Admin(), `taskStats(filter: {workflow: ["amended"]}, by: STEP, sum: "amount")`)
	c.query(s.Admin(), `taskStats(by: OUTCOME)`)
}

// sendBack has a manager return a task that someone has objected to.
func (c fieldCoverage) sendBack(s *testenv.Server, p map[string]*testenv.Client) {
	s.Workflow(`{name: returned, steps: [{name: a, on_submit: b},
		{name: b, seats: {approver: [ana, bob]}, gates: {to: c, need: {role: approver, approvals: 1}}}, {name: c, outcome: done}]}`)
	task := p["dev"].Submit(p["dev"].CreateTask("returned"))
	c.mutate(p["ana"], "recordDecision", `entryId: "`+task.Text("entry.id")+`", verdict: REQUEST_CHANGES, comment: "Too long"`)
	back := c.mutate(s.Admin(), "moveTask", `taskId: "`+task.Text("id")+`", step: "a", reason: "Shorten it"`).Get("task.sentBack")
	equal(c.t, "how it was sent back", []string{back.Text("from"), back.Text("by.id"), back.Text("reason"), back.Text("objections.0.comment")},
		[]string{"b", "admin", "Shorten it", "Too long"})
}

// migrate takes a task to a version that closes it at once, and archives the workflow.
func (c fieldCoverage) migrate(s *testenv.Server) {
	s.Workflow(`{name: retired, steps: [{name: a, seats: {approver: ana}, gates: {to: b, need: {role: approver, approvals: 1}}}, {name: b, outcome: done}]}`)
	id := s.Admin().CreateTask("retired").Text("id")
	s.Workflow(`{name: retired, steps: [{name: a, gates: {to: b}}, {name: b, outcome: done}]}`)
	equal(c.t, "the outcome of a migration", c.mutate(s.Admin(), "migrateTask", `taskId: "`+id+`", workflow: "retired", version: 2`).Text("outcome"), "DONE")
	archived := c.mutate(s.Admin(), "archiveWorkflow", `name: "retired"`).Get("workflow")
	equal(c.t, "archived, and open to the viewer", [2]bool{archived.Bool("archived"), archived.Bool("viewerCanCreate")}, [2]bool{true, false})
}

// hold has a task wait for a calendar to open.
func (c fieldCoverage) hold(s *testenv.Server) {
	c.mutate(s.Admin(), "saveCalendar", `name: "office", hours: [{days: [MONDAY], from: "09:00", until: "17:00"}],
		closures: [{from: "2000-01-01", until: "2999-12-31", reason: "Rebuilding"}]`)
	c.query(s.Admin(), "calendars")
	c.mutate(s.Admin(), "applyWorkflow", `source: "{name: held, steps: [{name: a, gates: {to: b, during: office}}, {name: b, outcome: done}]}"`)
	held := c.mutate(s.Admin(), "createTask", `workflow: "held", title: "Held"`)
	equal(c.t, "the end of the hold", held.List("task.quorum.blockers")[0].Text("until"), "3000-01-06T09:00:00Z")
	equal(c.t, "the workflow's calendar", c.query(s.Admin(), `workflow(name: "held")`).Text("calendars.0.name"), "office")
}

func (c fieldCoverage) read(s *testenv.Server) {
	// The progress of each seat lies one level deeper than the other queries reach.
	s.Workflow(`{name: seats, steps: [{name: a, seats: {approver: ana}, gates: {to: b, need: {role: approver, approvals: 1, per: seat}}}, {name: b, outcome: done}]}`)
	seated := `task(id: "` + s.Admin().CreateTask("seats").Text("id") + `")`
	c.call(s.Admin(), "Query", seated, 4)
	c.note(s.Token("ana", vars{}).Do("{"+seated+" {viewerCan {ballots {"+selectAll("Ballot", 2)+"}}}}", nil).Get("task.viewerCan.ballots"))
	for _, call := range []string{"viewer", "cursor", `workflow(name: " Everything")`, "workflows", `checkWorkflow(source: "name: 1 2")`, `actor(id: "DEV")`, "actors", "groups", `group(name: "team")`} {
		c.query(s.Admin(), call)
	}
	c.call(s.Admin(), "Query", "tasks(first: 1)", 2)
	c.call(s.Admin(), "Query", "events(first: 200)", 2)
	c.note(s.Admin().Do("{events(first: 200) {nodes {... on DecisionEvent {decision {"+selectAll("DecisionSnapshot", 1)+"} __typename}}}}", nil).Get("events.nodes"))
}
