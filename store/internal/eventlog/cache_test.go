package eventlog

import (
	"runtime"
	"testing"

	"github.com/quorate/quorate/internal/core/approval"
)

func TestTaskCacheIsBoundedAndNeverReturnsAnOlderState(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	cache := newTaskCache(taskCacheBytes)
	latest := map[int64]*approval.Task{}
	sizes := []int{1 << 10, 1 << 20, 1 << 16, 2 * taskCacheBytes, 1 << 18}
	hits := 0
	for i := range 20_000 {
		num := int64(i * i % 199)
		if cached, found := cache.GetIfPresent(num); found {
			hits++
			if cached.task != latest[num] {
				t.Fatalf("step %d returned an older state of task %d", i, num)
			}
		}
		switch {
		case i%1000 == 999:
			cache.InvalidateAll()
			clear(latest)
		case i%7 == 0:
			cache.Invalidate(num)
			delete(latest, num)
		default:
			latest[num] = &approval.Task{}
			cache.Set(num, cachedTask{task: latest[num], bytes: sizes[i%len(sizes)]})
		}
		if runtime.NumGoroutine() > goroutines {
			t.Fatal("the cache started a goroutine")
		}
		if size := cache.WeightedSize(); size > taskCacheBytes {
			t.Fatalf("the cache holds %d bytes", size)
		}
	}
	if hits == 0 {
		t.Fatal("the cache kept nothing")
	}
}
