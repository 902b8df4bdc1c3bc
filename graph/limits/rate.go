package limits

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// rememberedActors bounds a RateLimiter's memory to a few megabytes.
const rememberedActors = 10_000

// RateLimiter gives each actor a token bucket that holds two seconds' worth of
// operations. It remembers the most recent actors only; one that was forgotten
// starts again with a full bucket. Each server counts on its own.
type RateLimiter struct {
	perSecond int
	mu        sync.Mutex
	buckets   *simplelru.LRU[string, *rate.Limiter]
}

// NewRateLimiter allows each actor perSecond operations a second, or any number for 0.
func NewRateLimiter(perSecond int) *RateLimiter {
	buckets, _ := simplelru.NewLRU[string, *rate.Limiter](rememberedActors, nil) // Fails only for a size below 1.
	return &RateLimiter{perSecond: perSecond, buckets: buckets}
}

// Allow counts one operation by the actor, or refuses it with a *RateError.
func (l *RateLimiter) Allow(actor string) error {
	if l.perSecond <= 0 {
		return nil
	}
	l.mu.Lock()
	bucket, known := l.buckets.Get(actor)
	if !known {
		bucket = rate.NewLimiter(rate.Limit(l.perSecond), 2*l.perSecond)
		l.buckets.Add(actor, bucket)
	}
	l.mu.Unlock()
	if bucket.Allow() {
		return nil
	}
	return &RateError{
		RetryAfter: time.Second,
		refusal:    exceeded("the rate limit is %d operations a second for each actor; wait a second and retry", l.perSecond),
	}
}

// RateError is a LIMIT_EXCEEDED refusal that waiting cures.
type RateError struct {
	RetryAfter time.Duration
	refusal    error
}

func (e *RateError) Error() string { return e.refusal.Error() }
func (e *RateError) Unwrap() error { return e.refusal }
