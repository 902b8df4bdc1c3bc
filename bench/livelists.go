package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	listSubscribers = 1000
	busyWorkflow    = "three-approvers"
	quietWorkflow   = "quiet"

	boardStream = `subscription($workflow: String!) { tasksChanged(filter: {workflow: [$workflow]}) { nodes { id title step { name } outcome } } }`
)

// liveCase says who follows the tasks of which workflow while flows run.
type liveCase struct {
	name, workflow string
	actors         []string
	bar            target
}

// compareLiveLists measures flows with subscribers to tasksChanged, against flows with none.
func compareLiveLists(r *harness) error {
	cases := []liveCase{
		{"an admin's, on another workflow", quietWorkflow, []string{"admin"}, atLeast(0.9)},
		{"an admin's, on the same workflow", busyWorkflow, []string{"admin"}, atLeast(0.5)},
		{"of an actor who sees ten tasks, on another workflow", quietWorkflow, []string{"few"}, atLeast(0.9)},
		{"of an actor who sees ten tasks, on the same workflow", busyWorkflow, []string{"few"}, atLeast(0.5)},
	}
	unshared := liveCase{"of as many auditors, on the same workflow", busyWorkflow, numbered("auditor", listSubscribers), atLeast(0.5)}
	return r.onEachDatabase(func(kind string) error {
		// The differences are smaller than the machine's noise, so there are many short rounds.
		if err := r.scoped(func() error { return r.measureLiveLists(kind, 3*r.rounds, r.duration/4, cases) }); err != nil {
			return err
		}
		// These lists catch up for some time after a run, which would slow the next run down.
		return r.measureLiveLists(kind, 1, r.duration/2, []liveCase{unshared})
	})
}

// measureLiveLists gives each case a server of its own, and compares them with one that has no subscribers.
func (r *harness) measureLiveLists(kind string, rounds int, length time.Duration, cases []liveCase) error {
	brief := &harness{ctx: r.ctx, duration: length}
	var measurements []func() (float64, error)
	var checks []func() error
	for _, c := range append([]liveCase{{}}, cases...) {
		q, err := r.newListServer(kind, c)
		if err != nil {
			return err
		}
		check, err := r.followLists(q, c)
		if err != nil {
			return err
		}
		checks = append(checks, check)
		measurements = append(measurements, func() (float64, error) {
			q.closeIdle()
			return brief.throughput(q.flow)()
		})
	}
	rates, err := takeTurns(rounds, measurements...)
	if err != nil {
		return err
	}
	for i, c := range cases {
		if err := checks[i+1](); err != nil {
			return fmt.Errorf("lists %s: %w", c.name, err)
		}
		r.report.rounds(fmt.Sprintf("Flows with %d live lists, %s, %s; against none", listSubscribers, c.name, kind), rates[i+1], rates[0], c.bar)
	}
	return nil
}

// newListServer starts a server on which the actor "few" sees ten tasks.
func (r *harness) newListServer(kind string, c liveCase) (*quorate, error) {
	q, err := r.newQuorate(kind)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(q.apply(fmt.Sprintf(waitsForAna, quietWorkflow, "")), q.createActors("few")); err != nil {
		return nil, err
	}
	for range 10 {
		if err := q.askAsFew(cmp.Or(c.workflow, busyWorkflow), "One of ten"); err != nil {
			return nil, err
		}
	}
	for _, id := range c.actors {
		if q.tokens[id] != "" {
			continue
		}
		err := errors.Join(q.createActors(id), q.as("admin", `mutation($id: ID!) { saveActor(input: {id: $id, auditor: true}) { __typename } }`, object{"id": id}, nil))
		if err != nil {
			return nil, err
		}
	}
	return q, nil
}

func (q *quorate) askAsFew(workflow, title string) error {
	return q.as("few", `mutation($workflow: String!, $title: String!) { createTask(input: {workflow: $workflow, title: $title}) { changed } }`,
		object{"workflow": workflow, "title": title}, nil)
}

// followLists opens a socket for each subscriber. check makes one more task, and waits until all show it.
func (r *harness) followLists(q *quorate, c liveCase) (check func() error, _ error) {
	if c.actors == nil {
		return nil, nil
	}
	const lastTitle = "The last task"
	var current atomic.Int64
	for i := range listSubscribers {
		s, err := q.subscribe(q.tokens[c.actors[i%len(c.actors)]], boardStream, object{"workflow": c.workflow})
		if err != nil {
			return nil, err
		}
		r.addCleanup(func() { _ = s.Close() })
		if _, err := s.next(); err != nil {
			return nil, err
		}
		go func() {
			for message, err := s.next(); err == nil; message, err = s.next() {
				if bytes.Contains(message, []byte(lastTitle)) {
					current.Add(1)
					return
				}
			}
		}()
	}
	return func() error {
		q.closeIdle()
		if err := q.askAsFew(c.workflow, lastTitle); err != nil {
			return err
		}
		return r.until(func() (bool, error) { return current.Load() == listSubscribers, nil })
	}, nil
}
