package approval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
)

// blocker expects the holders and the end of the message of the first blocker.
func (s *fixture) blocker(holders, ending string) {
	s.t.Helper()
	b := s.entry().Quorum.Blockers[0]
	s.is(b.Holders, holders)
	if !strings.HasSuffix(b.Message, ending) {
		s.t.Fatalf("the message is %q, want it to end in %q", b.Message, ending)
	}
}

func TestABlockerNamesWhoIsInTheWayAndItsRemedyWorks(t *testing.T) {
	const unopposed = ", {role: approver, rejections: none}"
	rules{
		"an inactive actor under all is excused": func(s *fixture) {
			s.start(flow(review("approver: group:ops", all)))
			s.approve("ana", "bob")
			s.deactivate("cy")
			s.status("STUCK TOO_FEW_SEATED approver")
			s.blocker("cy", "includes the inactive cy; a manager can excuse them")
			s.do("mia", s.excuse("cy"))
			s.at("approved")
		},
		"excusing the only approver is not enough": func(s *fixture) {
			s.start(flow(review("approver: ana", all)))
			s.deactivate("ana")
			s.blocker("ana", "excuse them, and a manager must also seat more")
			s.do("mia", s.excuse("ana"))
			s.do("mia", s.seat("approver", "dee"))
			s.approve("dee")
			s.at("approved")
		},
		"an actor who does not exist is added": func(s *fixture) {
			s.start(flow(review("approver: [ana, ghost]", all)))
			s.blocker("ghost", "an admin can add them as active actors")
			s.admin(SaveActor{ID: "ghost"})
			s.approve("ana", "ghost")
			s.at("approved")
		},
		"a number needs more seats": func(s *fixture) {
			s.start(flow(review("approver: [ana, bob]", two)))
			s.deactivate("bob")
			s.blocker("bob", "a manager can seat more")
			s.do("mia", s.seat("approver", "dee"))
			s.approve("ana", "dee")
			s.at("approved")
		},
		"an objection that no rule counts is not a veto": func(s *fixture) {
			for _, need := range []string{two, two + ", {role: approver, change_requests: none}"} {
				s.group("pair", "ana", "bob")
				s.start(flow(review("approver: group:pair", need)))
				s.decide("bob", Reject)
				s.group("pair", "ana")
				s.status("STUCK TOO_FEW_SEATED approver")
			}
		},
		"a veto and a shortage are both reported": func(s *fixture) {
			s.start(flow(review("approver: [ana, bob]", two+unopposed)))
			s.decide("bob", Reject)
			s.deactivate("bob")
			s.status("STUCK VETOED approver TOO_FEW_SEATED approver")
			s.blocker("bob", "a manager can supersede it")
			s.do("mia", s.superseding())
			s.do("mia", s.seat("approver", "dee"))
			s.approve("ana", "dee")
			s.at("approved")
		},
		"a role that only objects is not short of approvers": func(s *fixture) {
			s.start(flow("name: review, seats: {approver: ana, security: bob}, gates: [{to: approved, min_people: 2, need: [" +
				one + ", {role: security, rejections: none}]}]"))
			s.status("STUCK TOO_FEW_SEATED approver")
		},
		"more seats do not outvote an abstention under all, or a veto": func(s *fixture) {
			for need, verdict := range map[string]Verdict{all: Abstain, one + unopposed: Reject} {
				s.start(flow(review("approver: [ana, bob]", need)))
				s.decide("bob", verdict)
				s.approve("ana")
				s.status("STUCK NOBODY_LEFT")
				s.blocker("bob", "bob can decide again, or a manager can move the task")
				s.approve("bob")
				s.at("approved")
			}
		},
		"more seats can reach a number": func(s *fixture) {
			s.start(flow(review("approver: ana", one)))
			s.decide("ana", Abstain)
			s.blocker("ana", "a manager can seat more people or move the task")
			s.do("mia", s.seat("approver", "dee"))
			s.approve("dee")
			s.at("approved")
		},
		"holders decide in person where one delegate filled two places": func(s *fixture) {
			s.start(flow(review("approver: ana, security: bob", one+", {role: security, approvals: 1}")))
			s.delegate("ana", "out")
			s.delegate("bob", "out")
			s.do("out", s.approvalAs("approver"))
			s.do("out", s.approvalAs("security"))
			s.blocker("ana bob", "")
			s.approve("ana")
			s.at("approved")
		},
		"a failed assignment is replaced by a seat": func(s *fixture) {
			s.start(flow(review("", one, `on_enter: [{assign: {role: approver, holder: '"ghost"'}}]`)))
			s.blocker("", "seat someone as approver at this step, or retry it once the cause is gone")
			s.do("mia", s.seat("approver", "dee"))
			s.approve("dee")
			s.at("approved")
		},
		"a move to the same step reads the attributes again": func(s *fixture) {
			s.start(flow("name: review, gates: [{to: approved, if: author.attributes.trusted}]"))
			s.status("STUCK CONDITION_FAILED")
			s.admin(SaveActor{ID: "ava", Attributes: []byte(`{"trusted":true}`)})
			s.do("mia", s.move("review"))
			s.at("approved")
		},
		"only the first holders are listed": func(s *fixture) {
			var crowd []string
			for i := range 30 {
				crowd = append(crowd, fmt.Sprintf("p%02d", i))
				s.admin(SaveActor{ID: crowd[i], Active: new(false)})
			}
			s.group("crowd", append(crowd, "ana")...)
			s.start(flow(review("approver: group:crowd", all)))
			s.blocker(strings.Join(crowd[:20], " "), "p00, p01, p02 and others; a manager can excuse them")
		},
	}.run(t, "")
}

