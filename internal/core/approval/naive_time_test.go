package approval_test

import (
	"slices"
	"strings"
	"time"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/calendar"
)

// tick divides every time in a generated calendar or run.
const tick = 10 * time.Minute

// isOpen reads a calendar by comparing texts. Generated hours are the same on every day.
func isOpen(c *Calendar, at time.Time) bool {
	stamp, clock := at.UTC().Format(time.RFC3339), at.In(c.Location()).Format("15:04")
	if slices.ContainsFunc(c.Closures, func(closure calendar.Closure) bool { return closure.From <= stamp && stamp < closure.Until }) {
		return false
	}
	return len(c.Hours) == 0 || slices.ContainsFunc(c.Hours, func(h calendar.Hours) bool {
		if h.Until < h.From {
			return clock >= h.From || clock < h.Until
		}
		return clock >= h.From && clock < h.Until
	})
}

// startTimers notes when each timer of a new entry is due.
func (n naive) startTimers() {
	created := n.now
	for _, entry := range n.entries {
		if entry.began.Before(created) {
			created = entry.began
		}
	}
	for _, timer := range n.step().Timers {
		due := n.now
		for left := timer.After; left > 0; due = due.Add(tick) {
			if timer.Calendar == "" || isOpen(n.dir.Calendar(timer.Calendar), due) {
				left -= tick
			}
		}
		if timer.At != nil {
			var err error
			if due, err = timer.At(Facts{Data: n.data, CreatedAt: created, EnteredAt: n.now}); err != nil {
				due, n.entry.timerFailed = time.Time{}, true
			}
		}
		n.entry.due = append(n.entry.due, due)
	}
}

// deadline returns the timer that is due to move the task, or nil.
func (n naive) deadline() *Timer {
	var first *Timer
	limit := n.now.Add(time.Nanosecond)
	for i, timer := range n.step().Timers {
		if due := n.entry.due[i]; timer.To != "" && !n.entry.ended && !due.IsZero() && due.Before(limit) {
			first, limit = &timer, due
		}
	}
	return first
}

// opens returns the step to which a gate moves the task now, or "".
func (n naive) opens() string {
	gate, _ := n.followGates()
	return gate.To
}

// followGates returns the gate that the task takes now, or else the calendars that hold it.
func (n naive) followGates() (taken Gate, holding []*Calendar) {
	if n.entry.ended || n.entry.timerFailed || slices.ContainsFunc(n.entry.markers, func(m Marker) bool { return m.State != Finished }) {
		return Gate{}, nil
	}
	for _, gate := range n.step().Gates {
		g, failed := n.gate(gate, n.standing())
		if failed && holding == nil {
			return Gate{}, nil
		}
		metWithoutObjections, _ := n.gate(gate, slices.DeleteFunc(slices.Clone(n.standing()), objects))
		byObjections := !metWithoutObjections.Met && slices.ContainsFunc(g.Rules, func(r RuleState) bool {
			return r.Applies && r.Need > 0 && (r.Counts == Rejections || r.Counts == ChangeRequests)
		})
		if failed || !g.Met || holding != nil && !byObjections {
			continue
		}
		if gate.During == "" || isOpen(n.dir.Calendar(gate.During), n.now) {
			return gate, nil
		}
		holding = append(holding, n.dir.Calendar(gate.During))
	}
	return Gate{}, holding
}

// sameHold checks that a held task says so, and says when its calendar opens.
func (c *checker) sameHold(n naive, task *Task) {
	if n.entry.ended {
		return
	}
	var got, want []string
	_, holding := n.followGates()
	for _, closed := range holding {
		opens := "never"
		for at := n.now; at.Before(n.now.AddDate(0, 0, 2)) && opens == "never"; at = at.Add(tick) {
			if isOpen(closed, at) {
				opens = asJSON(at)
			}
		}
		want = append(want, opens)
	}
	for _, b := range task.Entry.Quorum.Blockers {
		if b.Code == OutsideWindow {
			got = append(got, strings.Replace(asJSON(b.Until), "null", "never", 1))
		}
	}
	c.same(promise2, "the end of each hold", got, want)
	if want != nil {
		c.same(viewed, "whether a held task is stuck", task.Entry.Quorum.Status == Stuck, want[0] == "never")
	}
}
