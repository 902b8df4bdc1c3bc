package approval

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Task is a task's current state. It holds everything that the rules need and none of the history,
// so the cost of a command does not grow with the history.
//
// The JSON form is the stored form. The fields that it leaves out are stored separately.
type Task struct {
	ID      string `json:"id"`
	Content `json:"-"`

	Ref            *string `json:"ref,omitempty"`
	Revision       int     `json:"revision"`
	Author         string  `json:"author"`
	RequestedFor   string  `json:"requestedFor,omitempty"`
	IdempotencyKey string  `json:"idempotencyKey,omitempty"`
	Fingerprint    string  `json:"fingerprint,omitempty"` // Of the input that was sent with the key.

	Entry      *Entry  `json:"entry"` // The latest; it names the workflow and step.
	Outcome    Outcome `json:"outcome,omitempty"`
	Overridden bool    `json:"overridden,omitempty"`

	// SentBack is set from a move that is rework until the task goes on. Directory.SentBack says whether to show it.
	SentBack *SentBack `json:"sentBack,omitempty"`

	// Path is the steps that it has passed and need not do again, and then its current one.
	Path []string `json:"path,omitempty"`

	Seats     []*Seat     `json:"seats,omitempty"`     // Task seats of every workflow, oldest first.
	Decisions []*Decision `json:"-"`                   // The active ones, oldest first.
	Lingering []*Entry    `json:"lingering,omitempty"` // Ended entries with a job still in progress.
	Places    []Place     `json:"places,omitempty"`    // As of the last recount.

	Contributors names            `json:"contributors"`
	Named        names            `json:"named,omitempty"`       // The contributors who became one through a contributor field.
	OnceNamed    names            `json:"onceNamed,omitempty"`   // Those of them whom no such field names any more.
	Deciders     names            `json:"deciders,omitempty"`    // Everyone who ever decided or amended.
	Interveners  names            `json:"interveners,omitempty"` // Everyone who used a manager's rights.
	Approvers    map[string]names `json:"approvers,omitempty"`   // By step of its path, as the task last left it.
	Visits       map[string]int   `json:"visits"`                // By "workflow/step".
	Parts        int              `json:"parts"`                 // How many entries, seats and decisions it has had.

	Answers    map[string]StepAnswers `json:"answers,omitempty"`    // By step of its path.
	Amendments []Amendment            `json:"amendments,omitempty"` // Oldest first.
	// Unamended is the data as a contributor last wrote it. It is nil unless a decider has amended that data.
	Unamended json.RawMessage `json:"unamended,omitempty"`

	Cursor int64  `json:"cursor"` // Of its latest event.
	Hash   string `json:"hash"`   // Of its latest event.

	CreatedAt time.Time  `json:"createdAt"`
	UpdatedAt time.Time  `json:"updatedAt"`
	ClosedAt  *time.Time `json:"closedAt,omitempty"`

	// countedUnder is one more than the directory version of the last recount. It is 0 for a task that
	// was just read from storage.
	countedUnder int64
}

// Content is what is being approved.
type Content struct {
	Title string          `json:"title"`
	Body  string          `json:"body"`
	Data  json.RawMessage `json:"data"`
}

// Open reports whether the task has no outcome yet.
func (t *Task) Open() bool { return t.Outcome == "" }

// LiveEntry returns the entry with that id if it is part of the current state, or nil.
func (t *Task) LiveEntry(id string) *Entry {
	if t.Entry.ID == id {
		return t.Entry
	}
	if i := slices.IndexFunc(t.Lingering, func(e *Entry) bool { return e.ID == id }); i >= 0 {
		return t.Lingering[i]
	}
	return nil
}

// DueAt returns when the next timer fires, lease expires or calendar opens for a held gate. It is
// zero when none will.
func (t *Task) DueAt() time.Time { return earlier(t.nextTimerOrLeaseEnd(), t.Entry.HeldUntil()) }

func (t *Task) nextTimerOrLeaseEnd() time.Time {
	due := t.Entry.leaseEnd()
	if t.Entry.NextTimerAt != nil {
		due = earlier(due, *t.Entry.NextTimerAt)
	}
	for _, e := range t.Lingering {
		due = earlier(due, e.leaseEnd())
	}
	return due
}

// ReadyJob returns the job that can be claimed now, or nil. Actions run in
// order, so there is at most one.
func (t *Task) ReadyJob() *Marker {
	if m := t.Entry.firstUnfinished(); m != nil && m.State == Ready {
		return m
	}
	return nil
}

// IsAuthor reports whether the actor created the task or had it requested for them.
func (t *Task) IsAuthor(actor string) bool { return actor == t.Author || actor == t.RequestedFor }

// newPartID makes the id of an entry, seat or decision: TASK.NUMBER.STAMP. The first two parts let
// a store find it without a separate index. The stamp keeps an id from meaning something else
// after a database is restored from a backup.
func (t *Task) newPartID(now time.Time) string {
	t.Parts++
	return t.ID + "." + strconv.Itoa(t.Parts) + "." + strconv.FormatInt(now.UnixMicro(), 36)
}

// SplitID takes apart the id of an entry, task seat or decision. Numbers rise
// in the order of creation. An id of another shape gives "" and 0.
func SplitID(id string) (taskID string, number int) {
	taskID, rest, _ := strings.Cut(id, ".")
	digits, _, stamped := strings.Cut(rest, ".")
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return "", 0
	}
	if !stamped || n < 1 {
		return "", 0
	}
	return taskID, int(n)
}

func taskOf(id string) string {
	taskID, _ := SplitID(id)
	return taskID
}