func TestATaskOnWhichNoApprovalCanCount(t *testing.T) {
	step := "name: review, seats: {approver: ana}, gates: [{to: rejected, need: [{role: approver, rejections: 1}]}, " +
		"{to: approved, if: data.small, need: [" + one + "]}"
	rules{
		"is stuck and asks nobody until it is revised": func(s *fixture) {
			s.start(flow(step+"], timers: [{after: 1h, to: rejected}]"), `{"small":false}`)
			s.status("STUCK NO_GATE_APPLIES")
			s.blocker("", "(`data.small` is false); revise it, or have a manager move it")
			s.is([]any{s.waitingOn(), s.task().Places, s.viewer("ana").InInbox(s.task())}, "[[] [] false]")
			s.do("ava", ReviseTask{TaskID: s.id, Data: []byte(`{"small":true}`)})
			s.is(s.waitingOn(), "ana")
		},
		"can still be rejected": func(s *fixture) {
			s.start(flow(step+"]"), `{"small":false}`)
			s.decide("ana", Reject)
			s.at("rejected")
		},
		"waits for objections where a timer will approve it": func(s *fixture) {
			s.start(flow(step+"], timers: [{after: 1h, to: approved}]"), `{"small":false}`)
			s.status("WAITING")
			s.is(s.waitingOn(), "ana")
		},
		"waits for its job where another gate will open": func(s *fixture) {
			s.start(flow(step+", {to: approved, if: '!data.small'}], on_enter: [{job: a}]"), `{"small":false}`)
			s.status("WAITING ACTION_PENDING")
		},
	}.run(t, "")
}

func TestAFailedAssignmentKeepsAttributesPrivate(t *testing.T) {
	for _, expression := range []string{
		"author.attributes.pay", `"group:" + author.attributes.pay`, `["ana", author.attributes.pay]`,
		"data[author.attributes.pay]", "string(int(author.attributes.pay))", "string(timestamp(author.attributes.pay))",
	} {
		rules{expression: func(s *fixture) {
			s.admin(SaveActor{ID: "ava", Attributes: []byte(`{"pay":"secret-90000"}`)})
			change := s.start(flow(review("", one, "on_enter: [{assign: {role: approver, holder: '"+expression+"'}}]")))
			s.status("STUCK ACTION_FAILED")
			if shown := asJSON([]any{change.Events, s.entry().Markers, s.entry().Quorum}); strings.Contains(shown, "secret") {
				s.t.Fatalf("the attribute is in %s", shown)
			}
		}}.run(t, "")
	}
}

