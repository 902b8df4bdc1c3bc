package notify

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// attemptsPerCore is how many attempts may begin each second, for each processor core.
	attemptsPerCore = 1500
	// A large event counts as one more attempt for each bytesPerAttempt, up to heaviestAttempt.
	bytesPerAttempt = 8 << 10
	heaviestAttempt = 16
	// longestHold is how long the other spaces wait for one whose database has stalled.
	longestHold = time.Second
)

// throttle keeps the channels of all spaces together from taking the processor and the memory that
// callers need. It serves them in the order in which they ask, and is never held while a receiver answers.
type throttle struct {
	attempts   *rate.Limiter
	readers    *semaphore.Weighted
	mailRounds *semaphore.Weighted // It lines the spaces up for the mail server.
}

func newThrottle() *throttle {
	cores := runtime.GOMAXPROCS(0)
	return &throttle{
		attempts:   rate.NewLimiter(rate.Limit(cores*attemptsPerCore), heaviestAttempt),
		readers:    semaphore.NewWeighted(int64(max(1, cores/2))),
		mailRounds: semaphore.NewWeighted(1),
	}
}

// awaitAttempt waits until an event of that many bytes may be sent. It returns false if ctx ends first.
func (t *throttle) awaitAttempt(ctx context.Context, bytes int) bool {
	return t.attempts.WaitN(ctx, min(1+bytes/bytesPerAttempt, heaviestAttempt)) == nil
}

// read runs a function that reads events or tasks, when few others do. It returns false if ctx ends first.
func (t *throttle) read(ctx context.Context, read func()) bool {
	return inPlace(ctx, t.readers, read)
}

// inPlace waits for a place and runs work. If that takes longer than longestHold, it goes on without
// the place. It returns false if ctx ends first.
func inPlace(ctx context.Context, places *semaphore.Weighted, work func()) bool {
	if places.Acquire(ctx, 1) != nil {
		return false
	}
	release := sync.OnceFunc(func() { places.Release(1) })
	defer release()
	defer time.AfterFunc(longestHold, release).Stop()
	work()
	return true
}
