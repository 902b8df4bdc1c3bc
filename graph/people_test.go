package graph_test

import (
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestActorsAreFoundAsPeopleWouldTypeThem(t *testing.T) {
	t.Parallel()
	s := testenv.Start(t, storetest.SQLite(t))
	s.Actor("u1", vars{"name": "Fay Nakamura", "email": "Fay.N@corp.example"})
	s.Actor("u2", vars{"name": "José López"})
	s.Actor("u3", vars{"name": "Søren O’Brien"})
	s.Actor("u4", vars{"name": "山田太郎"})
	s.Actor("u5", vars{"name": "Ana Lopez"})
	s.Admin().Do(`mutation {saveActor(input: {id: "u5", active: false}) {actor {id}}}`, nil)
	s.Group("team", "u1", "u5")
	admin, ordinary, auditor := s.Admin(), s.Actor("zed"), s.Actor("aud", vars{"auditor": true})

	for _, c := range []struct {
		viewer          *testenv.Client
		arguments, want string
	}{
		{ordinary, `search: "Fay Nakamura"`, "u1"},
		{ordinary, `search: " nakamura,  FAY "`, "u1"},
		{ordinary, `search: "kamu"`, "u1"},
		{ordinary, `search: "fay lopez"`, ""},
		{ordinary, `search: "lopez"`, "u2 u5"},
		{ordinary, `search: "LO\u0301PEZ"`, "u2 u5"},
		{ordinary, `search: "soren o'brien"`, "u3"},
		{ordinary, `search: "山田"`, "u4"},
		{ordinary, `search: "U2"`, "u2"},
		{ordinary, `search: ","`, ""},
		{ordinary, `search: "%"`, ""},
		{admin, `search: "fay.n@corp.example"`, "u1"},
		{admin, `search: "\"Nakamura, Fay\" <Fay.N@corp.example>"`, "u1"},
		{ordinary, `search: "fay.n@corp.example"`, ""},
		{ordinary, `search: "fay corp"`, ""},
		{auditor, `search: "corp"`, ""},
		{ordinary, `search: "lopez", active: true`, "u2"},
		{ordinary, `active: false`, "u5"},
		{ordinary, `among: ["Group:Team", "u3"]`, "u1 u3 u5"},
		{ordinary, `among: ["group:team"], active: true`, "u1"},
		{ordinary, `among: ["group:everyone"], search: "lopez"`, "u2 u5"},
		{ordinary, `among: ["group:unknown"]`, ""},
		{ordinary, `among: []`, ""},
	} {
		var found []string
		for _, actor := range c.viewer.Do(`{actors(`+c.arguments+`) {nodes {id}}}`, nil).List("actors.nodes") {
			found = append(found, actor.Text("id"))
		}
		equal(t, c.arguments, strings.Join(found, " "), c.want)
	}
}

func TestViewerScopesTellAllRightsFromNone(t *testing.T) {
	t.Parallel()
	s := testenv.Start(t, storetest.SQLite(t))
	for want, client := range map[string]*testenv.Client{
		`null`:              s.Actor("ana"),
		`[]`:                s.Token("ana", vars{"scopes": []string{}}),
		`["DECIDE","WORK"]`: s.Token("ana", vars{"scopes": []string{"WORK", "DECIDE"}}),
		`["DIRECTORY"]`:     s.Token("admin", vars{"scopes": []string{"DIRECTORY"}}),
	} {
		equal(t, "the scopes", client.Do(`{viewerScopes}`, nil).Get("viewerScopes").String(), want)
	}
}
