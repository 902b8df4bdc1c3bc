package e2e

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

var approvers = []string{"ana", "bob", "cy"}

func spawn(t *testing.T, db string) *testenv.Process {
	return testenv.SpawnLimited(t, testenv.MemoryCapMiB, db, "--rate-limit", "0")
}

// onBothDatabases runs a test with one server on SQLite, and with three on PostgreSQL.
func onBothDatabases(t *testing.T, test func(*testing.T, []*testenv.Process)) {
	t.Run("sqlite", func(t *testing.T) { test(t, []*testenv.Process{spawn(t, storetest.SQLite(t))}) })
	t.Run("postgres", func(t *testing.T) {
		servers := startCluster(t, storetest.Postgres(t))
		test(t, servers[:])
	})
}

// shipment has a short lease, because a task has to wait for the lease to expire if the reply to its
// claim was lost.
const shipment = `
name: shipment
workers: [bot]
steps:
  - name: review
    seats: {approver: [ana, bob, cy]}
    gates: [{to: deploy, need: [{role: approver, approvals: 2}]}]
  - name: deploy
    on_enter: [{job: {name: deploy, lease: 2s, on_failure: failed}}]
    gates: [{to: shipped}]
  - {name: shipped, outcome: approved}
  - {name: failed, outcome: rejected}`

const (
	maxShipments = 50_000
	// noReply is used instead of a code when the connection failed.
	noReply = "no reply"
)

// A load moves tasks through their workflow as careful clients would. It retries after every server
// failure, and records every reply.
type load struct {
	t           *testing.T
	servers     []*testenv.Process
	admin       *testenv.Client
	people      map[string]*testenv.Client
	commentTask string // A task that stays open, to comment on.

	ctx       context.Context // Ends at the first failure.
	workers   *errgroup.Group
	stopping  atomic.Bool
	shipments atomic.Int64
	labels    atomic.Int64
	followers []*follower

	mu    sync.Mutex
	codes map[string]int  // How many attempts got each; "" is success.
	facts map[string]bool // Whether the log must, or must not, have each; see factOf.
}

// startLoad runs workers that pause between tasks, and subscribers on every server, until audit.
func startLoad(t *testing.T, workers int, pause time.Duration, servers ...*testenv.Process) *load {
	return startLoadAs(t, servers[0].Admin(), workers, pause, servers...)
}

// startLoadAs is like startLoad, in the space of the given admin.
func startLoadAs(t *testing.T, admin *testenv.Client, workers int, pause time.Duration, servers ...*testenv.Process) *load {
	l := &load{t: t, servers: servers, admin: admin, people: map[string]*testenv.Client{}, codes: map[string]int{}, facts: map[string]bool{}}
	space := servers[0].InSpace(admin.Token)
	for _, id := range append([]string{"author", "bot"}, approvers...) {
		l.people[id] = space.Actor(id)
	}
	space.Workflow(shipment)
	l.commentTask = l.people["author"].CreateTask("shipment").Text("id")
	for _, server := range servers {
		l.followers = append(l.followers, startFollower(t, admin.On(&server.Endpoint), true), startFollower(t, l.people["ana"].On(&server.Endpoint), false))
	}

	l.workers, l.ctx = errgroup.WithContext(t.Context())
	for range workers {
		l.workers.Go(func() (err error) {
			for ; err == nil && !l.stopping.Load(); time.Sleep(pause) {
				err = l.ship(l.shipments.Add(1))
			}
			return err
		})
	}
	return l
}

// ship takes one task from creation to the end of its job. Three approvers race
// for two places, and two workers for the job.
func (l *load) ship(n int64) error {
	if n > maxShipments {
		return errors.New("the load has run out of tasks")
	}
	created, err := l.once("author", "createTask", "changed task { id entry { id } }",
		testenv.Vars{"workflow": "shipment", "title": "A task", "idempotencyKey": fmt.Sprint(n)})
	if err != nil {
		return err
	}
	id := created.Text("task.id")
	l.expect("created "+id, true)
	if err := l.retry(func(server *testenv.Process) (string, error) { code, _ := l.comment(server, id); return code, nil }); err != nil {
		return err
	}

	var deciding, working errgroup.Group
	var deployEntry atomic.Value
	for _, approver := range approvers {
		deciding.Go(func() error {
			decided, err := l.once(approver, "recordDecision", "changed decision { id } task { entry { id step } }",
				testenv.Vars{"entryId": created.Text("task.entry.id"), "verdict": "APPROVE"})
			l.expect("decided "+id+" "+approver, !decided.Null(""))
			if decided.Text("task.entry.step") == "deploy" {
				deployEntry.Store(decided.Text("task.entry.id"))
			}
			return err
		})
	}
	if err := deciding.Wait(); err != nil {
		return err
	}
	entryID, moved := deployEntry.Load().(string)
	if !moved {
		return fmt.Errorf("task %s has not moved, though all have approved", id)
	}
	for range 2 {
		working.Go(func() error { return l.work(entryID) })
	}
	return working.Wait()
}

