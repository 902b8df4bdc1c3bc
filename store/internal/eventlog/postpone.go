package eventlog

import (
	"context"
	"sync"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
)

// A workflow's expressions can take many seconds in all, so costly ones are evaluated outside the write
// lock. A request that meets them is postponed: it leaves the batch, its expressions are evaluated, and it
// queues again. It then runs from the start, and uses only the results whose facts are still the same.

const (
	// evaluationBudget is how long a request may evaluate expressions under the lock before it is postponed.
	evaluationBudget = 2 * time.Millisecond
	// maxPostponed ends a request whose task keeps changing. It allows one round for each step and check of a workflow.
	maxPostponed = 400
)

var errKeepsChanging = approval.Refuse(approval.Unavailable,
	"the task kept changing while its conditions were evaluated and nothing was changed; try again")

// applyRule runs a rule for the current request. If it returns approval.ErrPostponed, the
// request can pass that on to be run again later, or go on without the rule's change.
func (b *Batch) applyRule(rule func(approval.Env) (*approval.Change, error)) (*approval.Change, error) {
	r := b.turns.current
	if r.evaluations.Allow == nil {
		r.evaluations.Allow = r.evaluateIfQuick
	}
	return r.evaluations.Run(b.Env(), rule)
}

func (r *Request) evaluateIfQuick(evaluate func()) bool {
	if r.evaluating >= evaluationBudget {
		return false
	}
	began := time.Now()
	evaluate()
	r.evaluating += time.Since(began)
	return true
}

// evaluator evaluates the expressions of postponed requests, on a limited number of cores.
type evaluator struct {
	cores   chan struct{} // It holds a value for each evaluation in progress.
	closing context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

func newEvaluator(cores int) *evaluator {
	e := &evaluator{cores: make(chan struct{}, cores)}
	e.closing, e.stop = context.WithCancel(context.Background())
	return e
}

func (e *evaluator) close() {
	e.stop()
	e.running.Wait()
}

// postpone evaluates a request's expressions in a goroutine of its own, and then queues it again.
func (c *committer) postpone(r *Request) {
	if r.postponed++; r.postponed > maxPostponed {
		r.answer(errKeepsChanging)
		return
	}
	c.evaluator.running.Go(func() {
		if err := c.evaluator.evaluate(r); err != nil {
			r.answer(err)
			return
		}
		c.submit(r)
	})
}

// evaluate serves one request of each sender at a time, and senders take turns after every expression.
func (e *evaluator) evaluate(r *Request) (err error) {
	defer recoverAsError(&err)
	return e.withSlot(r, r.lane.evaluating, func() error {
		for _, evaluate := range r.evaluations.TakePending() {
			err := e.withSlot(r, e.cores, func() error {
				evaluate()
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// withSlot calls work while it holds one of a channel's slots, unless the request or the server ends first.
func (e *evaluator) withSlot(r *Request, slots chan struct{}, work func() error) error {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
		return work()
	case <-r.ctx.Done():
		return errRequestEnded
	case <-e.closing.Done():
		return errShuttingDown
	}
}
