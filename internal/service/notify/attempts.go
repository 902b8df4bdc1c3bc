package notify

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/mailing"
	"github.com/quorate/quorate/store"
)

// errUnreadable counts as a failed attempt, so that the deliveries behind it get their turn.
// If the task was deleted just now, the delivery is gone with it.
var errUnreadable = errors.New("the server cannot read the event's task")

// attempts is the sending of one round.
type attempts struct {
	*Notifier
	round       *store.Round
	window      context.Context // No attempt begins after it has ended.
	closeWindow context.CancelFunc
	sending     context.Context // It ends the attempts that are on their way.

	// preparing lets one lane at a time wait for the throttle, so that each channel gets an equal share.
	preparing sync.Mutex

	mu           sync.Mutex
	tried        []*store.Delivery
	gone, warned bool
}

// outgoing is a delivery that waits in a lane. It has a body if that depends on the event alone, and otherwise the event.
type outgoing struct {
	*store.Delivery
	bytes int
	body  []byte
	event *approval.Event
}

// sendFunc makes one attempt. It holds only what is sent, and not the task, since a receiver may be slow.
type sendFunc func(context.Context) outcome

// finished returns an attempt whose outcome is known without sending anything.
func finished(o outcome) sendFunc { return func(context.Context) outcome { return o } }

// attempt sends what it can within the round's window, and returns those deliveries in their new state.
func (n *Notifier) attempt(ctx context.Context, r *store.Round) (tried []*store.Delivery, gone bool, err error) {
	window, closeWindow := context.WithTimeout(ctx, latestAttempt)
	defer closeWindow()
	sending, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, abort) })()

	a := &attempts{Notifier: n, round: r, window: window, closeWindow: closeWindow, sending: sending}
	err = a.sendAll()
	return a.tried, a.gone, err
}

// sendAll reads and sends one part of the round after another.
func (a *attempts) sendAll() error {
	var parts [][]*store.Delivery
	var err error
	a.throttle.read(a.window, func() { parts, err = a.store.SplitBySize(a.sending, a.round.Deliveries, partBytes) })
	if err != nil {
		return err
	}
	for i, part := range parts {
		var sequences [][]outgoing
		if !a.throttle.read(a.window, func() { sequences, err = a.readPart(part) }) {
			return nil
		}
		if err != nil {
			return err
		}
		if i == 0 {
			time.AfterFunc(roundWindow, a.closeWindow)
		}
		var running errgroup.Group
		running.SetLimit(a.laneCount())
		for _, sequence := range sequences {
			running.Go(func() error { return a.sendInOrder(sequence) })
		}
		if err := running.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempts) laneCount() int {
	if a.round.Webhook == nil {
		return mailLanes
	}
	return lanes
}

// readPart reads the events of deliveries, and groups those that must keep their order: the
// mails of one recipient, the events of one task, and the other events about one subject.
func (a *attempts) readPart(part []*store.Delivery) (sequences [][]outgoing, err error) {
	events, err := a.store.EventsToDeliver(a.sending, part)
	if err != nil {
		return nil, err
	}
	positions := map[string]int{}
	for _, d := range part {
		e := events[d.Cursor]
		if e == nil {
			a.record(d, outcome{err: errUnreadable})
			continue
		}
		next := outgoing{Delivery: d, bytes: e.Size(), event: e}
		if w := a.round.Webhook; w != nil && !isChat(w.Format) {
			if next.body, err = standardBody(e); err != nil {
				return nil, err
			}
			next.event = nil
		}
		key := cmp.Or(d.Recipient, e.TaskID, e.Subject)
		if _, found := positions[key]; !found {
			positions[key], sequences = len(sequences), append(sequences, nil)
		}
		sequences[positions[key]] = append(sequences[positions[key]], next)
	}
	return sequences, nil
}

// sendInOrder sends deliveries one after another, until the window closes.
func (a *attempts) sendInOrder(sequence []outgoing) error {
	for _, next := range sequence {
		send, err := a.prepare(next)
		if send == nil {
			a.closeWindow() // Otherwise a later part could overtake the rest of this sequence.
			return err
		}
		o, attempted := a.send(send)
		if !attempted {
			a.closeWindow()
			return nil
		}
		if o.err != nil && a.sending.Err() != nil {
			return nil //nolint:nilerr // Shutting down is not the receiver's fault.
		}
		if o.gone || o.pause > 0 {
			a.closeWindow()
		}
		a.record(next.Delivery, o)
	}
	return nil
}

func (a *attempts) send(send sendFunc) (_ outcome, attempted bool) {
	if a.round.Webhook == nil {
		return a.sendMail(send)
	}
	return a.sendInTime(send), true
}

func (a *attempts) sendInTime(send sendFunc) outcome {
	ctx, cancel := context.WithTimeout(a.sending, attemptTimeout)
	defer cancel()
	return send(ctx)
}

// prepare waits for a delivery's turn and writes its message. It returns nil if the window closes first.
func (a *attempts) prepare(next outgoing) (send sendFunc, err error) {
	a.preparing.Lock()
	defer a.preparing.Unlock()
	if !a.throttle.awaitAttempt(a.window, next.bytes) {
		return nil, nil
	}
	if next.event == nil {
		return a.post(next.ID, next.body), nil
	}
	a.throttle.read(a.window, func() { send, err = a.compose(next) })
	if a.window.Err() != nil {
		return nil, err
	}
	return send, err
}

// compose writes a mail or a chat message, from the event's task as it is now.
func (a *attempts) compose(next outgoing) (_ sendFunc, err error) {
	msg := message{Delivery: next.Delivery, event: next.event}
	if msg.task, err = a.store.TaskToDeliver(a.sending, msg.event); err != nil {
		return nil, err
	}
	if msg.event.OfTask() && msg.task == nil {
		return finished(outcome{err: errUnreadable}), nil
	}
	msg.dir, msg.now = a.store.Directory(), a.store.Now()
	if a.round.Webhook != nil {
		body, err := chatBody(a.round.Webhook.Format, msg, a.webhooks.publicURL)
		if err != nil {
			return nil, err
		}
		return a.post(msg.ID, body), nil
	}
	if msg.Occasion == mailing.SentBack {
		if msg.undone, err = a.store.UndoneBy(a.sending, msg.event, maxVerdicts); err != nil {
			return finished(outcome{err: err}), nil //nolint:nilerr // The error is this attempt's outcome.
		}
	}
	if msg.Occasion == mailing.Closed {
		if msg.standing, err = a.store.WithComments(a.sending, msg.task.Decisions[:min(maxVerdicts, len(msg.task.Decisions))]); err != nil {
			return finished(outcome{err: err}), nil //nolint:nilerr // The error is this attempt's outcome.
		}
	}
	return a.mail.prepare(msg), nil
}

func (a *attempts) post(id string, body []byte) sendFunc {
	return func(ctx context.Context) outcome {
		return a.webhooks.post(ctx, a.round.Webhook, id, body, a.round.Secret, a.round.OldSecret)
	}
}

// record keeps the outcome of an attempt. It logs the round's first failure, and each final one.
func (a *attempts) record(before *store.Delivery, o outcome) {
	d := afterAttempt(*before, o, a.store.Now())
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tried, a.gone = append(a.tried, d), a.gone || o.gone
	a.round.Pause = max(a.round.Pause, o.pause)
	if o.err != nil && (!a.warned || d.State == store.Failed) {
		a.warned = true
		a.warn(a.round, d, o)
	}
}
