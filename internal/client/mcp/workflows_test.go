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
