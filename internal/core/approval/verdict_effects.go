package approval

import "slices"

// VerdictEffect says what one verdict would do to a task if it were given now.
type VerdictEffect struct {
	Verdict Verdict
	Kind    EffectKind
	Step    *Step   // Where the task would go. It is nil if the task would stay.
	Outcome Outcome // Set if the task would close.
}

// EffectKind names what a verdict would do.
type EffectKind string

// The kinds of effects.
const (
	EffectRecorded  EffectKind = "RECORDED"
	EffectHeld      EffectKind = "HELD"
	EffectMoves     EffectKind = "MOVES"
	EffectMayClose  EffectKind = "MAY_CLOSE"
	EffectSendsBack EffectKind = "SENDS_BACK"
	EffectCloses    EffectKind = "CLOSES"
)

// VerdictEffects gives each verdict on a copy of the task, in one of the viewer's ballots, and reports
// what happened. It reports nothing if the ballot is no longer open, as when a deadline has passed.
//
// Like a preview of a new task it leaves no record, so it reads only the attributes that the viewer may read.
func (v *Viewer) VerdictEffects(t *Task, b Ballot) ([]*VerdictEffect, error) {
	env := Env{Directory: v.dir, History: noHistory{}, Now: v.now, Unsealed: true}
	if !v.SeesAll() {
		env.onlyActor = v.Actor.ID
	}
	caughtUp, err := CatchUp(env, t)
	if err != nil {
		return nil, err
	}
	if caughtUp != nil {
		if caughtUp.Task.Entry.ID != t.Entry.ID {
			return nil, nil
		}
		t = caughtUp.Task
	}
	open := v.ballots(t, v.dir.slateAt(t, v.dir.WorkflowOf(t).Step(t.Entry.Step), b.Role))
	i := slices.IndexFunc(open, func(other ballot) bool { return other.conflict == nil && other.onBehalfOf(v) == b.OnBehalfOf })
	if i < 0 {
		return nil, nil
	}
	var effects []*VerdictEffect
	for _, verdict := range []Verdict{Approve, RequestChanges, Reject, Abstain} {
		effect, err := newEdit(env, v, t).tryVerdict(open[i], verdict)
		if err != nil {
			return nil, err
		}
		effects = append(effects, effect)
	}
	return effects, nil
}

// tryVerdict records a verdict without a note or answers, and describes the result.
func (e *edit) tryVerdict(b ballot, verdict Verdict) (*VerdictEffect, error) {
	w, left := e.workflow(), e.step()
	RecordDecision{Verdict: verdict}.record(e, b, nil)
	if err := e.runUntilWaiting(); err != nil {
		return nil, err
	}
	effect := &VerdictEffect{Verdict: verdict, Kind: EffectRecorded}
	moves := filter(e.Events, func(event *Event) bool { return event.Type == TaskMoved })
	if len(moves) == 0 {
		if slices.ContainsFunc(e.Task.Entry.Quorum.Blockers, func(b Blocker) bool { return b.Code == OutsideWindow }) {
			effect.Kind = EffectHeld
		}
		return effect, nil
	}

	// The first move is certain, because the conditions of the current step are settled already.
	// Later moves can depend on answers that are still to be given, or on attributes that were kept from this trial.
	if len(left.Answers) > 0 || e.neededOthers() {
		moves = moves[:1]
		if next := w.Step(moves[0].Step); next.mayCloseAtOnce(w.Definition) {
			effect.Kind, effect.Step = EffectMayClose, next
			return effect, nil
		}
	}
	effect.Step = w.Step(moves[len(moves)-1].Step)
	switch {
	case effect.Step.Outcome != "":
		effect.Kind, effect.Outcome = EffectCloses, effect.Step.Outcome
	case slices.ContainsFunc(moves, func(move *Event) bool { return move.Rework }):
		effect.Kind = EffectSendsBack
	default:
		effect.Kind = EffectMoves
	}
	return effect, nil
}

// mayCloseAtOnce reports whether some task could go on from this step to a final one without waiting for anyone.
func (s *Step) mayCloseAtOnce(d *Definition) bool {
	withoutWaiting := func(from *Step) (next []*Step) {
		for _, gate := range from.Gates {
			if !slices.ContainsFunc(gate.Rules, func(r Rule) bool { return r.If == nil && r.Threshold != None }) {
				next = append(next, d.Step(gate.To))
			}
		}
		for _, timer := range from.Timers {
			if timer.At != nil && timer.To != "" {
				next = append(next, d.Step(timer.To))
			}
		}
		return next
	}
	return s.Outcome == "" && reaches(s, withoutWaiting, noStep, func(to *Step) bool { return to.Outcome != "" })
}
