package graph_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/internal/testenv"
)

// classified is in every text of the space that is looked at, and in no request from outside.
const classified = "classified"

const classifiedWorkflow = `
name: policy
title: classified
managers: [ana]
steps:
  - name: review
    on_enter: [{job: {name: check, lease: 24h}}]
    seats: {approver: [ana, bob]}
    amend: [amount]
    gates: [{to: done, need: [{role: approver, approvals: all}]}]
  - {name: done, outcome: approved}
`

// A target is a space with one of everything, and what an outsider might have learned of it.
type target struct {
	*testenv.Endpoint
	ids    []string         // No reply to an outsider may hold one of these.
	values map[string][]any // By the name of an argument or input field.
}

func newTarget(t *testing.T, e *testenv.Endpoint) target {
	admin, ana := e.Admin(), e.Actor("ana", vars{"name": classified, "attributes": vars{"level": classified}})
	e.Actor("bob", vars{"name": classified})
	e.Actor(classified)
	e.Group("team", classified)
	e.Workflow(classifiedWorkflow)
	admin.Mutate("saveCalendar", vars{"name": classified}, "__typename")
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	hook := admin.Mutate("saveWebhook", vars{"url": receiver.URL + "/" + classified, "types": []string{"TASK_CREATED"}}, "webhook {id}").Text("webhook.id")
	created := admin.Mutate("createTask", vars{
		"workflow": "policy", "title": classified + " order", "ref": "order-1", "idempotencyKey": "key-1", "seats": []vars{{"role": "watcher", "holder": "bob"}},
	}, `task {id entry {id} workflow {id} taskSeats {id}}`).Get("task")
	task, entry, seat := created.Text("id"), created.Text("entry.id"), created.Text("taskSeats.0.id")
	decision := ana.Mutate("recordDecision", vars{"entryId": entry, "verdict": "APPROVE", "comment": classified}, "decision {id}").Text("decision.id")
	token := ana.Mutate("createToken", vars{"label": classified}, "token {id}").Text("token.id")
	delegation := ana.Mutate("addDelegation", vars{"delegate": "bob", "until": "2999-01-01T00:00:00Z"}, "delegation {id}").Text("delegation.id")
	var seen testenv.Value
	testenv.Eventually(t, "a delivery is queued", func() bool {
		seen = admin.Do(`{webhooks {deliveries {nodes {id}}} events(first: 1) {nodes {cursor hash}} tasks {pageInfo {endCursor}}}`, nil)
		return !seen.Null("webhooks.0.deliveries.nodes.0")
	})
	delivery, workflow := seen.Text("webhooks.0.deliveries.nodes.0.id"), created.Text("workflow.id")

	values := map[string][]any{
		"id": {task, entry, seat, decision, workflow, hook, "ana"}, "taskId": {task}, "seatId": {seat}, "decisionId": {decision},
		"tokenId": {token}, "delegationId": {delegation}, "webhookId": {hook}, "deliveryId": {delivery},
		"name": {"policy", "team"}, "workflow": {"policy"}, "names": {"check"}, "step": {"review"}, "role": {"approver"},
		"ref": {"order-1"}, "refs": {"order-1"}, "idempotencyKey": {"key-1"}, "search": {"order"}, "text": {"order"},
		"after": {"0", seen.Text("tasks.pageInfo.endCursor")}, "afterHash": {seen.Text("events.nodes.0.hash")},
		"position": {0}, "timeoutSeconds": {0}, "source": {"{name: policy, steps: [{name: a, on_submit: b}, {name: b, outcome: done}]}"},
	}
	for name := range strings.FieldsSeq("entryId expectedEntryId leaves") {
		values[name] = []any{entry}
	}
	for name := range strings.FieldsSeq("actor add author decidedBy delegate from holder members onBehalfOf remove requestedFor runner seated submitter to waitingOn") {
		values[name] = []any{"ana"}
	}
	return target{e, []string{task, workflow, token, delegation, hook, seen.Text("events.nodes.0.hash")}, values}
}

