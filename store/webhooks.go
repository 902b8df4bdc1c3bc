package store

import (
	"context"
	"crypto/rand"
	"encoding/base64"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/delivery"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/store/internal/queue"
)

// Webhooks lists the webhooks, oldest first, to an admin.
func (s *Store) Webhooks(ctx context.Context, c approval.Credential) ([]*webhook.Webhook, error) {
	if err := webhook.CheckRead(s.Viewer(c)); err != nil {
		return nil, err
	}
	return queue.Webhooks(ctx, s.reader())
}

// WebhookHealth says how a webhook's latest deliveries went. It checks no rights.
func (s *Store) WebhookHealth(ctx context.Context, id string) (delivery.Health, error) {
	return queue.Health(ctx, s.reader(), id, s.Now())
}

// SaveWebhook makes or changes a webhook, and returns the signing secret of a
// new one. Its settings hold for exactly the events committed after this call.
func (s *Store) SaveWebhook(ctx context.Context, c approval.Credential, command webhook.Save) (_ *webhook.Webhook, secret string, _ error) {
	if command.ID == nil {
		secret = newWebhookSecret()
	}
	saved, _, err := s.queue.ApplyWebhookCommand(ctx, c, command, secret)
	if err != nil {
		return nil, "", err
	}
	return saved, secret, nil
}

// ChangeWebhook changes some of a webhook's settings. The rest are read under
// the write lock, so that two changes at the same moment never undo each other.
func (s *Store) ChangeWebhook(ctx context.Context, c approval.Credential, command webhook.Change) (*webhook.Webhook, error) {
	saved, _, err := s.queue.ApplyWebhookCommand(ctx, c, command, "")
	return saved, err
}

// RotateWebhookSecret gives a webhook a new signing secret, and returns it. The secret
// that it replaces signs too, for webhook.SecretOverlap or until the next rotation.
func (s *Store) RotateWebhookSecret(ctx context.Context, c approval.Credential, command webhook.RotateSecret) (_ *webhook.Webhook, secret string, _ error) {
	secret = newWebhookSecret()
	rotated, _, err := s.queue.ApplyWebhookCommand(ctx, c, command, secret)
	if err != nil {
		return nil, "", err
	}
	return rotated, secret, nil
}

func newWebhookSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// DeleteWebhook removes a webhook with its deliveries, and reports whether there was one.
func (s *Store) DeleteWebhook(ctx context.Context, c approval.Credential, id string) (bool, error) {
	_, removed, err := s.queue.ApplyWebhookCommand(ctx, c, webhook.Delete{ID: id}, "")
	return removed, err
}
