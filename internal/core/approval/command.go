package approval

import (
	"slices"
	"time"
)

// Env is everything that a rule reads apart from the task.
type Env struct {
	Directory *Directory
	History   History
	Files     Files
	Now       time.Time
	Cursor    int64         // The cursor of the last event in the log.
	Hash      string        // The end of the chain of events that belong to no task.
	NewID     func() string // Makes ids for workflows, step seats, tokens and delegations.

	// Unsealed leaves a task's events without cursors, records and hashes, which saves much of
	// a command's time. It is for trying commands out: such a change must never be stored.
	Unsealed bool

	evaluations *Evaluations // Set by Evaluations.Run.
	onlyActor   string       // Set by a preview whose expressions may read the attributes of no other actor.
}

// History answers the few questions that the current state cannot. It must include every change
// that the rules have returned so far. A method returns nil, and no error, for something that does
// not exist.
type History interface {
	// Entry returns an entry that the task has left.
	Entry(id string) (*Entry, error)
	Decision(id string) (*Decision, error)
	// LatestDecision returns a decider's newest decision in an entry, in any role when role is empty.
	LatestDecision(entryID, decider, role string) (*Decision, error)
	// StepDecisions lists a task's decisions at a step, oldest first.
	StepDecisions(taskID, workflow, step string) ([]*Decision, error)
	// Comments returns the comments that a task's state omits, by the ids of their decisions.
	Comments(ids []string) (map[string]string, error)
	// CommentFingerprint returns the fingerprint of the comment that was sent with a key, or "".
	CommentFingerprint(key CommentKey) (string, error)
	// TaskEvents calls read with each of a task's events, oldest first.
	TaskEvents(taskID string, read func(*Event)) error
	Token(id string) (*Token, error)
}

// Command is a request to change one existing task.
type Command interface {
	// Target is the id of the task, or "" when the command's ids cannot belong to a task.
	Target() string
	apply(*edit) error
}

// Change is what a rule did to one task, for a store to write in one commit.
type Change struct {
	Task *Task // The task after the change.
	// Changed is false when there is nothing to write: the call repeated an
	// earlier one, or had nothing to change.
	Changed bool
	Events  []*Event

	Ended     []*Entry     // Entries that the task has left, new or changed.
	Decisions []*Decision  // Decisions that are new or changed.
	Cleared   []*Decision  // Decisions to delete.
	Attached  []Attachment // Uploads that the task holds from now on.

	KeyedComment *KeyedComment // Set for a new comment that has an idempotency key.

	// What the command was about, where that applies.
	Seat     *Seat
	Decision *Decision
	Marker   *Marker
	Count    int

	Reassigned []*Seat // The seats that ReassignSeats gave away, as they were before.
	Trial      *Task   // The task as a dry run of MigrateTask would have left it.
}

// Apply runs a command, or refuses it and changes nothing. The task is nil when
// it does not exist, and must have been through CatchUp at the same Env.Now.
func Apply(env Env, c Credential, t *Task, command Command) (*Change, error) {
	viewer := env.Directory.Viewer(c, env.Now)
	if err := viewer.Check(); err != nil {
		return nil, err
	}
	if t == nil {
		return nil, ErrNoTask
	}
	if !viewer.Sees(t) && !viewer.finishesJob(t, command) {
		return nil, ErrNoTask
	}
	if err := viewer.checkSlackCommand(t, command); err != nil {
		return nil, err
	}
	e := newEdit(env, viewer, t)
	if err := command.apply(e); err != nil {
		return nil, err
	}
	if e.Changed {
		if err := e.runUntilWaiting(); err != nil {
			return nil, err
		}
	}
	return e.finish()
}

// edit is a change that is being built. It has its own copies of the task and of the task's
// entries. Every other part is shared, so it must be replaced and never modified.
type edit struct {
	Change
	env    Env
	dir    *Directory
	viewer *Viewer // Nil for background work.

	// intervention names the use of a manager's rights that the next event will record.
	intervention string

	parsed ParsedFacts // Made on first use, by parsedFacts.

	indexedSeats *seatIndex          // Made on first use, by seatIndex.
	nextSteps    map[[2]string]*Step // The results of nextStepFor, by entry and role.

	withoutComments []*Decision // Superseded decisions whose comments are still to be read.

	finishedJobs map[stepJob]*Marker // The results that a migration takes over from the old version.
}

