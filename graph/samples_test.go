package graph_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/testenv"
)

func TestReleaseRestartsReviewAfterARejectionAndShipsOnce(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := setUpRelease(s)
		first := p["dev"].Submit(p["ci"].CreateTask("release", vars{"requestedFor": "dev"}))
		id := first.Text("id")
		p["ana"].Decide(first, "APPROVE")
		p["bob"].Decide(first, "APPROVE")
		draft := p["cy"].Decide(first, "REJECT")
		equal(t, "the step after an objection", draft.Text("step.name"), "draft")

		second := p["dev"].Submit(draft)
		equal(t, "the entry's sequence", second.Int("entry.sequence"), 2)
		p["eli"].MutationRefused("STALE_ENTRY", "recordDecision", approvalInput(first))
		equal(t, "the step with only old approvals from ops", p["cy"].Decide(second, "APPROVE").Text("step.name"), "review")
		now := p["dev"].Task(id, "waitingOn {id} quorum {gates {rules {have}}} decisions {nodes {supersededBy}}")
		equal(t, "approvals that count", words(now, "quorum.gates.3.rules", "have"), "0 1")
		equal(t, "awaited", words(now, "waitingOn", "id"), "ana bob eli")
		equal(t, "the history", now.Texts("decisions.nodes", "supersededBy"), []string{"REWORK", "REWORK", "REWORK", ""})

		p["ana"].Decide(second, "APPROVE")
		deploy := p["bob"].Decide(second, "APPROVE")
		equal(t, "the job", deploy.Text("entry.markers.0.state"), "READY")
		equal(t, "the outcome", runJob(p["deploy-bot"], deploy, 0).Text("outcome"), "APPROVED")
		equal(t, "the way it took", words(p["dev"].Task(id, "entries {nodes {step}}"), "entries.nodes", "step"), "draft review draft review deploy shipped")
		p["dev"].MutationRefused("TASK_CLOSED", "reviseTask", vars{"taskId": id, "title": "Too late"})
	})
}

func TestWorkerThatLostItsLeaseCannotCompleteAndOnlyARetryOffersTheJobAgain(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := setUpRelease(s)
		task := p["dev"].Submit(p["dev"].CreateTask("release"))
		p["ana"].Decide(task, "APPROVE")
		p["bob"].Decide(task, "APPROVE")
		entry, bot := p["cy"].Decide(task, "APPROVE").Text("entry.id"), p["deploy-bot"]
		claim := func() string {
			return words(bot.Mutate("claimJobs", vars{"names": []string{"deploy"}, "operationId": "op"}, "markers {epoch}"), "markers", "epoch")
		}
		report := func(mutation string, epoch int) string {
			return bot.Mutate(mutation, vars{"entryId": entry, "position": 0, "epoch": epoch}, "applied marker {state error}").String()
		}

		equal(t, "the first claim", claim(), "1")
		s.Advance(8 * time.Minute)
		equal(t, "extending in time", report("extendLease", 1), `{"applied":true,"marker":{"error":null,"state":"IN_PROGRESS"}}`)
		s.Advance(8 * time.Minute)
		s.Restart()
		equal(t, "a claim while the lease lasts", claim(), "")
		equal(t, "the job after a restart", bot.Task(task.Text("id"), "entry {markers {state}}").Text("entry.markers.0.state"), "IN_PROGRESS")
		s.Advance(3 * time.Minute)
		equal(t, "completing late", report("completeMarker", 1), `{"applied":false,"marker":{"error":"lease expired","state":"FAILED"}}`)
		equal(t, "a claim after the lapse", claim(), "")

		equal(t, "the retry", p["lena"].Mutate("retryMarker", vars{"entryId": entry, "position": 0}, "marker {state}").Text("marker.state"), "READY")
		equal(t, "a claim after the retry", claim(), "2")
		equal(t, "completing the lost attempt", report("completeMarker", 1), `{"applied":false,"marker":{"error":null,"state":"IN_PROGRESS"}}`)
		equal(t, "completing the new attempt", report("completeMarker", 2), `{"applied":true,"marker":{"error":null,"state":"DONE"}}`)
	})
}

