// Package spaces finds the space of each request, and runs the spaces other than the default one.
//
// A space is open only while it is used, and has background work only while its alarm is due.
// The rest of the time it is one entry in the default space's directory.
package spaces

import (
	"context"
	"log/slog"
	"sync"

	"golang.org/x/time/rate"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/notify"
	"github.com/quorate/quorate/store"
)

// Config holds the parts of the default space, and the storage of the others.
type Config struct {
	Store    *store.Store
	Auth     *auth.Authenticator
	Notifier *notify.Notifier
	Storage  *store.Spaces
	Logger   *slog.Logger
}

// Set is all the spaces of a server. It is safe for concurrent use.
type Set struct {
	config Config

	life    context.Context // It ends at Close.
	end     context.CancelFunc
	running sync.WaitGroup

	logOpenFailure rate.Sometimes

	mu    sync.Mutex
	slots map[string]*slot // By id: the spaces that are open, opening or closing.
}

// New returns a set in which no space is open.
func New(config Config) *Set {
	s := &Set{config: config, slots: map[string]*slot{}, logOpenFailure: rate.Sometimes{Interval: retryAfter}}
	s.life, s.end = context.WithCancel(context.Background())
	s.running.Go(s.closeUnused)
	return s
}

// Close finishes the commands that the spaces have accepted, and closes them and their storage.
func (s *Set) Close() error {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.running.Wait()
	return s.config.Storage.Close()
}

type spaceKey struct{}

// From returns the space in a context from Authenticate. It returns nil for the default space.
func From(ctx context.Context) *Space {
	space, _ := ctx.Value(spaceKey{}).(*Space)
	return space
}

// Authenticate is like auth.Authenticator's method, in the space that the token names.
// That space stays open until ctx ends, unless it is deleted.
func (s *Set) Authenticate(ctx context.Context, authorization, actAs string) (context.Context, error) {
	name := s.config.Auth.OtherSpace(authorization)
	if name == "" {
		return s.config.Auth.Authenticate(ctx, authorization, actAs)
	}
	known := ctx
	err := s.inSpace(ctx, name, auth.ErrUnknownToken, func(space *Space) error {
		signedIn, err := space.auth.Authenticate(ctx, authorization, actAs)
		if err == nil {
			known = context.WithValue(signedIn, spaceKey{}, space)
		}
		return err
	})
	return known, err
}

// Use calls use with the store of a space, which may be the default one. It checks no rights.
// It refuses an unknown name with NotFound. ctx must end soon after.
func (s *Set) Use(ctx context.Context, name string, use func(*store.Store) error) error {
	if name == approval.DefaultSpace {
		return use(s.config.Store)
	}
	missing := approval.Refuse(approval.NotFound, "there is no space named %.60q", name)
	return s.inSpace(ctx, name, missing, func(space *Space) error { return use(space.Store) })
}

// inSpace calls use with the named space. It reads the list of spaces only after a failure, because
// another server may just have created or deleted this one. So a space in another database
// goes on while the server's own is down.
func (s *Set) inSpace(ctx context.Context, name string, missing error, use func(*Space) error) error {
	try := func(entry *approval.Space) error {
		if entry == nil {
			return missing
		}
		space, err := s.hold(ctx, entry)
		if err != nil {
			return err
		}
		return use(space)
	}
	tried := s.config.Store.Directory().Space(name)
	err := try(tried)
	if err == nil {
		return nil
	}
	if _, syncErr := s.config.Store.Sync(ctx); syncErr != nil && tried == nil {
		return syncErr
	}
	if newest := s.config.Store.Directory().Space(name); newest != tried {
		return try(newest)
	}
	return err
}

// Create makes a space, and returns it with a token of its admin.
func (s *Set) Create(ctx context.Context, c approval.Credential, command approval.BeginSpace) (*approval.Space, string, error) {
	return s.config.Storage.Create(ctx, c, command)
}

// CreateToken makes another token for a space's admin. Both logs record who asked.
func (s *Set) CreateToken(ctx context.Context, c approval.Credential, name string) (*approval.Space, string, error) {
	change, err := s.config.Store.Administer(ctx, c, approval.AllowSpaceToken{Name: name})
	if err != nil {
		return nil, "", err
	}
	space, err := s.hold(ctx, change.Space)
	if err != nil {
		return nil, "", err
	}
	secret, err := space.Store.CreateOperatorToken(ctx, change.Events[0].Actor)
	return change.Space, secret, err
}

// Delete ends a space, and reports whether there was one. If its database cannot be reached, background work erases it later.
func (s *Set) Delete(ctx context.Context, c approval.Credential, name string) (bool, error) {
	change, err := s.config.Store.Administer(ctx, c, approval.DeleteSpace{Name: name})
	if err != nil {
		return false, err
	}
	if !change.Changed() {
		return false, nil
	}
	s.erase(context.WithoutCancel(ctx), change.Space)
	return true, nil
}

// erase closes and erases a space that is not ready, and reports whether that worked.
func (s *Set) erase(ctx context.Context, entry *approval.Space) bool {
	if entry.State == approval.SpaceDeleting {
		s.closeDeleted(entry.ID)
	}
	err := s.config.Storage.Erase(ctx, entry)
	if err != nil && ctx.Err() == nil {
		s.config.Logger.Warn("cannot erase a space yet", "space", entry.Name, "cause", err)
	}
	return err == nil
}

// Counts are figures for an operator's metrics.
type Counts struct {
	Open        int // Spaces, without the default one.
	Subscribers int // In those spaces.
}

// Counts counts what is open on this server.
func (s *Set) Counts() (c Counts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, slot := range s.slots {
		if slot.space != nil {
			c.Open++
			c.Subscribers += slot.space.Feed.Subscribers()
		}
	}
	return c
}
