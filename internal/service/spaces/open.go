package spaces

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/feed"
	"github.com/quorate/quorate/internal/service/notify"
	"github.com/quorate/quorate/store"
)

const (
	// A space that nobody uses stays open for keepOpen, unless more than maxUnused such spaces are open.
	keepOpen  = 10 * time.Second
	maxUnused = 32
	// openWait is how long a caller waits for a space to open. A long migration goes on without them.
	openWait = 10 * time.Second
	// tick is how often the open spaces and the alarms are checked.
	tick = 200 * time.Millisecond
)

var (
	errNotOpen = approval.Refuse(approval.Unavailable, "this space is not available and nothing was changed; try again shortly")
	errDeleted = approval.Refuse(approval.Unauthenticated, "this token's space has been deleted")
)

// Space is an open space.
type Space struct {
	Store *store.Store
	Feed  *feed.Feed

	auth     *auth.Authenticator
	notifier *notify.Notifier
	life     context.Context // It ends when the space begins to close.
	attached sync.Map
}

// OnDeleted calls end if the space is deleted before stop is called.
func (s *Space) OnDeleted(end func(error)) (stop func() bool) {
	return context.AfterFunc(s.life, func() {
		if errors.Is(context.Cause(s.life), errDeleted) {
			end(errDeleted)
		}
	})
}

// Attached returns the space's own value of type T, which build makes on first use. It lets
// the layers above keep their caches for one space, for as long as that is open.
func Attached[T any](s *Space, build func() *T) *T {
	var key *T
	value, found := s.attached.Load(key)
	if !found {
		value, _ = s.attached.LoadOrStore(key, build())
	}
	return value.(*T)
}

// slot follows one space from opening to closing.
type slot struct {
	life           context.Context
	close          context.CancelCauseFunc
	opened, closed chan struct{}

	// The set's lock guards these.
	space    *Space // It is nil until it is open, and if opening failed.
	users    int
	lastUsed time.Time
}

// hold opens a space if necessary, and keeps it open until ctx ends.
func (s *Set) hold(ctx context.Context, entry *approval.Space) (*Space, error) {
	var timeout <-chan time.Time
	for {
		slot, joined, space := s.join(ctx, entry)
		if slot == nil {
			return nil, errNotOpen
		}
		if space != nil {
			return space, nil
		}
		if timeout == nil {
			timeout = time.After(openWait)
		}
		next := slot.closed // It is closing, and can be opened again only afterwards.
		if joined {
			next = slot.opened
		}
		select {
		case <-next:
		case <-timeout:
			return nil, errNotOpen
		case <-ctx.Done():
			return nil, errNotOpen
		}
		if joined && slot.space == nil {
			return nil, errNotOpen
		}
		if joined {
			return slot.space, nil
		}
	}
}

// join counts one more user of a space until ctx ends, unless its slot is closing. It returns the space
// if that is open already. The slot is nil if the space has been deleted, or the set closed.
func (s *Set) join(ctx context.Context, entry *approval.Space) (_ *slot, joined bool, _ *Space) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil || !s.isReady(entry.ID) {
		return nil, false, nil
	}
	found := s.slots[entry.ID]
	if found == nil {
		found = &slot{opened: make(chan struct{}), closed: make(chan struct{})}
		found.life, found.close = context.WithCancelCause(s.life)
		s.slots[entry.ID] = found
		s.running.Go(func() { s.live(entry, found) })
	}
	if found.life.Err() != nil {
		return found, false, nil
	}
	found.users++
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		found.users--
		found.lastUsed = time.Now()
	})
	return found, true, found.space
}

func (s *Set) isReady(id string) bool {
	entry := s.config.Store.Directory().SpaceByID(id)
	return entry != nil && entry.State == approval.SpaceReady
}

// live opens a space, and closes it when its slot's life ends.
func (s *Set) live(entry *approval.Space, slot *slot) {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.slots, entry.ID)
		close(slot.closed)
	}()
	space, err := s.open(slot.life, entry)
	if err != nil {
		if slot.life.Err() == nil {
			s.logOpenFailure.Do(func() { s.config.Logger.Error("cannot open a space", "space", entry.Name, "cause", err) })
		}
		slot.close(nil)
		close(slot.opened)
		return
	}
	s.mu.Lock()
	slot.space = space
	s.mu.Unlock()
	close(slot.opened)

	<-slot.life.Done()
	space.Feed.Close()
	if err := space.Store.Close(); err != nil {
		s.config.Logger.Warn("cannot close a space", "space", entry.Name, "cause", err)
	}
}

func (s *Set) open(life context.Context, entry *approval.Space) (*Space, error) {
	opened, err := s.config.Storage.Open(life, entry)
	if err != nil {
		return nil, err
	}
	notifier, err := s.config.Notifier.ForSpace(life, opened, s.config.Logger.With("space", entry.Name))
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	// The operator's token and single sign-on belong to the default space alone.
	return &Space{Store: opened, Feed: feed.NewForSpace(opened), auth: auth.New(opened, "", nil), notifier: notifier, life: life}, nil
}

// closeDeleted closes a space whatever uses it, and waits for that.
func (s *Set) closeDeleted(id string) {
	s.mu.Lock()
	slot := s.slots[id]
	s.mu.Unlock()
	if slot != nil {
		slot.close(errDeleted)
		<-slot.closed
	}
}

// closeUnused closes the spaces that nobody uses and those that another server has deleted, until the set closes.
func (s *Set) closeUnused() {
	closed := 0
	for sleep(s.life, tick) {
		s.mu.Lock()
		allClosed := len(s.slots) == 0
		var unused []*slot
		for id, slot := range s.slots {
			if !s.isReady(id) {
				slot.close(errDeleted)
			} else if slot.users == 0 && slot.space != nil && slot.life.Err() == nil {
				unused = append(unused, slot)
			}
		}
		slices.SortFunc(unused, func(a, b *slot) int { return b.lastUsed.Compare(a.lastUsed) })
		for i, slot := range unused {
			if idle := time.Since(slot.lastUsed); idle > keepOpen || i >= maxUnused && idle > tick {
				slot.close(nil)
				closed++
			}
		}
		s.mu.Unlock()
		if allClosed && closed >= maxUnused {
			// An idle server would keep what all those spaces used for several minutes.
			debug.FreeOSMemory()
			closed = 0
		}
	}
}

// sleep waits for a duration. It returns false if ctx has ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
