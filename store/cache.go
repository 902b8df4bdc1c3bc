package store

import "sync"

// cache keeps what was used lately, within twice a given weight. It has two
// generations and drops the older whole, which costs a hit no bookkeeping.
type cache[K comparable, V any] struct {
	mu           sync.Mutex
	limit        int
	weight       int
	newer, older map[K]weighed[V]
}

type weighed[V any] struct {
	value  V
	weight int
}

func newCache[K comparable, V any](limit int) *cache[K, V] {
	return &cache[K, V]{limit: limit, newer: map[K]weighed[V]{}}
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	item, ok := c.newer[key]
	if !ok {
		if item, ok = c.older[key]; ok {
			c.add(key, item)
		}
	}
	return item.value, ok
}

func (c *cache[K, V]) put(key K, value V, weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, weighed[V]{value, weight})
}

func (c *cache[K, V]) add(key K, item weighed[V]) {
	c.drop(key)
	if c.weight+item.weight > c.limit {
		c.newer, c.older, c.weight = map[K]weighed[V]{}, c.newer, 0
	}
	c.newer[key] = item
	c.weight += item.weight
}

func (c *cache[K, V]) remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(key)
}

func (c *cache[K, V]) drop(key K) {
	c.weight -= c.newer[key].weight
	delete(c.newer, key)
	delete(c.older, key)
}

func (c *cache[K, V]) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.newer, c.older, c.weight = map[K]weighed[V]{}, nil, 0
}
