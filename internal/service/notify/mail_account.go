package notify

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// mailAccount is the operator's account at the mail server, which all the spaces of a server share.
type mailAccount struct {
	connections *semaphore.Weighted
	resumed     sync.Map // It holds the ids of the spaces whose pause this server has ended.

	mu          sync.Mutex
	refusedIn   string // The id of the space whose sign-in was refused last.
	pausedUntil time.Time
}

func newMailAccount() *mailAccount {
	return &mailAccount{connections: semaphore.NewWeighted(mailLanes)}
}

// pauseLeft returns how long a space must wait because another's sign-in was refused.
// Its own pause is in its database, where another server can end it.
func (m *mailAccount) pauseLeft(space string, now time.Time) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	if space == m.refusedIn {
		return 0
	}
	return max(0, m.pausedUntil.Sub(now))
}

func (m *mailAccount) pause(space string, until time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusedIn, m.pausedUntil = space, until
}

// sendMail makes an attempt once a connection is free. It makes none if the window closes first, or if
// the account is paused, which then pauses this space too.
func (a *attempts) sendMail(send sendFunc) (_ outcome, attempted bool) {
	account, space := a.mail.account, a.store.Space().ID
	if account.connections.Acquire(a.window, 1) != nil {
		return outcome{}, false
	}
	defer account.connections.Release(1)
	if left := account.pauseLeft(space, a.store.Now()); left > 0 {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.round.Pause = max(a.round.Pause, left)
		return outcome{}, false
	}
	o := a.sendInTime(send)
	if o.signInRefused {
		account.pause(space, a.store.Now().Add(o.pause))
	}
	return o, true
}

// resumeMail ends a space's pause, unless this server has done so before. A space may be opened many times.
func (n *Notifier) resumeMail(ctx context.Context) error {
	space := n.store.Space().ID
	if _, done := n.mail.account.resumed.Load(space); done {
		return nil
	}
	if err := n.store.ResumeMail(ctx); err != nil {
		return err
	}
	n.mail.account.resumed.Store(space, true)
	return nil
}
