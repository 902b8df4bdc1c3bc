package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// minHeap is the smallest heap size that the garbage collector sees. A server has only a few megabytes
// of live data, so without a minimum it would collect hundreds of times per second under load.
const minHeap = 24 << 20

// ballast makes the heap look larger. It is never read or written, so it uses address space but no
// memory.
var ballast []byte //nolint:unused // It only has to stay reachable.

// heapShare is the share of a container's memory at which the garbage collector starts to run more
// often. The rest is for the program's code and SQLite's caches.
const heapShare = 0.75

// tuneGC sets a minimum and a maximum heap size, unless the operator has set GOGC or GOMEMLIMIT.
var tuneGC = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, minHeap)
		paceGC(defaultGCPercent)
	}
	_, _ = memlimit.Set(memlimit.WithRatio(heapShare)) // If the container has no limit, the heap has no maximum.
})

// Every collection scans the stacks and state of all open sockets, although they make no garbage. With
// 1,000 quiet subscribers it takes seven times as long as with none. So each goroutine allows some more
// garbage between two collections, up to a limit. The heap's maximum still applies.
const (
	garbagePerGoroutine = 64 << 10
	maxGarbage          = 128 << 20

	defaultGCPercent = 100
	gcPercentStep    = 25 // Changing the percentage pauses the program, so small changes are left out.
)

// gcPercent returns the GOGC that suits the bytes of live data and the number of goroutines.
func gcPercent(live, goroutines uint64) int {
	garbage := min(minHeap+goroutines*garbagePerGoroutine, maxGarbage)
	percent := int(100 * garbage / max(live, minHeap)) //nolint:gosec // It is at most a few hundred.
	return max(defaultGCPercent, percent-percent%gcPercentStep)
}

// paceGC sets GOGC after the next collection, and after each one that follows. current is its value.
func paceGC(current int) {
	// A value with a pointer never shares its memory with others, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(current int) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/sched/goroutines:goroutines"}}
		metrics.Read(samples)
		percent := gcPercent(samples[0].Value.Uint64(), samples[1].Value.Uint64())
		if percent != current {
			debug.SetGCPercent(percent)
		}
		paceGC(percent)
	}, current)
}