func TestAgentReviewRepeatsUntilTheReviewerApproves(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := actors(s, "dev", "coder", "critic", "lena")
		s.Group("agents", "coder", "critic")
		s.Group("review-agents", "critic")
		s.Group("leads", "lena")
		s.Sample("agent-review")
		task := p["dev"].CreateTask("agent-review")
		p["coder"].MutationRefused("CONFLICT", "submitTask", vars{"entryId": task.Text("entry.id")})
		for _, round := range [][2]string{{"REQUEST_CHANGES", "work"}, {"APPROVE", "sign-off"}} {
			task = p["coder"].Submit(runJob(p["coder"], task, 0))
			task = p["critic"].Decide(runJob(p["critic"], task, 1), round[0])
			equal(t, "the step after "+round[0], task.Text("step.name"), round[1])
		}
		p["coder"].MutationRefused("NOT_SEATED", "recordDecision", approvalInput(task))
		equal(t, "the outcome", p["lena"].Decide(task, "APPROVE").Text("outcome"), "APPROVED")
	})
}

func TestThreeApproversMustAllApprove(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := actors(s, "ana", "bob", "cy", "dev")
		s.Sample("three-approvers")
		task := p["dev"].CreateTask("three-approvers")
		var outcomes []string
		for _, approver := range []string{"ana", "ana", "bob", "cy"} {
			outcomes = append(outcomes, p[approver].Decide(task, "APPROVE").Text("outcome"))
		}
		equal(t, "outcomes", outcomes, []string{"", "", "", "APPROVED"})
	})
}

func TestAgentActionRemindsEscalatesAndExpires(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := actors(s, "agent", "ana", "lena")
		s.Group("on-call", "ana")
		s.Group("leads", "lena")
		s.Sample("agent-action")
		ask := vars{"data": vars{"tool": "shell", "arguments": []string{"ls"}}}
		escalated, ignored := p["agent"].CreateTask("agent-action", ask), p["agent"].CreateTask("agent-action", ask)
		p["lena"].MutationRefused("NOT_FOUND", "recordDecision", approvalInput(escalated))

		s.Advance(31 * time.Minute)
		testenv.Eventually(t, "a lead is asked", func() bool { return p["lena"].Do("{inbox {totalCount}}", nil).Int("inbox.totalCount") == 2 })
		equal(t, "the outcome", p["lena"].Decide(escalated, "APPROVE").Text("outcome"), "APPROVED")

		s.Stop()
		s.Advance(30 * time.Minute)
		s.Restart()
		testenv.Eventually(t, "the other expires", func() bool { return p["agent"].Task(ignored.Text("id"), "outcome").Text("outcome") == "EXPIRED" })
		reminders := p["agent"].Do(`{events(filter: {types: [TASK_REMINDED]}) {nodes {actor {id}}}}`, nil)
		equal(t, "reminders", reminders.Text("events.nodes"), `[{"actor":null},{"actor":null}]`)
	})
}

func TestExpenseIsRoutedByItsAmount(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := actors(s, "lena", "fay")
		dev := s.Actor("dev", vars{"attributes": vars{"manager": "lena"}})
		s.Group("finance", "fay")
		s.Sample("expense")
		for amount, deciders := range map[json.Number]string{"50": "", "50.01": "lena", "1000": "lena", "1000.01": "lena fay"} {
			task := dev.Submit(dev.CreateTask("expense", vars{"data": vars{"amount": amount}}))
			for decider := range strings.FieldsSeq(deciders) {
				task = p[decider].Decide(task, "APPROVE")
			}
			equal(t, "the outcome for "+amount.String(), task.Text("outcome"), "APPROVED")
		}
		for _, data := range []vars{{"amount": "5000"}, {"amount": "5.000,00"}, {}} {
			refusal := dev.MutationRefused("INVALID_INPUT", "createTask", vars{"workflow": "expense", "title": "Claim", "data": data})
			if !strings.Contains(refusal.Message, `"amount"`) {
				t.Errorf("the refusal of %v does not name the field: %s", data, refusal.Message)
			}
		}
	})
}

func TestWorkerFinishesAJobOfATaskThatItCanNoLongerSee(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		bot := s.Actor("bot")
		s.Sample("three-approvers")
		s.Workflow("{name: build, workers: [bot], steps: [{name: build, on_enter: [{job: build}], gates: [{to: done}]}, {name: done, outcome: done}]}")
		task := s.Admin().CreateTask("build")
		entry := task.Text("entry.id")
		bot.Mutate("claimMarker", testenv.Vars{"entryId": entry, "position": 0, "operationId": "one"}, "claimed")
		s.Admin().Mutate("moveTask", testenv.Vars{"taskId": task.Text("id"), "workflow": "three-approvers", "step": "review", "reason": "elsewhere"}, "changed")
		done := bot.Mutate("completeMarker", testenv.Vars{"entryId": entry, "position": 0, "epoch": 1}, "applied marker { state task { title } }")
		if !done.Bool("applied") || done.Text("marker.state") != "DONE" || !done.Null("marker.task") {
			t.Fatal(done)
		}
	})
}
