package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

const (
	floodAtOnce = 16
	floodLength = 1500 * time.Millisecond
	largestPage = 200
	mostSeats   = 1000
)

// costlyGates is a step's 30 gates whose conditions each read a whole list, and are false.
func costlyGates() string {
	var gates strings.Builder
	for i := range 30 {
		fmt.Fprintf(&gates, "      - {to: done, if: 'data.list.exists(x, x == %d)'}\n", i+2)
	}
	return gates.String()
}

// listOfSize returns task data of about the given number of bytes, in a list that repeats one number.
func listOfSize(bytes int, number string) object {
	return object{"list": json.RawMessage("[" + strings.Repeat(number+",", (bytes-20)/(len(number)+1)) + "1]")}
}

// largestWorkflow is a valid file of nearly 256 KiB.
func largestWorkflow() string {
	var file strings.Builder
	file.WriteString("name: largest\nsteps:\n")
	for step := range 199 {
		fmt.Fprintf(&file, "  - name: s%d\n    seats: {approver: [ana, bob, cy]}\n    gates:\n", step)
		for range 20 {
			fmt.Fprintf(&file, "      - {to: s%d, need: [{role: approver, approvals: 1}]}\n", step+1)
		}
	}
	return file.String() + "  - {name: s199, outcome: approved}\n"
}

// timeWrite times a small write of the actor "author", after a short pause.
func (q *quorate) timeWrite() (time.Duration, error) {
	time.Sleep(writePause)
	return timed(func() error { _, err := q.create("three-approvers"); return err })
}

// writesDuring returns the median time of the writes that are made while work runs. It fails if any of them does.
func (q *quorate) writesDuring(work func() error) (time.Duration, error) {
	ended := make(chan error, 1)
	go func() { ended <- work() }()
	var times []time.Duration
	for len(times) == 0 || len(ended) == 0 {
		took, err := q.timeWrite()
		if err != nil {
			return 0, errors.Join(fmt.Errorf("another actor's write failed: %w", err), <-ended)
		}
		times = append(times, took)
	}
	return median(times), <-ended
}

// compareFairness times one actor's writes while another sends the most expensive requests, against an idle server.
func compareFairness(r *harness) error {
	return r.onEachDatabase(func(kind string) error {
		q, err := r.newQuorate(kind)
		if err != nil {
			return err
		}
		floods, err := r.prepareFloods(q)
		if err != nil {
			return err
		}
		idle, err := interleave(50, q.timeWrite)
		if err != nil {
			return err
		}
		for _, f := range floods {
			during, err := q.writesDuring(func() error { return r.flood(f.send) })
			if err != nil {
				return fmt.Errorf("during %s: %w", f.what, err)
			}
			r.report.ratio(fmt.Sprintf("A write during %s, %s; against idle", f.what, kind), "ms", milliseconds(during), milliseconds(idle[0]), atMost(10))
		}
		return nil
	})
}

// flood repeats a request, many at once. The server may shed some of them, but must answer at least one.
func (r *harness) flood(send func() error) error { return r.floodWith(floodAtOnce, send) }

// floodWith is like flood, for any number of callers.
func (r *harness) floodWith(callers int, send func() error) error {
	var answered atomic.Bool
	end := time.Now().Add(floodLength)
	err := r.forEach(callers, callers, func(int) error {
		for time.Now().Before(end) {
			if err := send(); err == nil {
				answered.Store(true)
			} else if !strings.Contains(err.Error(), `"UNAVAILABLE"`) {
				return err
			}
		}
		return nil
	})
	if err == nil && !answered.Load() {
		return errors.New("every request of the flood was shed")
	}
	return err
}

// costlyRequest is one kind of expensive request.
type costlyRequest struct {
	what string
	send func() error
}

// prepareFloods stores what the expensive requests need, and returns them. The actor "flooder" sends them all.
func (r *harness) prepareFloods(q *quorate) ([]costlyRequest, error) {
	const create = `mutation($input: CreateTaskInput!) { createTask(input: $input) { task { id } } }`
	request := func(query string, variables object) func() error {
		return func() error { return q.as("flooder", query, variables, nil) }
	}
	var seats []object
	var saves []string
	for i := range mostSeats {
		seats = append(seats, object{"role": "approver", "holder": fmt.Sprint("guest", i)})
		saves = append(saves, fmt.Sprintf(`a%[1]d: saveActor(input: {id: "guest%[1]d"}) { __typename }`, i))
	}
	text := strings.Repeat("x", 60<<10)
	large := request(create, object{"input": object{"workflow": "invited", "title": "Large", "body": text, "data": object{"text": text}}})
	const approve = "      - {to: done, need: [{role: approver, approvals: all}]}\n  - {name: done, outcome: approved}\n"
	err := errors.Join(
		q.createActors("flooder"),
		q.apply("name: costly\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates:\n"+costlyGates()+approve),
		q.apply("name: invited\nsteps:\n  - name: review\n    invite: {approver: group:everyone}\n    gates:\n"+approve),
		r.forEach(50, 50, func(i int) error {
			return q.as("admin", "mutation {"+strings.Join(saves[20*i:20*i+20], " ")+"}", nil, nil)
		}),
		r.forEach(largestPage, 4, func(int) error { return large() }),
	)
	var aliases strings.Builder
	for i := range 50 {
		fmt.Fprintf(&aliases, "a%d: actors(first: 200) { nodes { id name } } ", i)
	}
	file := largestWorkflow()
	return []costlyRequest{
		{"the largest lists", request(`{ tasks(filter: {workflow: "invited"}, first: 200) { nodes { id title body data } } }`, nil)},
		{"queries with 50 lists each", request("{"+aliases.String()+"}", nil)},
		{"subscriptions to the largest events", q.replayLargeTasks},
		{"checks of the largest workflow file", func() error { return q.checkWorkflow(file) }},
		{"writes with the largest data and 30 costly conditions", request(create, object{"input": object{"workflow": "costly", "title": "Costly", "data": listOfSize(64<<10, "1")}})},
		{"writes with 1,000 invited seats", request(create, object{"input": object{"workflow": "invited", "title": "Crowded", "seats": seats}})},
	}, err
}

func (q *quorate) checkWorkflow(source string) error {
	var out struct{ CheckWorkflow struct{ Ok bool } }
	err := q.as("flooder", `query($source: String!) { checkWorkflow(source: $source) { ok } }`, object{"source": source}, &out)
	if err == nil && !out.CheckWorkflow.Ok {
		return errors.New("the largest workflow file is not valid")
	}
	return err
}

// replayLargeTasks subscribes from the start of the log, and reads the first events of the large tasks.
func (q *quorate) replayLargeTasks() error {
	s, err := q.subscribe(q.tokens["flooder"], `subscription { events(filter: {workflow: "invited"}, after: "0") { record task { body data viewerCan { cancel } } } }`, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	_ = s.SetReadDeadline(time.Now().Add(waitTimeout))
	for i := 0; i < 50 && err == nil; i++ {
		_, err = s.next()
	}
	return err
}
