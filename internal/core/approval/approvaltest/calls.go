package approvaltest

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/quorate/quorate/internal/core/approval"
)

// Call is one thing that happens. It may be refused. Apart from Actor, exactly one field is set.
type Call struct {
	Actor   string
	Create  *approval.CreateTask
	Command approval.Command
	Admin   approval.AdminCommand
	Wait    time.Duration // Time passes, and no background work is done.
	Upload  bool          // The actor uploads their QuoteOf.
	Sweep   bool          // Background work catches up with every task.
}

// GoString is how rapid shows the call in a failing sequence.
func (c Call) GoString() string {
	var input any
	switch {
	case c.Create != nil:
		input = c.Create
	case c.Command != nil:
		input = c.Command
	case c.Admin != nil:
		input = c.Admin
	case c.Upload:
		return c.Actor + ": upload"
	case c.Sweep:
		return "sweep"
	default:
		return "wait " + c.Wait.String()
	}
	if apply, ok := input.(approval.ApplyWorkflow); ok {
		expected, _ := json.Marshal([]any{apply.ExpectedVersion, apply.ExpectedSeatChanges})
		return fmt.Sprintf("apply, expecting %s: %s", expected, apply.Source)
	}
	fields, _ := json.Marshal(input)
	return fmt.Sprintf("%s: %T %s", c.Actor, input, fields)
}

// State is what the next call is drawn for.
type State struct {
	Directory *approval.Directory
	Tasks     []*approval.Task // Oldest first.
	Now       time.Time
}

// Setup draws the calls that give an empty server its actors, groups, delegations, calendars and workflows. None is refused.
func Setup(t *rapid.T) []Call {
	calls := []Call{asAdmin(approval.SaveActor{ID: auditor, Auditor: new(true)})}
	for _, id := range append([]string{manager, worker, outsider}, people...) {
		calls = append(calls, asAdmin(approval.SaveActor{ID: id}))
	}
	for _, name := range groups {
		calls = append(calls, draw(t, func(d dice) Call { return d.setGroup(name) }))
	}
	for _, holder := range people {
		calls = append(calls, draw(t, func(d dice) Call {
			others := slices.DeleteFunc(append([]string{auditor, outsider}, people...), func(id string) bool { return id == holder })
			return Call{Actor: holder, Admin: approval.AddDelegation{Delegate: pick(d, others...), Until: time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)}}
		}))
	}
	for _, id := range people {
		calls = append(calls, Call{Actor: id, Upload: true})
	}
	for _, name := range []string{gateCalendar, timerCalendar} {
		calls = append(calls, draw(t, func(d dice) Call { return asAdmin(d.saveCalendar(name)) }))
	}
	for _, name := range workflows {
		calls = append(calls, draw(t, func(d dice) Call { return asAdmin(d.applyWorkflow(name)) }))
	}
	return calls
}

// Script draws one sequence of calls after Setup. It remembers the ids that it
// has seen, so that some calls name what has ended. The zero value is ready.
type Script struct {
	entries, decisions []string
	last               Call
}

// maxTasks keeps the calls on few tasks, so that each gets far.
const maxTasks = 5

// Next draws a call, most often one that its actor has the right to make.
func (s *Script) Next(t *rapid.T, state State) Call {
	for _, task := range state.Tasks {
		s.entries = withID(s.entries, task.Entry.ID)
		for _, decision := range task.Decisions {
			s.decisions = withID(s.decisions, decision.ID)
		}
	}
	s.last = draw(t, func(d dice) Call { return s.next(d, state) })
	return s.last
}

func (s *Script) next(d dice, state State) Call {
	open := slices.DeleteFunc(slices.Clone(state.Tasks), func(t *approval.Task) bool { return !t.Open() })
	switch n := d.below(100); {
	case len(state.Tasks) == 0 || len(state.Tasks) < maxTasks && (n < 4 || len(open) == 0):
		return d.create()
	case n < 72:
		if len(open) == 0 || d.oneIn(5) {
			open = state.Tasks
		}
		call := taskCalls{d, s, state, pick(d, open...)}.any()
		if d.oneIn(12) {
			call.Actor = pick(d, state.Directory.ActorIDs()...)
		}
		return call
	case n < 76:
		return s.last
	case n < 78:
		return d.changeCalendar(state.Now)
	case n < 89:
		return d.changeDirectory(state)
	case n < 94:
		return Call{Wait: pick(d, 10*time.Minute, 30*time.Minute, time.Hour, 3*time.Hour)}
	}
	return Call{Sweep: true}
}

