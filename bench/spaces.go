package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	idleSpaces = 1000
	// settleTime is longer than a server keeps an unused space, or its connections, open.
	settleTime      = 25 * time.Second
	busySpaces      = 8
	callersPerSpace = 4
)

// newSpace creates an empty space, and returns the server as that space's admin sees it.
func (q *quorate) newSpace(name string) (*quorate, error) {
	var out struct{ CreateSpace struct{ Secret string } }
	err := q.as("admin", `mutation($name: String!) { createSpace(input: {name: $name}) { secret } }`, object{"name": name}, &out)
	return &quorate{q.process, q.client, map[string]string{"admin": out.CreateSpace.Secret}}, err
}

// newWorkingSpace is like newSpace, with the people and the workflow of a flow.
func (q *quorate) newWorkingSpace(name string) (*quorate, error) {
	space, err := q.newSpace(name)
	if err != nil {
		return nil, err
	}
	return space, space.setUp()
}

func compareSpaces(r *harness) error {
	if slices.Contains(r.databases, "postgres") {
		if err := r.scoped(r.compareBusySpaces); err != nil {
			return err
		}
	}
	return r.onEachDatabase(r.compareIdleSpaces)
}

// compareBusySpaces measures how far spaces commit in parallel while each waits for a distant database.
func (r *harness) compareBusySpaces() error {
	database, err := r.emptyDatabase("postgres")
	if err != nil {
		return err
	}
	if database, err = r.delayed(database); err != nil {
		return err
	}
	server, err := r.serve(database)
	if err != nil {
		return err
	}
	var callers []func() error
	for i := range busySpaces {
		space, err := server.newWorkingSpace(fmt.Sprint("busy", i))
		if err != nil {
			return err
		}
		callers = append(callers, slices.Repeat([]func() error{space.flow}, callersPerSpace)...)
	}
	rates, err := takeTurns(r.rounds, r.throughputOf(callers), r.throughputOf(callers[:callersPerSpace]))
	if err != nil {
		return err
	}
	r.report.rounds(fmt.Sprintf("Flows in %d spaces with %d callers each, 2 ms to the database; against one space", busySpaces, callersPerSpace), rates[0], rates[1], atLeast(3))
	return nil
}

// compareIdleSpaces compares two servers that differ only in their spaces.
func (r *harness) compareIdleSpaces(kind string) error {
	var databases [2]string
	for i, spaces := range []int{idleSpaces, 0} {
		var err error
		if databases[i], err = r.emptyDatabase(kind); err != nil {
			return err
		}
		what := fmt.Sprintf("%d spaces, %s", idleSpaces, kind)
		if err := r.scoped(func() error { return r.fillWithSpaces(databases[i], spaces, what) }); err != nil {
			return err
		}
	}
	startUp := func(database string) func() (time.Duration, error) {
		return func() (took time.Duration, err error) {
			err = r.scoped(func() (err error) {
				took, err = timed(func() error { return r.serveAndAsk(database) })
				return err
			})
			return took, err
		}
	}
	times, err := interleave(9, startUp(databases[0]), startUp(databases[1]))
	if err != nil {
		return err
	}
	r.report.ratio(fmt.Sprintf("Start-up with %d spaces, %s; against none", idleSpaces, kind), "ms", milliseconds(times[0]), milliseconds(times[1]), atMost(2))
	return r.compareAtRest(kind, databases)
}

// fillWithSpaces makes spaces that have each been used, and reports what the server holds once they are idle.
func (r *harness) fillWithSpaces(database string, count int, what string) error {
	server, err := r.serve(database)
	if err != nil || count == 0 {
		return err
	}
	before, err := server.residentKiB()
	if err != nil {
		return err
	}
	err = r.forEach(count, 2, func(i int) error {
		space, err := server.newSpace(fmt.Sprint("idle", i))
		if err != nil {
			return err
		}
		return space.createActors("ana")
	})
	if err != nil {
		return err
	}
	time.Sleep(settleTime)
	after, err := server.residentKiB()
	r.report.figure("Memory added by making and using "+what, "MiB", (after-before)/1024, atMost(100))
	return err
}

func (r *harness) serveAndAsk(database string) error {
	server, err := r.serve(database)
	if err != nil {
		return err
	}
	return server.as("admin", "{cursor}", nil, nil)
}

// compareAtRest starts a server on each database, and compares them once both have settled.
func (r *harness) compareAtRest(kind string, databases [2]string) (err error) {
	var servers [2]*quorate
	for i, database := range databases {
		// The default space's own polls fill more or less of its pool by chance. The smallest pool is always full.
		if servers[i], err = r.serve(database, "--db-pool-size", "2"); err != nil {
			return err
		}
	}
	time.Sleep(settleTime)
	var memory, connections [2]float64
	for i, server := range servers {
		if memory[i], err = server.residentKiB(); err != nil {
			return err
		}
		if kind == "postgres" {
			if connections[i], err = countConnections(r.ctx, databases[i]); err != nil {
				return err
			}
		}
	}
	r.report.figure(fmt.Sprintf("Memory added by %d idle spaces after a restart, %s", idleSpaces, kind), "MiB", (memory[0]-memory[1])/1024, atMost(100))
	if kind == "postgres" {
		r.report.ratio(fmt.Sprintf("Connections with %d idle spaces; against none", idleSpaces), "connections", connections[0], connections[1], atMost(1))
	}
	return nil
}

func countConnections(ctx context.Context, database string) (count float64, err error) {
	conn, err := pgx.Connect(ctx, database)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'quorate'").Scan(&count)
	return count, err
}