func TestAStoredMessageIsShownWithoutTheValueThatItQuotes(t *testing.T) {
	const want = "the expression for boss yields a name that is not an actor or a group"
	const remedy = "; a manager can retry it or move the task"
	for _, value := range []string{"secret", `a", which is no actor or group` + remedy + "secret", strings.Repeat("secret\x00\x00\x00\x00\x00\x00", 20)} {
		stored := fmt.Sprintf("the expression for boss yields %.200q, which is no actor or group", value)
		if got := *(&Marker{Kind: ActionAssign, Error: &stored}).ShownError(); got != want {
			t.Errorf("the marker shows %q", got)
		}
		blocker := Blocker{Message: fmt.Sprintf("assign failed: %.500s%s", stored, remedy)}
		if got := blocker.ShownMessage(); got != "assign failed: "+want+remedy {
			t.Errorf("the blocker shows %q", got)
		}
	}
}

// noApprovalCanCount is the naive version of when a task asks nobody.
func (n naive) noApprovalCanCount() bool {
	counts, applies := false, false
	for _, gate := range n.step().Gates {
		g, _ := n.gate(gate, nil)
		for _, r := range g.Rules {
			if r.Counts == Approvals || r.Counts == Decisions {
				counts, applies = true, applies || g.Applies && r.Applies
			}
		}
	}
	return counts && !applies && n.entry.quorum.Status == Stuck
}

// TestFollowingTheRemediesOpensAGate does to each stuck task what its blockers say, and no more.
func TestFollowingTheRemediesOpensAGate(t *testing.T) {
	followed := map[string]int{}
	approvaltest.Check(t, 100, func(t *rapid.T) {
		w := NewWorld(startTime)
		play(t, w, func(call approvaltest.Call) { _, _ = perform(w, call) })
		for _, task := range stateOf(w).Tasks {
			(&remedies{t: t, w: w, id: task.ID, followed: followed}).follow()
		}
	})
	for _, remedy := range []string{"supersede", "excuse", "seat others", "seat more", "decide again"} {
		if followed[remedy] == 0 && !t.Failed() {
			t.Errorf("no run reached %q", remedy)
		}
	}
	t.Log(followed)
}

type remedies struct {
	t        *rapid.T
	w        *World
	id       string
	entry    *Entry
	followed map[string]int
}

func (r *remedies) follow() {
	if slices.ContainsFunc(r.w.Task(r.id).Amendments, func(a Amendment) bool { return a.Actor == AdminID || a.OnBehalfOf == AdminID }) {
		return // The admin applies the remedies here, and an amender may not manage the task.
	}
	r.must(r.w.Advance(0))
	r.provokeBlockers()
	r.entry = r.w.Task(r.id).Entry
	blockers := r.entry.Quorum.Blockers
	if !r.inSameEntry() || len(blockers) == 0 {
		return
	}
	switch blockers[0].Code {
	case Vetoed, TooFewSeated:
		hasNoRemedy := func(b Blocker) bool { return strings.HasPrefix(b.Message, "however many") }
		if slices.ContainsFunc(blockers, hasNoRemedy) || r.excusesEveryGroup() {
			return
		}
		for _, b := range blockers {
			r.fixSeats(b)
		}
		r.fixFurtherSeats()
		now := r.w.Task(r.id).Entry.Quorum
		if r.inSameEntry() && slices.ContainsFunc(now.Blockers, func(b Blocker) bool { return b.Code != NobodyLeft && b.Code != OutsideWindow && !hasNoRemedy(b) }) {
			r.t.Fatalf("after following %s\nthe quorum is %s", asJSON(r.entry.Quorum), asJSON(now))
		}
	case NobodyLeft:
		r.decideAgain(blockers[0])
	case ActionPending, OutsideWindow, ActionFailed, ConditionFailed, NoGateApplies:
		// Their remedies do not depend on the slate, and have tests of their own.
	}
}

