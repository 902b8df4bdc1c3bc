package limits

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/quorate/quorate/internal/core/collections"
)

// rememberedActors bounds a RateLimiter's memory to a few megabytes.
const rememberedActors = 10_000

// RateLimiter gives each actor a token bucket that holds two seconds' worth of
// operations. It remembers only the most active actors; one that was forgotten
// starts again with a full bucket. Each server counts on its own.
type RateLimiter struct {
	perSecond int
	buckets   collections.Cache[string, *rate.Limiter]
}

// NewRateLimiter allows each actor perSecond operations a second, or any number for 0.
func NewRateLimiter(perSecond int) *RateLimiter {
	return newRateLimiter(perSecond, rememberedActors)
}

// NewSpaceRateLimiter is like NewRateLimiter, but remembers fewer actors, because a server has many spaces.
func NewSpaceRateLimiter(perSecond int) *RateLimiter {
	return newRateLimiter(perSecond, rememberedActors/10)
}

func newRateLimiter(perSecond, actors int) *RateLimiter {
	return &RateLimiter{perSecond: perSecond, buckets: collections.NewCache[string, *rate.Limiter](actors, nil)}
}

// Allow counts one operation by the actor, or refuses it with a *RateError.
func (l *RateLimiter) Allow(actor string) error {
	if l.perSecond <= 0 {
		return nil
	}
	bucket, _ := l.buckets.ComputeIfAbsent(actor, func() (bucket *rate.Limiter, cancel bool) {
		return rate.NewLimiter(rate.Limit(l.perSecond), 2*l.perSecond), false
	})
	if bucket.Allow() {
		return nil
	}
	return &RateError{
		RetryAfter: time.Second,
		refusal:    exceeded("the rate limit is %d operations a second for each actor; wait a second and retry", l.perSecond),
	}
}

// RateError is a LIMIT_EXCEEDED refusal that goes away after RetryAfter.
type RateError struct {
	RetryAfter time.Duration
	refusal    error
}

func (e *RateError) Error() string { return e.refusal.Error() }
func (e *RateError) Unwrap() error { return e.refusal }