// work claims a job, and completes it if the claim won.
func (l *load) work(entryID string) error {
	var claim testenv.Value
	err := l.retry(func(server *testenv.Process) (code string, _ error) {
		label := l.newLabel()
		claim, code = l.attempt(server, "bot", "claimMarker", "claimed marker { epoch }", testenv.Vars{"entryId": entryID, "position": 0, "operationId": label})
		if !uncertain(code) {
			l.expect("claimed "+label, claim.Bool("claimed"))
		}
		return code, nil
	})
	if err != nil || !claim.Bool("claimed") {
		return err
	}
	return l.retry(func(server *testenv.Process) (string, error) {
		label := l.newLabel()
		completion, code := l.attempt(server, "bot", "completeMarker", "applied",
			testenv.Vars{"entryId": entryID, "position": 0, "epoch": claim.Int("marker.epoch"), "result": label})
		if !uncertain(code) {
			l.expect(fmt.Sprintf("completed %q", label), completion.Bool("applied"))
		}
		return code, nil
	})
}

// comment makes one attempt, and returns its code and the fact that it would leave in the log.
func (l *load) comment(server *testenv.Process, taskID string, words ...string) (code, fact string) {
	text := fmt.Sprint(l.newLabel(), words)
	_, code = l.attempt(server, "author", "addComment", "changed", testenv.Vars{"taskId": taskID, "comment": text})
	if fact = "commented " + text; !uncertain(code) {
		l.expect(fact, code == "")
	}
	return code, fact
}

// once retries a mutation that is safe to repeat. The mutation may report "already done" only after an
// attempt whose outcome was unknown.
func (l *load) once(actor, mutation, selection string, input testenv.Vars) (payload testenv.Value, err error) {
	mayBeDone := false
	err = l.retry(func(server *testenv.Process) (code string, _ error) {
		payload, code = l.attempt(server, actor, mutation, selection, input)
		if code == "" && !payload.Bool("changed") && !mayBeDone {
			return code, fmt.Errorf("%s %v took effect though it was refused", mutation, input)
		}
		mayBeDone = mayBeDone || uncertain(code)
		return code, nil
	})
	return payload, err
}

func uncertain(code string) bool { return code == noReply || code == "OUTCOME_UNKNOWN" }

// retry calls random servers until one gives a final answer.
func (l *load) retry(try func(*testenv.Process) (code string, err error)) error {
	for deadline := time.Now().Add(2 * testenv.Patience); time.Now().Before(deadline) && l.ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		switch code, err := try(l.servers[rand.IntN(len(l.servers))]); {
		case err != nil || code == "" || code == "STALE_ENTRY":
			return err
		case code != "UNAVAILABLE" && !uncertain(code):
			return fmt.Errorf("a call was refused with %s", code)
		}
	}
	return errors.New("gave up retrying")
}

func (l *load) attempt(server *testenv.Process, actor, mutation, selection string, input testenv.Vars) (payload testenv.Value, code string) {
	response, err := l.people[actor].On(&server.Endpoint).Send(testenv.Mutation(mutation, selection), testenv.Vars{"input": input})
	if code = response.Code(); err != nil {
		code = noReply
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.codes[code]++
	return response.Data.Get(mutation), code
}

func (l *load) newLabel() string { return fmt.Sprint("attempt ", l.labels.Add(1)) }

func (l *load) expect(fact string, stored bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.facts[fact] = stored
}

func (l *load) count(code string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.codes[code]
}

// advance waits until the given number of additional calls have succeeded.
func (l *load) advance(calls int) {
	l.t.Helper()
	goal := l.count("") + calls
	testenv.Eventually(l.t, "calls succeed", func() bool { return l.count("") >= goal || l.ctx.Err() != nil })
	if l.ctx.Err() != nil {
		l.t.Fatal(l.workers.Wait())
	}
}
