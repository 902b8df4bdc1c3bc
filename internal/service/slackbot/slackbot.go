// Package slackbot sends direct messages in Slack to the people whom a task waits on, and takes their decisions.
//
// Messages are queued in the database, so any number of servers can run it and a restart loses none.
// Clicks arrive over Socket Mode at any one of those servers, which keeps nothing about them in memory.
// Package chat says what a message may show, and package approval whether a decision is allowed.
package slackbot

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/slack-go/slack"
	"golang.org/x/time/rate"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

const (
	// interval is the most that an event waits before its messages are queued and sent.
	interval = 200 * time.Millisecond
	// callTimeout bounds one call of Slack's API.
	callTimeout = 10 * time.Second
)

// Bot is one server's part in the Slack app.
type Bot struct {
	store     *store.Store
	log       *slog.Logger
	config    Config
	publicURL string
	http      *http.Client
	api       *slack.Client

	workspace atomic.Pointer[string] // The id of the bot token's workspace, once Slack has told it.
	errorLog  rate.Sometimes
}

// New returns a bot for a checked and enabled Config. It does not call Slack. The first one marks
// the moment at which messages begin, so call it before serving.
func New(ctx context.Context, s *store.Store, config Config, publicURL string, log *slog.Logger) (*Bot, error) {
	if err := s.OpenSlack(ctx); err != nil {
		return nil, err
	}
	b := &Bot{store: s, log: log, config: config, publicURL: strings.TrimRight(publicURL, "/"), errorLog: rate.Sometimes{Interval: 10 * time.Second}}
	b.http = &http.Client{
		Transport: http.DefaultTransport.(*http.Transport).Clone(),
		Timeout:   callTimeout,
		// A redirect would carry the token to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	b.api = b.newClient(slack.OptionHTTPClient(b.http))
	return b, nil
}

func (b *Bot) newClient(options ...slack.Option) *slack.Client {
	return slack.New(b.config.BotToken, append(options, slack.OptionAPIURL(strings.TrimRight(b.config.APIURL, "/")+"/"))...)
}

// Run works until ctx ends.
func (b *Bot) Run(ctx context.Context) {
	defer b.http.CloseIdleConnections()
	var running sync.WaitGroup
	running.Go(func() { b.repeat(ctx, b.store.FeedSlack) })
	running.Go(func() { b.repeat(ctx, (&sweep{store: b.store}).step) })
	running.Go(func() { b.repeat(ctx, (&sender{Bot: b, nextPost: map[string]time.Time{}}).step) })
	b.listen(ctx)
	running.Wait()
}

// repeat runs a step until ctx ends, and rests whenever the step has nothing more to do.
func (b *Bot) repeat(ctx context.Context, step func(context.Context) (more bool, err error)) {
	for ctx.Err() == nil {
		more, err := step(ctx)
		// The store logs an unavailable database itself.
		if approval.CodeOf(err) == approval.Internal && ctx.Err() == nil {
			b.errorLog.Do(func() { b.log.Error("cannot work on Slack messages", "cause", err) })
		}
		if !more || err != nil {
			rest(ctx, interval)
		}
	}
}

func rest(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

// sweep goes through the open tasks whenever the directory may have changed who is awaited, or what someone may see or do.
type sweep struct {
	store      *store.Store
	seen       approval.InboxState // As it was when the latest sweep began.
	position   store.SweepPosition
	inProgress bool
}

// step handles one page. It never asks for more at once, so that a sweep takes little of the server's time.
func (w *sweep) step(ctx context.Context) (bool, error) {
	if !w.inProgress {
		now := w.store.Directory().InboxState(w.store.Now())
		if now == w.seen {
			return false, nil
		}
		w.seen, w.position, w.inProgress = now, store.SweepPosition{}, true
	}
	next, more, err := w.store.SweepSlack(ctx, w.position)
	if err == nil {
		w.position, w.inProgress = next, more
	}
	return false, err
}

// isDue reports whether a message waits, and no server is sending or pausing.
func (b *Bot) isDue(ctx context.Context) (bool, error) {
	channels, err := b.store.Channels(ctx)
	return slices.ContainsFunc(channels, func(c store.Channel) bool { return c.Name == store.SlackChannel && c.Due }), err
}
