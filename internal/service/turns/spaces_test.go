package turns

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestSpaceHasTheTurnsOfOneActor(t *testing.T) {
	withCrowd(t, func(c *crowd) {
		for _, name := range []string{"a", "b", "c", "d"} {
			c.start("ana@acme", name, nil)
		}
		c.start("bob@acme", "colleague", nil)
		c.start("ana@other", "other", nil)
		c.start("ana", "default", nil)
		c.expectStarted("a", "b", "other", "default")
		c.finish("a")
		c.expectStarted("a", "b", "other", "default", "colleague")
	})
}

func TestCostlyWorkLowersTheLimitOfItsSpace(t *testing.T) {
	withCrowd(t, func(c *crowd) {
		c.start("ana@acme", "costly", MarkCostly)
		c.start("bob@acme", "colleague", nil)
		c.expectStarted("costly")
		c.finish("costly")
		c.expectStarted("costly", "colleague")
	})
}

// flood has callers repeat work of 10 ms for a second, on a simulated clock. It returns how
// much work was done, and how much ran at once at most.
func flood(t *testing.T, space string, callers int, contended bool) (done, mostAtOnce int64) {
	synctest.Test(t, func(t *testing.T) {
		pace := NewPace(4)
		if contended {
			pace.Notice("neighbor")
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second-time.Millisecond)
		defer cancel()
		var running, count atomic.Int64
		for i := range callers {
			go func() {
				for ctx.Err() == nil {
					leave, err := pace.Enter(ctx, Caller{Space: space, Actor: fmt.Sprint(i)})
					if err != nil {
						return
					}
					running.Add(1)
					time.Sleep(10 * time.Millisecond)
					running.Add(-1)
					count.Add(1)
					leave()
				}
			}()
		}
		time.Sleep(time.Millisecond / 2)
		for range 2000 {
			mostAtOnce = max(mostAtOnce, running.Load())
			time.Sleep(time.Millisecond)
		}
		synctest.Wait()
		if done = count.Load(); len(pace.lines)+len(pace.actors.queues) > 0 {
			t.Errorf("idle spaces are remembered: %v, %v", pace.lines, pace.actors.queues)
		}
	})
	return done, mostAtOnce
}

func TestOnlyAFloodedSpaceWithNeighborsIsPaced(t *testing.T) {
	for _, c := range []struct {
		name, space  string
		callers      int
		contended    bool
		done, atOnce int64
	}{
		{"flooded", "acme", 40, true, 34 * 8, 8},
		{"a few callers", "acme", 4, true, 100 * 4, 4},
		{"alone", "acme", 40, false, 100 * 40, 40},
		{"the default space", "", 40, true, 100 * 40, 40},
	} {
		if done, atOnce := flood(t, c.space, c.callers, c.contended); done != c.done || atOnce != c.atOnce {
			t.Errorf("%s: did %d with %d at once, want %d with %d", c.name, done, atOnce, c.done, c.atOnce)
		}
	}
}
