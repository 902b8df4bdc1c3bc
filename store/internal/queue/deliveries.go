package queue

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/delivery"
	"github.com/quorate/quorate/internal/core/mailing"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/paging"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

type deliveryRow struct {
	ID        string           `db:"id"`
	Channel   string           `db:"channel"`
	Cursor    int64            `db:"cursor"`
	Recipient string           `db:"recipient"`
	Occasion  mailing.Occasion `db:"occasion"`
	progress
}

// progress is the part of a delivery that an attempt changes.
type progress struct {
	State        string `db:"state"`
	DueAt        int64  `db:"due_at"`
	Attempts     int64  `db:"attempts"`
	FirstTriedAt int64  `db:"first_tried_at"`
	LastStatus   int64  `db:"last_status"`
	LastError    string `db:"last_error"`
}

type progressRow struct {
	progress
	id string
}

func (r progressRow) Columns(c *database.Columns) {
	c.Text("state", r.State)
	c.Int("due_at", r.DueAt)
	c.Int("attempts", r.Attempts)
	c.Int("first_tried_at", r.FirstTriedAt)
	c.Int("last_status", r.LastStatus)
	c.Text("last_error", r.LastError)
	c.Text("id", r.id)
}

var updateDelivery = database.Update[progressRow]("deliveries", "id")

func progressOf(d *delivery.Delivery) progressRow {
	return progressRow{id: d.ID, progress: progress{
		State: string(d.State), DueAt: database.Micros(d.DueAt), Attempts: int64(d.Attempts),
		FirstTriedAt: database.Micros(d.FirstTriedAt), LastStatus: int64(d.LastStatus), LastError: d.LastError,
	}}
}

func (r deliveryRow) toDelivery() *delivery.Delivery {
	return &delivery.Delivery{
		ID: r.ID, Cursor: r.Cursor, Recipient: r.Recipient, Occasion: r.Occasion,
		State: delivery.State(r.State), DueAt: time.UnixMicro(r.DueAt).UTC(), Attempts: int(r.Attempts),
		FirstTriedAt: database.Time(r.FirstTriedAt), LastStatus: int(r.LastStatus), LastError: r.LastError,
	}
}

// selectDeliveries selects deliveryRows. The condition may be followed by an order and a limit.
func selectDeliveries(where sqlf.Fragment) sqlf.Fragment {
	return sqlf.New("SELECT id, channel, cursor, recipient, occasion, state, due_at, attempts, first_tried_at, last_status, last_error FROM deliveries WHERE ?", where)
}

func readDeliveries(ctx context.Context, q database.Querier, where sqlf.Fragment) ([]*delivery.Delivery, error) {
	var list []*delivery.Delivery
	err := database.Each(ctx, q, selectDeliveries(where), func(row deliveryRow) error {
		list = append(list, row.toDelivery())
		return nil
	})
	return list, err
}

// Deliveries returns a page of a webhook's deliveries, newest first. It checks no rights.
func Deliveries(ctx context.Context, q database.Querier, webhookID string, state *delivery.State, first int, after string) (page paging.Page[*delivery.Delivery], err error) {
	if err := paging.CheckSize(first); err != nil {
		return page, err
	}
	where := []sqlf.Fragment{sqlf.New("channel = ? AND NOT EXISTS (SELECT 1 FROM deleted_webhooks w WHERE w.id = ?)", webhookID, webhookID)}
	if state != nil {
		where = append(where, sqlf.New("state = ?", string(*state)))
	}
	if after != "" {
		cursor, err := strconv.ParseInt(after, 10, 64)
		if err != nil {
			return page, paging.ErrBadCursor
		}
		where = append(where, sqlf.New("cursor < ?", cursor))
	}
	list, err := readDeliveries(ctx, q, sqlf.New("? ORDER BY cursor DESC LIMIT ?", sqlf.And(where...), first+1))
	if err != nil {
		return page, err
	}
	page.More = len(list) > first
	page.Items, err = describe(ctx, q, webhookID, list[:min(first, len(list))])
	for _, d := range page.Items {
		page.Cursors = append(page.Cursors, strconv.FormatInt(d.Cursor, 10))
	}
	return page, err
}

