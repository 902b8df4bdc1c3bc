package app

import "testing"

func TestOnlyManyGoroutinesOnASmallHeapSlowTheCollector(t *testing.T) {
	for name, c := range map[string]struct {
		live, goroutines uint64
		want             int
	}{
		"an idle server":           {minHeap + 3<<20, 20, 100},
		"no collection yet":        {0, 20, 100},
		"1,000 subscribers":        {44 << 20, 2000, 275},
		"a heap that is large":     {200 << 20, 20_000, 100},
		"a flood on a small heap":  {32 << 20, 1_000_000, 400},
		"large data and few calls": {100 << 20, 100, 100},
	} {
		if got := gcPercent(c.live, c.goroutines); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
