package graph

import (
	"context"
	"slices"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/delivery"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/store"
)

func (r queryResolver) Webhooks(ctx context.Context, id *string) ([]*webhook.Webhook, error) {
	all, err := r.Store.Webhooks(ctx, auth.Credential(ctx))
	return slices.DeleteFunc(all, func(w *webhook.Webhook) bool { return id != nil && w.ID != *id }), err
}

// Health needs no check of its own, for the same reason as Deliveries.
func (r webhookResolver) Health(ctx context.Context, w *webhook.Webhook) (*delivery.Health, error) {
	health, err := r.Store.WebhookHealth(ctx, w.ID)
	return &health, err
}

// Deliveries needs no check of its own: only an admin's query or mutation leads to a webhook.
func (r webhookResolver) Deliveries(ctx context.Context, w *webhook.Webhook, state *store.DeliveryState, first int, after *string) (*model.DeliveryConnection, error) {
	return r.view(ctx).Deliveries(ctx, w.ID, state, first, valueOf(after))
}

func (r mutationResolver) SaveWebhook(ctx context.Context, input webhook.Save) (*model.WebhookPayload, error) {
	saved, secret, err := r.Store.SaveWebhook(ctx, auth.Credential(ctx), input)
	payload := &model.WebhookPayload{Webhook: saved}
	if secret != "" {
		payload.Secret = &secret
	}
	return payload, err
}

func (r mutationResolver) ChangeWebhook(ctx context.Context, input webhook.Change) (*model.WebhookPayload, error) {
	saved, err := r.Store.ChangeWebhook(ctx, auth.Credential(ctx), input)
	return &model.WebhookPayload{Webhook: saved}, err
}

func (r mutationResolver) RotateWebhookSecret(ctx context.Context, input webhook.RotateSecret) (*model.WebhookPayload, error) {
	rotated, secret, err := r.Store.RotateWebhookSecret(ctx, auth.Credential(ctx), input)
	return &model.WebhookPayload{Webhook: rotated, Secret: &secret}, err
}

func (r mutationResolver) DeleteWebhook(ctx context.Context, input model.DeleteWebhookInput) (*model.RemovedPayload, error) {
	removed, err := r.Store.DeleteWebhook(ctx, auth.Credential(ctx), input.WebhookID)
	return &model.RemovedPayload{Removed: removed}, err
}

func (r mutationResolver) Redeliver(ctx context.Context, input model.RedeliverInput) (*model.DeliveryPayload, error) {
	due, err := r.Store.Redeliver(ctx, auth.Credential(ctx), input.DeliveryID)
	return &model.DeliveryPayload{Delivery: r.view(ctx).Delivery(due)}, err
}
