package approval

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"
)

// EventType names what happened.
type EventType string

// The types of events. TaskDeleted and those after it are for admins and auditors.
const (
	TaskCreated        EventType = "TASK_CREATED"
	TaskRevised        EventType = "TASK_REVISED"
	TaskMoved          EventType = "TASK_MOVED"
	TaskWasClosed      EventType = "TASK_CLOSED"
	TaskCommented      EventType = "TASK_COMMENTED"
	TaskReminded       EventType = "TASK_REMINDED"
	SeatAdded          EventType = "SEAT_ADDED"
	SeatUpdated        EventType = "SEAT_UPDATED"
	SeatRemoved        EventType = "SEAT_REMOVED"
	DecisionRecorded   EventType = "DECISION_RECORDED"
	DecisionSuperseded EventType = "DECISION_SUPERSEDED"
	DecisionCleared    EventType = "DECISION_CLEARED"
	QuorumChanged      EventType = "QUORUM_CHANGED"
	MarkerChanged      EventType = "MARKER_CHANGED"

	TaskDeleted      EventType = "TASK_DELETED"
	WorkflowApplied  EventType = "WORKFLOW_APPLIED"
	WorkflowArchived EventType = "WORKFLOW_ARCHIVED"
	StepSeatChanged  EventType = "STEP_SEAT_CHANGED"
	ActorChanged     EventType = "ACTOR_CHANGED"
	GroupChanged     EventType = "GROUP_CHANGED"
	TokenChanged     EventType = "TOKEN_CHANGED"
	WebhookChanged   EventType = "WEBHOOK_CHANGED"
	CalendarChanged  EventType = "CALENDAR_CHANGED"
	KeyChanged       EventType = "KEY_CHANGED"
	SpaceChanged     EventType = "SPACE_CHANGED"
)

// eventTypes lists every event type. Tests compare it with the constants above and
// with the schema, and the linter finds each switch that misses a type.
var eventTypes = []EventType{
	TaskCreated, TaskRevised, TaskMoved, TaskWasClosed, TaskCommented, TaskReminded, SeatAdded, SeatUpdated, SeatRemoved,
	DecisionRecorded, DecisionSuperseded, DecisionCleared, QuorumChanged, MarkerChanged,
	TaskDeleted, WorkflowApplied, WorkflowArchived, StepSeatChanged, ActorChanged, GroupChanged, TokenChanged, WebhookChanged, CalendarChanged, KeyChanged, SpaceChanged,
}

// recordVersion is the format of an event's record.
const recordVersion = 1

// Event is something that happened, with things as they stood at that moment.
// Its JSON form is its record.
type Event struct {
	V      int       `json:"v"`
	Cursor int64     `json:"cursor,string"`
	Type   EventType `json:"type"`
	At     time.Time `json:"at"`
	Actor  string    `json:"actor,omitempty"` // Empty for background work.
	Via    string    `json:"via,omitempty"`

	TaskID   string `json:"taskId,omitempty"`
	Workflow string `json:"workflow,omitempty"`
	Version  int    `json:"version,omitempty"`
	// Intervention names the mutation, on the first event of each use of a manager's rights.
	Intervention string `json:"intervention,omitempty"`

	EntryID      string     `json:"entryId,omitempty"`
	FromWorkflow string     `json:"fromWorkflow,omitempty"` // Only when it differs.
	FromStep     string     `json:"fromStep,omitempty"`
	Step         string     `json:"step,omitempty"`
	Cause        EntryCause `json:"cause,omitempty"`
	Rework       bool       `json:"rework,omitempty"` // The step that the task left has to be done again.
	Revision     int        `json:"revision,omitempty"`
	Outcome      Outcome    `json:"outcome,omitempty"`
	Reason       *string    `json:"reason,omitempty"`
	Comment      *string    `json:"comment,omitempty"`
	Ref          *string    `json:"ref,omitempty"`
	RequestedFor string     `json:"requestedFor,omitempty"`
	*Content

	// Amendment is set on a TaskRevised event when a decider made the revision.
	Amendment *AmendmentDetails `json:"amendment,omitempty"`

	Seat     *Seat     `json:"seat,omitempty"`
	Decision *Decision `json:"decision,omitempty"`
	Quorum   *Quorum   `json:"quorum,omitempty"`
	Marker   *Marker   `json:"marker,omitempty"`

	Subject string         `json:"subject,omitempty"` // What an admin's event is about.
	Detail  map[string]any `json:"detail,omitempty"`
	// DetailHash ties the record to PrivateDetail without revealing it.
	DetailHash string `json:"detailHash,omitempty"`

	// PrivateDetail is a JSON object for admins and auditors alone, or empty. It
	// is stored beside the record, because webhooks receive the record.
	PrivateDetail string         `json:"-"`
	private       *privateChange // Until the event is sealed.

	Record string `json:"-"`
	Hash   string `json:"-"`
}

