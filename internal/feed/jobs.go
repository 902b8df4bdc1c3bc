package feed

import (
	"context"
	"time"

	"github.com/quorate/quorate/internal/approval"
)

// AwaitJobs calls claim, and again whenever a job with one of the names may have
// become ready, until it claims some, fails, or the timeout passes. The timeout
// never interrupts a claim. Every waiting worker tries for each new job.
func (f *Feed) AwaitJobs(ctx context.Context, c approval.Credential, names []string, timeout time.Duration, claim func() (claimed bool, err error)) error {
	var topics []topic
	for _, name := range names {
		topics = append(topics, topic{readyJob, approval.Normalize(name)})
	}
	s := &subscriber{credential: c, interests: func(*approval.Viewer) []topic { return topics }, snapshots: true}
	f.mu.Lock()
	f.add(s)
	f.mu.Unlock()
	defer s.Close()

	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		if _, err := s.admit(); err != nil {
			return err
		}
		if claimed, err := claim(); claimed || err != nil || waiting.Err() != nil {
			return err
		}
		if err := s.wait(waiting); timedOut(ctx, err) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
