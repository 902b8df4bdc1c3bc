package approval_test

import (
	"testing"

	. "github.com/quorate/quorate/internal/core/approval"
)

func (s *fixture) warning(seat AddSeat) SeatWarning {
	s.t.Helper()
	warning, err := seat.Warning(s.viewer("mia"), s.task())
	if err != nil {
		s.t.Fatal(err)
	}
	return warning
}

func (s *fixture) substitute(holder, absent string) AddSeat {
	return AddSeat{TaskID: s.id, Role: "approver", Holder: holder, InsteadOf: &absent}
}

func TestSeatWarnings(t *testing.T) {
	rules{"each cause is named, to managers only": func(s *fixture) {
		s.approve("dee")
		s.deactivate("out")
		s.group("useless", "ava", "out", "dee")
		s.group("useful", "ava", "sam")
		for holder, want := range map[string]SeatWarning{
			"ava": WarnContributor, "dee": WarnPriorApprover, "out": WarnInactive, "group:useless": WarnNobodyEligible,
			"bob": WarnAlreadySeated, "group:ops": WarnAlreadySeated, "sam": "", "group:useful": "",
		} {
			s.is([]any{holder, s.warning(s.seat("approver", holder))}, []any{holder, want})
		}
		s.is(s.warning(s.seat("security", "sam")), WarnRoleNotCounted)
		s.is(s.warning(s.seat("watcher", "ava")), "")
		s.is(s.warning(s.excuse("out")), "")
		for who, code := range map[string]Code{"ava": Forbidden, "sam": NotFound} {
			_, err := s.seat("approver", "out").Warning(s.viewer(who), s.task())
			s.is(CodeOf(err), code)
		}
	}}.run(t, flow(first, review("approver: group:ops", two, "exclude_prior_approvers: true")))
}

func TestSeatingSomeoneInsteadOfAnother(t *testing.T) {
	stuck := func(s *fixture) {
		s.approve("ana", "bob")
		s.deactivate("cy")
	}
	rules{
		"no gate opens in between": func(s *fixture) {
			stuck(s)
			blocker := s.entry().Quorum.Blockers[0]
			s.is([]any{blocker.Holders, blocker.CanExcuse(), blocker.NeedsMoreSeats()}, "[[cy] true false]")
			s.do("mia", s.substitute("dee", "cy"))
			s.is(s.waitingOn(), "dee")
			s.refuses(Conflict, "mia", s.substitute("sam", "cy"), "cy has no required seat")
			s.approve("dee")
			s.at("approved")
		},
		"a substitute who could not count is refused": func(s *fixture) {
			stuck(s)
			s.deactivate("out")
			for _, holder := range []string{"ava", "ana", "out", "cy"} {
				s.refuses(Conflict, "mia", s.substitute(holder, "cy"), "cannot take the place of cy")
			}
			s.refuses(Forbidden, "ava", s.substitute("dee", "cy"))
		},
		"a group that brings nobody new is refused": func(s *fixture) {
			stuck(s)
			s.group("leads", "ana", "ava")
			s.is(s.warning(s.seat("approver", "group:leads")), WarnAlreadySeated)
			s.refuses(Conflict, "mia", s.substitute("group:leads", "cy"), "is seated already")
			s.refuses(Conflict, "mia", s.substitute("group:leads", "group:ops"), "is seated already")
			s.group("leads", "ana", "dee")
			s.do("mia", s.substitute("group:leads", "cy"))
			s.is(s.waitingOn(), "dee")
		},
		"a group whose members are excused through another is refused": func(s *fixture) {
			stuck(s)
			s.group("involved", "dee", "sam")
			s.group("leads", "dee")
			s.do("mia", s.excuse("group:involved"))
			s.refuses(Conflict, "mia", s.substitute("group:leads", "cy"), "has no member who could decide")
		},
		"a seat for every step is filled at every step": func(s *fixture) {
			s.start(flow("name: first, gates: [{to: review, need: ["+all+"]}]", review("approver: bob", all)))
			s.do("mia", AddSeat{TaskID: s.id, Role: "approver", Holder: "cy", EveryStep: new(true)})
			s.refuses(Conflict, "mia", s.substitute("bob", "cy"), `is seated already, and so cannot take the place of cy at "review"`)
			s.do("mia", s.substitute("dee", "cy"))
			s.approve("dee", "bob")
			s.at("review")
			s.is(s.waitingOn(), "dee")
		},
		"nobody takes their own place": func(s *fixture) {
			s.start(flow(review("approver: group:ops", "{role: approver, approvals: 1, per: seat}")))
			s.refuses(Conflict, "mia", s.substitute("ana", "ana"), "cannot take the place of ana")
		},
		"the substitute is asked in the same turn": func(s *fixture) {
			s.start(flow(review("approver: [ana, bob, cy]", "{role: approver, approvals: 1, per: seat, in_order: true}")))
			s.do("mia", s.substitute("sam", "cy"))
			s.approve("ana")
			s.is(s.waitingOn(), "bob")
			s.approve("bob")
			s.is(s.waitingOn(), "sam")
		},
		"a number is not reached by excusing": func(s *fixture) {
			s.start(flow(review("approver: [ana, bob]", two)))
			s.deactivate("bob")
			blocker := s.entry().Quorum.Blockers[0]
			s.is([]any{blocker.CanExcuse(), blocker.NeedsMoreSeats()}, "[false true]")
		},
	}.run(t, flow(review("approver: group:ops", all)))
}
