package cli

import (
	"strings"
	"testing"
)

const windowedWorkflow = `
name: change
steps:
  - name: review
    seats: {approver: [ana]}
    gates: [{to: approved, during: deploys, need: [{role: approver, approvals: 1}]}]
  - {name: approved, outcome: approved}
`

func (r fixture) saveCalendars(file string, flags ...string) *invocation {
	return r.feed("calendars: "+file, "admin", append([]string{"calendar", "save", "-"}, flags...)...)
}

func TestAskWaitsThroughAFreezeAndSaysWhy(t *testing.T) {
	r := newFixture(t)
	r.feed(windowedWorkflow, "admin", "workflow", "apply", "-").exits(1)
	r.saveCalendars("{deploys: {zone: Europe/Berlin}}").exits(0).prints("Saved: calendar deploys, version 1. It is open, with no end.")
	r.apply(windowedWorkflow)
	r.start("ana", "calendar", "close", "deploys", "--until", "2999-01-03", "--reason", "Mine").exits(1).says("admin")
	contains(t, r.ok("admin", "calendar", "close", "Deploys", "--until", "2999-01-03", "--reason", "Year-end freeze"), "closed until Fri 4 Jan 2999 00:00 (Europe/Berlin)")

	run := r.start("ci", "ask", "change", "--title", "Ship", "--wait").says("approver 0/1")
	r.ok("ana", "approve", strings.TrimSpace(run.out.String()))
	run.says(`calendar "deploys" is closed (Year-end freeze) until Fri 4 Jan 2999 00:00 (Europe/Berlin)`)
	contains(t, r.ok("ana", "calendar", "list"), "deploys", "closed until")
	contains(t, r.ok("ci", "tasks"), "at review (held until 2999-01-0")
	r.ok("admin", "calendar", "reopen", "deploys")
	run.exits(0)
}

func TestNothingEndsAFreezeByAccident(t *testing.T) {
	r := newFixture(t)
	const file = "{deploys: {hours: {days: sat-mon, from: 22:00, until: 02:00}, closures: {from: 2998-12-24, until: 2998-12-26, reason: Holidays}}}"
	r.saveCalendars(file).exits(0)
	r.saveCalendars(file).exits(0).prints("Unchanged")
	r.start("admin", "calendar", "reopen", "deploys").exits(1).says("no closure is in force")
	r.start("admin", "calendar", "close", "deploys", "--until", "2020-01-01", "--reason", "Late").exits(1).says("has passed")
	r.start("admin", "calendar", "close", "deploys", "--until", "tomorrow", "--reason", "Vague").exits(1).says("write a date such as")
	r.start("admin", "calendar", "close", "deplois", "--until", "2997-01-01", "--reason", "Typo").exits(1).says("no calendar")
	for _, reason := range []string{"Incident", "Audit"} {
		r.ok("admin", "calendar", "close", "deploys", "--until", "2997-01-01T00:00:00Z", "--reason", reason)
	}

	r.saveCalendars(file).exits(1).says("Incident").says("--drop-closures")
	r.saveCalendars("{deploys: {zone: Asia/Tokyo}}").exits(0).prints("It is closed")
	r.start("admin", "calendar", "reopen", "deploys").exits(1).says("several closures are in force")
	r.ok("admin", "calendar", "reopen", "deploys", "--reason", "Audit")
	r.server.Admin().MutationRefused("CONFLICT", "saveCalendar", map[string]any{"name": "deploys", "expectedVersion": 1, "closures": []any{}})
	shown := r.ok("ana", "calendar", "show", "deploys")
	contains(t, shown, "version 5", "22:00 until 02:00 on saturday, sunday, monday", "Holidays", "Incident")
	equal(t, strings.Contains(shown, "Audit"), false)

	r.saveCalendars(file, "--drop-closures").exits(0)
	equal(t, strings.Contains(r.ok("ana", "calendar", "show", "deploys"), "Incident"), false)
}
