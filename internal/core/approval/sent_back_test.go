package approval_test

import (
	"testing"
	"time"

	. "github.com/quorate/quorate/internal/core/approval"
)

func (s *fixture) sentBack() *SentBack { return s.Directory.SentBack(s.task()) }

func (s *fixture) submitters() (found []string) {
	for _, actor := range []string{"ava", "dee", "ana", AdminID} {
		if s.Directory.IsSubmitter(s.task(), actor) {
			found = append(found, actor)
		}
	}
	return found
}

func TestSendingBack(t *testing.T) {
	reject := func(s *fixture) *Decision {
		s.do("ava", s.submission())
		return s.decide("ana", Reject)
	}
	rules{
		"a new draft was not sent back": func(s *fixture) {
			s.is([]any{s.sentBack() == nil, s.submitters()}, "[true [ava]]")
		},
		"names the objection until the task is submitted again": func(s *fixture) {
			objection := reject(s)
			s.do("ava", s.revision())
			back := s.sentBack()
			s.is([]any{back.From, back.Cause, back.Revision, back.Objections}, []any{"review", CauseGate, 1, []string{objection.ID}})
			s.do("ava", s.submission())
			s.is([]any{s.task().SentBack == nil, s.submitters()}, "[true []]")
		},
		"names only the objection of the latest round": func(s *fixture) {
			reject(s)
			second := reject(s)
			s.is(s.sentBack().Objections, second.ID)
		},
		"ends when the task is cancelled": func(s *fixture) {
			reject(s)
			s.do("ava", s.cancellation())
			s.is([]any{s.sentBack() == nil, s.submitters()}, "[true []]")
		},
		"names a manager": func(s *fixture) {
			s.do("ava", s.submission())
			s.do("mia", s.move("draft"))
			s.is([]any{s.sentBack().By, *s.sentBack().Reason, s.sentBack().Objections}, []any{"mia", s.move("draft").Reason, "[]"})
		},
		"can be done by a timer": func(s *fixture) {
			s.start(flow(draft, review("approver: ana", one, "timers: [{after: 1h, to: draft}]")))
			s.do("ava", s.submission())
			s.wait(time.Hour)
			s.is(s.sentBack().Cause, CauseTimer)
		},
		"keeps the objection through an automatic step": func(s *fixture) {
			s.start(flow(draft, gatedStep("review", "approved", "tidy"), "name: tidy, gates: [{to: draft}]"))
			objection := reject(s)
			s.is(s.sentBack().Objections, objection.ID)
		},
		"is not what an approval does, even the second time": func(s *fixture) {
			s.start(flow(gatedStep("plan", "work", "rejected"), "name: work, runner: dee, on_submit: review", gatedStep("review", "approved", "work")))
			for range 2 {
				s.approve("ana")
				s.is([]any{s.sentBack() == nil, s.submitters()}, "[true [dee]]")
				s.do("dee", s.submission())
				s.decide("bob", Reject)
				s.is([]any{s.sentBack().From, s.submitters()}, "[review [dee]]")
				s.do("ava", s.revision())
			}
		},
		"is found in the events of a task of format 3": func(s *fixture) {
			objection := reject(s)
			s.ForgetPath(s.id)
			s.do("ava", s.comment())
			s.is(s.sentBack().Objections, objection.ID)
		},
	}.run(t, flow(draft, gatedStep("review", "approved", "draft")))
}
