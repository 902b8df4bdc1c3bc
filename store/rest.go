package store

import (
	"context"
	"time"

	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/queue"
	"github.com/quorate/quorate/store/internal/sqlf"
)

const (
	// alarmLead is how long before its next work a space is due, so that it is open in time.
	alarmLead = time.Second
	// longestRest bounds the delay of whatever an alarm does not know about, such as a restored space.
	longestRest = 24 * time.Hour
)

// Rest ends a space's need for background work until its next timer, delivery or other work, and
// reports whether it did. It does not if there is work now, or if the log has gone beyond a cursor.
// withMail says whether mail is being sent. The default space cannot rest.
func (s *Store) Rest(ctx context.Context, cursor int64, withMail bool) (bool, error) {
	return eventlog.RunInBatch(ctx, s.log, "", func(b *eventlog.Batch) (bool, error) {
		if b.Cursor() != cursor {
			return false, nil
		}
		next, err := nextWork(b, withMail)
		if err != nil {
			return false, err
		}
		if !next.After(b.Now.Add(alarmLead)) {
			return false, nil
		}
		return b.SetAlarm(next)
	})
}

// nextWork returns when background work next has something to do. Every kind of it must be named here.
func nextWork(b *eventlog.Batch, withMail bool) (time.Time, error) {
	times := append(queue.WorkTimes(withMail),
		sqlf.New("SELECT min(due_at) FROM tasks WHERE due_at > 0"),
		sqlf.New("SELECT min(expires_at) FROM files WHERE expires_at > 0"),
		sqlf.New("SELECT 1 WHERE EXISTS (SELECT 1 FROM recounts)"),
	)
	if start := b.Directory.NextDelegationStart(b.Now); withMail && !start.IsZero() {
		times = append(times, sqlf.New("SELECT CAST(? AS BIGINT)", database.Micros(start)))
	}
	query := sqlf.New("SELECT min(at) FROM (SELECT CAST(? AS BIGINT) AS at UNION ALL ?) times",
		database.Micros(b.Now.Add(longestRest)), sqlf.Join(" UNION ALL ", times))
	at, _, err := database.Get[int64](b.Ctx, b.Querier(), query)
	return time.UnixMicro(at), err
}
