package approval_test

import (
	"testing"

	. "github.com/quorate/quorate/internal/core/approval"
)

func TestApplyingWithAnExpectedVersion(t *testing.T) {
	oneOfOps := flow(review("approver: group:ops", one))
	basedOn := func(s *fixture, version int, file string) ApplyWorkflow {
		command := s.definition(file)
		command.ExpectedVersion = &version
		return command
	}
	rules{
		"does not undo a newer version": func(s *fixture) {
			s.is(s.admin(basedOn(s, 1, twoStages)).Workflow.Version, 2)
			s.refuses(Conflict, AdminID, basedOn(s, 1, oneOfOps), "is 2, not 1")
			s.refuses(Conflict, AdminID, basedOn(s, 3, oneOfOps), "is 2, not 3")
			s.is(s.admin(basedOn(s, 2, oneOfOps)).Workflow.Version, 3)
		},
		"of 0 only creates": func(s *fixture) {
			s.refuses(Conflict, AdminID, basedOn(s, 0, oneOfOps), "already a workflow")
			s.refuses(Conflict, AdminID, basedOn(s, 1, renamed(oneOfOps)), "no workflow")
			s.refuses(InvalidInput, AdminID, basedOn(s, -1, oneOfOps))
			s.is(s.admin(basedOn(s, 0, renamed(oneOfOps))).Workflow.Version, 1)
		},
		"tells a retry that its file is in place": func(s *fixture) {
			s.admin(basedOn(s, 1, oneOfOps))
			s.refuses(Conflict, AdminID, basedOn(s, 1, oneOfOps), "already matches this file")
			s.ignores(AdminID, basedOn(s, 2, oneOfOps))
		},
		"does not put back a seat that was removed meanwhile": func(s *fixture) {
			command := basedOn(s, 1, oneOfOps)
			command.ExpectedSeatChanges = s.workflow().SeatChanges()
			s.admin(RemoveStepSeat{SeatID: s.workflow().Seats[0].ID})
			s.refuses(Conflict, AdminID, command, "step seats")
			command.ExpectedSeatChanges = s.workflow().SeatChanges()
			s.is(s.admin(command).Workflow.Version, 2)
		},
	}.run(t, twoOfOps)
}

func TestSeatChanges(t *testing.T) {
	rules{
		"name each difference from the file": func(s *fixture) {
			s.is(len(s.workflow().SeatChanges()), 0)
			s.admin(RemoveStepSeat{SeatID: s.workflow().Seats[0].ID})
			for _, seat := range []SetStepSeat{{Holder: "bob", Required: new(false)}, {Holder: "cy", Position: new(7)}, {Holder: "dee"}} {
				seat.Workflow, seat.Step, seat.Role = "flow", "review", "approver"
				s.admin(seat)
			}
			s.is(s.workflow().SeatChanges(), "ana was removed as approver at review bob was excused as approver at review "+
				"cy was moved to position 7 as approver at review dee was added as approver at review")
		},
	}.run(t, flow(review("approver: [ana, bob, cy]", all)))
}

func TestChangingASeatWithAnExpectedHolder(t *testing.T) {
	rules{
		"does not touch a task seat that was handed over": func(s *fixture) {
			id := s.do("mia", s.seat("reviewer", "dee")).Seat.ID
			s.do("mia", ReplaceSeat{SeatID: id, Holder: "cy", ExpectedHolder: new(" Dee")})
			s.refuses(Conflict, "mia", ReplaceSeat{SeatID: id, Holder: "bob", ExpectedHolder: new("dee")}, "cy")
			s.refuses(Conflict, "mia", RemoveSeat{SeatID: id, ExpectedHolder: new("dee")}, "cy")
			s.is(s.do("mia", RemoveSeat{SeatID: id, ExpectedHolder: new("cy")}).Changed, true)
		},
		"does not touch a step seat that was handed over": func(s *fixture) {
			id := s.workflow().Seats[0].ID
			s.admin(ReplaceSeat{SeatID: id, Holder: "cy", ExpectedHolder: new("group:ops")})
			s.refuses(Conflict, AdminID, ReplaceSeat{SeatID: id, Holder: "bob", ExpectedHolder: new("group:ops")}, "cy")
			s.refuses(Conflict, AdminID, RemoveStepSeat{SeatID: id, ExpectedHolder: new("group:ops")}, "cy")
			s.is(s.admin(RemoveStepSeat{SeatID: id, ExpectedHolder: new("cy")}).Changed(), true)
		},
	}.run(t, twoOfOps)
}

func TestSavingWithExpectedAttributes(t *testing.T) {
	save := func(expected, attributes string) SaveActor {
		return SaveActor{ID: "zed", ExpectedAttributes: []byte(expected), Attributes: []byte(attributes)}
	}
	rules{
		"does not undo a newer change": func(s *fixture) {
			s.admin(SaveActor{ID: "zed"})
			s.admin(save(`{}`, `{"limit": 10.50, "boss": "<lee>"}`))
			s.refuses(Conflict, AdminID, save(`{}`, `{"limit": 99}`), "attributes")
			s.admin(save(`{"boss":"<lee>","limit":10.50}`, `{"limit": 99}`))
			s.refuses(InvalidInput, AdminID, save(`[]`, `{}`), "expectedAttributes")
		},
		"does not let a backend guess them": func(s *fixture) {
			s.admin(save(``, `{"limit": 5}`))
			s.refuses(Forbidden, backend(""), save(`{"limit": 4}`, ``))
			s.refuses(Forbidden, backend(""), save(`{"limit": 5}`, ``))
		},
	}.run(t, twoOfOps)
}

func TestCreatingAndBindingAnActorIsOneStep(t *testing.T) {
	create := func(id, subject string) SaveActor {
		return SaveActor{ID: id, CreateOnly: new(true), Binding: &Binding{Identity: &Identity{Issuer: "https://id.example", Subject: subject}}}
	}
	rules{
		"that has one event": func(s *fixture) {
			change := s.admin(create("zed", "1"))
			s.is([]any{len(change.Events), change.Actor.Identity.Subject, change.Actor.BoundByAdmin}, "[1 1 true]")
		},
		"that leaves no actor behind if the identity is taken": func(s *fixture) {
			s.admin(create("zed", "1"))
			s.refuses(Conflict, AdminID, create("yan", "1"), "bound to")
			s.admin(create("yan", "2"))
		},
		"that never changes an actor who exists": func(s *fixture) {
			s.refuses(Conflict, AdminID, create(" ANA", "1"), "already")
			s.refuses(Conflict, scoped(AdminID, ScopeDirectory), SaveActor{ID: "ana", CreateOnly: new(true)}, "already")
		},
		"that only an admin's full token may take": func(s *fixture) {
			s.refuses(Forbidden, backend(""), create("zed", "1"))
			s.refuses(Forbidden, scoped(AdminID, ScopeDirectory), create("zed", "1"))
		},
		"and so is unbinding": func(s *fixture) {
			s.admin(create("zed", "1"))
			s.is(s.admin(SaveActor{ID: "zed", Name: new("Z")}).Actor.Identity.Subject, "1")
			actor := s.admin(SaveActor{ID: "zed", Binding: &Binding{}}).Actor
			s.is([]any{actor.Identity == nil, actor.WasUnbound}, "[true true]")
		},
	}.run(t, twoOfOps)
}
