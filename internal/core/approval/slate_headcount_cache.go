package approval

import (
	"sync"
	"sync/atomic"
)

// maxHeadcountKeyBytes bounds a headcountCache. An entry's memory is in proportion to its key, which names the groups.
const maxHeadcountKeyBytes = 512 << 10

// headcountCache remembers, for a list of group seats, their headcount or that of each. Authors
// can invite any mix of groups, so it starts again when it is full. It is safe for concurrent use.
type headcountCache struct {
	entries  sync.Map
	keyBytes atomic.Int64
}

func (c *headcountCache) load(key string) (any, bool) { return c.entries.Load(key) }

func (c *headcountCache) store(key string, value any) {
	if c.keyBytes.Add(int64(len(key))) > maxHeadcountKeyBytes {
		c.entries.Clear()
		c.keyBytes.Store(int64(len(key)))
	}
	c.entries.Store(key, value)
}
