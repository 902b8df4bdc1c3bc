package main

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"
)

const (
	// crowdSize is how many actors the flooded space has. Each is one caller.
	crowdSize = 64
	// floodedSpace is also the start of the name of its file or schema.
	floodedSpace = "flooded"
)

// compareSpaceFairness times the writes of one space while another is flooded or cannot commit, against an idle server.
func compareSpaceFairness(r *harness) error {
	return r.onEachDatabase(func(kind string) error {
		database, err := r.emptyDatabase(kind)
		if err != nil {
			return err
		}
		server, err := r.serve(database)
		if err != nil {
			return err
		}
		quiet, err := server.newWorkingSpace("quiet")
		if err != nil {
			return err
		}
		flooded, err := server.newWorkingSpace(floodedSpace)
		if err != nil {
			return err
		}
		troubles, err := r.prepareTroubles(flooded, kind, database)
		if err != nil {
			return err
		}
		for _, trouble := range troubles {
			idle, err := interleave(30, quiet.timeWrite)
			if err != nil {
				return err
			}
			during, err := quiet.writesDuring(trouble.run)
			if err != nil {
				return fmt.Errorf("during %s: %w", trouble.what, err)
			}
			what := fmt.Sprintf("A write while another space has %s, %s; against idle", trouble.what, kind)
			r.report.ratio(what, "ms", milliseconds(during), milliseconds(idle[0]), atMost(3))
		}
		return nil
	})
}

// trouble is something that happens to the flooded space for a few seconds.
type trouble struct {
	what string
	run  func() error
}

func (r *harness) prepareTroubles(space *quorate, kind, database string) ([]trouble, error) {
	var crowd []string
	for i := range crowdSize {
		crowd = append(crowd, fmt.Sprint("caller", i))
	}
	err := errors.Join(space.createActors(crowd...), space.apply("name: costly\nvisibility: everyone\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates:\n"+
		costlyGates()+"      - {to: done, need: [{role: approver, approvals: all}]}\n  - {name: done, outcome: approved}\n"))
	if err != nil {
		return nil, err
	}
	var next atomic.Int64
	request := func(query string, variables object) func() error {
		return func() error { return space.as(crowd[next.Add(1)%crowdSize], query, variables, nil) }
	}
	flood := func(send func() error) func() error {
		return func() error { return r.floodWith(crowdSize, send) }
	}
	const create = `mutation($input: CreateTaskInput!) { createTask(input: $input) { task { id } } }`
	small := request(create, object{"input": object{"workflow": "three-approvers", "title": "Small"}})
	large := request(create, object{"input": object{"workflow": "costly", "title": "Large", "body": strings.Repeat("x", 8<<10), "data": object{"list": []int{}}}})
	return []trouble{
		{"a flood of writes", flood(small)},
		{"a flood of large lists", flood(request(`{ tasks(filter: {workflow: "costly"}, first: 200) { nodes { id title body } } }`, nil))},
		{"a flood of writes with 30 costly conditions", flood(request(create, object{"input": object{"workflow": "costly", "title": "Costly", "data": listOfSize(2<<10, "1")}}))},
		{"its write lock held", func() error { return r.whileLocked(kind, database, flood(small)) }},
	}, r.forEach(largestPage, 4, func(int) error { return large() })
}

// whileLocked starts a flood while another program holds the flooded space's write lock, and releases that when the flood has stopped sending.
func (r *harness) whileLocked(kind, database string, flood func() error) error {
	driver, address, lock, err := r.writeLockOf(kind, database)
	if err != nil {
		return err
	}
	db, err := sql.Open(driver, address)
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(r.ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.ExecContext(r.ctx, lock); err != nil {
		return err
	}
	// The flood needs at least one answer, so the space must also recover.
	defer time.AfterFunc(floodLength, func() { _ = tx.Rollback() }).Stop()
	return flood()
}

// writeLockOf returns how to connect to the flooded space, and the statement that takes its write lock.
func (r *harness) writeLockOf(kind, database string) (driver, address, statement string, err error) {
	const touch = "UPDATE %shead SET commits = commits"
	if kind == "sqlite" {
		files, _ := filepath.Glob(filepath.Join(database+".spaces", floodedSpace+"*.db")) // The pattern is valid.
		if len(files) != 1 {
			return "", "", "", fmt.Errorf("expected one file of the flooded space, and found %v", files)
		}
		return "sqlite", files[0] + "?_pragma=busy_timeout(5000)", fmt.Sprintf(touch, ""), nil
	}
	conn, err := pgx.Connect(r.ctx, database)
	if err != nil {
		return "", "", "", err
	}
	defer conn.Close(r.ctx)
	var schema string
	err = conn.QueryRow(r.ctx, "SELECT quote_ident(nspname) FROM pg_namespace WHERE starts_with(nspname, $1)", "quorate_"+floodedSpace).Scan(&schema)
	return "pgx", database, fmt.Sprintf(touch, schema+"."), err
}
