package store

import (
	"context"
	"time"
)

// Backlog is what is waiting, for an operator's metrics. All but Queued and
// Undelivered are the database's, and so the same on every server.
type Backlog struct {
	Queued      int           // Commands that wait for the committer.
	Undelivered int64         // Events known to be committed that followers have not had.
	Stuck       int           // Open tasks that waiting will not help.
	Timed       int           // Tasks with a timer or a lease running.
	Overdue     time.Duration // How long the oldest due timer or lease has waited.
	ReadyJobs   int
}

// Backlog reads the backlog, from indexes.
func (s *Store) Backlog(ctx context.Context) (Backlog, error) {
	s.tail.mu.Lock()
	b := Backlog{Queued: len(s.committer.queue), Undelivered: max(0, s.cursor.Load()-s.tail.delivered)}
	s.tail.mu.Unlock()
	var firstDue int64
	err := s.quietReader().scan(ctx, sqlf("SELECT "+
		"(SELECT count(*) FROM ? WHERE status = 'STUCK' AND closed_at = 0), (SELECT count(*) FROM tasks WHERE job <> ''), "+
		"count(*), COALESCE(min(due_at), 0) FROM tasks WHERE due_at > 0", s.db.from("tasks", "tasks_stuck")),
		[]any{&b.Stuck, &b.ReadyJobs, &b.Timed, &firstDue}, nil)
	if firstDue > 0 {
		b.Overdue = max(0, s.Now().Sub(time.UnixMicro(firstDue)))
	}
	return b, err
}
