package approval

import (
	"maps"
	"slices"
)

// This file works out which decisions counted in an entry that version 1.0
// ended. Such an entry has its last quorum, but no list of the decisions that it left out.

// CountedByQuorum finds the answers that follow from the entry's last quorum alone, which is
// possible when all of a role's approvals counted or none did. It takes all of the entry's
// decisions, and returns the answers by decision id.
func (e *Entry) CountedByQuorum(decisions []*Decision) map[string]bool {
	counted := map[string]bool{}
	for _, rule := range e.supportiveRules() {
		candidates := rule.candidates(decisions)
		if rule.Have != 0 && rule.Have != len(candidates) {
			continue
		}
		for _, d := range candidates {
			if !d.Verdict.isObjection() {
				counted[d.ID] = rule.Have > 0
			}
		}
	}
	return counted
}

// supportiveRules lists the rules whose Have is a number of approvals or decisions.
func (e *Entry) supportiveRules() []RuleState {
	var rules []RuleState
	for _, g := range e.Quorum.Gates {
		rules = append(rules, filter(g.Rules, func(r RuleState) bool { return r.Counts.isSupport() && r.PerSeat == 0 })...)
	}
	return rules
}

// candidates lists the decisions that a rule on approvals or decisions could have counted.
func (r RuleState) candidates(decisions []*Decision) []*Decision {
	return filter(decisions, func(d *Decision) bool {
		return d.ActiveInEntry() && d.Role == r.Role && r.Counts.includes(d.Verdict)
	})
}

// CountedByLog finds the other answers, by building each slate as it was when the entry
// ended. It takes all of the entry's decisions and, in the log's order, the task's
// events with the changes to actors, groups and step seats.
//
// Where the result does not agree with the entry's last quorum, nothing in that
// role is said to have counted.
func (d *Directory) CountedByLog(entry *Entry, decisions []*Decision, log []*Event) map[string]bool {
	w := d.WorkflowByID(entry.WorkflowID)
	past := newPast(d, w, entry)
	if !past.replay(log) {
		return nil
	}
	dir, step := past.directory(), w.Step(entry.Step)
	supported := map[string]bool{}
	for _, role := range step.gateRoles() {
		// Prior approvers are left out: they are fixed before the entry begins, and cannot decide in it.
		s := dir.newSlate(past.task, past.workflow, step, past.workflow.SeatsAt(past.task, step.Name), role)
		for _, decision := range decisions {
			if decision.Role == role && decision.ActiveInEntry() {
				supported[decision.ID] = s.supports(decision)
			}
		}
	}
	counted := maps.Clone(supported)
	for _, rule := range entry.supportiveRules() {
		if len(filter(rule.candidates(decisions), func(d *Decision) bool { return supported[d.ID] })) == rule.Have {
			continue
		}
		for _, decision := range filter(decisions, func(d *Decision) bool { return d.Role == rule.Role }) {
			counted[decision.ID] = false
		}
	}
	return counted
}

// past holds everything that a slate is built from, replayed from the log up to some event.
type past struct {
	task     *Task
	workflow *Workflow
	active   map[string]bool
	members  map[string]map[string]bool // By group.

	versions *Directory      // The current directory, which still has every workflow version.
	drafting map[string]bool // By entry.
}

func newPast(d *Directory, w *Workflow, entry *Entry) *past {
	p := &past{
		task:     &Task{Entry: entry},
		workflow: &Workflow{Definition: w.Definition, Version: w.Version},
		active:   map[string]bool{AdminID: true},
		members:  map[string]map[string]bool{},
		versions: d,
		drafting: map[string]bool{},
	}
	positions := map[string]int{}
	for _, s := range w.Step(entry.Step).Seats {
		p.workflow.Seats = append(p.workflow.Seats, &Seat{
			Workflow: w.Name, Step: entry.Step, Role: s.Role, Holder: s.Holder, Required: s.Required, Position: positions[s.Role],
		})
		positions[s.Role]++
	}
	return p
}

