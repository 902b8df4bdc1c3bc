// Package telemetry gives operators Prometheus metrics and OpenTelemetry traces.
// Neither contains ids, names or text that users wrote.
package telemetry

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// Metrics holds the Prometheus metrics of one server.
type Metrics struct {
	registry      *prometheus.Registry
	commands      *prometheus.CounterVec
	commandTime   *prometheus.HistogramVec
	batchSize     prometheus.Histogram
	batchTime     prometheus.Histogram
	batchFailures *prometheus.CounterVec
	feedLag       prometheus.Histogram
	timersFired   *prometheus.CounterVec
	factory       promauto.Factory
}

// NewMetrics returns empty metrics. To fill them, put OnCommand and OnBatch in store.Options, and call
// Watch once the store is open.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	seconds := func(name, help string) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.00025, 3, 11)}
	}
	return &Metrics{
		registry: registry, factory: factory,
		commands:      factory.NewCounterVec(prometheus.CounterOpts{Name: "quorate_commands_total", Help: "Commands, by name and by result: OK or an error code."}, []string{"command", "code"}),
		commandTime:   factory.NewHistogramVec(seconds("quorate_command_seconds", "Time from joining the queue to the answer."), []string{"command"}),
		batchSize:     factory.NewHistogram(prometheus.HistogramOpts{Name: "quorate_batch_size", Help: "Commands in one transaction.", Buckets: prometheus.ExponentialBuckets(1, 2, 9)}),
		batchTime:     factory.NewHistogram(seconds("quorate_batch_seconds", "Time of one transaction, including the wait for the write lock.")),
		batchFailures: factory.NewCounterVec(prometheus.CounterOpts{Name: "quorate_batch_failures_total", Help: "Transactions that failed, by code."}, []string{"code"}),
		feedLag:       factory.NewHistogram(seconds("quorate_feed_lag_seconds", "Age of an event when this server's feed gets it.")),
		timersFired:   factory.NewCounterVec(prometheus.CounterOpts{Name: "quorate_timers_fired_total", Help: "Reminders and moves by timers, on any server, since this one started."}, []string{"kind"}),
	}
}

// OnCommand counts and times a command. It is a hook for store.Options.
func (m *Metrics) OnCommand(_ context.Context, name string) func(error) {
	start := time.Now()
	return func(err error) {
		m.commands.WithLabelValues(name, codeOf(err)).Inc()
		m.commandTime.WithLabelValues(name).Observe(time.Since(start).Seconds())
	}
}

// OnBatch records the size and duration of a transaction. It is a hook for store.Options.
func (m *Metrics) OnBatch(commands int, took time.Duration, err error) {
	m.batchSize.Observe(float64(commands))
	m.batchTime.Observe(took.Seconds())
	if err != nil {
		m.batchFailures.WithLabelValues(codeOf(err)).Inc()
	}
}

func codeOf(err error) string { return cmp.Or(string(approval.CodeOf(err)), "OK") }

// Watch adds the metrics that are read from an open store and its feed.
func (m *Metrics) Watch(s *store.Store, subscribers, openSpaces func() int) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "quorate_open_spaces", Help: "Spaces that this server has open, without the default one."},
		func() float64 { return float64(openSpaces()) })
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "quorate_subscribers", Help: "Open subscriptions, and calls that wait for a commit."},
		func() float64 { return float64(subscribers()) })
	m.registry.MustRegister(backlogCollector{s})
	reminders, moves := m.timersFired.WithLabelValues("remind"), m.timersFired.WithLabelValues("move")
	s.Skim(func(c store.Commit) {
		if len(c.Events) > 0 {
			m.feedLag.Observe(max(0, s.Now().Sub(c.Events[0].At).Seconds()))
		}
		for _, e := range c.Events {
			if e.Type == approval.TaskReminded {
				reminders.Inc()
			} else if e.Cause == approval.CauseTimer {
				moves.Inc()
			}
		}
	}, nil)
}

// Handler serves the metrics. It needs no token, so it limits the number of concurrent requests.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 2})
}

// backlogCollector reads its gauges at each scrape.
type backlogCollector struct{ s *store.Store }

func gauge(name, help string) *prometheus.Desc { return prometheus.NewDesc(name, help, nil, nil) }

var (
	databaseUp  = gauge("quorate_database_up", "1 when the database answered this scrape.")
	queued      = gauge("quorate_queued_commands", "Commands that wait for a transaction.")
	undelivered = gauge("quorate_feed_lag_events", "Committed events that this server's feed has not received yet.")
	stuck       = gauge("quorate_stuck_tasks", "Open tasks whose quorum is STUCK.")
	timed       = gauge("quorate_timed_tasks", "Tasks with a timer or a lease running.")
	overdue     = gauge("quorate_timer_delay_seconds", "How long the oldest due timer or expired lease has waited.")
	readyJobs   = gauge("quorate_ready_jobs", "Jobs that wait for a worker.")
)

func (backlogCollector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{databaseUp, queued, undelivered, stuck, timed, overdue, readyJobs} {
		descriptions <- d
	}
}

func (c backlogCollector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	b, err := c.s.Backlog(ctx)
	values := map[*prometheus.Desc]float64{databaseUp: 0, queued: float64(b.Queued), undelivered: float64(b.Undelivered)}
	if err == nil {
		values[databaseUp], values[overdue] = 1, b.Overdue.Seconds()
		values[stuck], values[timed], values[readyJobs] = float64(b.Stuck), float64(b.Timed), float64(b.ReadyJobs)
	}
	for d, value := range values {
		metrics <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, value)
	}
}
