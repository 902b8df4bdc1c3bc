// Command bench measures Quorate against what a Go team would use instead, in one
// run on one machine, and prints the ratios. It checks every outcome, and fails
// on a wrong one. docs/performance.md describes each part.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/quorate/quorate/bench/plain"
)

// part is one comparison.
type part struct {
	name string
	run  func(*harness) error
}

var parts = []part{
	{"flows", compareFlows},
	{"latency", compareLatency},
	{"fanout", compareFanOut},
	{"idle", compareIdle},
	{"webhooks", compareWebhooks},
	{"history", compareHistory},
	{"seats", compareSeats},
	{"directory", compareDirectory},
	{"lists", compareLists},
	{"live", compareLiveLists},
	{"recount", compareRecounts},
	{"files", compareFiles},
	{"fields", compareFields},
	{"workers", compareWorkers},
	{"keys", compareKeys},
	{"due", compareDue},
	{"fairness", compareFairness},
	{"spaces", compareSpaces},
	{"neighbors", compareSpaceFairness},
	{"scale", compareScale},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) == 2 && os.Args[1] == plainServerCommand {
		log.Fatal(plain.Serve(os.Stdout))
	}
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	r := &harness{}
	only := flag.String("only", strings.Join(names, ","), "the `parts` to run")
	databases := flag.String("db", "sqlite,postgres", "the `databases` to run Quorate on")
	flag.DurationVar(&r.duration, "time", 5*time.Second, "the length of one timed run")
	flag.IntVar(&r.runs, "runs", 3, "how many timed runs to take the median of")
	flag.IntVar(&r.rounds, "rounds", 5, "how many rounds the flows part has")
	flag.IntVar(&r.largeTasks, "tasks", 1_000_000, "tasks in the large database")
	flag.IntVar(&r.idleSubscribers, "idle", 10_000, "idle subscribers")
	flag.StringVar(&r.binary, "binary", "", "the quorate program (default: build it)")
	flag.StringVar(&r.postgresURL, "postgres", "", "`URL` of a PostgreSQL server to make databases on (default: start one)")
	flag.StringVar(&r.folder, "keep", "", "`folder` for files; with it, the databases of the scale part are kept for the next run")
	flag.Parse()
	r.databases = strings.Split(*databases, ",")
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no part %q; choose from %s", name, strings.Join(names, ", "))
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer r.runCleanups(0)
	if err := r.prepare(ctx); err != nil {
		return err
	}
	defer r.report.print(os.Stdout)
	for _, p := range parts {
		if slices.Contains(chosen, p.name) {
			log.Printf("== %s", p.name)
			if err := r.scoped(func() error { return p.run(r) }); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return nil
}