// replay applies the log up to the end of the entry, and reports whether it found that end.
func (p *past) replay(log []*Event) bool {
	entry, begun := p.task.Entry, false
	for _, e := range log {
		if e.TaskID != "" && e.TaskID != entry.TaskID() {
			continue
		}
		if begun && (e.Type == TaskMoved || e.Type == TaskWasClosed || e.Type == TaskRevised) {
			return true
		}
		begun = begun || e.EntryID == entry.ID
		p.apply(e)
	}
	return false
}

func (p *past) apply(e *Event) {
	t := p.task
	switch e.Type {
	case TaskCreated, TaskMoved:
		p.drafting[e.EntryID] = beforeAnyGates(p.versions.Workflow(e.Workflow, &e.Version), e.Step)
	case MarkerChanged:
		// Finishing a drafting job is the only way to become a contributor during an entry with
		// gates. Earlier contributors do not matter, because they cannot decide in that entry.
		if e.isJobReport() && p.drafting[e.Marker.EntryID] {
			t.Contributors = t.Contributors.with(e.Actor)
		}
	case SeatAdded, SeatUpdated:
		t.Seats = withSeat(t.Seats, e.Seat)
	case SeatRemoved:
		t.Seats = filter(t.Seats, func(s *Seat) bool { return s.ID != e.Seat.ID })
	case StepSeatChanged:
		p.changeStepSeat(e)
	case ActorChanged:
		if active, stated := e.Detail["active"].(bool); stated {
			p.active[e.Subject] = active
		}
	case GroupChanged:
		p.changeGroup(e)
	case TaskRevised, TaskWasClosed, TaskCommented, TaskReminded, DecisionRecorded, DecisionSuperseded, DecisionCleared,
		QuorumChanged, TaskDeleted, WorkflowApplied, WorkflowArchived, TokenChanged, WebhookChanged, CalendarChanged, KeyChanged, SpaceChanged:
		// These do not change the slate of an entry that is in progress.
	}
}

// beforeAnyGates is how version 1.0 recognized a drafting step: by its position in the file.
func beforeAnyGates(w *Workflow, step string) bool {
	for _, s := range w.Steps {
		if len(s.Gates) > 0 || s.Name == step {
			return len(s.Gates) == 0
		}
	}
	return false
}

func (p *past) changeStepSeat(e *Event) {
	w, seat := p.workflow, e.Seat
	if e.Workflow != w.Name || e.Version != w.Version {
		return
	}
	// The log has no ids for the file's seats. A replacement keeps the position, which finds them.
	w.Seats = filter(w.Seats, func(s *Seat) bool {
		if s.ID != "" {
			return s.ID != seat.ID
		}
		return !s.sameRoleAndStep(seat) || s.Holder != seat.Holder && !p.replaces(e, s)
	})
	if e.Detail["change"] != "removed" {
		w.Seats = append(w.Seats, seat)
	}
	slices.SortFunc(w.Seats, compareSeats)
}

// replaces reports whether an event gives one of the file's seats to another holder.
func (p *past) replaces(e *Event, fileSeat *Seat) bool {
	known := slices.ContainsFunc(p.workflow.Seats, func(s *Seat) bool {
		return s.ID == e.Seat.ID || s.Holder == e.Seat.Holder && s.sameRoleAndStep(e.Seat)
	})
	return !known && e.Detail["change"] == "updated" && fileSeat.Position == e.Seat.Position
}

func (p *past) changeGroup(e *Event) {
	if p.members[e.Subject] == nil {
		p.members[e.Subject] = map[string]bool{}
	}
	for key, member := range map[string]bool{"added": true, "removed": false} {
		actors, _ := e.Detail[key].([]any)
		for _, actor := range actors {
			if id, ok := actor.(string); ok {
				p.members[e.Subject][id] = member
			}
		}
	}
}

func (p *past) directory() *Directory {
	var change DirectoryChange
	for id, active := range p.active {
		change.Actors = append(change.Actors, &Actor{ID: id, Active: active})
	}
	for name, members := range p.members {
		ids := filter(slices.Sorted(maps.Keys(members)), func(id string) bool { return members[id] })
		change.Groups = append(change.Groups, &Group{Name: name, Members: ids})
	}
	return new(Directory).With(0, &change)
}