// literals returns the values to try for an argument, as GraphQL. The first is for when another argument varies.
func (v target) literals(t *testing.T, name string, kind *ast.Type) (literals []string) {
	definition := schema.Types[kind.Name()]
	switch {
	case definition.Kind == ast.InputObject:
		for _, fields := range v.variants(t, definition.Fields) {
			literals = append(literals, "{"+fields+"}")
		}
		return literals
	case v.values[name] != nil && kind.Name() != "Time":
		for _, value := range v.values[name] {
			literal, _ := json.Marshal(value)
			literals = append(literals, string(literal))
		}
		return literals
	case kind.Name() == "ID":
		t.Fatalf("the target has no id for the argument %s; give it one", name)
	case definition.Kind == ast.Enum:
		return []string{definition.EnumValues[0].Name}
	}
	return []string{map[string]string{"String": `"x"`, "Int": "1", "Boolean": "true", "JSON": "{}", "Cursor": `"0"`, "Time": `"2999-01-01T00:00:00Z"`}[kind.Name()]}
}

// variants lists ways to fill in fields: the required ones alone, and then with each value that the target has for one of them.
func (v target) variants(t *testing.T, fields ast.FieldList) []string {
	base, choices := map[string]string{}, map[string][]string{}
	for _, field := range fields {
		literals := v.literals(t, field.Name, field.Type)
		if field.Type.NonNull && field.DefaultValue == nil || field.Name == "timeoutSeconds" {
			base[field.Name], literals = literals[0], literals[1:]
		}
		if v.values[field.Name] != nil || schema.Types[field.Type.Name()].Kind == ast.InputObject {
			choices[field.Name] = literals
		}
	}
	with := func(name, literal string) (text string) {
		chosen := maps.Clone(base)
		chosen[name] = literal
		for _, field := range fields {
			if value := chosen[field.Name]; value != "" {
				text += field.Name + ": " + value + " "
			}
		}
		return text
	}
	variants := []string{with("", "")}
	for _, field := range fields {
		for _, literal := range choices[field.Name] {
			variants = append(variants, with(field.Name, literal))
		}
	}
	return variants
}

// operations returns every way of calling one root field with the target's values.
func (v target) operations(t *testing.T, root string, field *ast.FieldDefinition) (operations []string) {
	var arguments ast.FieldList
	for _, a := range field.Arguments {
		arguments = append(arguments, &ast.FieldDefinition{Name: a.Name, Type: a.Type, DefaultValue: a.DefaultValue})
	}
	for _, variant := range v.variants(t, arguments) {
		call := field.Name
		if variant != "" {
			call += "(" + variant + ")"
		}
		switch kind := field.Type.Name(); {
		case kind == "Node":
			call += " {id}"
		case kind == "Group":
			call += " {members {nodes {name}}}"
		case !schema.Types[kind].IsLeafType():
			call += " {" + selectAll(kind, 1) + "}"
		}
		operations = append(operations, strings.ToLower(root)+" {"+call+"}")
	}
	return operations
}

// shownIn reports whether a reply gives away anything of the target's. An error may repeat an id that was sent.
func (v target) shownIn(reply testenv.Response) bool {
	data := reply.Data.String()
	return strings.Contains(fmt.Sprint(data, reply.Errors), classified) || slices.ContainsFunc(v.ids, func(id string) bool { return strings.Contains(data, id) })
}

// probe makes every call that the schema allows with an outsider's admin token, and the target's ids, cursors, hashes and names.
func (v target) probe(t *testing.T, outside *testenv.Endpoint) {
	made := outside.Admin().Mutate("createToken", vars{}, "secret token {id}")
	outsider := outside.Client(made.Text("secret"))
	streams := map[string]*testenv.Stream{}
	for _, field := range fieldsOf("Subscription") {
		for _, operation := range v.operations(t, "Subscription", field) {
			streams[operation] = outsider.Subscribe(operation, nil)
		}
	}
	own := v.Admin().Subscribe("subscription($after: Cursor) {events(after: $after) {type}}", vars{"after": v.Admin().Do("{cursor}", nil).Text("cursor")})
	v.Admin().Mutate("addComment", vars{"taskId": v.values["taskId"][0], "comment": classified}, "changed")
	own.Next()

	before := v.Admin().Do("{cursor}", nil).Text("cursor")
	for _, root := range []string{"Query", "Mutation"} {
		for _, field := range fieldsOf(root) {
			if root == "Mutation" && strings.Contains(field.Name, "Space") {
				continue // Only the default space has them, and there they cross on purpose.
			}
			v := v
			if field.Name == "saveActor" {
				// It would make an actor with any id, and so repeat that id.
				v.values = map[string][]any{"id": {"ana"}}
			}
			v.probeField(t, outsider, root, field)
		}
	}
	if after := v.Admin().Do("{cursor}", nil).Text("cursor"); after != before {
		t.Errorf("the outsider moved the target's log from %s to %s", before, after)
	}

	outside.Admin().Mutate("revokeToken", vars{"tokenId": made.Text("token.id")}, "removed")
	for operation, stream := range streams {
		for reply, err := stream.Receive(); err == nil; reply, err = stream.Receive() {
			if v.shownIn(reply) {
				t.Errorf("%.200s sent %s", operation, reply.Data)
			}
		}
	}
}

