package approval

import "strings"

// A blocker's message ends with its remedy, after the last semicolon. The remedies that change seats
// are written with these words, so they can be told from any stored blocker.
const (
	canExcuse = "a manager can excuse them"
	seatMore  = "seat more"
)

// CanExcuse reports whether excusing the blocker's holders is part of its remedy.
func (b Blocker) CanExcuse() bool { return b.remedyHas(canExcuse) }

// NeedsMoreSeats reports whether seating more people is part of the blocker's remedy.
func (b Blocker) NeedsMoreSeats() bool { return b.remedyHas(seatMore) }

func (b Blocker) remedyHas(words string) bool {
	remedy := b.Message[strings.LastIndex(b.Message, ";")+1:]
	return (b.Code == TooFewSeated || b.Code == NobodyLeft) && strings.Contains(remedy, words)
}