// describe prepares a webhook's deliveries to be shown. It adds what their events are, and moves their
// next attempts to the end of a pause. It leaves out those whose task was deleted just now.
func describe(ctx context.Context, q database.Querier, webhookID string, list []*delivery.Delivery) ([]*delivery.Delivery, error) {
	if len(list) == 0 {
		return nil, nil
	}
	channel, _, err := readChannel(ctx, q, webhookID)
	if err != nil {
		return nil, err
	}
	resumesAt := database.Time(channel.PausedUntil)
	byCursor := make(map[int64]*delivery.Delivery, len(list))
	for _, d := range list {
		byCursor[d.Cursor] = d
		if d.State == delivery.Pending && d.DueAt.Before(resumesAt) {
			d.DueAt = resumesAt
		}
	}
	query := sqlf.New("SELECT "+tables.PublicEventColumns+" FROM events WHERE ?", q.DB.In("cursor", cursorsOf(list)))
	err = tables.EachEvent(ctx, q, query, func(e *approval.Event) error {
		if d := byCursor[e.Cursor]; d != nil {
			d.EventType, d.TaskID, d.CreatedAt = e.Type, e.TaskID, e.At
		}
		return nil
	})
	return slices.DeleteFunc(list, func(d *delivery.Delivery) bool { return d.EventType == "" }), err
}

// Redeliver makes a webhook's delivery due now, whatever its state, and gives it
// all of its retries again. For a disabled webhook it returns Conflict.
func (q *Queue) Redeliver(ctx context.Context, c approval.Credential, id string) (*delivery.Delivery, error) {
	missing := approval.Refuse(approval.NotFound, "there is no delivery %.200q; list the webhook's deliveries for those that are still kept", id)
	return eventlog.RunInBatch(ctx, q.log, "", func(b *eventlog.Batch) (*delivery.Delivery, error) {
		if err := webhook.CheckManage(b.Directory.Viewer(c, b.Now)); err != nil {
			return nil, err
		}
		if approval.CheckText("id", id) != nil {
			return nil, missing
		}
		row, found, err := database.Get[deliveryRow](b.Ctx, b.Querier(), selectDeliveries(sqlf.New("id = ? AND channel IN (SELECT w.id FROM webhooks w)", id)))
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, missing
		}
		_, open, err := readChannel(b.Ctx, b.Querier(), row.Channel)
		if err != nil {
			return nil, err
		}
		if !open {
			return nil, approval.Refuse(approval.Conflict, "the delivery's webhook is disabled; enable it first")
		}
		d := row.toDelivery()
		d.State, d.DueAt, d.FirstTriedAt = delivery.Pending, b.Now, time.Time{}
		var w database.Writes
		updateDelivery.Add(&w, progressOf(d))
		if _, err := describe(b.Ctx, b.Querier(), row.Channel, []*delivery.Delivery{d}); err != nil {
			return nil, err
		}
		return d, b.FlushWith(&w)
	})
}

// AwaitsWebhook reports whether an event of a task has a pending delivery to a webhook, or may still get one.
func AwaitsWebhook(ctx context.Context, q database.Querier, t *approval.Task) (bool, error) {
	events := sqlf.New("SELECT cursor FROM events WHERE task = ?", tables.TaskNum(t.ID))
	pending, _, err := database.Get[bool](ctx, q, sqlf.New(
		"SELECT EXISTS (SELECT 1 FROM channels JOIN webhooks ON webhooks.id = name WHERE fed < ?) "+
			"OR EXISTS (SELECT 1 FROM earlier_settings WHERE EXISTS (? AND cursor > fed AND cursor <= through)) "+
			// Counting keeps the database from searching all pending deliveries for one of this task.
			"OR (SELECT count(*) FILTER (WHERE state = 'PENDING') FROM deliveries WHERE channel IN (SELECT id FROM webhooks) AND cursor IN (?)) > 0",
		t.Cursor, events, events))
	return pending, err
}

// EraseTask removes all that the queue holds about a task. The task's events must still exist.
func EraseTask(b *eventlog.Batch, task int64) error {
	err := b.Exec(sqlf.New("DELETE FROM deliveries WHERE channel IN (SELECT id FROM webhooks UNION ALL SELECT id FROM deleted_webhooks UNION ALL SELECT CAST(? AS TEXT)) "+
		"AND cursor IN (SELECT cursor FROM events WHERE task = ? AND type <> ?)", MailChannel, task, string(approval.TaskDeleted)))
	if err != nil {
		return err
	}
	if err := eraseSlackHeadings(b, task); err != nil {
		return err
	}
	return b.Exec(sqlf.New("DELETE FROM asked WHERE task = ?", task))
}