func (v target) probeField(t *testing.T, outsider *testenv.Client, root string, field *ast.FieldDefinition) {
	// The calls must be able to find something, or they would prove nothing.
	mustFind := root == "Query" && field.Arguments.ForName("id") != nil || slices.Contains([]string{"tasks", "events", "workflow", "group", "webhooks"}, field.Name)
	for _, operation := range v.operations(t, root, field) {
		reply := outsider.Try(operation, nil)
		if v.shownIn(reply) || reply.Code() == "INTERNAL" || strings.HasPrefix(reply.Code(), "GRAPHQL_") {
			t.Errorf("%.200s gave %.300s %v", operation, reply.Data, reply.Errors)
		}
		mustFind = mustFind && !v.shownIn(v.Admin().Try(operation, nil))
	}
	if mustFind {
		t.Errorf("%s finds nothing even with the target's own token", field.Name)
	}
}

func TestNoOperationReachesAnotherSpace(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		acme := newTarget(t, s.Space("acme"))
		acme.probe(t, s.Space("rival"))
		acme.probe(t, &s.Endpoint)
	})
}

func TestNoOperationReachesTheDefaultSpace(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		customer := s.Space("acme")
		newTarget(t, &s.Endpoint).probe(t, customer)
		customer.Admin().Refused("FORBIDDEN", "{spaces {nodes {name}}}", nil)
		for _, mutation := range []string{"createSpace", "createSpaceToken", "deleteSpace"} {
			customer.Admin().MutationRefused("FORBIDDEN", mutation, vars{"name": "acme"})
		}
	})
}

func TestTheSameIDsAndKeysInTwoSpacesNeverMeet(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		spaces := map[string]*testenv.Endpoint{"default": &s.Endpoint, "one": s.Space("one"), "two": s.Space("two")}
		streams, tokens := map[string]*testenv.Stream{}, map[string]string{}
		for name, space := range spaces {
			space.Workflow(publicWorkflow)
			ana := space.Actor("ana", vars{"name": name})
			// Equal selections at equal cursors are rendered once for all the subscribers of a space.
			streams[name], tokens[name] = ana.Subscribe(`subscription {events(after: "0", filter: {types: [TASK_CREATED]}) {task {title}}}`, nil), ana.Token
		}
		for name := range spaces {
			ana := s.Client(tokens[name])
			created := ana.Mutate("createTask", vars{"workflow": "public", "title": name, "idempotencyKey": "same"}, "changed task {author {name}}")
			equal(t, "a task is new", created.Bool("changed"), true)
			equal(t, "its author", created.Text("task.author.name"), name)
			equal(t, "the event's task", streams[name].Next().Text("events.task.title"), name)
			equal(t, "the space's tasks", ana.Do("{tasks {totalCount}}", nil).Int("tasks.totalCount"), 1)
		}

		random := tokens["one"][strings.LastIndex(tokens["one"], "_")+1:]
		for _, altered := range []string{
			"qrt_two_" + random, "qrt_default_" + random, "qrt_" + random, "qrt__" + random, "qrt_ONE_" + random, "qrt_none_" + random,
			"qrt_one_" + strings.TrimPrefix(tokens["default"], "qrt_"), "qrt_one_" + testenv.AdminToken,
		} {
			s.Client(altered).Refused("UNAUTHENTICATED", "{viewer {id}}", nil)
		}
	})
}
