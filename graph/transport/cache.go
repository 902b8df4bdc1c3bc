package transport

import (
	"context"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cache keeps the most recently used values within a number of bytes.
type cache[V any] struct {
	capacity int
	sizeOf   func(V) int

	mu      sync.Mutex
	size    int
	entries *simplelru.LRU[string, V]
}

func newCache[V any](capacity int, sizeOf func(V) int) *cache[V] {
	c := &cache[V]{capacity: capacity, sizeOf: sizeOf}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(key string, value V) { // Fails only for a size below 1.
		c.size -= c.cost(key, value)
	})
	return c
}

func (c *cache[V]) cost(key string, value V) int {
	const bookkeeping = 200
	return bookkeeping + len(key) + c.sizeOf(value)
}

// Get implements graphql.Cache.
func (c *cache[V]) Get(_ context.Context, key string) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

// Add implements graphql.Cache. It drops a value so large that it would push out many others.
func (c *cache[V]) Add(_ context.Context, key string, value V) {
	cost := c.cost(key, value)
	if cost > c.capacity/8 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, value)
	for c.size += cost; c.size > c.capacity; {
		c.entries.RemoveOldest()
	}
}
