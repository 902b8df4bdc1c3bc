package spaces_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

type vars = testenv.Vars

const review = `
name: review
steps:
  - name: review
    seats: {approver: ana}
    gates: [{to: done, need: [{role: approver, approvals: 1}]}]
    timers: [{after: 1h, to: expired}]
  - {name: done, outcome: approved}
  - {name: expired, outcome: rejected}
`

func spaceNames(s *testenv.Endpoint) []string {
	return s.Admin().Do("{spaces {nodes {name}}}", nil).Texts("spaces.nodes", "name")
}

func endOf(stream *testenv.Stream) (err error) {
	for err == nil {
		err = stream.Skip()
	}
	return err
}

func TestASpaceFromCreationToDeletion(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		acme := s.Space(" Acme_EU-1 ")
		if got := acme.Admin().Do("{space {name}}", nil).Text("space.name"); got != "acme_eu-1" {
			t.Errorf("the space is named %q", got)
		}
		if got := spaceNames(&s.Endpoint); !slices.Equal(got, []string{"acme_eu-1", "default"}) {
			t.Errorf("the spaces are %q", got)
		}
		s.Admin().MutationRefused("CONFLICT", "createSpace", vars{"name": "acme_eu-1"})
		s.Admin().MutationRefused("NOT_FOUND", "createSpace", vars{"name": "other", "database": "eu"})
		s.Admin().MutationRefused("INVALID_INPUT", "deleteSpace", vars{"name": "default"})
		for _, name := range []string{"", "../up", "a b", `a"b`, "é", strings.Repeat("a", 41)} {
			s.Admin().MutationRefused("INVALID_INPUT", "createSpace", vars{"name": name})
		}

		ana := acme.Actor("ana")
		acme.Workflow(review)
		task := ana.Decide(acme.Admin().CreateTask("review"), "APPROVE")
		s.Restart()
		if got := ana.Task(task.Text("id"), "outcome").Text("outcome"); got != "APPROVED" {
			t.Errorf("after a restart the outcome is %q", got)
		}

		second := s.Client(s.Admin().Mutate("createSpaceToken", vars{"name": "acme_eu-1"}, "secret").Text("secret"))
		records := second.Do("{events(filter: {types: [SPACE_CHANGED]}) {nodes {record}}}", nil).Texts("events.nodes", "record")
		if len(records) != 2 || !strings.Contains(records[1], `"change":"token"`) || !strings.Contains(records[1], `"operator":"admin"`) {
			t.Errorf("the space's log has %q", records)
		}

		stream := ana.Subscribe("subscription {events {type}}", nil)
		if !s.Admin().Mutate("deleteSpace", vars{"name": "acme_eu-1"}, "removed").Bool("removed") {
			t.Error("the space was not removed")
		}
		if err := endOf(stream); !websocket.IsCloseError(err, 4403) {
			t.Errorf("a stream of the deleted space ended with %v", err)
		}
		if s.Admin().Mutate("deleteSpace", vars{"name": "acme_eu-1"}, "removed").Bool("removed") {
			t.Error("the space was removed twice")
		}
		again := s.Space("acme_eu-1")
		for _, dead := range []*testenv.Client{acme.Admin(), ana, second} {
			dead.Refused("UNAUTHENTICATED", "{viewer {id}}", nil)
		}
		if !again.Admin().Task(task.Text("id"), "id").Null("") {
			t.Error("the new space has the old one's task")
		}
	})
}

func TestAnotherServerFollowsCreationAndDeletion(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	first, second := testenv.Start(t, db), testenv.Start(t, db)
	acme := first.Space("acme")
	stream := acme.Admin().On(&second.Endpoint).Subscribe("subscription {events {type}}", nil)
	acme.Workflow(review)
	if got := stream.Next().Text("events.type"); got != "WORKFLOW_APPLIED" {
		t.Errorf("the other server sent %s", got)
	}

	first.Admin().Mutate("deleteSpace", vars{"name": "acme"}, "removed")
	again := first.Space("acme")
	acme.Admin().On(&second.Endpoint).Refused("UNAUTHENTICATED", "{viewer {id}}", nil)
	again.Admin().On(&second.Endpoint).Mutate("saveActor", vars{"id": "ana"}, "__typename")
	if err := endOf(stream); !websocket.IsCloseError(err, 4403) {
		t.Errorf("a stream of the deleted space ended with %v", err)
	}
}
