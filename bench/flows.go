package main

import (
	"fmt"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	atOnce = 64
	// settling lets a contender finish with the first two approvals before the last is timed.
	settling = 15 * time.Millisecond
)

// throughput returns a measurement of flows per second, with atOnce under way.
func (r *rig) throughput(flow func() error) func() (float64, error) {
	return func() (float64, error) {
		var done atomic.Int64
		group, ctx := errgroup.WithContext(r.ctx)
		began := time.Now()
		for range atOnce {
			group.Go(func() error {
				for time.Since(began) < r.duration && ctx.Err() == nil {
					if err := flow(); err != nil {
						return err
					}
					done.Add(1)
				}
				return ctx.Err()
			})
		}
		err := group.Wait()
		return float64(done.Load()) / time.Since(began).Seconds(), err
	}
}

// fresh measures the throughput of a contender that starts from an empty database
// and is gone afterwards, so that none does its housekeeping in another's time.
func fresh[T interface{ flow() error }](r *rig, start func() (T, error)) func() (float64, error) {
	return func() (rate float64, err error) {
		err = r.scoped(func() error {
			contender, err := start()
			if err == nil {
				rate, err = r.throughput(contender.flow)()
			}
			return err
		})
		return rate, err
	}
}

// dbosPools are the sizes of pool that DBOS is tried with. Its best counts.
var dbosPools = []int32{8, 20, 64}

func compareFlows(r *rig) error {
	var measurements []func() (float64, error)
	for _, connections := range dbosPools {
		measurements = append(measurements, fresh(r, func() (*dbosPeer, error) { return r.newDBOS(connections) }))
	}
	for _, kind := range r.databases {
		measurements = append(measurements, fresh(r, func() (*quorate, error) { return r.newQuorate(kind) }))
	}
	rates, err := inTurns(r.runs, measurements...)
	if err != nil {
		return err
	}
	dbosRates, rates := rates[:len(dbosPools)], rates[len(dbosPools):]
	log.Printf("DBOS with pools of %v: %.0f flows/s", dbosPools, dbosRates)
	for i, kind := range r.databases {
		r.report.ratio(fmt.Sprintf("Flows, %d at once, %s; against DBOS", atOnce, kind), "/s", rates[i], slices.Max(dbosRates), atLeast(5))
	}

	peer, err := r.newTemporal()
	if peer == nil || err != nil {
		log.Print("Temporal is left out: it needs the temporal program on PATH")
		return err
	}
	temporalRate, err := inTurns(r.runs, r.throughput(peer.flow))
	if err == nil {
		r.report.ratio(fmt.Sprintf("Flows, %d at once, %s; against Temporal", atOnce, r.databases[0]), "/s", rates[0], temporalRate[0], bar{})
	}
	return err
}

func compareLatency(r *rig) error {
	peer, err := r.newDBOS(20)
	if err != nil {
		return err
	}
	measurements := []func() (time.Duration, error){peer.lastApproval}
	for _, kind := range r.databases {
		q, err := r.newQuorate(kind)
		if err != nil {
			return err
		}
		measurements = append(measurements, q.lastApproval)
	}
	times, err := inTurns(r.samples(), measurements...)
	if err != nil {
		return err
	}
	bars := map[string]bar{"sqlite": atMost(1.0 / 3), "postgres": atMost(2.0 / 3)}
	for i, kind := range r.databases {
		r.report.ratio("Last approval to subscriber, p50, "+kind+"; against DBOS", "ms", milliseconds(times[i+1]), milliseconds(times[0]), bars[kind])
	}
	return nil
}

// samples is how many single calls to take the median time of.
func (r *rig) samples() int { return 100 * r.runs }

func timed(run func() error) (time.Duration, error) {
	began := time.Now()
	err := run()
	return time.Since(began), err
}