func newEdit(env Env, viewer *Viewer, t *Task) *edit {
	clone := *t
	clone.Entry = t.Entry.clone()
	clone.Lingering = slices.Clone(t.Lingering)
	for i, entry := range clone.Lingering {
		clone.Lingering[i] = entry.clone()
	}
	return &edit{Change: Change{Task: &clone}, env: env, dir: env.Directory, viewer: viewer}
}

func (e *edit) workflow() *Workflow { return e.dir.WorkflowOf(e.Task) }

func (e *edit) step() *Step { return e.workflow().Step(e.Task.Entry.Step) }

func (e *edit) me() string { return e.viewer.Actor.ID }

// stepOrCurrent resolves a step that a command may leave out.
func (e *edit) stepOrCurrent(name *string) (*Step, error) {
	return e.workflow().namedStep(valueOr(name, e.Task.Entry.Step))
}

func (e *edit) emit(event Event) {
	event.At, event.TaskID, event.Workflow, event.Ref = e.env.Now, e.Task.ID, e.Task.Entry.Workflow, e.Task.Ref
	if e.viewer != nil {
		event.Actor, event.Via = e.me(), e.viewer.Via
	}
	if e.intervention != "" {
		event.Intervention, e.intervention = e.intervention, ""
		e.Task.Interveners = e.Task.Interveners.with(e.me())
	}
	e.Events = append(e.Events, &event)
	e.Changed = true
}

// emitTask emits an event about the task as a whole, with its current version, step and revision.
func (e *edit) emitTask(event Event) {
	entry := e.Task.Entry
	event.Version, event.EntryID, event.Step, event.Revision = e.workflow().Version, entry.ID, entry.Step, e.Task.Revision
	e.emit(event)
}

func (e *edit) emitMarker(m *Marker) {
	m.Error = m.ShownError()
	e.emit(Event{Type: MarkerChanged, Marker: new(*m)})
}

// asManager checks for a manager's rights. Their use is recorded if the mutation then changes
// something.
func (e *edit) asManager(mutation, what string) error {
	if err := e.viewer.mayManage(e.Task, e.workflow(), what); err != nil {
		return err
	}
	e.intervention = mutation
	return nil
}

// asAuthorOrManager is like asManager, for something that the author may also do.
func (e *edit) asAuthorOrManager(mutation, what string) error {
	if e.viewer.actsAsAuthor(e.Task) {
		return nil
	}
	err := e.asManager(mutation, what+" (its author may too)")
	if err != nil && e.Task.IsAuthor(e.me()) {
		return e.viewer.requireScope(ScopeRequest)
	}
	return err
}

func (e *edit) requireOpen() error {
	if !e.Task.Open() {
		return Refuse(TaskClosed, "the task is closed as %s; a manager can reopen it with moveTask", e.Task.Outcome)
	}
	return nil
}

// requireCurrent refuses a command that names an entry which has ended, or is on a closed task.
func (e *edit) requireCurrent(entryID string) error {
	if entry := e.Task.Entry; entry.ID != entryID || entry.Ended() {
		return e.staleEntry()
	}
	return e.requireOpen()
}

func (e *edit) staleEntry() error {
	if !e.Task.Open() {
		return Refuse(StaleEntry, "that entry has ended, and the task is closed as %s; reload it", e.Task.Outcome)
	}
	return Refuse(StaleEntry, "that entry has ended, and the task is now at %q; reload it and look again", e.Task.Entry.Step)
}

// entry finds any of the task's entries. Only one that Task.LiveEntry returns may be modified.
func (e *edit) entry(id string) (*Entry, error) {
	if entry := e.Task.LiveEntry(id); entry != nil {
		return entry, nil
	}
	entry, err := e.env.History.Entry(id)
	if err == nil && entry == nil {
		err = ErrNoTask
	}
	return entry, err
}

// storeEnded marks the task as changed. If the task has left the entry, the store will also write
// that entry to the history.
func (e *edit) storeEnded(entry *Entry) {
	if entry != e.Task.Entry && !slices.Contains(e.Ended, entry) {
		e.Ended = append(e.Ended, entry)
	}
	e.Changed = true
}

func (e *edit) finish() (*Change, error) {
	if err := e.restoreComments(); err != nil {
		return nil, err
	}
	t := e.Task
	t.Lingering = filter(t.Lingering, func(entry *Entry) bool { return entry.runningJob() != nil })
	if n := len(e.Events); n > 0 && !e.env.Unsealed {
		hash, err := seal(e.Events, e.env.Cursor, t.Hash)
		if err != nil {
			return nil, err
		}
		t.Cursor, t.Hash, t.UpdatedAt = e.Events[n-1].Cursor, hash, e.env.Now
	}
	return &e.Change, nil
}
