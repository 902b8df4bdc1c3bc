package mcp

import (
	"testing"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestAnArchivedWorkflowIsNotListed(t *testing.T) {
	server := testenv.Start(t, storetest.SQLite(t))
	client, err := api.New(server.URL(), server.Actor("ana").Token)
	if err != nil {
		t.Fatal(err)
	}
	server.Workflow(refundWorkflow)
	for archived, want := range map[bool]int{true: 0, false: 1} {
		server.Admin().Mutate("archiveWorkflow", testenv.Vars{"name": "refund", "archived": archived}, "changed")
		result, err := (&tools{api: client}).listWorkflows(t.Context(), struct{}{})
		if listed := result.(workflowList).Workflows; err != nil || len(listed) != want {
			t.Errorf("with archived %v, it lists %+v (%v)", archived, listed, err)
		}
	}
}

func TestTheListOfWorkflowsNamesASpaceOtherThanTheDefaultOne(t *testing.T) {
	server := testenv.Start(t, storetest.SQLite(t))
	acme := server.Space("acme")
	acme.Workflow(refundWorkflow)
	for _, c := range []struct {
		token, space string
		workflows    int
	}{{testenv.AdminToken, "", 0}, {acme.Admin().Token, "acme", 1}} {
		client, err := api.New(server.URL(), c.token)
		if err != nil {
			t.Fatal(err)
		}
		result, err := (&tools{api: client}).listWorkflows(t.Context(), struct{}{})
		if list, _ := result.(workflowList); err != nil || list.Space != c.space || len(list.Workflows) != c.workflows {
			t.Errorf("in the space %q, it lists %+v (%v)", c.space, result, err)
		}
	}
}
