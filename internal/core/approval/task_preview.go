package approval

import (
	"errors"
	"slices"
	"strings"
)

// Preview returns the task as it would be if it were created, and then submitted if its author could
// submit it at once. It refuses what Create refuses. If there is an earlier task with the same
// idempotency key, it returns that task as it is. A new task must never be stored.
//
// A preview leaves no record, so it reads only the attributes that its caller may read. It is refused
// if its answer needs others.
func (c CreateTask) Preview(env Env, credential Credential, id string, earlier *Task) (*Task, error) {
	viewer := env.Directory.Viewer(credential, env.Now)
	env.History, env.Unsealed = noHistory{}, true
	if !viewer.SeesAll() {
		env.onlyActor = viewer.Actor.ID
	}
	created, err := c.Create(env, credential, id, env.Now, earlier)
	if err != nil {
		return nil, err
	}
	t := created.Task
	if !created.Changed {
		return t, nil
	}
	if created.neededOthers() {
		return nil, errPreviewNeedsOthers
	}
	if !viewer.Can(t).Submit {
		return t, nil
	}
	submitted, err := Apply(env, credential, t, SubmitTask{EntryID: t.Entry.ID})
	if _, refused := errors.AsType[*Refusal](err); refused {
		return t, nil // The task would be created, and stay where it is.
	}
	if err != nil {
		return nil, err
	}
	if submitted.neededOthers() {
		return nil, errPreviewNeedsOthers
	}
	return submitted.Task, nil
}

var errPreviewNeedsOthers = Refuse(Forbidden,
	"where this task goes depends on details of other actors, which a preview may not show you; create the task to find out")

// neededOthers reports whether the result of a change depends on an expression that failed with
// ErrNeedsDirectory. An entry keeps its failures only as text.
func (c *Change) neededOthers() bool {
	var failures []string
	// A failed condition shuts the later gates too. So if a gate has opened, no such condition mattered.
	for _, gate := range c.Task.Entry.Conditions {
		failures = append(failures, gate.Failure)
	}
	for _, entry := range append(slices.Clip(c.Ended), c.Task.Entry) {
		failures = append(failures, entry.TimerFailure)
		for _, m := range entry.Markers {
			failures = append(failures, valueOr(m.Error, ""))
		}
	}
	return slices.ContainsFunc(failures, func(failure string) bool { return strings.HasSuffix(failure, ErrNeedsDirectory.Error()) })
}

// noHistory is the history of a task that was never stored and has no decisions.
type noHistory struct{}

func (noHistory) Entry(string) (*Entry, error)                      { return nil, nil }
func (noHistory) Decision(string) (*Decision, error)                { return nil, nil }
func (noHistory) LatestDecision(_, _, _ string) (*Decision, error)  { return nil, nil }
func (noHistory) StepDecisions(_, _, _ string) ([]*Decision, error) { return nil, nil }
func (noHistory) Comments([]string) (map[string]string, error)      { return nil, nil }
func (noHistory) CommentFingerprint(CommentKey) (string, error)     { return "", nil }
func (noHistory) TaskEvents(string, func(*Event)) error             { return nil }
func (noHistory) Token(string) (*Token, error)                      { return nil, nil }

// WithoutNames returns a copy of the quorum whose rules and blockers name nobody.
func (q *Quorum) WithoutNames() *Quorum {
	hidden := *q
	hidden.Gates = slices.Clone(q.Gates)
	for i := range hidden.Gates {
		rules := slices.Clone(hidden.Gates[i].Rules)
		for j := range rules {
			rules[j].Seats = nil
		}
		hidden.Gates[i].Rules = rules
	}
	hidden.Blockers = make([]Blocker, len(q.Blockers))
	for i, b := range q.Blockers {
		hidden.Blockers[i] = Blocker{Code: b.Code, Role: b.Role, Position: b.Position, Until: b.Until, Message: b.Code.describe()}
	}
	return &hidden
}

// describe says what a kind of blocker means, without the details of any task.
func (code BlockerCode) describe() string {
	switch code {
	case ActionPending:
		return "an action of the step has to finish first"
	case OutsideWindow:
		return "a gate waits for its calendar to open"
	case ActionFailed:
		return "an action of the step fails"
	case ConditionFailed:
		return "a condition cannot be evaluated"
	case NoGateApplies:
		return "no gate applies to this task"
	case Vetoed:
		return "someone who can no longer decide has objected"
	case TooFewSeated:
		return "too few people may decide"
	case NobodyLeft:
		return "everyone has decided, and no gate is met"
	}
	return "the task cannot move on"
}
