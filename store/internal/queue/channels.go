// Package queue keeps webhooks, and the deliveries that wait to be sent.
//
// Deliveries go out through a channel, which is an enabled webhook, mail or Slack. Commands
// know nothing of channels. Each channel reads the log afterwards, with a cursor that
// moves in the same commit that queues the deliveries. All such work is done in small
// steps, which a pacer keeps from delaying commands.
package queue

import (
	"context"
	"time"

	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// Queue is the delivery queue of one log.
type Queue struct {
	db    *database.DB
	log   *eventlog.Log
	pacer *pacer
}

// New returns the queue of a log.
func New(db *database.DB, log *eventlog.Log) *Queue {
	return &Queue{db: db, log: log, pacer: &pacer{log: log}}
}

// MailChannel names the channel of mail. Apart from SlackChannel, every other channel is named by its webhook's id.
const MailChannel = "mail"

// Channel says what there is to do for a channel.
type Channel struct {
	Name   string `db:"name"`
	Behind bool   `db:"behind"` // The log has events whose deliveries have not been queued.
	Free   bool   `db:"free"`   // It is open and not paused, and no server holds the lease.
	Due    bool   `db:"due"`    // It is free, and a delivery is due.
}

// Channels lists the channels, and the disabled webhooks that are still behind, in one small read.
func (q *Queue) Channels(ctx context.Context) ([]Channel, error) {
	now := database.Micros(q.log.Now())
	query := sqlf.New("SELECT name, (fed < (SELECT cursor FROM head) OR EXISTS (SELECT 1 FROM earlier_settings WHERE channel = name)) AS behind, "+
		"(leased_until <= ? AND paused_until <= ?) AS free, (leased_until <= ? AND paused_until <= ? AND "+
		"COALESCE((SELECT MIN(due_at) FROM deliveries WHERE channel = name AND state = 'PENDING') <= ?, FALSE)) AS due FROM channels "+
		"UNION ALL SELECT DISTINCT channel, TRUE, FALSE, FALSE FROM earlier_settings WHERE channel NOT IN (SELECT name FROM channels)", now, now, now, now, now)
	return database.Select[Channel](ctx, q.db.Reader(), query)
}

type channelRow struct {
	OpenedAt      int64 `db:"opened_at"`
	QueuedThrough int64 `db:"fed"`      // Deliveries are queued for all events up to this cursor.
	MailPlans     int64 `db:"feedings"` // The number of mail plans that have been stored.
	LeasedUntil   int64 `db:"leased_until"`
	PausedUntil   int64 `db:"paused_until"`
}

// readChannel reads a channel, and reports whether it is open.
func readChannel(ctx context.Context, q database.Querier, name string) (c channelRow, open bool, err error) {
	return database.Get[channelRow](ctx, q, sqlf.New("SELECT opened_at, fed, feedings, leased_until, paused_until FROM channels WHERE name = ?", name))
}

// openChannel starts a channel at the head of the log, unless it is already open.
func openChannel(b *eventlog.Batch, name string) error {
	return b.Exec(sqlf.New("INSERT INTO channels (name, opened_at, fed, feedings, leased_until) VALUES (?, ?, ?, 0, 0) ON CONFLICT (name) DO NOTHING",
		name, database.Micros(b.Now), b.Cursor()))
}

// closeChannel leaves the channel's deliveries to wait until it opens again.
func closeChannel(b *eventlog.Batch, name string) error {
	return b.Exec(sqlf.New("DELETE FROM channels WHERE name = ?", name))
}

// pruneSlack lets one visit remove many old deliveries.
const pruneSlack = time.Hour

// WorkTimes returns queries for the times, in microseconds, at which the queue next has work.
// Each has one column, in which 1 means now.
func WorkTimes(withMail bool) []sqlf.Fragment {
	served := sqlf.New("TRUE")
	if !withMail {
		served = sqlf.New("name <> ?", MailChannel)
	}
	return []sqlf.Fragment{
		sqlf.New("SELECT 1 FROM channels WHERE ? AND fed < (SELECT cursor FROM head)", served),
		sqlf.New("SELECT 1 WHERE EXISTS (SELECT 1 FROM earlier_settings) OR EXISTS (SELECT 1 FROM deleted_webhooks)"),
		sqlf.New("SELECT CASE WHEN due < paused_until THEN paused_until ELSE due END FROM "+
			"(SELECT paused_until, (SELECT min(due_at) FROM deliveries WHERE channel = name AND state = 'PENDING') AS due FROM channels WHERE ?) pending", served),
		sqlf.New("SELECT min(due_at) + CAST(? AS BIGINT) FROM deliveries WHERE state <> 'PENDING'", pruneSlack.Microseconds()),
	}
}
