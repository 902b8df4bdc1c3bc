// Package notify sends webhooks and mail.
//
// It keeps no state. What is to be sent is queued in the database from the event
// log, after the commands that caused it, so nothing is lost in a crash and any
// number of servers can send at once. The price is that a delivery may be repeated.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/store"
)

// Config holds the operator's settings for webhooks and mail.
type Config struct {
	PublicURL    string // Where people reach the console.
	AllowPrivate bool   // Lets webhooks go to addresses that are not public.
	SMTPURL      string // Empty for no mail.
	MailFrom     string
}

// Check refuses settings that cannot work, in one line that never shows a password.
func (c Config) Check() error {
	if c.PublicURL != "" {
		u, err := url.Parse(c.PublicURL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(c.PublicURL, "?#<>| ") {
			return errors.New("--public-url is not a valid web address; write it as https://approvals.example.com")
		}
	}
	_, err := newMailer(c)
	return err
}

const (
	// interval is the most that an event waits before it is queued and sent.
	interval      = 200 * time.Millisecond
	pruneInterval = time.Minute
	// stepsPerPass is how much of one webhook's backlog is queued before the next webhook has its turn.
	stepsPerPass = 8
)

// Notifier sends what a store has to send.
type Notifier struct {
	store    *store.Store
	log      *slog.Logger
	webhooks *poster
	mail     *mailer // Nil when this server sends none.
	throttle *throttle
	sweep    sweep
	// senders bounds the connections of a space other than the default one. The limit on
	// webhooks is not enough, because the round of one that was deleted goes on for a while.
	senders *semaphore.Weighted

	running  sync.WaitGroup
	busy     sync.Map // It holds the names of the jobs that are running.
	errorLog rate.Sometimes
}

// New returns a notifier for a checked Config that has a PublicURL. The first
// one with a mail server marks the place in the log where mail begins, so call it before serving.
// It also ends a pause of mail, because the settings may have been corrected.
func New(ctx context.Context, s *store.Store, config Config, log *slog.Logger) (*Notifier, error) {
	config.PublicURL = strings.TrimRight(config.PublicURL, "/")
	mail, err := newMailer(config)
	if err != nil {
		return nil, err
	}
	check := publicOr(errNotPublic)
	if config.AllowPrivate {
		check = nil
	}
	n := &Notifier{store: s, log: log, webhooks: newPoster(config.PublicURL, check), mail: mail, throttle: newThrottle()}
	return n, n.prepare(ctx)
}

// ForSpace is like New for another space's store. All the spaces of a server share its limits and its mail
// server, and their webhooks go only to public addresses.
func (n *Notifier) ForSpace(ctx context.Context, s *store.Store, log *slog.Logger) (*Notifier, error) {
	other := &Notifier{store: s, log: log, webhooks: newPoster(n.webhooks.publicURL, publicOr(errNeverPrivate)), mail: n.mail, throttle: n.throttle}
	other.senders = semaphore.NewWeighted(webhook.MaxInSpace)
	other.webhooks.hidesAddresses = true
	other.webhooks.keepIdle(webhook.MaxInSpace * lanes)
	return other, other.prepare(ctx)
}

func (n *Notifier) prepare(ctx context.Context) error {
	n.errorLog.Interval = 10 * time.Second
	if n.mail == nil {
		return nil
	}
	if err := n.store.OpenMail(ctx); err != nil {
		return err
	}
	return n.resumeMail(ctx)
}

// SendsMail reports whether the notifier has a mail server.
func (n *Notifier) SendsMail() bool { return n.mail != nil }

// Idle reports whether all that is left to do is noted in the database. Until then, stopping could lose mail.
func (n *Notifier) Idle() bool {
	finished := n.sweep.finished.Load()
	return n.mail == nil || finished != nil && *finished == stateOf(n.store)
}

// Run works until ctx ends. Each channel has its own goroutines, so none waits for another.
func (n *Notifier) Run(ctx context.Context) {
	defer n.webhooks.client.CloseIdleConnections()
	defer n.running.Wait()
	tick := time.NewTicker(interval)
	defer tick.Stop()
	var pruned time.Time
	for {
		channels, err := n.store.Channels(ctx)
		n.report(err)
		n.serveWebhooks(ctx, channels)
		if n.mail != nil {
			n.serveMail(ctx, channels)
			n.start(ctx, "sweep", func() (bool, error) { return false, n.sweep.step(ctx, n.store) })
		}
		if now := n.store.Now(); now.Sub(pruned) > pruneInterval {
			pruned = now
			n.start(ctx, "prune", func() (bool, error) { return n.store.PruneDeliveries(ctx) })
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// serveWebhooks starts what the webhooks need. One that is sending queues its own next round. The backlogs
// of the others share a single job, so that they cannot delay a webhook whose receiver keeps up.
func (n *Notifier) serveWebhooks(ctx context.Context, channels []store.Channel) {
	var backlogs []string
	for _, c := range channels {
		if c.Name == store.MailChannel || c.Name == store.SlackChannel {
			continue
		}
		started := false
		if c.Due || c.Free && c.Behind {
			started = n.start(ctx, "send "+c.Name, func() (bool, error) {
				_, queueErr := n.store.FeedWebhook(ctx, c.Name)
				more, err := n.webhookRound(ctx, c.Name)
				return more, errors.Join(queueErr, err)
			})
		}
		if c.Behind && !started {
			backlogs = append(backlogs, c.Name)
		}
	}
	if len(backlogs) > 0 {
		n.start(ctx, "queue backlogs", func() (bool, error) {
			n.queueBacklogs(ctx, backlogs)
			return false, nil
		})
	}
}

// queueBacklogs queues a part of each webhook's backlog.
func (n *Notifier) queueBacklogs(ctx context.Context, webhooks []string) {
	for _, id := range webhooks {
		for i, more := 0, true; more && i < stepsPerPass && ctx.Err() == nil; i++ {
			var err error
			more, err = n.store.FeedWebhook(ctx, id)
			n.report(err)
		}
	}
}

// serveMail starts what the channel of mail needs.
func (n *Notifier) serveMail(ctx context.Context, channels []store.Channel) {
	send := func() { n.start(ctx, "send mail", func() (bool, error) { return n.mailRound(ctx) }) }
	for _, c := range channels {
		if c.Name != store.MailChannel {
			continue
		}
		if c.Due {
			send()
		}
		if c.Behind {
			n.start(ctx, "queue mail", func() (bool, error) {
				defer send()
				return n.store.FeedMail(ctx)
			})
		}
	}
}

// webhookRound waits until the space has room for the connections of another round.
func (n *Notifier) webhookRound(ctx context.Context, id string) (more bool, err error) {
	if n.senders != nil {
		if n.senders.Acquire(ctx, 1) != nil {
			return false, nil // The notifier is stopping.
		}
		defer n.senders.Release(1)
	}
	return n.round(ctx, id)
}

// mailRound waits for other spaces' rounds, because a mail server limits the connections of each sender.
func (n *Notifier) mailRound(ctx context.Context) (more bool, err error) {
	inPlace(ctx, n.throttle.mailRounds, func() { more, err = n.round(ctx, store.MailChannel) })
	return more, err
}

// start repeats a step for as long as it says that there is more. If a job of that name is running, it returns false instead.
func (n *Notifier) start(ctx context.Context, job string, step func() (more bool, err error)) bool {
	if _, busy := n.busy.LoadOrStore(job, true); busy {
		return false
	}
	n.running.Go(func() {
		defer n.busy.Delete(job)
		for ctx.Err() == nil {
			more, err := step()
			if err != nil {
				n.report(err)
				return
			}
			if !more {
				return
			}
		}
	})
	return true
}

// report leaves out an unavailable database, which the store logs itself.
func (n *Notifier) report(err error) {
	if approval.CodeOf(err) == approval.Internal {
		n.errorLog.Do(func() { n.log.Error("cannot work on webhooks or mail", "cause", err) })
	}
}
