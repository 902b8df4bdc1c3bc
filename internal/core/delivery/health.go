package delivery

import "time"

// HealthState sums up how a webhook's latest deliveries went.
type HealthState string

// The states of a webhook's health.
const (
	Untried       HealthState = "UNTRIED"
	Working       HealthState = "WORKING"
	PartlyFailing HealthState = "PARTLY_FAILING"
	Failing       HealthState = "FAILING"
)

// Health says whether a webhook's events reach its receiver.
type Health struct {
	State       HealthState
	Undelivered int        // How many of the latest deliveries failed at their last attempt.
	LastError   *string    // The error of the newest of those.
	PausedUntil *time.Time // It is nil unless the receiver has asked for a pause.
}

// HealthOf sums up deliveries, which must be in order from the newest to the oldest.
func HealthOf(latest []*Delivery) Health {
	health := Health{State: Untried}
	for _, d := range latest {
		switch {
		case d.Attempts == 0:
		case d.LastError != "":
			health.addFailure(d)
		case health.State == Untried:
			health.State = Working
		}
	}
	return health
}

func (h *Health) addFailure(d *Delivery) {
	h.Undelivered++
	if h.LastError != nil {
		return
	}
	h.LastError = &d.LastError
	if h.State == Working {
		h.State = PartlyFailing
	} else {
		h.State = Failing
	}
}