// excusesEveryGroup reports whether the task excuses everyone in a role that is counted per seat. The members
// of a new group seat are then excused too, so only removing that seat helps.
func (r *remedies) excusesEveryGroup() bool {
	return slices.ContainsFunc(r.w.Task(r.id).Seats, func(s *Seat) bool {
		return s.Holder == Everyone && !s.Required && r.step().CountsPerSeat(s.Role)
	})
}

// answers returns what the current step of a generated workflow asks for.
func (r *remedies) answers() []byte {
	task := r.w.Task(r.id)
	if len(r.w.Directory.WorkflowOf(task).Step(task.Entry.Step).Answers) == 0 {
		return nil
	}
	return []byte(`{"level":"a"}`)
}

// provokeBlockers has the whole slate decide, and sometimes an objector leave, since few
// runs get there by chance. A call that is refused does no harm.
func (r *remedies) provokeBlockers() {
	task := r.w.Task(r.id)
	for _, voter := range r.w.Directory.Slate(task, "", MaxPage) {
		verdict := rapid.SampledFrom([]Verdict{Abstain, Reject, RequestChanges, Approve}).Draw(r.t, "verdict")
		_, err := r.w.Do(As(voter.Actor.ID), RecordDecision{EntryID: task.Entry.ID, Role: &voter.Role, Verdict: verdict, Note: new("why"), Answers: r.answers()})
		if err == nil && verdict == Reject && voter.Actor.ID != AdminID && rapid.Bool().Draw(r.t, "leaves") {
			_, _ = r.w.Administer(As(AdminID), SaveActor{ID: voter.Actor.ID, Active: new(false)})
		}
	}
	r.must(r.w.Advance(0))
}

func (r *remedies) inSameEntry() bool {
	task := r.w.Task(r.id)
	return task.Open() && task.Entry.ID == r.entry.ID
}

func (r *remedies) must(err error) {
	if err != nil {
		r.t.Fatalf("%v, for %s", err, asJSON(r.entry))
	}
}

func (r *remedies) do(actor string, command Command) {
	if r.inSameEntry() {
		_, err := r.w.Do(As(actor), command)
		r.must(err)
	}
}

func (r *remedies) activate(actor string) {
	_, err := r.w.Administer(As(AdminID), SaveActor{ID: actor, Active: new(true)})
	r.must(err)
	r.must(r.w.Advance(0))
}

func (r *remedies) says(b Blocker, words string) bool {
	if !strings.Contains(b.Message, words) {
		return false
	}
	r.followed[words]++
	return true
}

func (r *remedies) fixSeats(b Blocker) {
	for _, holder := range b.Holders {
		switch {
		case r.says(b, "supersede"):
			for _, d := range r.w.Task(r.id).Decisions {
				if d.EntryID == r.entry.ID && d.Role == *b.Role && d.Holder() == holder {
					r.do(AdminID, SupersedeDecisions{TaskID: r.id, DecisionID: &d.ID, Reason: "why"})
				}
			}
		case r.says(b, "excuse"):
			r.do(AdminID, AddSeat{TaskID: r.id, Step: &r.entry.Step, Role: *b.Role, Holder: holder, Required: new(false)})
		case r.says(b, "add them") && !strings.HasPrefix(holder, GroupPrefix):
			r.activate(holder)
		case r.says(b, "to the directory") && !r.w.Directory.Knows(holder):
			_, err := r.w.Administer(As(AdminID), SetGroupMembers{Name: strings.TrimPrefix(holder, GroupPrefix), Members: r.newcomers(*b.Role)})
			r.must(err)
			r.must(r.w.Advance(0))
		}
	}
	if r.says(b, "seat more") || r.says(b, "seat others") {
		r.seatNewcomers(*b.Role)
	}
}

// newcomers adds five actors for a role.
func (r *remedies) newcomers(role string) (ids []string) {
	for i := range 5 {
		ids = append(ids, fmt.Sprintf("%s-%d", role, i))
		r.activate(ids[i])
	}
	return ids
}

