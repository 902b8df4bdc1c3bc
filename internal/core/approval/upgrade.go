package approval

import (
	"slices"
	"strings"
)

// A task stored under database format 3 has no path. Its server went by the order
// of the steps in the file, and read numbers in conditions as binary floats.
// Such a task is upgraded the first time that a command or a recount touches it.

func (t *Task) needsUpgrade() bool { return len(t.Path) == 0 }

// upgrade rebuilds the task's path from its events. The review starts again if an edit was never
// reviewed, an excluded actor has approved, or a rounded number has routed the task.
func (e *edit) upgrade() error {
	t, w := e.Task, e.workflow()
	past := pastFlow{dir: e.dir, steps: map[string]*Step{}, quorums: map[string]*Quorum{}, wronglyPassed: map[string]bool{}}
	if err := e.env.History.TaskEvents(t.ID, past.read); err != nil {
		return err
	}
	t.Path, t.Approvers, t.SentBack = past.task.Path, past.task.Approvers, past.task.SentBack
	if t.needsUpgrade() {
		t.Path = []string{t.Entry.Step} // Someone has removed its events from the database.
	}
	t.Contributors = sortedNames(slices.Concat(t.Contributors, past.task.Contributors))
	e.Changed = true
	if !t.Open() {
		return nil
	}
	t.Overridden = past.task.Overridden
	if (past.needsReview() || e.wasMisrouted(past.quorums)) && !e.step().reviewAhead {
		e.restartReview(w)
		return nil
	}
	e.recheckConditions()
	return nil
}

// wasMisrouted reports whether a condition at an earlier step gives another result
// than it gave then. It skips steps that read attributes, which may have changed since.
func (e *edit) wasMisrouted(quorums map[string]*Quorum) bool {
	t := e.Task
	for _, name := range t.Path[:len(t.Path)-1] {
		step, then := e.workflow().Step(name), quorums[name]
		if then == nil || readsAttributes(step) {
			continue
		}
		for i, now := range evaluateConditions(step, Facts{Data: t.Data, Answers: t.Answers, Author: e.authorFacts(), Parsed: e.parsedFacts()}) {
			if !now.sameResult(conditionsOf(then.Gates[i])) {
				return true
			}
			if then.Gates[i].Met {
				break // The later gates did not affect the route.
			}
		}
	}
	return false
}

func readsAttributes(step *Step) bool {
	reads := func(condition string) bool { return strings.Contains(condition, "attributes") }
	return slices.ContainsFunc(step.Gates, func(g Gate) bool {
		return reads(g.IfText) || slices.ContainsFunc(g.Rules, func(r Rule) bool { return reads(r.IfText) })
	})
}

func conditionsOf(g GateState) gateConditions {
	conditions := gateConditions{Skipped: !g.Applies}
	for i, r := range g.Rules {
		if !r.Applies {
			conditions.SkippedRules = append(conditions.SkippedRules, i)
		}
	}
	return conditions
}

func (c gateConditions) sameResult(other gateConditions) bool {
	return c.Skipped == other.Skipped && (c.Skipped || slices.Equal(c.SkippedRules, other.SkippedRules))
}

// recheckConditions closes a gate whose conditions no longer give the stored
// result. It does not take the new result, since the cause may also be that the
// author's attributes have changed, which must not affect an entry.
func (e *edit) recheckConditions() {
	entry := e.Task.Entry
	fresh := evaluateConditions(e.step(), Facts{Data: e.Task.Data, Answers: e.Task.Answers, Author: valueOr(entry.Author, e.authorFacts()), Parsed: e.parsedFacts()})
	entry.Conditions = slices.Clone(entry.Conditions)
	for i := range min(len(fresh), len(entry.Conditions)) {
		stored := &entry.Conditions[i]
		if !stored.sameResult(fresh[i]) && stored.Failure == "" {
			stored.Skipped = true
			stored.Failure = "a condition of the gate to \"" + e.step().Gates[i].To + "\" gives another result than it did before the server was upgraded"
		}
	}
}

// pastFlow follows a task's events, oldest first.
type pastFlow struct {
	dir *Directory

	task           Task            // Only the parts that depend on the flow.
	unreviewedEdit bool            // The content has changed since the task was last at the start of review.
	wronglyPassed  map[string]bool // By step: an excluded actor was among its approvers.

	workflow  *Workflow
	entryID   string
	steps     map[string]*Step   // By the id of the entry.
	quorums   map[string]*Quorum // The last at each step.
	decisions []*Decision        // Those that stand in the current entry.
}

