package app

import (
	"os"
	"sync"
)

// heapFloor is how large the collector is led to take the heap to be at least. A
// server's live heap is a few megabytes, so under load it would otherwise collect
// hundreds of times a second.
const heapFloor = 24 << 20

// ballast is never touched, so it takes address space but no memory.
var ballast []byte //nolint:unused // Being reachable is its whole job.

// paceCollector sets the heap's floor, unless the operator has set GOGC.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, heapFloor)
	}
})
