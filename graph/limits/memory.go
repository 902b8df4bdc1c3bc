package limits

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/turns"
)

// ErrOverloaded refuses a request for which the server has no memory left.
var ErrOverloaded = approval.Refuse(approval.Unavailable, "the server is overloaded and did nothing; retry in a moment")

// smallHold is the most memory that an ordinary request uses.
const smallHold = 256 << 10

// Memory is a budget of bytes shared by the requests in flight. It never makes a request wait.
//
// An actor who already holds more than a sixteenth of it cannot use the last three sixteenths,
// so one actor's flood cannot stop another's requests. A further sixteenth is kept from large
// requests, so that a flood of those, even from many actors, cannot stop decisions.
//
// A space other than the default one counts as one actor in this, and never gets more than half. Its
// own actors share that half by the same rules.
type Memory struct {
	size int

	mu       sync.Mutex
	used     int
	byCaller map[turns.Caller]int // For each actor, and for each whole space.
}

// NewMemory returns a budget of the given number of bytes.
func NewMemory(bytes int) *Memory { return &Memory{size: bytes, byCaller: map[turns.Caller]int{}} }

// Hold is HoldFor a caller who is not known yet.
func (m *Memory) Hold() *Hold { return &Hold{memory: m} }

// HoldFor returns an empty share of the budget for one request of a caller.
func (m *Memory) HoldFor(caller turns.Caller) *Hold { return &Hold{memory: m, caller: caller} }

// Hold is one request's share of a Memory. It is safe for concurrent use.
type Hold struct {
	memory *Memory // Its lock guards the other fields.
	caller turns.Caller
	bytes  int
}

// Assign gives the share to a caller. If that caller has no room for it, the share is
// released and the error is ErrOverloaded.
func (h *Hold) Assign(caller turns.Caller) error {
	h.memory.mu.Lock()
	defer h.memory.mu.Unlock()
	bytes := h.bytes
	h.add(-bytes)
	h.caller = caller
	return h.grow(bytes)
}

// Grow adds to the share, or returns ErrOverloaded.
func (h *Hold) Grow(bytes int) error {
	h.memory.mu.Lock()
	defer h.memory.mu.Unlock()
	return h.grow(bytes)
}

func (h *Hold) grow(bytes int) error {
	if bytes > 0 && !h.hasRoom(bytes) {
		return ErrOverloaded
	}
	h.add(bytes)
	return nil
}

func (h *Hold) hasRoom(bytes int) bool {
	m := h.memory
	fits := func(size, used, own int) bool {
		ceiling, sixteenth := size, size/16
		if h.bytes+bytes > smallHold {
			ceiling -= sixteenth
		}
		if own+bytes > max(sixteenth, smallHold) {
			ceiling -= 3 * sixteenth
		}
		return used+bytes <= ceiling
	}
	if !h.caller.InSpace() {
		return fits(m.size, m.used, m.byCaller[h.caller])
	}
	ofSpace := m.byCaller[h.caller.WholeSpace()]
	return fits(m.size, m.used, ofSpace) && fits(m.size/2, ofSpace, m.byCaller[h.caller])
}

func (h *Hold) add(bytes int) {
	if bytes == 0 {
		return
	}
	h.bytes += bytes
	h.memory.used += bytes
	count(h.memory.byCaller, h.caller, bytes)
}

// count adds to the total of a caller, and to that of their space. It keeps no zeros.
func count(totals map[turns.Caller]int, caller turns.Caller, amount int) {
	add := func(key turns.Caller) {
		if totals[key] += amount; totals[key] == 0 {
			delete(totals, key)
		}
	}
	add(caller)
	if caller.InSpace() {
		add(caller.WholeSpace())
	}
}

// Release gives the whole share back. The Hold can then grow again.
func (h *Hold) Release() {
	h.memory.mu.Lock()
	defer h.memory.mu.Unlock()
	h.add(-h.bytes)
}

// Bytes is the size of the share.
func (h *Hold) Bytes() int {
	h.memory.mu.Lock()
	defer h.memory.mu.Unlock()
	return h.bytes
}

// Move returns a new Hold that takes over the whole share.
func (h *Hold) Move() *Hold {
	h.memory.mu.Lock()
	defer h.memory.mu.Unlock()
	next := *h
	h.bytes = 0
	return &next
}

// ReadAll reads a request of at most MaxRequestBytes. The share grows as bytes
// arrive, so announcing a large request and then stalling uses almost no memory.
func (h *Hold) ReadAll(r io.Reader) ([]byte, error) {
	var data []byte
	for {
		if len(data) == cap(data) {
			more := min(max(len(data), 1024), MaxRequestBytes+1-len(data))
			if err := h.Grow(more); err != nil {
				return nil, err
			}
			data = slices.Grow(data, more)
		}
		n, err := r.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case len(data) > MaxRequestBytes:
			return nil, ErrTooLarge
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return nil, err
		}
	}
}
