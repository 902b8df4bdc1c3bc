package turns

import (
	"container/list"
	"context"
	"sync"
	"time"
)

const (
	// activePeriod is how long a space counts as being in use after it began some work.
	activePeriod = 2 * time.Second
	// maxRestFactor is how many times longer than it has worked a flooded space rests.
	maxRestFactor = 2
	// maxRest keeps a space that was waiting for its database from resting for as long again.
	maxRest = 500 * time.Millisecond
)

// Pace makes a flooded space queue and rest, so that the processors are mostly free when another
// space's request arrives. Turns cannot do that alone, because a command holds none while it is committed.
//
// It never delays the default space, a space that has only a few requests in progress, or a space that is the only
// one in use. Work that waited starts together after each rest, so its commands still share a commit.
type Pace struct {
	few, places int
	actors      *Table // It keeps one actor from filling the line of their space.

	mu     sync.Mutex
	latest [2]sighting // The last two different spaces that began work, the latest first.
	lines  map[string]*line
}

type sighting struct {
	space string
	at    time.Time
}

// line is the work of one space. It is forgotten when the space has none and has rested.
type line struct {
	space     string
	present   int // All the work that has arrived and not left.
	running   int
	waiting   list.List // Each element is a channel, which is closed to let it start.
	chargedTo time.Time // The time up to which running work has been charged.
	restUntil time.Time
	alarm     *time.Timer
}

// NewPace lets a space run twice few pieces of work at once, and makes it rest while it has more than few.
func NewPace(few int) *Pace {
	return &Pace{few: few, places: 2 * few, actors: New(2*few, 2*few), lines: map[string]*line{}}
}

// Notice records that a space is in use, and reports whether another one is.
func (p *Pace) Notice(space string) (contended bool) {
	now := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.latest[0].space != space {
		p.latest[1] = p.latest[0]
	}
	p.latest[0] = sighting{space, now}
	return now.Sub(p.latest[1].at) < activePeriod
}

// Enter waits until the caller's work may start, or returns ctx's error. The work must not hold a turn.
// It calls leave when it ends or begins a long wait. Calling leave again does nothing.
func (p *Pace) Enter(ctx context.Context, caller Caller) (leave func(), err error) {
	if contended := p.Notice(caller.Space); !contended || !caller.InSpace() {
		return func() {}, nil
	}
	l := p.arrive(caller.Space)
	if err := p.actors.take(ctx, caller); err != nil {
		p.depart(l, false)
		return nil, err
	}
	started := p.awaitPlace(ctx, l)
	leave = sync.OnceFunc(func() {
		p.depart(l, started)
		p.actors.giveBack(caller)
	})
	if !started {
		leave()
		return nil, ctx.Err()
	}
	return leave, nil
}

func (p *Pace) arrive(space string) *line {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.lines[space]
	if l == nil {
		l = &line{space: space}
		p.lines[space] = l
	}
	l.present++
	return l
}

func (p *Pace) awaitPlace(ctx context.Context, l *line) bool {
	p.mu.Lock()
	return await(ctx, &p.mu, &l.waiting, func() { p.start(l) })
}

// depart charges the time that a crowded space has worked to its next rest. The rest grows with the crowd.
func (p *Pace) depart(l *line, started bool) {
	now := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	if started {
		if excess := min(l.present-p.few, maxRestFactor*p.few); excess > 0 {
			// A rest that is already due starts only when the work in progress has ended.
			left := max(0, l.restUntil.Sub(l.chargedTo))
			l.restUntil = now.Add(min(left+now.Sub(l.chargedTo)*time.Duration(excess)/time.Duration(p.few), maxRest))
		}
		l.running, l.chargedTo = l.running-1, now
	}
	l.present--
	p.start(l)
}

// start lets the work that has waited longest run, or arranges for that at the end of the rest. The caller holds the lock.
func (p *Pace) start(l *line) {
	now := time.Now()
	if rest := l.restUntil.Sub(now); rest > 0 {
		if l.alarm == nil {
			l.alarm = time.AfterFunc(rest, func() { p.wake(l) })
		}
		return
	}
	if l.present == 0 && p.lines[l.space] == l {
		delete(p.lines, l.space)
	}
	if l.running == 0 || l.restUntil.After(l.chargedTo) {
		l.chargedTo = now // The time of a rest is not work.
	}
	for l.running < p.places && l.waiting.Len() > 0 {
		l.running++
		close(l.waiting.Remove(l.waiting.Front()).(chan struct{}))
	}
}

func (p *Pace) wake(l *line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l.alarm = nil
	p.start(l)
}
