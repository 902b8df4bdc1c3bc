package eventlog

import (
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/collections"
)

// taskCacheBytes limits the open tasks that the committer keeps, so that a series of commands on a task reads it once.
const taskCacheBytes = 16 << 20

// spaceTaskCacheBytes takes its place in a space other than the default one.
const spaceTaskCacheBytes = 2 << 20

// cachedTask is a task with an estimate of its size.
type cachedTask struct {
	task  *approval.Task
	bytes int
}

// newTaskCache returns a cache of tasks by number.
func newTaskCache(bytes int) collections.Cache[int64, cachedTask] {
	return collections.NewCache(bytes, func(_ int64, c cachedTask) int { return c.bytes })
}

// bytesOutsideState estimates the bytes of a task that its stored state leaves out.
func bytesOutsideState(t *approval.Task) int {
	const decisionSize = 500
	size := len(t.Title) + len(t.Body) + len(t.Data)
	for _, d := range t.Decisions {
		size += decisionSize
		for _, text := range []*string{d.Note, d.Comment} {
			if text != nil {
				size += len(*text)
			}
		}
	}
	return size
}
