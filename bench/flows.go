package main

import (
	"fmt"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const atOnce = 64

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

// racer is a contender whose last approval can be timed, after a pause that follows the other two.
type racer interface {
	flow() error
	lastApproval(pause time.Duration) (time.Duration, error)
}

// rest is a pause in which a contender finishes what it was doing and the processor falls asleep.
const rest = 15 * time.Millisecond

func compareLatency(r *rig) error {
	peer, err := r.newDBOS(20)
	if err != nil {
		return err
	}
	racers := []racer{peer}
	for _, kind := range r.databases {
		q, err := r.newQuorate(kind)
		if err != nil {
			return err
		}
		racers = append(racers, q)
	}
	for _, contender := range racers {
		// To warm up: pools, prepared statements, and a log file that has its full size.
		if err := r.forEach(500, 1, func(int) error { return contender.flow() }); err != nil {
			return err
		}
	}
	for _, c := range []struct {
		what  string
		pause time.Duration
		bars  map[string]bar
	}{
		{"Last approval to subscriber", 0, map[string]bar{"sqlite": atMost(1.0 / 3), "postgres": atMost(2.0 / 3)}},
		{"The same after a rest", rest, nil},
	} {
		var measurements []func() (time.Duration, error)
		for _, contender := range racers {
			measurements = append(measurements, func() (time.Duration, error) { return contender.lastApproval(c.pause) })
		}
		times, err := inTurns(r.samples(), measurements...)
		if err != nil {
			return err
		}
		for i, kind := range r.databases {
			r.report.ratio(c.what+", p50, "+kind+"; against DBOS", "ms", milliseconds(times[i+1]), milliseconds(times[0]), c.bars[kind])
		}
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
