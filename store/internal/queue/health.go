package queue

import (
	"context"
	"time"

	"github.com/quorate/quorate/internal/core/delivery"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// healthWindow is how many deliveries a webhook's health is judged by.
const healthWindow = 100

// Health judges a webhook by its latest deliveries. It reads a bounded number of rows, and checks no rights.
func Health(ctx context.Context, q database.Querier, webhookID string, now time.Time) (delivery.Health, error) {
	latest, err := readDeliveries(ctx, q, sqlf.New("channel = ? ORDER BY cursor DESC LIMIT ?", webhookID, healthWindow))
	if err != nil {
		return delivery.Health{}, err
	}
	health := delivery.HealthOf(latest)
	if health.State == delivery.Untried && len(latest) == healthWindow {
		// A long backlog hides the attempts, so look at the place that sending has reached.
		next := sqlf.New("SELECT n.cursor FROM deliveries n WHERE n.channel = ? AND n.state = 'PENDING' ORDER BY n.due_at, n.cursor LIMIT 1", webhookID)
		latest, err = readDeliveries(ctx, q, sqlf.New("channel = ? AND cursor <= (?) ORDER BY cursor DESC LIMIT ?", webhookID, next, healthWindow))
		if err != nil {
			return delivery.Health{}, err
		}
		health = delivery.HealthOf(latest)
	}
	channel, _, err := readChannel(ctx, q, webhookID)
	if until := database.Time(channel.PausedUntil); until.After(now) {
		health.PausedUntil = &until
	}
	return health, err
}
