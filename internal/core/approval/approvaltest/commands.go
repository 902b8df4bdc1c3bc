package approvaltest

import (
	"cmp"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
)

// taskCalls draws commands on one task.
type taskCalls struct {
	dice
	script *Script
	state  State
	task   *approval.Task
}

func (c taskCalls) any() Call {
	t := c.task
	working := len(t.Lingering) > 0 || slices.ContainsFunc(t.Entry.Markers, func(m *approval.Marker) bool { return m.State != approval.Finished })
	vetoes := c.vetoes()
	switch n := c.below(100); {
	case working && c.oneIn(2) || n == 99:
		return c.work()
	case c.state.Directory.WorkflowOf(t).Step(t.Entry.Step).OnSubmit != "" && c.oneIn(2) || n == 98:
		return Call{Actor: c.editor(), Command: approval.SubmitTask{EntryID: c.entryID()}}
	case !t.Open() && c.oneIn(2):
		return c.move()
	case c.currentStep().Amend != nil && c.oneIn(5) || n == 97:
		return c.amend()
	case len(vetoes) > 0 && c.oneIn(2):
		// Excusing someone who has vetoed makes the task stuck, which seldom happens by chance.
		veto := pick(c.dice, vetoes...)
		return Call{Actor: manager, Command: approval.AddSeat{TaskID: t.ID, Step: &veto.Step, Role: veto.Role, Holder: veto.Holder(), Required: new(false)}}
	case n < 58:
		return c.decide()
	case n < 63:
		return c.withdraw()
	case n < 80:
		return c.seat()
	case n < 85:
		revise := approval.ReviseTask{TaskID: t.ID, Data: c.anyData(), Title: rarely(c.dice, 3, "Ship it later"), ExpectedRevision: rarely(c.dice, 5, 1, 2)}
		return Call{Actor: c.editor(), Command: revise}
	case n < 90:
		return c.move()
	case n < 93:
		return Call{Actor: manager, Command: approval.SupersedeDecisions{TaskID: t.ID, DecisionID: rarely(c.dice, 2, c.own(c.script.decisions)...), Reason: "why"}}
	case n < 95:
		return Call{Actor: manager, Command: approval.ClearDecisions{TaskID: t.ID, Step: c.step(), Reason: "why"}}
	case n < 97:
		return Call{Actor: t.Author, Command: approval.CancelTask{TaskID: t.ID}}
	}
	return Call{Actor: pick(c.dice, people...), Command: approval.AddComment{TaskID: t.ID, Comment: pick(c.dice, "<b>&", "<b>&", "Hm."), IdempotencyKey: rarely(c.dice, 2, "key")}}
}

// canVeto reports whether a rule of the current step allows no objection from the role.
func (c taskCalls) canVeto(role string) bool {
	return slices.ContainsFunc(c.task.Entry.Quorum.Gates, func(g approval.GateState) bool {
		return g.Applies && slices.ContainsFunc(g.Rules, func(r approval.RuleState) bool { return r.Applies && r.Role == role && r.Need == 0 })
	})
}

// vetoes lists the requests for changes that such a rule counts, from those who are still on the slate.
func (c taskCalls) vetoes() []*approval.Decision {
	var vetoes []*approval.Decision
	for _, voter := range c.state.Directory.Slate(c.task, "", approval.MaxPage) {
		if d := voter.Decision; d != nil && d.Verdict == approval.RequestChanges && c.canVeto(d.Role) {
			vetoes = append(vetoes, d)
		}
	}
	return vetoes
}

// own keeps the ids that belong to the task.
func (c taskCalls) own(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		taskID, _ := approval.SplitID(id)
		return taskID != c.task.ID
	})
}

func (c taskCalls) entryID() string {
	return *cmp.Or(rarely(c.dice, 12, c.own(c.script.entries)...), &c.task.Entry.ID)
}

func (c taskCalls) step() *string {
	if !c.oneIn(3) {
		return nil
	}
	return &pick(c.dice, c.state.Directory.WorkflowOf(c.task).Steps...).Name
}

func (c taskCalls) editor() string {
	runner := c.state.Directory.WorkflowOf(c.task).RunnerAt(c.task, c.task.Entry.Step)
	return pick(c.dice, c.task.Author, cmp.Or(runner, c.task.Author))
}

func (c taskCalls) decide() Call {
	d, directory := c.dice, c.state.Directory
	actor := pick(d, people...)
	decide := approval.RecordDecision{
		EntryID: c.entryID(), Note: rarely(d, 6, "a note"),
		Verdict: *cmp.Or(rarely(d, 3, approval.Reject, approval.RequestChanges, approval.Abstain), new(approval.Approve)),
	}
	if voters := directory.Slate(c.task, "", approval.MaxPage); len(voters) > 0 && !c.oneIn(8) {
		voter := pick(d, voters...)
		actor, decide.SeatID = voter.Actor.ID, rarely(d, 6, voter.Seat.ID, voters[0].Seat.ID)
		if c.canVeto(voter.Role) && c.oneIn(3) {
			decide.Verdict = approval.RequestChanges
		}
		if !c.oneIn(4) {
			decide.Role = &voter.Role
		}
		given := slices.DeleteFunc(directory.DelegationsOf(actor), func(g *approval.Delegation) bool { return g.Holder != actor })
		if g := rarely(d, 3, given...); g != nil {
			actor, decide.OnBehalfOf = (*g).Delegate, rarely(d, 2, (*g).Holder)
		}
	}
	return Call{Actor: actor, Command: d.withNoteAndAnswers(decide, c.currentStep())}
}

