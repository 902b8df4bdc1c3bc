package graph_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestDirectoryTokenReachesOnlyActorsAndGroups(t *testing.T) {
	t.Parallel()
	s := testenv.Start(t, storetest.SQLite(t), func(c *app.Config) { c.PrivateDirectory = true })
	s.Actor("spare", vars{"email": "spare@example.com"}) // It has a token, as the admin has.
	directory := s.Token("admin", vars{"scopes": []string{"DIRECTORY"}})
	allowed := strings.Fields(`Query.viewer Query.viewerScopes Query.space Query.actor Query.actors Query.group Query.groups
		Mutation.saveActor Mutation.setGroupMembers Mutation.changeGroupMembers Mutation.deleteGroup`)
	for name, p := range permissions {
		want := "FORBIDDEN"
		if slices.Contains(allowed, name) {
			want = served
		}
		root, _, _ := strings.Cut(name, ".")
		equal(t, name, attempt(t, directory, strings.ToLower(root), p, strings.NewReplacer("$cursor", "0")), want)
	}
	directory.Refused("FORBIDDEN", `{viewer: __typename ...more} fragment more on Query {actors: tasks {totalCount}}`, nil)
	equal(t, "what it reads of actors", directory.Do(`{actor(id: "spare") {email tokens {id}} viewer {tokens {id}}}`, nil).String(),
		`{"actor":{"email":"spare@example.com","tokens":[]},"viewer":{"tokens":[]}}`)

	request, err := http.NewRequest(http.MethodPost, s.URL()+"/files?name=a.txt", strings.NewReader("a"))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+directory.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	equal(t, "the status of an upload", response.StatusCode, http.StatusForbidden)
}

func TestDirectoryScopeGivesNoOtherRightOfAnAdmin(t *testing.T) {
	t.Parallel()
	s := testenv.Start(t, storetest.SQLite(t))
	s.Actor("boss", vars{"admin": true})
	s.Actor("aud", vars{"auditor": true})
	s.Actor("bot", vars{"kind": "SERVICE"})
	s.Actor("ana").MutationRefused("INVALID_INPUT", "createToken", vars{"scopes": []string{"DIRECTORY"}})
	s.Admin().MutationRefused("INVALID_INPUT", "createToken", vars{"scopes": []string{"DIRECTORY"}, "actAs": true})
	var directory *testenv.Client
	for _, scopes := range [][]string{{"DIRECTORY", "MANAGE"}, {"DIRECTORY"}} {
		directory = s.Token("boss", vars{"scopes": scopes})
		for _, change := range []vars{
			{"id": "new", "admin": true}, {"id": "ana", "auditor": true}, {"id": "boss", "admin": false}, {"id": "aud", "auditor": false},
			{"id": "boss", "email": "eve@example.com"}, {"id": "aud", "active": false}, {"id": "bot", "kind": "HUMAN"},
		} {
			directory.MutationRefused("FORBIDDEN", "saveActor", change)
		}
		directory.MutationRefused("FORBIDDEN", "createToken", vars{"actor": "ana"})
		directory.MutationRefused("FORBIDDEN", "bindActor", vars{"actor": "ana", "identity": vars{"issuer": "i", "subject": "s"}})
		directory.Mutate("saveActor", vars{"id": "ana", "name": scopes[len(scopes)-1]}, "__typename")
	}
	s.Admin().Mutate("saveActor", vars{"id": "boss", "admin": false}, "__typename")
	directory.MutationRefused("FORBIDDEN", "saveActor", vars{"id": "ana", "name": "After the demotion"})
}

func TestOnlyAnEmptyGroupIsDeletedAndItsNameCanBeUsedAgain(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		ana, admin := s.Actor("ana"), s.Admin()
		s.Group("ops", "ana")
		s.Workflow("name: w\nsteps:\n- {name: a, seats: {approver: ['group:ops']}, gates: [{to: b, need: [{role: approver, approvals: all}]}]}\n- {name: b, outcome: approved}")
		task := admin.CreateTask("w")
		admin.MutationRefused("CONFLICT", "deleteGroup", vars{"name": "ops"})
		admin.MutationRefused("INVALID_INPUT", "deleteGroup", vars{"name": "everyone"})
		s.Group("ops")
		for _, want := range []bool{true, false} {
			equal(t, "removed", admin.Mutate("deleteGroup", vars{"name": " Ops"}, "removed").Bool("removed"), want)
			equal(t, "the groups", admin.Do(`{groups {nodes {name}} group(name: "ops") {name}}`, nil).String(), `{"group":null,"groups":{"nodes":[]}}`)
			s.Restart()
		}
		testenv.Eventually(t, "the task without its group is stuck", func() bool {
			return admin.Task(task.Text("id"), "quorum {status}").Text("quorum.status") == "STUCK"
		})
		s.Group("ops", "ana")
		equal(t, "the outcome", ana.Decide(task, "APPROVE").Text("outcome"), "APPROVED")
	})
}