func draw(t *rapid.T, call func(dice) Call) Call {
	return rapid.Custom(func(t *rapid.T) Call { return call(dice{t}) }).Draw(t, "call")
}

func withID(ids []string, id string) []string {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

func asAdmin(command approval.AdminCommand) Call {
	return Call{Actor: approval.AdminID, Admin: command}
}

func (d dice) create() Call {
	create := &approval.CreateTask{
		Workflow: pick(d, workflows...), Title: pick(d, "Ship it", "Pay 100%", "Été à_Paris"), Data: d.anyData(),
		Ref: rarely(d, 2, "r1", "r2"), IdempotencyKey: rarely(d, 3, "k1", "k2"), RequestedFor: rarely(d, 5, people...),
	}
	if d.oneIn(5) {
		create.Seats = []approval.NewSeat{{Role: pick(d, "approver", approval.RoleWatcher, approval.RoleCollaborator), Holder: pick(d, people...)}}
	}
	if create.RequestedFor != nil {
		return Call{Actor: worker, Create: create}
	}
	return Call{Actor: pick(d, people...), Create: create}
}

func (d dice) setGroup(name string) Call {
	return asAdmin(approval.SetGroupMembers{Name: name, Members: subset(d, 2, people...)})
}

// changeDirectory draws a change to groups, actors, delegations, step seats or workflows.
func (d dice) changeDirectory(state State) Call {
	// Excusing someone whom a half-decided task waits on is what lets a recount open a gate.
	for _, t := range state.Tasks {
		if awaited := state.Directory.WaitingOn(t, 1); len(awaited) > 0 && len(t.Decisions) > 0 && d.oneIn(3) {
			return asAdmin(approval.SetStepSeat{
				Workflow: t.Entry.Workflow, Version: &state.Directory.WorkflowOf(t).Version, Step: t.Entry.Step,
				Role: pick(d, t.Decisions...).Role, Holder: awaited[0], Required: new(false),
			})
		}
	}
	w := state.Directory.WorkflowOf(pick(d, state.Tasks...))
	holder := pick(d, people...)
	given := state.Directory.DelegationsOf(holder)
	switch n := d.below(16); {
	case n < 2:
		name := pick(d, groups...)
		if group := state.Directory.Group(name); group != nil && len(group.Members) == 0 {
			return asAdmin(approval.DeleteGroup{Name: name})
		}
		return d.setGroup(name)
	case n < 5:
		return asAdmin(approval.SaveActor{ID: pick(d, holder, holder, newcomer), Active: new(!d.oneIn(2)), CreateOnly: rarely(d, 8, true)})
	case n < 6 && len(given) > 0:
		g := pick(d, given...)
		return Call{Actor: pick(d, g.Holder, g.Delegate, approval.AdminID, manager), Admin: approval.RemoveDelegation{DelegationID: g.ID}}
	case n < 12:
		from := state.Now.Add(pick(d, 0, 0, 0, time.Hour))
		return Call{Actor: pick(d, holder, holder, approval.AdminID), Admin: approval.AddDelegation{
			Holder: &holder, Delegate: pick(d, append([]string{outsider}, people...)...), Workflow: rarely(d, 4, workflows...),
			From: &from, Until: from.Add(pick(d, time.Hour, 100*time.Hour)),
		}}
	case n < 13:
		// The task's version may be an old one, so some of these are stale.
		apply := d.applyWorkflow(w.Name)
		apply.ExpectedVersion = rarely(d, 2, w.Version, w.Version, 0)
		if d.oneIn(3) {
			apply.ExpectedSeatChanges = w.SeatChanges()
		}
		return asAdmin(apply)
	case n < 14 && len(w.Seats) > 0:
		id := pick(d, w.Seats...).ID
		return asAdmin(pick[approval.AdminCommand](d, approval.RemoveStepSeat{SeatID: id}, approval.ReplaceSeat{SeatID: id, Holder: holder}))
	}
	return asAdmin(approval.SetStepSeat{
		Workflow: w.Name, Version: &w.Version, Step: pick(d, w.Steps...).Name, Role: pick(d, roles...),
		Holder: pick(d, holders...), Required: rarely(d, 2, true, false),
	})
}

// Data draws a task's data for the generated workflows.
func Data(t *rapid.T) json.RawMessage {
	return draw(t, func(d dice) Call { return Call{Create: &approval.CreateTask{Data: d.data()}} }).Create.Data
}
