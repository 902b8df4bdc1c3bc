package notify

import (
	"context"
	"sync/atomic"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// sweep goes through the open tasks, one page in each step, whenever one may have
// entered an inbox with no event of its own.
type sweep struct {
	seen       *approval.InboxState // The directory as it was when the latest sweep began.
	after      int64
	inProgress bool
	finished   atomic.Pointer[approval.InboxState] // What seen was for the latest sweep that reached the end.
}

func stateOf(s *store.Store) approval.InboxState { return s.Directory().InboxState(s.Now()) }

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
