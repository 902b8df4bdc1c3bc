package feed

import (
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// skipIfIdle moves the head to a cursor if nobody is subscribed, and reports whether it did.
// Whoever subscribes later reads the skipped events from the table.
func (f *Feed) skipIfIdle(through int64) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	idle := len(f.subscribers) == 0
	if idle {
		f.head = through
	}
	return idle
}

// dispatch notifies the subscribers of each event in a commit. The index may list subscribers who may
// not see an event, but it never misses one who may. Permissions are checked when the event is sent.
func (f *Feed) dispatch(c store.Commit) {
	f.mu.Lock()
	defer f.mu.Unlock()
	skipped := f.head
	f.head = max(f.head, c.Through)
	f.reindex()

	var topics []topic
	ofTasks := map[*approval.Task][]topic{} // One commit can have a thousand events of a task with a thousand seats.
	for _, e := range c.Events {
		if e.Type == approval.StepSeatChanged {
			f.recounts.start()
		}
		if e.Cursor <= skipped {
			continue
		}
		task := c.Tasks[e.TaskID]
		f.tasks.update(e.TaskID, task)
		if len(f.index) == 0 {
			continue
		}
		if e.Type == approval.MarkerChanged && task != nil {
			if job := task.ReadyJob(); job != nil {
				f.offerJob(jobKind{*job.Name, f.log.Directory().WorkflowOf(task)})
			}
		}
		if _, known := ofTasks[task]; !known && task != nil {
			ofTasks[task] = f.holderTopics(task)
		}
		if topics = append(appendTopics(topics[:0], e), ofTasks[task]...); f.notify(e, topics) {
			f.recent.push(f.tasks, e, task)
		}
	}
	f.notifyLists(c, skipped)
	for f.recent.bytes > f.limits.recentBytes {
		f.evictedThrough = f.recent.pop(f.tasks).event.Cursor
	}
}

// notify wakes the subscribers of the topics, and reports whether any of them will read the event from
// memory.
func (f *Feed) notify(e *approval.Event, topics []topic) (wanted bool) {
	for _, t := range topics {
		for s := range f.index[t] {
			if s.offer == nil {
				s.signal()
			} else if s.offer(e) {
				s.signal()
				wanted = true
			}
		}
	}
	return wanted
}

// appendTopics appends the topics of an event, apart from those of its task's holders.
func appendTopics(topics []topic, e *approval.Event) []topic {
	topics = append(topics, topic{kind: everything})
	if e.TaskID != "" {
		topics = append(topics, topic{kind: ofTask, name: e.TaskID})
	}
	if canHideTask(e) {
		topics = append(topics, topic{kind: accessLost})
	}
	return topics
}

// holderTopics lists the topics of those who see a task or are awaited by it, if they have subscribers.
func (f *Feed) holderTopics(task *approval.Task) []topic {
	var topics []topic
	add := func(t topic) {
		if len(f.index[t]) > 0 {
			topics = append(topics, t)
		}
	}
	for _, holder := range append(f.log.Directory().WorkflowOf(task).Audience(), task.Participants()...) {
		add(topic{kind: seenBy, name: holder})
	}
	for _, place := range task.Places {
		add(topic{kind: awaiting, name: place.Holder})
	}
	return topics
}

// canHideTask reports whether an event can hide its task from someone who could see it before.
func canHideTask(e *approval.Event) bool {
	switch e.Type {
	case approval.SeatRemoved, approval.SeatUpdated, approval.TaskDeleted:
		return true
	case approval.TaskMoved:
		return e.Cause == approval.CauseManual // A manual move can go to another workflow or version.
	case approval.TaskCreated, approval.TaskRevised, approval.TaskWasClosed, approval.TaskCommented, approval.TaskReminded,
		approval.SeatAdded, approval.DecisionRecorded, approval.DecisionSuperseded, approval.DecisionCleared,
		approval.QuorumChanged, approval.MarkerChanged:
		return false
	case approval.WorkflowApplied, approval.WorkflowArchived, approval.StepSeatChanged, approval.ActorChanged, approval.GroupChanged,
		approval.TokenChanged, approval.WebhookChanged, approval.KeyChanged, approval.SpaceChanged, approval.CalendarChanged:
		return false // These have no task. Feed.reindex handles changes to the directory.
	}
	return false
}

// reindex updates the index for subscribers whose permissions may have changed, either with the
// directory or because time has passed.
func (f *Feed) reindex() {
	directory, now := f.log.Directory(), f.log.Now()
	changed := directory.Version != f.indexedVersion
	if !changed && !isDue(f.nextChange, now) {
		return
	}
	f.indexedVersion, f.nextChange = directory.Version, time.Time{}
	f.directoryChanged = f.directoryChanged || changed
	for s := range f.subscribers {
		due := isDue(s.nextChange, now)
		if due && s.showsState {
			s.signal()
		}
		if due || changed {
			s.reindex(directory.Viewer(s.credential, now))
		} else {
			f.scheduleReindex(s.nextChange)
		}
	}
}

func (f *Feed) scheduleReindex(at time.Time) {
	if f.nextChange.IsZero() || isDue(at, f.nextChange) {
		f.nextChange = at
	}
}

func isDue(at, now time.Time) bool { return !at.IsZero() && !at.After(now) }

// runTicker runs the single timer that all subscribers share.
func (f *Feed) runTicker() {
	ticks := time.Tick(f.limits.tick)
	for {
		select {
		case <-f.done:
			return
		case <-ticks:
			f.tick()
		}
	}
}

func (f *Feed) tick() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reindex()
	// Subscribers are woken here instead of at each commit, so that a series of changes causes only one
	// refresh.
	if f.directoryChanged {
		f.directoryChanged = false
		for s := range f.subscribers {
			if s.showsState {
				s.signal()
			}
		}
	}
	if f.recounts.tick() {
		for s := range f.index[topic{kind: stepSeats}] {
			s.signal()
		}
	}
}

// A backoff fires at growing intervals for about a hundred seconds after it is started. When a step
// seat changes, the recount that follows can move a task between inboxes without an event, so inboxes
// have to poll for a while.
type backoff struct{ age int } // In ticks; 0 when stopped.

const backoffTicks = 512

func (b *backoff) start() { b.age = 1 }

func (b *backoff) tick() (fire bool) {
	if b.age == 0 {
		return false
	}
	fire = b.age&(b.age-1) == 0 // A power of two.
	b.age = (b.age + 1) % (backoffTicks + 1)
	return fire
}
