package approval_test

import (
	"testing"
	"time"

	. "github.com/quorate/quorate/internal/core/approval"
)

var twoRoles = flow(review("approver: [ana, bob], security: [ana, sam]", one+", {role: security, approvals: 1}"))

func TestDeciding(t *testing.T) {
	rules{
		"records the entry, revision, seat and kind of the decider": func(s *fixture) {
			s.admin(SaveActor{ID: "ana", Kind: new(Agent)})
			s.do("ava", s.revision())
			d := s.decide("ana", Approve)
			s.is([]any{d.EntryID, d.Revision, d.SeatID, d.DeciderKind}, []any{s.entry().ID, 2, s.workflow().Seats[0].ID, Agent})
		},
		"again returns the same decision": func(s *fixture) {
			d := s.decide("ana", Approve)
			s.is(s.ignores("ana", s.verdict(Approve)).Decision.ID, d.ID)
		},
		"again is safe after the entry has ended, and after rework": func(s *fixture) {
			call := s.verdict(Approve)
			s.approve("ana", "bob")
			s.ignores("bob", call)
			s.do("mia", s.move("review"))
			s.ignores("bob", call)
			s.is(s.gate().Rules[0].Have, 0)
		},
		"again after withdrawing is a new decision": func(s *fixture) {
			d := s.decide("ana", Approve)
			s.do("ana", WithdrawDecision{DecisionID: d.ID})
			s.is(s.decide("ana", Approve).ID != d.ID, true)
		},
		"is not a retry of what was superseded before the entry ended": func(s *fixture) {
			call := s.verdict(Approve)
			s.approve("ana")
			s.do("mia", s.superseding())
			s.approve("bob", "cy")
			s.refuses(StaleEntry, "ana", call)
		},
		"never lands in a later entry": func(s *fixture) {
			call := s.verdict(Approve)
			s.do("ava", s.revision())
			s.refuses(StaleEntry, "ana", call)
			s.refuses(StaleEntry, "mia", call)
		},
		"checks a given seat before the slate": func(s *fixture) {
			call := s.verdict(Approve)
			call.SeatID = &s.workflow().Seats[0].ID
			s.do("ana", call)
			s.do("mia", s.seat("approver", "bob"))
			s.refuses(SeatChanged, "bob", call)
			s.refuses(SeatChanged, "mia", call)
		},
		"needs a seat, in the role if one is given": func(s *fixture) {
			s.refuses(NotSeated, "mia", s.verdict(Approve), "no seat")
			s.refuses(NotSeated, "ana", s.approvalAs("security"), "no seat")
		},
		"needs a role that a gate names": func(s *fixture) {
			s.do("mia", s.seat("security", "sam"))
			s.refuses(NotSeated, "sam", s.verdict(Reject))
		},
		"needs the role named when there are several": func(s *fixture) {
			s.start(twoRoles)
			s.refuses(InvalidInput, "ana", s.verdict(Approve))
			s.is(s.do("ana", s.approvalAs("security")).Decision.Role, "security")
			s.ignores("ana", s.verdict(Approve))
		},
		"needs a verdict": func(s *fixture) { s.refuses(InvalidInput, "ana", s.verdict("MAYBE")) },
		"otherwise replaces the earlier decision": func(s *fixture) {
			for _, call := range []RecordDecision{{Verdict: Reject}, {Verdict: Approve, Note: new("ok")}, {Verdict: Approve, Comment: new("ok")}} {
				earlier := s.decide("ana", Approve)
				call.EntryID = s.entry().ID
				s.do("ana", call)
				s.is([]any{s.stored(earlier).SupersededBy, s.stored(earlier).Verdict, len(s.task().Decisions)}, "[REPLACED APPROVE 1]")
			}
		},
	}.run(t, twoOfOps)
}

