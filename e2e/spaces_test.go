package e2e

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

// A churn creates and deletes spaces while servers are killed.
type churn struct {
	stopping atomic.Bool
	done     chan struct{}
	names    map[string]string // The reply that each space got last: "created", "deleted" or "".
}

func startChurn(servers []*testenv.Process) *churn {
	c := &churn{done: make(chan struct{}), names: map[string]string{}}
	succeeds := func(mutation, name string) bool {
		reply, err := servers[rand.IntN(len(servers))].Admin().Send(testenv.Mutation(mutation, "__typename"), testenv.Vars{"input": testenv.Vars{"name": name}})
		c.names[name] = ""
		return err == nil && reply.Code() == ""
	}
	go func() {
		defer close(c.done)
		for i := 0; !c.stopping.Load(); i++ {
			name := fmt.Sprint("churn-", i)
			if succeeds("createSpace", name) {
				c.names[name] = "created"
			}
			if i%4 > 0 && succeeds("deleteSpace", name) {
				c.names[name] = "deleted"
			}
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return c
}

// check requires that each space works completely or does not exist, and that it is as its last reply said.
func (c *churn) check(t *testing.T, server *testenv.Process) {
	c.stopping.Store(true)
	<-c.done
	for name, last := range c.names {
		reply := server.Admin().Try(testenv.Mutation("createSpaceToken", "secret"), testenv.Vars{"input": testenv.Vars{"name": name}})
		switch code := reply.Code(); {
		case code == "" && last != "deleted":
			server.InSpace(reply.Data.Text("createSpaceToken.secret")).Actor("ana")
		case code != "NOT_FOUND" || last == "created":
			t.Errorf("the space %s was %s, and asking for a token gives %q", name, last, code)
		}
	}
}

func killUnderLoadInSpaces(t *testing.T, servers []*testenv.Process) {
	loads := []*load{startLoad(t, 2, 20*time.Millisecond, servers...)}
	for _, name := range []string{"one", "two"} {
		loads = append(loads, startLoadAs(t, servers[0].Space(name).Admin(), 2, 20*time.Millisecond, servers...))
	}
	churn := startChurn(servers)
	random := rand.New(rand.NewPCG(3, 4))
	for range sized(3, 60) {
		for _, l := range loads {
			l.advance(10 + random.IntN(20))
		}
		pick(random, servers).Restart()
	}
	churn.check(t, servers[0])
	loads[0].advance(10) // An audit needs the log to end with a task's event.
	disturbed := 0
	for _, l := range loads {
		l.stopping.Store(true)
	}
	for _, l := range loads {
		l.audit()
		disturbed += l.count(noReply)
	}
	if disturbed == 0 {
		t.Error("no kill disturbed a call")
	}
}

func TestPromisesHoldInSeveralSpacesThoughServersAreKilled(t *testing.T) {
	onBothDatabases(t, killUnderLoadInSpaces)
	t.Run("behind PgBouncer", func(t *testing.T) { killUnderLoadInSpaces(t, []*testenv.Process{spawn(t, pooledPostgres(t))}) })
}

func TestATimerFiresInASpaceThatNoRequestHasTouchedSinceACrash(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		t.Parallel()
		server := spawn(t, db)
		acme := server.Space("acme")
		acme.Workflow(`{name: brief, steps: [{name: wait, on_submit: done, timers: [{after: 2s, to: done}]}, {name: done, outcome: done}]}`)
		id := acme.Admin().CreateTask("brief").Text("id")
		server.Restart()
		testenv.Eventually(t, "the task is closed", func() bool { return closedTasksOnDisk(t, db) == 1 })
		if got := acme.Admin().Task(id, "entry {cause}").Text("entry.cause"); got != "TIMER" {
			t.Errorf("the task was moved by %s", got)
		}
	})
}

func TestADatabaseThatIsDownAffectsOnlyItsOwnSpaces(t *testing.T) {
	t.Parallel()
	own, eu := newNetwork(t), newNetwork(t)
	server := testenv.Spawn(t, own.db, "--space-db", "eu="+eu.db)
	near, far := server.Space("near"), server.Space("far", testenv.Vars{"database": "eu"})
	server.Space("doomed", testenv.Vars{"database": "eu"})
	if got := far.Admin().Do("{space {database}}", nil).Text("space.database"); got != "eu" || len(spaceSchemas(t, eu.db)) != 2 {
		t.Fatalf("the space is in %q, which has the schemas %q", got, spaceSchemas(t, eu.db))
	}
	actor := testenv.Vars{"id": "ana"}
	works := func(e *testenv.Endpoint) bool {
		return e.Admin().Try(testenv.Mutation("saveActor", "__typename"), testenv.Vars{"input": actor}).Code() == ""
	}

	eu.proxy.Stop()
	far.Admin().MutationRefused("UNAVAILABLE", "saveActor", actor)
	server.Restart()
	far.Admin().MutationRefused("UNAVAILABLE", "saveActor", actor)
	server.Admin().MutationRefused("UNAVAILABLE", "createSpace", testenv.Vars{"name": "new", "database": "eu"})
	server.Admin().Mutate("deleteSpace", testenv.Vars{"name": "doomed"}, "removed")
	near.Actor("ana")

	must(t, eu.proxy.Start())
	testenv.Eventually(t, "the deleted space is erased", func() bool { return len(spaceSchemas(t, eu.db)) == 1 })
	own.proxy.Stop()
	if !works(far) || works(near) {
		t.Errorf("with the server's own database down, the space elsewhere works: %v, and the one there: %v", works(far), works(near))
	}
}
