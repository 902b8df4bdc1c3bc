package turns

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

// crowd starts work that keeps its turn until it is told to end.
type crowd struct {
	*testing.T
	table   *Table
	started []string
	end     map[string]chan struct{}
}

func withCrowd(t *testing.T, test func(*crowd)) {
	synctest.Test(t, func(t *testing.T) {
		c := &crowd{T: t, table: New(2, 1), end: map[string]chan struct{}{}}
		test(c)
		for name := range c.end {
			c.finish(name)
		}
		if len(c.table.queues) > 0 {
			t.Errorf("idle actors are remembered: %v", c.table.queues)
		}
	})
}

// callerNamed reads "ana" or "ana@space".
func callerNamed(name string) Caller {
	actor, space, _ := strings.Cut(name, "@")
	return Caller{Space: space, Actor: actor}
}

func (c *crowd) start(actor, name string, first func(context.Context)) {
	end := make(chan struct{})
	c.end[name] = end
	go func() {
		_ = Run(c.table.For(c.Context(), callerNamed(actor)), func(ctx context.Context) error {
			c.started = append(c.started, name)
			if first != nil {
				first(ctx)
			}
			<-end
			return nil
		})
	}()
	synctest.Wait()
}

func (c *crowd) finish(name string) {
	close(c.end[name])
	delete(c.end, name)
	synctest.Wait()
}

func (c *crowd) expectStarted(want ...string) {
	c.Helper()
	if !slices.Equal(c.started, want) {
		c.Errorf("started %v, want %v", c.started, want)
	}
}

func TestWorkWaitsInOrderAndOnlyForItsOwnActor(t *testing.T) {
	withCrowd(t, func(c *crowd) {
		for _, name := range []string{"a", "b", "c", "d"} {
			c.start("ana", name, nil)
		}
		c.start("bob", "other", nil)
		c.expectStarted("a", "b", "other")
		c.finish("b")
		c.expectStarted("a", "b", "other", "c")
	})
}

func TestCostlyWorkLowersTheLimit(t *testing.T) {
	withCrowd(t, func(c *crowd) {
		c.start("ana", "costly", MarkCostly)
		c.start("ana", "b", nil)
		c.start("ana", "c", nil)
		c.expectStarted("costly")
		c.finish("costly")
		c.expectStarted("costly", "b")
	})
}

func TestPausedWorkLetsOtherWorkRun(t *testing.T) {
	withCrowd(t, func(c *crowd) {
		woken := make(chan struct{})
		c.start("ana", "a", nil)
		c.start("ana", "paused", func(ctx context.Context) {
			resume := Pause(ctx)
			<-woken
			resume()
			_ = Run(ctx, func(context.Context) error { // It goes on in the same turn.
				c.started = append(c.started, "resumed")
				return nil
			})
		})
		c.start("ana", "b", nil)
		close(woken)
		synctest.Wait()
		c.expectStarted("a", "paused", "b")
		c.finish("a")
		c.expectStarted("a", "paused", "b", "resumed")
	})
}

func TestCancelledWorkLeavesTheQueue(t *testing.T) {
	withCrowd(t, func(c *crowd) {
		c.start("ana", "a", MarkCostly)
		ctx, cancel := context.WithCancel(c.table.For(c.Context(), callerNamed("ana")))
		cancel()
		if err := Run(ctx, func(context.Context) error { return nil }); !errors.Is(err, context.Canceled) {
			c.Errorf("got %v", err)
		}
		c.start("ana", "b", nil)
		c.finish("a")
		c.expectStarted("a", "b")
	})
}
