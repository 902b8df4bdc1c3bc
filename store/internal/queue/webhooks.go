package queue

import (
	"context"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// Webhooks lists the webhooks, oldest first. It checks no rights.
func Webhooks(ctx context.Context, q database.Querier) ([]*webhook.Webhook, error) {
	return tables.ReadableBodies[webhook.Webhook](ctx, q, sqlf.New("SELECT id, body FROM webhooks ORDER BY id"))
}

// readWebhook returns nil if there is no such webhook. The id must be one that the store made.
func readWebhook(b *eventlog.Batch, id string) (*webhook.Webhook, error) {
	return tables.FirstBody[webhook.Webhook](b.Ctx, b.Querier(), sqlf.New("SELECT body FROM webhooks WHERE id = ?", id))
}

// ApplyWebhookCommand runs a command against the stored webhooks, which it reads under the
// write lock. It returns the webhook that the command was about, and whether anything changed.
// secret is used only for a new webhook and for a rotation.
func (q *Queue) ApplyWebhookCommand(ctx context.Context, c approval.Credential, command webhook.Command, secret string) (w *webhook.Webhook, changed bool, err error) {
	err = q.log.Write(ctx, "", func(b *eventlog.Batch) error {
		existing, err := Webhooks(b.Ctx, b.Querier())
		if err != nil {
			return err
		}
		var change *approval.AdminChange
		if w, change, err = webhook.Apply(b.Env(), c, existing, command); err != nil {
			return err
		}
		if changed = change.Changed(); !changed {
			return nil
		}
		if q.db.IsSpace() && len(existing) >= webhook.MaxInSpace && webhook.Find(existing, w.ID) == nil {
			return approval.Refuse(approval.LimitExceeded, "a space can have %d webhooks; delete one first", webhook.MaxInSpace)
		}
		before := b.Cursor()
		b.Append(change.Events)
		switch command.(type) {
		case webhook.Delete:
			return deleteWebhook(b, w.ID)
		case webhook.RotateSecret:
			return b.Exec(sqlf.New("UPDATE webhooks SET old_secret = secret, old_secret_until = ?, secret = ? WHERE id = ?",
				database.Micros(b.Now.Add(webhook.SecretOverlap)), secret, w.ID))
		}
		if old := webhook.Find(existing, w.ID); old != nil && old.URL != w.URL {
			// The new receiver has not asked for a pause.
			if err := endPause(b, w.ID); err != nil {
				return err
			}
		}
		return putWebhook(b, w, secret, before)
	})
	if err != nil {
		return nil, false, err
	}
	return w, changed, nil
}

// putWebhook stores a webhook. The events up to a cursor keep the old settings.
// It uses the secret only for a new webhook.
func putWebhook(b *eventlog.Batch, w *webhook.Webhook, secret string, through int64) error {
	if err := setBacklogAside(b, w.ID, through); err != nil {
		return err
	}
	body, err := approval.Marshal(w)
	if err != nil {
		return err
	}
	err = b.Exec(sqlf.New("INSERT INTO webhooks (id, secret, body) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body", w.ID, secret, string(body)))
	if err != nil {
		return err
	}
	if w.Enabled {
		return openChannel(b, w.ID)
	}
	return closeChannel(b, w.ID)
}

// deleteWebhook leaves the deliveries to PruneDeliveries, because there may be millions.
func deleteWebhook(b *eventlog.Batch, id string) error {
	if err := b.Exec(sqlf.New("INSERT INTO deleted_webhooks (id) VALUES (?)", id)); err != nil {
		return err
	}
	if err := b.Exec(sqlf.New("DELETE FROM earlier_settings WHERE channel = ?", id)); err != nil {
		return err
	}
	if err := closeChannel(b, id); err != nil {
		return err
	}
	return b.Exec(sqlf.New("DELETE FROM webhooks WHERE id = ?", id))
}

// withSameURL reads a webhook again. It returns nil if the webhook was deleted or its URL has changed since it was tried.
func withSameURL(b *eventlog.Batch, tried *webhook.Webhook) (*webhook.Webhook, error) {
	w, err := readWebhook(b, tried.ID)
	if err != nil {
		return nil, err
	}
	if w == nil || w.URL != tried.URL {
		return nil, nil
	}
	return w, nil
}

// disableWebhook turns a webhook off, unless it was deleted or its URL has changed since it was tried.
func disableWebhook(b *eventlog.Batch, tried *webhook.Webhook) error {
	w, err := withSameURL(b, tried)
	if err != nil {
		return err
	}
	if w == nil {
		return nil
	}
	before := b.Cursor()
	w, change, err := webhook.Disable(b.Env(), *w)
	if err != nil {
		return err
	}
	b.Append(change.Events)
	return putWebhook(b, w, "", before)
}