func (c taskCalls) withdraw() Call {
	if len(c.task.Decisions) == 0 {
		return c.decide()
	}
	decision := pick(c.dice, c.task.Decisions...)
	id := cmp.Or(rarely(c.dice, 4, c.own(c.script.decisions)...), &decision.ID)
	return Call{Actor: decision.Decider, Command: approval.WithdrawDecision{DecisionID: *id}}
}

func (c taskCalls) seat() Call {
	d, t := c.dice, c.task
	switch n := c.below(14); {
	case n >= 12 && len(t.Seats) > 0:
		return Call{Actor: approval.AdminID, Command: approval.ReassignSeats{TaskID: t.ID, From: pick(d, t.Seats...).Holder, To: pick(d, append([]string{outsider, outsider}, people...)...)}}
	case n < 2 && len(t.Seats) > 0:
		return Call{Actor: manager, Command: approval.RemoveSeat{SeatID: pick(d, t.Seats...).ID}}
	case n < 3 && len(t.Seats) > 0:
		return Call{Actor: manager, Command: approval.ReplaceSeat{SeatID: pick(d, t.Seats...).ID, Holder: pick(d, holders...)}}
	case n == 3:
		return Call{Actor: manager, Command: approval.EnsureSeat{TaskID: t.ID, Step: c.step(), Role: pick(d, roles...), From: "group:" + pick(d, groups...)}}
	case n == 4:
		return Call{Actor: t.Author, Command: approval.SetRunner{TaskID: t.ID, Step: c.step(), Actor: rarely(d, 2, people...)}}
	case n < 7 && n > 4:
		role := pick(d, append([]string{approval.RoleWatcher, approval.RoleCollaborator}, roles...)...)
		return Call{Actor: t.Author, Command: approval.AddSeat{TaskID: t.ID, Role: role, Holder: pick(d, people...)}}
	case n == 7:
		return Call{Actor: manager, Command: approval.AddSeat{TaskID: t.ID, Role: pick(d, roles...), Holder: pick(d, holders...), InsteadOf: new(pick(d, people...))}}
	}
	return Call{Actor: manager, Command: approval.AddSeat{
		TaskID: t.ID, Step: c.step(), Role: pick(d, roles...), Holder: pick(d, holders...),
		Required: rarely(d, 3, false), EveryStep: rarely(d, 4, true, false), Position: rarely(d, 5, 0, 3),
	}}
}

func (c taskCalls) move() Call {
	w := c.state.Directory.WorkflowOf(c.task)
	move := approval.MoveTask{TaskID: c.task.ID, Reason: "why", Workflow: rarely(c.dice, 4, workflows...), ExpectedEntryID: rarely(c.dice, 4, c.entryID())}
	if move.Workflow != nil {
		w = c.state.Directory.Workflow(*move.Workflow, nil)
	}
	move.Step = w.Steps[min(c.below(len(w.Steps)), c.below(len(w.Steps)))].Name
	return Call{Actor: manager, Command: move}
}

// work mostly makes the call that a marker's state asks for, and now and then any other.
func (c taskCalls) work() Call {
	d := c.dice
	entry := pick(d, append([]*approval.Entry{c.task.Entry}, c.task.Lingering...)...)
	m := &approval.Marker{EntryID: c.entryID()}
	if i := slices.IndexFunc(entry.Markers, func(m *approval.Marker) bool { return m.State != approval.Finished }); i >= 0 {
		m = entry.Markers[i]
	}
	if other := rarely(d, 8, entry.Markers...); other != nil {
		m = *other
	}
	actor := cmp.Or(m.ClaimedBy, pick(d, c.state.Directory.WorkflowByID(entry.WorkflowID).Workers...))
	epoch := m.Epoch - c.below(8)/7
	switch *cmp.Or(rarely(d, 4, approval.Ready, approval.InProgress, approval.Failed), &m.State) {
	case approval.Failed:
		return Call{Actor: manager, Command: approval.RetryMarker{EntryID: m.EntryID, Position: m.Position}}
	case approval.InProgress:
		if c.oneIn(5) {
			return Call{Actor: actor, Command: approval.ExtendLease{EntryID: m.EntryID, Position: m.Position, Epoch: epoch}}
		}
		return Call{Actor: actor, Command: approval.CompleteMarker{
			EntryID: m.EntryID, Position: m.Position, Epoch: epoch, Error: rarely(d, 4, "broke"), Result: []byte(`{"html": "<a>", "n": 1.50}`),
		}}
	case approval.Pending, approval.Ready, approval.Finished, approval.Skipped:
		// The worker tries to claim it.
	}
	return Call{Actor: actor, Command: approval.ClaimMarker{EntryID: m.EntryID, Position: m.Position, OperationID: "op"}}
}