func TestWithdrawing(t *testing.T) {
	rules{
		"stops a decision from counting, once": func(s *fixture) {
			withdrawal := WithdrawDecision{DecisionID: s.decide("ana", Approve).ID}
			s.is(s.do("ana", withdrawal).Decision.SupersededBy, Withdrawn)
			s.approve("bob")
			s.at("review")
			s.ignores("ana", withdrawal)
		},
		"is for the decider alone": func(s *fixture) {
			s.refuses(Forbidden, AdminID, WithdrawDecision{DecisionID: s.decide("ana", Reject).ID})
		},
		"is stale once the entry has ended": func(s *fixture) {
			d := s.decide("ana", Approve)
			s.approve("bob")
			s.refuses(StaleEntry, "ana", WithdrawDecision{DecisionID: d.ID})
		},
		"a replaced decision leaves its successor": func(s *fixture) {
			d := s.decide("ana", Approve)
			s.decide("ana", Reject)
			s.ignores("ana", WithdrawDecision{DecisionID: d.ID})
		},
	}.run(t, twoOfOps)
}

func TestSupersedingAndClearing(t *testing.T) {
	rules{
		"supersedes one decision or all, and does not move the task back": func(s *fixture) {
			d := s.decide("dee", Approve)
			s.approve("bob")
			s.decide("cy", Reject)
			only := SupersedeDecisions{TaskID: s.id, DecisionID: &d.ID, Reason: "why"}
			s.is([]int{s.do("mia", only).Count, s.ignores("mia", only).Count, s.do("mia", s.superseding()).Count}, "[1 0 2]")
			s.is(s.stored(d).SupersededBy, ByManager)
			s.at("review")
		},
		"clears one step's decisions, superseded ones too": func(s *fixture) {
			replaced, _, kept := s.decide("dee", Reject), s.decide("dee", Approve), s.decide("bob", Approve)
			s.is(s.do("mia", ClearDecisions{TaskID: s.id, Step: new("first"), Reason: "why"}).Count, 2)
			s.is([]bool{s.stored(replaced) == nil, s.stored(kept).Active()}, "[true true]")
			s.at("review")
		},
		"reaches no other task's decision": func(s *fixture) {
			d := s.decide("dee", Reject)
			s.start(twoStages)
			s.refuses(NotFound, "mia", SupersedeDecisions{TaskID: s.id, DecisionID: &d.ID, Reason: "why"})
		},
	}.run(t, twoStages)
}

