package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const concurrentFlows = 64

// throughput returns a measurement of flows per second, with concurrentFlows running at a time.
func (r *harness) throughput(flow func() error) func() (float64, error) {
	return r.throughputOf(slices.Repeat([]func() error{flow}, concurrentFlows))
}

// throughputOf is like throughput, with one caller for each of the given flows.
func (r *harness) throughputOf(flows []func() error) func() (float64, error) {
	return func() (float64, error) {
		var done atomic.Int64
		group, ctx := errgroup.WithContext(r.ctx)
		start := time.Now()
		for _, flow := range flows {
			group.Go(func() error {
				for time.Since(start) < r.duration && ctx.Err() == nil {
					if err := flow(); err != nil {
						return err
					}
					done.Add(1)
				}
				return ctx.Err()
			})
		}
		err := group.Wait()
		return float64(done.Load()) / time.Since(start).Seconds(), err
	}
}

// flowRunner is a system that can run a flow.
type flowRunner interface{ flow() error }

// contender is one system in the flows part, with its rate in each round.
type contender struct {
	// start starts the system on a database, which is empty.
	start func(database string) (flowRunner, error)
	kind  string

	rates  []float64
	stored []float64 // The kilobytes that the database grew by, for each flow.
}

// measure runs one round. The system is stopped afterwards, so that its background
// work cannot slow down the next system.
func (c *contender) measure(r *harness) error {
	database, err := r.emptyDatabase(c.kind)
	if err != nil {
		return err
	}
	system, err := c.start(database)
	if err != nil {
		return err
	}
	before, err := databaseBytes(r.ctx, c.kind, database)
	if err != nil {
		return err
	}
	var flows atomic.Int64
	rate, err := r.throughput(func() error {
		flows.Add(1)
		return system.flow()
	})()
	if err != nil {
		return err
	}
	after, err := databaseBytes(r.ctx, c.kind, database)
	c.rates, c.stored = append(c.rates, rate), append(c.stored, float64(after-before)/float64(flows.Load())/1000)
	return err
}

// databaseBytes returns the size of a database's tables and indexes, with their unused space.
func databaseBytes(ctx context.Context, kind, database string) (size int64, err error) {
	driver, query := "pgx", "SELECT pg_database_size(current_database())"
	if kind == "sqlite" {
		driver, query = "sqlite", "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
	}
	db, err := sql.Open(driver, database)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, query).Scan(&size)
	return size, err
}

// distant returns the same contender with a delay before its database.
func (r *harness) distant(c *contender) *contender {
	return &contender{kind: c.kind, start: func(database string) (flowRunner, error) {
		database, err := r.delayed(database)
		if err != nil {
			return nil, err
		}
		return c.start(database)
	}}
}

func (r *harness) dbosContender(connections int32) *contender {
	return &contender{kind: "postgres", start: func(database string) (flowRunner, error) { return r.dbosOn(database, connections) }}
}

func (r *harness) quorateContender(kind string, servers int) *contender {
	return &contender{kind: kind, start: func(database string) (flowRunner, error) { return r.newCluster(database, servers) }}
}

// fastest returns the rates of the contender with the best median.
func fastest(contenders []*contender) []float64 {
	return slices.MaxFunc(contenders, func(a, b *contender) int { return cmp.Compare(median(a.rates), median(b.rates)) }).rates
}

func compareFlows(r *harness) error {
	// DBOS is tried with several sizes of pool, and its best counts.
	dbos := []*contender{r.dbosContender(8), r.dbosContender(20), r.dbosContender(64)}
	distantDBOS := []*contender{r.distant(dbos[1]), r.distant(dbos[2])}
	single := map[string]*contender{"sqlite": r.quorateContender("sqlite", 1), "postgres": r.quorateContender("postgres", 1)}
	three, distant := r.quorateContender("postgres", 3), r.distant(single["postgres"])

	all := slices.Clone(dbos)
	for _, kind := range r.databases {
		all = append(all, single[kind])
	}
	withPostgres := slices.Contains(r.databases, "postgres")
	if withPostgres {
		all = append(append(all, three, distant), distantDBOS...)
	}
	for range r.rounds {
		for _, c := range all {
			if err := r.scoped(func() error { return c.measure(r) }); err != nil {
				return err
			}
		}
	}

	log.Printf("DBOS with pools of 8, 20 and 64: %.0f, %.0f and %.0f flows/s", median(dbos[0].rates), median(dbos[1].rates), median(dbos[2].rates))
	bars := map[string]target{"sqlite": atLeast(8), "postgres": atLeast(6)}
	for _, kind := range r.databases {
		r.report.rounds(fmt.Sprintf("Flows, %d at once, %s; against DBOS", concurrentFlows, kind), single[kind].rates, fastest(dbos), bars[kind])
	}
	if withPostgres {
		r.report.rounds("The same with 2 ms to the database; against DBOS", distant.rates, fastest(distantDBOS), atLeast(6))
		r.report.rounds("Flows on three servers, postgres; against one", three.rates, single["postgres"].rates, atLeast(0.8))
	}
	for _, kind := range r.databases {
		r.report.figures("Stored for a flow, "+kind, "KB", single[kind].stored, atMost(7))
	}
	return compareTemporal(r, median(single[r.databases[0]].rates))
}

func compareTemporal(r *harness, rate float64) error {
	peer, err := r.newTemporal()
	if errors.Is(err, errNoTemporal) {
		log.Print(err)
		return nil
	}
	if err != nil {
		return err
	}
	temporalRate, err := interleave(r.runs, r.throughput(peer.flow))
	if err == nil {
		r.report.ratio(fmt.Sprintf("Flows, %d at once, %s; against Temporal", concurrentFlows, r.databases[0]), "/s", rate, temporalRate[0], target{})
	}
	return err
}

// cluster is one or more servers on one database. Each call goes to a server that is
// chosen at random, as it would behind a load balancer.
type cluster []*quorate

func (r *harness) newCluster(database string, servers int) (cluster, error) {
	c := make(cluster, servers)
	for i := range c {
		var err error
		if c[i], err = r.serve(database); err != nil {
			return nil, err
		}
		c[i].tokens = c[0].tokens
	}
	return c, c[0].setUp()
}

func (c cluster) pick() *quorate { return c[rand.IntN(len(c))] }

func (c cluster) flow() error {
	t, err := c.pick().create("three-approvers")
	for i, outcome := range []string{"", "", "APPROVED"} {
		if err == nil {
			err = c.pick().approve(approvers[i], t, outcome)
		}
	}
	return err
}
