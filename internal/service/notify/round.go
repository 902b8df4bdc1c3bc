package notify

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

const (
	roundSize = 128
	// lanes is how many of a channel's deliveries are on their way at once.
	lanes = 8
	// mailLanes takes its place for mail. Microsoft 365 allows three connections to a mailbox, and another program may need one.
	mailLanes = 2

	// partBytes is how much of its events a channel has in memory at once, unless a single event is larger.
	partBytes = 512 << 10

	// A round begins attempts for the length of its window, which opens once it has read its first events.
	// It begins none after latestAttempt, so it is over before its lease.
	roundWindow    = 2 * time.Second
	latestAttempt  = 4 * time.Second
	attemptTimeout = 15 * time.Second
	lease          = latestAttempt + attemptTimeout + time.Second
	// stopGrace lets attempts finish at shutdown, so that they are not repeated.
	stopGrace = 2 * time.Second
	// pauseAfterFailure follows a round in which nothing got through, so that a dead receiver's backlog costs little.
	pauseAfterFailure = time.Second

	firstWait   = 2 * time.Second
	longestWait = 4 * time.Hour
	retryFor    = 72 * time.Hour

	keepDelivered = 7 * 24 * time.Hour
	keepFailed    = 30 * 24 * time.Hour

	maxErrorLength = 300
)

// message is a delivery with what it is about.
type message struct {
	*store.Delivery
	event *approval.Event
	task  *approval.Task // As it is now; nil for an event of no task.
	dir   *approval.Directory
	now   time.Time

	undone   []*approval.Decision // The decisions that were undone by the rework that a mail is about.
	standing []*approval.Decision // The first decisions of a closed task, with their comments.
}

// outcome is how one attempt went.
type outcome struct {
	status int
	err    error         // Nil when it was delivered.
	final  bool          // Another attempt would not help.
	gone   bool          // The receiver wants nothing more.
	pause  time.Duration // How long the whole channel must send nothing.
	// signInRefused says that the pause is the fault of the mail account, and so holds for every space.
	signInRefused bool
	// reply is what a webhook's receiver said about a failure. It may repeat the request, so it is never logged.
	reply string
}

// round sends some of a channel's due deliveries, and reports whether more may be due.
func (n *Notifier) round(ctx context.Context, channel string) (more bool, err error) {
	r, err := n.store.BeginRound(ctx, channel, roundSize, lease)
	if err != nil {
		return false, err
	}
	if r == nil {
		return false, nil
	}
	if r.Webhook != nil && chatPace[r.Webhook.Format] > 0 {
		r.Deliveries, r.Pause = r.Deliveries[:1], chatPace[r.Webhook.Format]
	}
	tried, gone, err := n.attempt(ctx, r)
	if err := errors.Join(err, n.store.EndRound(context.WithoutCancel(ctx), r, tried, gone)); err != nil {
		return false, err
	}
	if r.Pause > 0 {
		return false, nil
	}
	if len(tried) > 0 && !slices.ContainsFunc(tried, func(d *store.Delivery) bool { return d.State == store.Delivered }) {
		select {
		case <-time.After(pauseAfterFailure):
		case <-ctx.Done():
		}
	}
	return len(r.Deliveries) == roundSize || len(tried) < len(r.Deliveries), nil
}

func (n *Notifier) warn(r *store.Round, d *store.Delivery, o outcome) {
	log := n.log.With("attempts", d.Attempts, "retrying", d.State == store.Pending, "cause", errorText(o.err))
	if o.pause > 0 {
		log = log.With("pause", o.pause.String())
	}
	if r.Webhook == nil {
		log.Warn("cannot send a mail", "actor", d.Recipient)
	} else {
		log.Warn("cannot deliver to a webhook", "webhook", r.Webhook.ID, "origin", r.Webhook.Origin())
	}
}

func errorText(err error) string { return truncate(oneLine(err.Error()), maxErrorLength) }

// afterAttempt returns a delivery as it is after an attempt. It waits for as long as it has been
// failing, and has its last attempt when retryFor is over.
func afterAttempt(d store.Delivery, o outcome, now time.Time) *store.Delivery {
	if d.FirstTriedAt.IsZero() {
		d.FirstTriedAt = now
	}
	d.Attempts++
	d.LastStatus, d.LastError = o.status, ""
	if o.err == nil {
		d.State, d.DueAt = store.Delivered, now.Add(keepDelivered)
		return &d
	}
	d.LastError = errorText(o.err)
	if o.reply != "" {
		d.LastError += ": " + o.reply
	}
	failing := now.Sub(d.FirstTriedAt)
	if o.final || failing >= retryFor {
		d.State, d.DueAt = store.Failed, now.Add(keepFailed)
		return &d
	}
	wait := max(firstWait, min(failing, longestWait), o.pause)
	d.DueAt = now.Add(min(wait, retryFor-failing))
	return &d
}
