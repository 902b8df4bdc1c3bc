package graph_test

import (
	"sync"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestACommentWithAKeyIsAddedOnce(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := actors(s, "ana", "dev")
		s.Workflow(`{name: talk, steps: [{name: a, seats: {approver: ana}, gates: {to: b, need: {role: approver, approvals: 1}}}, {name: b, outcome: done}]}`)
		id, other := p["dev"].CreateTask("talk").Text("id"), p["dev"].CreateTask("talk").Text("id")
		comment := func(task, text, key string) vars { return vars{"taskId": task, "comment": text, "idempotencyKey": key} }
		added := func(who string, input vars) bool {
			return p[who].Mutate("addComment", input, "changed").Bool("changed")
		}

		var senders sync.WaitGroup
		for range 8 {
			senders.Go(func() { added("dev", comment(id, "Hello", "k")) })
		}
		senders.Wait()
		events := p["dev"].Do(`query($id: ID) {events(filter: {taskId: $id, types: [TASK_COMMENTED]}) {nodes {cursor}}}`, vars{"id": id})
		equal(t, "comments", len(events.List("events.nodes")), 1)

		equal(t, "a repeat", added("dev", comment(id, "Hello", "k")), false)
		equal(t, "a new key", added("dev", comment(id, "Hello", "k2")), true)
		equal(t, "another actor", added("ana", comment(id, "Hello", "k")), true)
		equal(t, "another task", added("dev", comment(other, "Hello", "k")), true)
		p["dev"].MutationRefused("CONFLICT", "addComment", comment(id, "Goodbye", "k"))
		p["dev"].MutationRefused("INVALID_INPUT", "addComment", comment(id, "Hello", " "))
	})
}
