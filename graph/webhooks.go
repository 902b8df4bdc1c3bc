package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/approval"
)

func (r *resolver) noWebhooks(ctx context.Context) error {
	if err := r.viewer(ctx).RequireAdmin("manage webhooks"); err != nil {
		return err
	}
	return approval.Refuse(approval.Unavailable, "this server sends no webhooks")
}

func (r queryResolver) Webhooks(ctx context.Context) ([]*model.Webhook, error) {
	return nil, r.noWebhooks(ctx)
}

func (r webhookResolver) Deliveries(ctx context.Context, _ *model.Webhook, _ *model.DeliveryState, _ int, _ *string) (*model.DeliveryConnection, error) {
	return nil, r.noWebhooks(ctx)
}

func (r mutationResolver) SaveWebhook(ctx context.Context, _ model.SaveWebhookInput) (*model.WebhookPayload, error) {
	return nil, r.noWebhooks(ctx)
}

func (r mutationResolver) DeleteWebhook(ctx context.Context, _ model.DeleteWebhookInput) (*model.RemovedPayload, error) {
	return nil, r.noWebhooks(ctx)
}

func (r mutationResolver) Redeliver(ctx context.Context, _ model.RedeliverInput) (*model.DeliveryPayload, error) {
	return nil, r.noWebhooks(ctx)
}