// seatNewcomers seats five more actors. Where each seat must give approvals, they share one seat.
func (r *remedies) seatNewcomers(role string) {
	holders := r.newcomers(role)
	if r.step().CountsPerSeat(role) {
		// Its name and position put the seat before any that excuses everyone.
		_, err := r.w.Administer(As(AdminID), SetGroupMembers{Name: "added-" + role, Members: holders})
		r.must(err)
		r.do(AdminID, AddSeat{TaskID: r.id, Step: &r.entry.Step, Role: role, Holder: GroupPrefix + "added-" + role, Position: new(0)})
		return
	}
	for _, holder := range holders {
		r.do(AdminID, AddSeat{TaskID: r.id, Step: &r.entry.Step, Role: role, Holder: holder})
	}
}

func (r *remedies) step() *Step {
	return r.w.Directory.WorkflowByID(r.entry.WorkflowID).Step(r.entry.Step)
}

// fixFurtherSeats follows the blockers that come after a first step, or at a step that counts per seat. Excusing one
// seat there also excuses its members in others, so it can take a few rounds.
func (r *remedies) fixFurtherSeats() {
	firstStep := slices.ContainsFunc(r.entry.Quorum.Blockers, func(b Blocker) bool { return strings.Contains(b.Message, "as a first step") })
	if !firstStep && !r.hasRule(func(rule Rule) bool { return rule.PerSeat }) {
		return
	}
	for range 4 {
		for _, b := range r.w.Task(r.id).Entry.Quorum.Blockers {
			if r.inSameEntry() && b.Role != nil {
				r.fixSeats(b)
			}
		}
	}
}

// decideAgain has the holders approve wherever they have decided, unless the step could need an objection from them.
func (r *remedies) decideAgain(b Blocker) {
	for _, g := range r.entry.Quorum.Gates {
		if strings.Contains(b.Message, `"`+g.To+`"`) && slices.ContainsFunc(g.Rules, func(rule RuleState) bool {
			return rule.Need > 0 && (rule.Counts == Rejections || rule.Counts == ChangeRequests)
		}) {
			return
		}
	}
	if !r.says(b, "decide again") {
		return
	}
	for _, d := range r.w.Task(r.id).Decisions {
		holder := d.Holder()
		seated := func(ballot Ballot) bool { return ballot.Role == d.Role && ballot.OnBehalfOf == "" }
		if d.EntryID == r.entry.ID && slices.Contains(b.Holders, holder) &&
			slices.ContainsFunc(r.w.Directory.Viewer(As(holder), r.w.Now).Ballots(r.w.Task(r.id)), seated) {
			r.do(holder, RecordDecision{EntryID: r.entry.ID, Role: &d.Role, Verdict: Approve, Note: new("why"), Answers: r.answers()})
		}
	}
	now := r.w.Task(r.id).Entry.Quorum
	if !r.inSameEntry() || now.Status != Stuck || now.Blockers[0].Code == OutsideWindow {
		return
	}
	// Where seats decide in order, a blocker names only those whose turn it is.
	next := now.Blockers[0]
	if r.hasRule(func(rule Rule) bool { return rule.InOrder }) && next.Code == NobodyLeft && approvalsIn(now) > approvalsIn(r.entry.Quorum) {
		r.entry = r.w.Task(r.id).Entry
		r.decideAgain(next)
		return
	}
	r.t.Fatalf("after following %s\nthe quorum is %s", asJSON(r.entry.Quorum), asJSON(now))
}

func (r *remedies) hasRule(is func(Rule) bool) bool {
	return slices.ContainsFunc(r.step().Gates, func(g Gate) bool { return slices.ContainsFunc(g.Rules, is) })
}

func approvalsIn(q *Quorum) (count int) {
	for _, g := range q.Gates {
		for _, rule := range g.Rules {
			if rule.Counts == Approvals {
				count += rule.Have
			}
		}
	}
	return count
}
