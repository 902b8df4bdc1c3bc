package approval_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
	"github.com/quorate/quorate/internal/core/calendar"
)

// effects describes what approving, requesting changes, rejecting and abstaining would do in an actor's first ballot.
func (s *fixture) effects(who string) string {
	s.t.Helper()
	v := s.viewer(who)
	effects, err := v.VerdictEffects(s.task(), v.Ballots(s.task())[0])
	if err != nil {
		s.t.Fatal(err)
	}
	var words []string
	for _, effect := range effects {
		word := string(effect.Kind)
		if effect.Step != nil {
			word += " " + effect.Step.Name
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

func TestVerdictEffects(t *testing.T) {
	const (
		sendBack = "{to: draft, need: [{role: approver, change_requests: 1}]}, "
		reject   = "{to: rejected, need: [{role: approver, rejections: 1}]}, "
		approve  = "{to: approved, need: [" + two + "]}"
		toRoute  = "name: review, seats: {approver: ana}, gates: [{to: route, need: [" + one + "]}]"
	)
	route := func(condition string) string {
		return "name: route, seats: {approver: bob}, gates: [{to: approved, if: '" + condition + "'}, {to: approved, need: [" + one + "]}]"
	}
	rules{
		"a request for changes can meet a gate for rejections": func(s *fixture) {
			s.start(flow("name: review, seats: {approver: group:ops}, gates: [" + reject + approve + "]"))
			s.is(s.effects("ana"), "RECORDED, CLOSES rejected, CLOSES rejected, RECORDED")
			s.approve("bob")
			s.is(s.effects("ana"), "CLOSES approved, CLOSES rejected, CLOSES rejected, RECORDED")
			s.is(s.effects("bob"), "RECORDED, CLOSES rejected, CLOSES rejected, RECORDED")
		},
		"an earlier gate sends it back": func(s *fixture) {
			s.start(flow(draft, "name: review, seats: {approver: group:ops}, gates: ["+sendBack+reject+approve+"]"))
			s.do("ava", s.submission())
			s.is(s.effects("ana"), "RECORDED, SENDS_BACK draft, CLOSES rejected, RECORDED")
		},
		"gates that open at once are followed": func(s *fixture) {
			s.start(flow(toRoute, route("data.small")), `{"small":true}`)
			s.is(s.effects("ana"), "CLOSES approved, RECORDED, RECORDED, RECORDED")
			s.start(flow(toRoute, route("data.small")), `{"small":false}`)
			s.is(s.effects("ana"), "MOVES route, RECORDED, RECORDED, RECORDED")
		},
		"the author's attributes are not revealed": func(s *fixture) {
			for attributes, toAuditor := range map[string]string{`{"trusted":true}`: "CLOSES approved", `{"trusted":false}`: "MOVES route"} {
				s.admin(SaveActor{ID: "ava", Attributes: []byte(attributes)})
				s.start(flow(toRoute, route("author.attributes.trusted")))
				s.do("mia", s.seat("approver", "aud"))
				s.is(s.effects("ana"), "MAY_CLOSE route, RECORDED, RECORDED, RECORDED")
				s.is(s.effects("aud"), toAuditor+", RECORDED, RECORDED, RECORDED")
			}
		},
		"answers that are still to be given leave it open": func(s *fixture) {
			s.start(flow(toRoute+", answers: {safe: {type: boolean, default: false}}", route("answers.review.safe")))
			s.is(s.effects("ana"), "MAY_CLOSE route, RECORDED, RECORDED, RECORDED")
		},
		"a deadline has passed": func(s *fixture) {
			s.start(flow(review("approver: ana", one, "timers: [{after: 1h, to: rejected}]")))
			s.Now = s.Now.Add(2 * time.Hour)
			s.is(s.effects("ana"), "")
		},
		"a calendar holds the gate": func(s *fixture) {
			s.admin(SaveCalendar{Name: "freeze", Closures: []calendar.Closure{{From: "2000-01-01", Until: "2999-12-31"}}})
			s.start(flow("name: review, seats: {approver: ana}, gates: [{to: approved, during: freeze, need: [" + one + "]}]"))
			s.is(s.effects("ana"), "HELD, RECORDED, RECORDED, RECORDED")
		},
	}.run(t, "")
}

func TestAVerdictDoesWhatItsEffectSaid(t *testing.T) {
	seen := map[EffectKind]int{}
	approvaltest.Check(t, 60, func(t *rapid.T) {
		w := NewWorld(startTime)
		play(t, w, func(call approvaltest.Call) {
			effect, before := effectOf(t, w, call)
			_, err := perform(w, call)
			if effect == nil || err != nil {
				return
			}
			seen[effect.Kind]++
			after := w.Task(before.ID)
			moved := after.Entry.ID != before.Entry.ID
			if moved != (effect.Step != nil) || effect.Kind != EffectMayClose && after.Outcome != effect.Outcome {
				t.Fatalf("%s was to give %s %s, but the task went from %s to %s", effect.Verdict, effect.Kind, effect.Outcome, asJSON(before.Entry), asJSON(after.Entry))
			}
		})
	})
	if !t.Failed() && (seen[EffectRecorded] == 0 || seen[EffectCloses] == 0) {
		t.Errorf("the runs reached only %v", seen)
	}
}

// effectOf returns the effect of a call that is a decision in the actor's only ballot, and the task before it.
func effectOf(t *rapid.T, w *World, call approvaltest.Call) (*VerdictEffect, *Task) {
	decision, ok := call.Command.(RecordDecision)
	if !ok {
		return nil, nil
	}
	task, v := w.Task(decision.Target()), w.Directory.Viewer(As(call.Actor), w.Now)
	if task == nil || task.Entry.ID != decision.EntryID || len(v.Ballots(task)) != 1 {
		return nil, nil
	}
	stored := asJSON(task)
	effects, err := v.VerdictEffects(task, v.Ballots(task)[0])
	if err != nil || asJSON(task) != stored {
		t.Fatalf("the trial failed or changed the task: %v", err)
	}
	for _, effect := range effects {
		if effect.Verdict == decision.Verdict {
			return effect, task
		}
	}
	return nil, nil
}