func TestDelegation(t *testing.T) {
	forHolder := func(s *fixture, holder string) RecordDecision {
		return RecordDecision{EntryID: s.entry().ID, Verdict: Approve, OnBehalfOf: &holder}
	}
	rules{
		"lets a delegate decide in the holder's place": func(s *fixture) {
			s.delegate("ana", "dee")
			s.is(s.decide("dee", Approve).OnBehalfOf, "ana")
			s.is(s.waitingOn(), "bob cy")
			s.ignores("dee", s.verdict(Approve))
		},
		"holds between its two times": func(s *fixture) {
			s.do("ana", AddDelegation{Delegate: "dee", From: new(s.Now.Add(time.Hour)), Until: s.Now.Add(2 * time.Hour)})
			s.refuses(NotSeated, "dee", s.verdict(Approve))
			s.is(s.viewer("dee").NextChange().Sub(startTime), time.Hour)
			s.wait(time.Hour)
			s.approve("dee")
			s.is(s.viewer("dee").NextChange().Sub(startTime), 2*time.Hour)
			s.wait(time.Hour)
			s.refuses(NotSeated, "dee", s.verdict(Reject))
		},
		"holds only for the workflow that it names": func(s *fixture) {
			s.apply(renamed(twoOfOps))
			s.do("ana", AddDelegation{Delegate: "dee", Workflow: new("other"), Until: s.Now.Add(time.Hour)})
			s.refuses(NotSeated, "dee", s.verdict(Approve))
		},
		"holds only for delegates whom the workflow allows": func(s *fixture) {
			s.start(twoOfOps + "visibility: everyone\ndelegates: [sam]")
			s.delegate("ana", "dee")
			s.delegate("ana", "sam")
			s.refuses(NotSeated, "dee", s.verdict(Approve))
			s.approve("sam")
		},
		"does not chain": func(s *fixture) {
			s.delegate("ana", "dee")
			s.delegate("dee", "sam")
			s.refuses(NotSeated, "sam", s.verdict(Approve))
		},
		"leaves a delegate on the slate to decide only for themselves": func(s *fixture) {
			s.delegate("ana", "bob")
			s.refuses(NotSeated, "bob", forHolder(s, "ana"))
			s.is(s.decide("bob", Approve).OnBehalfOf, "")
		},
		"lets nobody stand in who is not eligible": func(s *fixture) {
			s.delegate("ana", "ava")
			s.refuses(NotSeated, "ava", s.verdict(Approve), "contributor")
			s.delegate("ana", "dee")
			s.do("mia", s.excuse("dee"))
			s.refuses(NotSeated, "dee", s.verdict(Approve), "excused")
		},
		"lets nobody stand in for an inactive holder": func(s *fixture) {
			s.delegate("ana", "dee")
			s.deactivate("ana")
			s.refuses(NotSeated, "dee", s.verdict(Approve))
		},
		"lets one person fill one place": func(s *fixture) {
			s.delegate("ana", "dee")
			s.delegate("bob", "dee")
			s.refuses(InvalidInput, "dee", s.verdict(Approve))
			s.do("dee", forHolder(s, "ana"))
			s.refuses(Conflict, "dee", forHolder(s, "bob"))
		},
		"is replaced when the delegate decides for themselves": func(s *fixture) {
			s.delegate("ana", "dee")
			d := s.decide("dee", Approve)
			s.do("mia", s.seat("approver", "dee"))
			s.approve("dee")
			s.is([]any{s.stored(d).SupersededBy, s.gate().Rules[0].Have}, "[REPLACED 1]")
		},
		"is replaced by the holder, and never replaces another's decision": func(s *fixture) {
			s.delegate("ana", "dee")
			s.delegate("ana", "sam")
			d := s.decide("dee", Approve)
			s.refuses(Conflict, "sam", s.verdict(Approve))
			s.decide("ana", Reject)
			s.is(s.stored(d).SupersededBy, Replaced)
			s.refuses(Conflict, "dee", s.verdict(Approve))
		},
		"can end while its decisions stay valid": func(s *fixture) {
			g := s.delegate("ana", "dee")
			s.approve("dee")
			s.do("ana", RemoveDelegation{DelegationID: g.ID})
			s.refuses(NotSeated, "dee", s.verdict(Reject))
			s.approve("bob")
			s.at("approved")
		},
		"stops counting when the delegate becomes a contributor": func(s *fixture) {
			s.start(flow(draft+", on_enter: [{job: build}]", review("approver: group:ops", two)))
			s.do("bot", s.claim(0))
			completion := s.completion(0)
			s.do("mia", s.move("review"))
			s.delegate("ana", "bot")
			s.approve("bot")
			s.do("bot", completion)
			s.is([]any{s.gate().Rules[0].Have, s.waitingOn()}, "[0 [ana bob cy]]")
		},
		"is ended by the holder, declined by the delegate or removed by an admin": func(s *fixture) {
			for _, who := range []string{"ana", "dee", AdminID} {
				remove := RemoveDelegation{DelegationID: s.delegate("ana", "dee").ID}
				s.refuses(Forbidden, scoped(who, ScopeDecide), remove)
				s.is(s.administer(who, remove).Events[0].Actor, who)
				s.is(len(s.viewer("dee").Delegations()), "0")
			}
		},
		"is given by the holder or an admin, to another, for some time": func(s *fixture) {
			until := s.Now.Add(time.Hour)
			s.refuses(Forbidden, "dee", AddDelegation{Holder: new("ana"), Delegate: "dee", Until: until})
			s.refuses(InvalidInput, "ana", AddDelegation{Delegate: "ana", Until: until})
			s.refuses(InvalidInput, "ana", AddDelegation{Delegate: "dee", Until: s.Now})
			g := s.admin(AddDelegation{Holder: new("ana"), Delegate: "dee", Until: until}).Delegation
			s.refuses(Forbidden, "bob", RemoveDelegation{DelegationID: g.ID})
		},
	}.run(t, twoOfOps+"visibility: everyone")
}
