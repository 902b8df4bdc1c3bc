package graph_test

import (
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

const paymentWorkflow = `
name: payment
steps:
  - {name: draft, on_submit: review}
  - name: review
    seats: {approver: ana}
    gates: [{to: draft, need: {role: approver, rejections: 1}}, {to: paid, need: {role: approver, approvals: 1}}]
  - {name: paid, outcome: approved, on_enter: [{job: transfer}]}
`

func titlesFound(c *testenv.Client, filter string) []string {
	return append([]string{}, c.Do(`{tasks(order: OLDEST, filter: {`+filter+`}) {nodes {title}}}`, nil).Texts("tasks.nodes", "title")...)
}

func TestStuckFindsAFailedJobOfAFinalStepButNoCancelledTask(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p, admin := actors(s, "ana", "dev"), s.Admin()
		s.Workflow(paymentWorkflow)
		submit := func(author, title string) testenv.Value {
			return p[author].Submit(p[author].CreateTask("payment", vars{"title": title}))
		}
		unpaid := submit("dev", "Unpaid")
		p["ana"].Decide(unpaid, "APPROVE")
		entry := admin.Task(unpaid.Text("id"), "entry {id}").Text("entry.id")
		admin.Mutate("claimMarker", vars{"entryId": entry, "position": 0, "operationId": "1"}, "__typename")
		admin.Mutate("completeMarker", vars{"entryId": entry, "position": 0, "epoch": 1, "error": "No funds"}, "__typename")
		submit("ana", "Own")
		p["ana"].Mutate("cancelTask", vars{"taskId": submit("ana", "Given up").Text("id")}, "__typename")

		equal(t, "stuck", titlesFound(admin, "stuck: true"), []string{"Unpaid", "Own"})
		equal(t, "stuck, for an author", titlesFound(p["dev"], "stuck: true"), []string{"Unpaid"})
		equal(t, "not stuck", titlesFound(admin, "stuck: false"), []string{"Given up"})
		admin.Mutate("retryMarker", vars{"entryId": entry, "position": 0}, "__typename")
		equal(t, "stuck after a retry", titlesFound(admin, "stuck: true"), []string{"Own"})
	})
}

func TestEachTaskOfAPageHasTheObjectionThatSentItBack(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		p := actors(s, "ana", "dev")
		s.Workflow(paymentWorkflow)
		p["dev"].CreateTask("payment", vars{"title": "New"})
		for _, title := range []string{"First", "Second"} {
			task := p["dev"].Submit(p["dev"].CreateTask("payment", vars{"title": title}))
			p["ana"].Mutate("recordDecision", vars{"entryId": task.Text("entry.id"), "verdict": "REJECT", "comment": "About " + title}, "__typename")
		}
		s.Restart()
		page := p["dev"].Do(`{tasks(order: OLDEST, filter: {submitter: "dev", sentBack: true}) {nodes {sentBack {objections {comment}}}}}`, nil)
		equal(t, "objections", page.Texts("tasks.nodes", "sentBack.objections.0.comment"), []string{"About First", "About Second"})
		equal(t, "drafts", titlesFound(p["dev"], `submitter: "dev", sentBack: false`), []string{"New"})
		equal(t, "for the decider to submit", titlesFound(p["ana"], `submitter: "ana"`), []string{})
	})
}
