package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/testenv"
)

// A follower subscribes to the whole log, and resumes from its last event whenever its stream ends.
type follower struct {
	seesAll bool

	mu      sync.Mutex
	cursor  int
	hashes  []string
	streams int
}

func startFollower(t *testing.T, client *testenv.Client, seesAll bool) *follower {
	f := &follower{seesAll: seesAll}
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			stream, err := client.Dial(`subscription($after: Cursor) { events(after: $after) { cursor hash } }`, testenv.Vars{"after": fmt.Sprint(f.cursor)})
			if err == nil {
				f.read(stream)
			}
		}
	}()
	return f
}

func (f *follower) read(stream *testenv.Stream) {
	defer stream.Close()
	for first := true; ; first = false {
		response, err := stream.Receive()
		if err != nil || len(response.Errors) > 0 {
			return
		}
		f.mu.Lock()
		f.cursor, f.hashes = response.Data.Int("events.cursor"), append(f.hashes, response.Data.Text("events.hash"))
		if first {
			f.streams++
		}
		f.mu.Unlock()
	}
}

// check waits for the last event, which is a task's, and returns how often the follower resumed.
func (f *follower) check(t *testing.T, log []*approval.Event) (resumed int) {
	testenv.Eventually(t, "a subscriber has the last event", func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.cursor >= len(log)
	})
	var want []string
	for _, e := range log {
		if f.seesAll || e.OfTask() {
			want = append(want, e.Hash)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.hashes, want) {
		t.Errorf("a subscriber got %d events, which differ from the %d stored", len(f.hashes), len(want))
	}
	return f.streams - 1
}

// audit waits for the running tasks to finish. It then checks the log against the guarantees and
// against every reply that a caller got.
func (l *load) audit() {
	t := l.t
	l.stopping.Store(true)
	if err := l.workers.Wait(); err != nil {
		t.Fatal(err)
	}
	admin := l.admin.On(&l.servers[0].Endpoint)
	testenv.Eventually(t, "only the task for comments is open", func() bool {
		return admin.Try(`{ tasks(filter: {open: true}) { totalCount } }`, nil).Data.Int("tasks.totalCount") == 1
	})

	log := readLog(t, admin)
	facts, histories := map[string]int{}, map[string][]string{}
	for _, e := range log {
		if action, detail := factOf(e); action != "" {
			facts[action+" "+detail]++
			if action != "commented" {
				histories[e.TaskID] = append(histories[e.TaskID], action)
			}
		}
	}
	for fact, stored := range l.facts {
		if n := facts[fact]; stored && n != 1 || !stored && n != 0 {
			t.Errorf("the log has %q %d times, though its caller was told %v", fact, n, stored)
		}
	}
	delete(histories, l.commentTask)
	if len(histories) != int(l.shipments.Load()) {
		t.Errorf("%d keys made %d tasks", l.shipments.Load(), len(histories))
	}
	for id, actions := range histories {
		const start = "created decided decided review>deploy claimed "
		if history := strings.Join(actions, " "); history != start+"completed deploy>shipped" && history != start+"deploy>failed" {
			t.Errorf("task %s has this history: %s", id, history)
		}
	}
	resumed := 0
	for _, f := range l.followers {
		resumed += f.check(t, log)
	}
	t.Logf("%d tasks, %d events, %d resumed streams; %d calls acknowledged, %d UNAVAILABLE, %d OUTCOME_UNKNOWN, %d without a reply",
		len(histories), len(log), resumed, l.count(""), l.count("UNAVAILABLE"), l.count("OUTCOME_UNKNOWN"), l.count(noReply))
}

// factOf returns the action that an event records, or "" if the audit ignores the event.
func factOf(e *approval.Event) (action, detail string) {
	switch {
	case e.Type == approval.TaskCreated:
		return "created", e.TaskID
	case e.Type == approval.TaskCommented:
		return "commented", *e.Comment
	case e.Type == approval.DecisionRecorded:
		return "decided", e.TaskID + " " + e.Actor
	case e.Type == approval.TaskMoved:
		return e.FromStep + ">" + e.Step, e.TaskID
	case e.Marker != nil && e.Marker.State == approval.InProgress:
		return "claimed", *e.Marker.OperationID
	case e.Marker != nil && e.Marker.State == approval.Finished:
		return "completed", string(e.Marker.Result)
	}
	return "", ""
}

// readLog returns every event, having checked that no cursor is missing and no chain broken.
func readLog(t *testing.T, admin *testenv.Client) (log []*approval.Event) {
	chains := map[string]string{}
	for {
		page := admin.Do(`query($after: Cursor) { events(first: 200, after: $after) { nodes { record hash } } }`,
			testenv.Vars{"after": fmt.Sprint(len(log))}).List("events.nodes")
		if len(page) == 0 {
			return log
		}
		for _, node := range page {
			e := &approval.Event{Hash: node.Text("hash")}
			if err := json.Unmarshal([]byte(node.Text("record")), e); err != nil {
				t.Fatal(err)
			}
			if e.Cursor != int64(len(log)+1) || e.Hash != approval.ChainHash(chains[e.TaskID], node.Text("record")) {
				t.Fatalf("event %d does not follow those before it: %s", len(log)+1, node)
			}
			log, chains[e.TaskID] = append(log, e), e.Hash
		}
	}
}