func (p *pastFlow) read(e *Event) {
	if p.workflow == nil && e.Type != TaskCreated && e.Type != TaskMoved {
		return // The task has not entered a step yet.
	}
	switch e.Type {
	case TaskCreated, TaskMoved:
		p.enter(e)
	case TaskRevised:
		p.task.forgetReview(p.workflow.Definition)
		p.task.Decisions = nil
		p.decisions, p.unreviewedEdit = nil, !p.steps[p.entryID].reviewAhead || p.steps[p.entryID].hasGates()
	case QuorumChanged:
		p.quorums[e.Quorum.Step] = e.Quorum
	case DecisionRecorded:
		p.decisions, p.task.Decisions = append(p.decisions, e.Decision), append(p.task.Decisions, e.Decision)
	case DecisionCleared, DecisionSuperseded:
		if e.Type == DecisionCleared || e.Decision.SupersededBy != Rework {
			other := func(d *Decision) bool { return d.ID != e.Decision.ID }
			p.decisions, p.task.Decisions = filter(p.decisions, other), filter(p.task.Decisions, other)
		}
	case MarkerChanged:
		if step := p.steps[e.Marker.EntryID]; e.isJobReport() && step != nil && step.preparesContent {
			p.task.Contributors = p.task.Contributors.with(e.Actor)
		}
	case TaskWasClosed, TaskCommented, TaskReminded, SeatAdded, SeatUpdated, SeatRemoved,
		TaskDeleted, WorkflowApplied, WorkflowArchived, StepSeatChanged, ActorChanged, GroupChanged, TokenChanged, WebhookChanged, CalendarChanged, KeyChanged, SpaceChanged:
		// These do not affect the path, the approvers or the contributors.
	}
}

// isExcluded reports whether the flow keeps an actor from deciding at the current step.
func (p *pastFlow) isExcluded(actor string) bool {
	step := p.steps[p.entryID]
	return step.ExcludePriorApprovers && p.task.priorApprovers(step.Name).has(actor) ||
		!p.workflow.AllowSelfApproval && p.task.Contributors.has(actor)
}

// needsReview reports whether the task got this far by an edit or an approval that the flow does not allow.
func (p *pastFlow) needsReview() bool {
	passed := p.task.Path[:max(len(p.task.Path)-1, 0)]
	return p.unreviewedEdit || slices.ContainsFunc(passed, func(step string) bool { return p.wronglyPassed[step] })
}

func (p *pastFlow) enter(e *Event) {
	w := p.dir.Workflow(e.Workflow, &e.Version)
	step := w.Step(e.Step)
	if p.workflow == nil || p.workflow.ID != w.ID {
		p.task.keepPath(nil)
	}
	approvers := approversAmong(p.decisions, p.entryID)
	if left := p.steps[p.entryID]; left != nil {
		p.wronglyPassed[left.Name] = e.Cause == CauseGate && slices.ContainsFunc(approvers, p.isExcluded)
	}
	p.task.advance(w.Definition, step, e.Cause, approvers)
	p.task.markOverride(step, e.Cause)
	p.noteSentBack(w, step, e)
	if step.Name == w.ReviewStart || e.Cause == CauseManual {
		p.unreviewedEdit = false
	} else if e.Cause == CauseRevised {
		p.unreviewedEdit = true
	}
	p.workflow, p.entryID, p.steps[e.EntryID], p.decisions = w, e.EntryID, step, nil
}

// noteSentBack follows a move to a step, once the path has been taken there.
func (p *pastFlow) noteSentBack(w *Workflow, to *Step, e *Event) {
	from := p.steps[p.entryID]
	if from == nil {
		return // The task was just created.
	}
	change := stepChange{
		from: from, to: to, otherVersion: p.workflow.ID != w.ID, decisions: p.task.Decisions,
		cause: e.Cause, actor: e.Actor, reason: e.Reason, revision: e.Revision, at: e.At,
	}
	if !change.otherVersion {
		change.standing = w.standingSteps(p.task.Path, from)
	}
	p.task.SentBack = change.sentBack(p.task.SentBack)
	p.task.Decisions = filter(p.task.Decisions, func(d *Decision) bool { return slices.Contains(change.standing, d.Step) })
}
