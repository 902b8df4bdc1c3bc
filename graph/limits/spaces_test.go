package limits

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/service/turns"
)

// callerNamed reads "ana" or "ana@space".
func callerNamed(name string) turns.Caller {
	actor, space, _ := strings.Cut(name, "@")
	return turns.Caller{Space: space, Actor: actor}
}

func TestSpaceGetsHalfOfTheMemoryAtMost(t *testing.T) {
	memory := NewMemory(192 << 20)
	total := fill(memory, "ana@acme", 64<<10)
	if total != 78<<20 {
		t.Errorf("one actor got %d bytes", total)
	}
	for i := range 1000 {
		total += fill(memory, fmt.Sprint(i, "@acme"), 64<<10)
	}
	if total != 96<<20 {
		t.Errorf("the space got %d bytes", total)
	}
	for i := range 1000 {
		fill(memory, fmt.Sprint(i, "@second"), 64<<10)
	}
	expect(t, memory.HoldFor(callerNamed("ana@third")).Grow(12<<20), "")
	expect(t, memory.HoldFor(callerNamed("ana")).Grow(12<<20), "")
}

func TestSpaceGetsAPartOfTheTransfers(t *testing.T) {
	var transfers Transfers
	var begun []turns.Caller
	for i := range 1000 {
		if caller := callerNamed(fmt.Sprint(i/100, "@acme")); transfers.Begin(caller) == nil {
			begun = append(begun, caller)
		}
	}
	if len(begun) != maxSpaceTransfers || begun[0] == begun[len(begun)-1] {
		t.Errorf("the space began %d transfers: %v", len(begun), begun)
	}
	for _, other := range []turns.Caller{callerNamed("0"), callerNamed("0@other")} {
		expect(t, transfers.Begin(other), "")
		begun = append(begun, other)
	}
	for _, caller := range begun {
		transfers.End(caller)
	}
	if transfers.total != 0 || len(transfers.byCaller) != 0 {
		t.Errorf("still counted: %v", transfers.byCaller)
	}
}
