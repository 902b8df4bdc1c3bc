package notify

import (
	"context"
	"sync/atomic"

	"github.com/quorate/quorate/store"
)

// sweep goes through the open tasks, one page in each step, whenever one may have
// entered an inbox with no event of its own.
type sweep struct {
	seen       *directoryState // The directory as it was when the latest sweep began.
	after      int64
	inProgress bool
	finished   atomic.Pointer[directoryState] // What seen was for the latest sweep that reached the end.
}

// directoryState changes whenever an idle task may have entered an inbox.
type directoryState struct {
	version     int64
	delegations int
}

func stateOf(s *store.Store) directoryState {
	dir := s.Directory()
	return directoryState{dir.Version, dir.DelegationsBegun(s.Now())}
}

func (w *sweep) step(ctx context.Context, s *store.Store) error {
	if !w.inProgress {
		now := stateOf(s)
		if w.seen != nil && now == *w.seen {
			return nil
		}
		w.seen, w.after, w.inProgress = &now, 0, true
	}
	next, more, err := s.SweepMail(ctx, w.after)
	if err != nil {
		return err
	}
	if w.after, w.inProgress = next, more; !more {
		w.finished.Store(w.seen)
	}
	return nil
}
