package approval

import (
	"encoding/json"
	"slices"
	"time"
)

// Definition is what a workflow file means. Its names are normalized and its
// defaults filled in.
//
// Package definition declares the keys of the file, and copies each plain value to
// the field that has the same name in this type or in the types below.
type Definition struct {
	// Canonical is the file in canonical form. Two files mean the same exactly
	// when these bytes are equal.
	Canonical json.RawMessage
	// CompiledBytes estimates the memory of its expressions and patterns, once all have been compiled.
	CompiledBytes int

	Name        string
	Title       string
	Description string
	Roles       []string // In addition to the built-in roles.

	Requesters []string // Holders, like the four below.
	Managers   []string
	Workers    []string
	Proxies    []string
	Delegates  []string

	VisibleToAll      bool
	AllowSelfApproval bool
	DecideIn          []string // The apps in which people may also decide, such as InSlack.

	Fields []Field // Nil when the file declares none; then any object is valid data.
	Steps  []*Step

	Validations []Validation
	Summary     []string // The names of the fields that are shown beside a task's title.

	// ReviewStart names the step to which an edit sends a task back: the first with
	// gates that submissions reach, or the first step if they reach none.
	ReviewStart string
}

// Outcome is how a task closed. It is empty while the task is open.
type Outcome string

// The outcomes.
const (
	Approved  Outcome = "APPROVED"
	Rejected  Outcome = "REJECTED"
	Expired   Outcome = "EXPIRED"
	Done      Outcome = "DONE"
	Cancelled Outcome = "CANCELLED"
)

// Step is one place where a task can be.
type Step struct {
	Name    string
	Title   string
	Outcome Outcome // Set on a final step.
	Runner  string  // An actor's id, or empty.

	Seats       []FileSeat // Within a role, in the file's order, which gives the positions.
	Invitations []Invitation

	ExcludePriorApprovers bool

	RequireNote []Verdict  // The verdicts that need a note or a comment.
	Answers     []Field    // What a decider fills in.
	Amend       *AmendRule // Nil where deciders cannot amend.

	OnEnter  []Action
	Digest   string // A hash of OnEnter.
	OnSubmit string
	Gates    []Gate
	Timers   []Timer // Sorted by After. Equal ones keep the file's order.

	// Drafting is true where an edit leaves the task in place. Anywhere else it restarts the review.
	Drafting bool
	stepFlow
}

// FileSeat is a step seat as the file gives it.
type FileSeat struct {
	Role     string
	Holder   string
	Required bool // Always false in a role that never decides.
}

// Invitation lets an author give a seat in Role to any actor that the holder From covers.
type Invitation struct {
	Role string
	From string
}

// ActionKind names what an entry action does.
type ActionKind string

// The kinds of entry actions.
const (
	ActionClearDecisions ActionKind = "CLEAR_DECISIONS"
	ActionEnsureSeat     ActionKind = "ENSURE_SEAT"
	ActionAssign         ActionKind = "ASSIGN"
	ActionJob            ActionKind = "JOB"
)

// Action is something that happens when a task enters a step. Kind says which fields are set.
type Action struct {
	Kind ActionKind

	Role      string     // For ensure_seat and assign.
	From      string     // For ensure_seat.
	EveryStep bool       // For ensure_seat.
	Holders   Expression // For assign.
	// ReadsDirectory reports whether Holders reads groups, or other actors than the author.
	ReadsDirectory func() bool

	Job       string
	Lease     time.Duration
	Attempts  int
	OnFailure string
}

// Gate moves a task to the step To once its rules are met.
type Gate struct {
	To        string
	If        Condition // Nil when the gate always applies.
	IfText    string    // The source text of If.
	During    string    // The calendar that must be open, or empty.
	MinPeople int       // 0 for the default, which depends on the rules that apply.
	Rules     []Rule
}

// Rule asks for a number of one role's decisions.
type Rule struct {
	Role      string
	Counts    Counted
	Threshold Threshold
	Share     Share     // Set where Threshold is ByShare.
	PerSeat   bool      // Each required seat of the role must give Threshold approvals.
	InOrder   bool      // With PerSeat, the task waits on one seat at a time.
	If        Condition // Nil when the rule always applies.
	IfText    string    // The source text of If.
}

// Counted is the kind of decision that a rule counts.
type Counted string

// What rules count.
const (
	Approvals      Counted = "APPROVALS"
	Rejections     Counted = "REJECTIONS"
	ChangeRequests Counted = "CHANGE_REQUESTS"
	Decisions      Counted = "DECISIONS"
)

// Facts are all that a condition or expression can read.
type Facts struct {
	Data   json.RawMessage // A JSON object.
	Author AuthorFacts

	Title                string
	CreatedAt, EnteredAt time.Time
	// Directory is where actor() and chain() look. It is nil wherever the result could refuse a command.
	Directory *Directory

	Answers map[string]StepAnswers // By step.
	Before  json.RawMessage        // The data as a contributor last wrote it. Only an AmendRule reads it.

	// Parsed, which may be nil, lets evaluations share the work of parsing the JSON above.
	Parsed ParsedFacts
}

// ParsedFacts is where expressions keep the JSON that they have parsed. Only they know its keys
// and values. It stays correct when the facts change, and is not safe for concurrent use.
type ParsedFacts map[any]any

// AuthorFacts describe an actor to an expression: a task's author, the actor it was requested for, or one that is looked up.
type AuthorFacts struct {
	ID         string          `json:"id"`
	Kind       ActorKind       `json:"kind"`
	Attributes json.RawMessage `json:"attributes,omitempty"` // A JSON object, or nil.
	Groups     []string        `json:"-"`
	Hidden     bool            `json:"-"` // The attributes are left out, because the caller may not read them.
}

// ActorKind says what an actor is.
type ActorKind string

// The kinds of actors.
const (
	Human   ActorKind = "HUMAN"
	Agent   ActorKind = "AGENT"
	Service ActorKind = "SERVICE"
)

// Condition says whether a gate or rule applies. It is safe for concurrent use,
// and its error is shown to those who can see the task.
type Condition func(Facts) (bool, error)

// Expression yields the holders to assign, not yet normalized. It is safe for concurrent use.
type Expression func(Facts) ([]string, error)

// Step returns the step of that name, or nil.
func (d *Definition) Step(name string) *Step {
	if i := slices.IndexFunc(d.Steps, func(s *Step) bool { return s.Name == name }); i >= 0 {
		return d.Steps[i]
	}
	return nil
}

// Next lists the steps that a gate, a submission, a timer or a failed job can lead to.
func (s *Step) Next() []string {
	next := []string{}
	add := func(step string) {
		if step != "" && !slices.Contains(next, step) {
			next = append(next, step)
		}
	}
	for _, g := range s.Gates {
		add(g.To)
	}
	add(s.OnSubmit)
	for _, t := range s.Timers {
		add(t.To)
	}
	for _, a := range s.OnEnter {
		add(a.OnFailure)
	}
	return next
}

// gateRoles lists the roles that the step's gates name.
func (s *Step) gateRoles() names {
	var roles names
	for _, g := range s.Gates {
		for _, r := range g.Rules {
			roles = roles.with(r.Role)
		}
	}
	return roles
}