// OfTask reports whether the event is in a task's chain, and so shown to those
// who see that task. All others form one chain, for admins and auditors.
func (e *Event) OfTask() bool { return e.TaskID != "" && e.Type != TaskDeleted }

// Size returns the number of bytes that the event takes when stored.
func (e *Event) Size() int { return len(e.Record) + len(e.PrivateDetail) }

// HashDetail gives the DetailHash of a private detail, which is empty for none.
func HashDetail(detail string) string {
	if detail == "" {
		return ""
	}
	return ChainHash("", detail)
}

// ParseEvent reads a stored event. Unlike other stored data, an event may have unknown keys,
// because its record is never written again.
func ParseEvent(record, hash string) (*Event, error) {
	e := &Event{Record: record, Hash: hash}
	if err := json.Unmarshal([]byte(record), e); err != nil {
		return nil, fmt.Errorf("read an event's record: %w", err)
	}
	return e, nil
}

// ChainHash is the hash of a record that follows previous, which is empty at a chain's start.
func ChainHash(previous, record string) string {
	sum := sha256.Sum256([]byte(previous + record))
	return hex.EncodeToString(sum[:])
}

// seal gives the events the cursors that follow cursor, writes their records, and links them into
// the chain that ends in hash. It returns the new last hash of that chain.
func seal(events []*Event, cursor int64, hash string) (string, error) {
	for i, e := range events {
		e.V, e.Cursor = recordVersion, cursor+int64(i)+1
		if err := e.sealDetail(); err != nil {
			return "", fmt.Errorf("write an event's detail: %w", err)
		}
		record, err := e.marshal()
		if err != nil {
			return "", fmt.Errorf("write an event's record: %w", err)
		}
		e.Record = record
		hash = ChainHash(hash, e.Record)
		e.Hash = hash
	}
	return hash, nil
}

func (e *Event) marshal() (string, error) {
	if e.OfTask() {
		return MarshalQuickly(e)
	}
	record, err := Marshal(e) // Its detail may hold values of any type.
	return string(record), err
}

// privateChange is what an event keeps out of its record.
type privateChange struct {
	Before map[string]any `json:"before"` // Nil for something new.
	After  map[string]any `json:"after"`
	// Salt keeps a reader of the record from finding the values by trying likely ones.
	Salt string `json:"salt"`
}

func (e *Event) sealDetail() error {
	if e.private == nil {
		return nil
	}
	e.private.Salt = rand.Text()
	detail, err := Marshal(e.private)
	e.PrivateDetail, e.private = string(detail), nil
	e.DetailHash = HashDetail(e.PrivateDetail)
	return err
}

// isJobReport reports whether a change to a marker is a worker's report on a job.
func (e *Event) isJobReport() bool {
	m := e.Marker
	return m.Kind == ActionJob && e.Actor != "" && (m.State == Finished || m.State == Failed || m.State == Ready && m.Error != nil)
}
