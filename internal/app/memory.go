package app

import (
	"os"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// heapFloor is how large the collector is led to take the heap to be at least. A
// server's live heap is a few megabytes, so under load it would otherwise collect
// hundreds of times a second.
const heapFloor = 24 << 20

// ballast is never touched, so it takes address space but no memory.
var ballast []byte //nolint:unused // Being reachable is its whole job.

// heapShare is the part of a container's memory at which the collector works
// harder. The rest is for the program itself and SQLite's caches.
const heapShare = 0.75

// paceCollector sets the heap's floor and its ceiling, unless the operator has set GOGC or GOMEMLIMIT.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, heapFloor)
	}
	_, _ = memlimit.Set(memlimit.WithRatio(heapShare)) // With no limit to be read, there is no ceiling.
})
