package limits

import (
	"sync"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/turns"
)

const (
	// TransferBytes is about how much memory one upload or download uses, whatever the file's size.
	TransferBytes = 128 << 10

	// maxTransfers keeps files to a small part of the memory for requests.
	maxTransfers      = 256
	maxActorTransfers = 64
	maxSpaceTransfers = 64
)

// Transfers counts the uploads and downloads in progress, so that slow clients cannot use up
// the memory for requests, and one actor or space cannot take every place. Its zero value is ready to use.
type Transfers struct {
	mu       sync.Mutex
	total    int
	byCaller map[turns.Caller]int // For each actor, and for each whole space.
}

// Begin counts one more transfer, or refuses it with Unavailable.
func (t *Transfers) Begin(caller turns.Caller) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	limit := maxActorTransfers
	if caller.InSpace() {
		limit = maxSpaceTransfers / 2
	}
	if t.byCaller[caller] >= limit {
		return approval.Refuse(approval.Unavailable, "you have %d uploads and downloads in progress; retry when one has ended", limit)
	}
	if caller.InSpace() && t.byCaller[caller.WholeSpace()] >= maxSpaceTransfers {
		return approval.Refuse(approval.Unavailable, "this space has %d uploads and downloads in progress; retry when one has ended", maxSpaceTransfers)
	}
	if t.total >= maxTransfers {
		return ErrOverloaded
	}
	if t.byCaller == nil {
		t.byCaller = map[turns.Caller]int{}
	}
	t.total++
	count(t.byCaller, caller, 1)
	return nil
}

// End frees the place that Begin took.
func (t *Transfers) End(caller turns.Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total--
	count(t.byCaller, caller, -1)
}
