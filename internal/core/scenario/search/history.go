package search

import (
	"errors"
	"slices"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
)

// activeDecisions is a History that knows only a task's active decisions. That is enough,
// because a search never names an entry that has ended or a decision that was superseded.
type activeDecisions struct{ task *approval.Task }

func (activeDecisions) Entry(string) (*approval.Entry, error)       { return nil, nil }
func (activeDecisions) Decision(string) (*approval.Decision, error) { return nil, nil }
func (activeDecisions) Token(string) (*approval.Token, error)       { return nil, nil }

// Comments has none to return, which is enough because no rule depends on a comment.
func (activeDecisions) Comments([]string) (map[string]string, error) { return nil, nil }

func (h activeDecisions) LatestDecision(entryID, decider, role string) (*approval.Decision, error) {
	for _, d := range slices.Backward(h.task.Decisions) {
		if d.EntryID == entryID && d.Decider == decider && (role == "" || d.Role == role) {
			return d, nil
		}
	}
	return nil, nil
}

func (h activeDecisions) StepDecisions(_, _, step string) ([]*approval.Decision, error) {
	return slices.DeleteFunc(slices.Clone(h.task.Decisions), func(d *approval.Decision) bool { return d.Step != step }), nil
}

func (activeDecisions) CommentFingerprint(approval.CommentKey) (string, error) { return "", nil }

func (activeDecisions) TaskEvents(string, func(*approval.Event)) error {
	return errors.New("a search keeps no events")
}

// everyFile lets any actor use any file, because anyone who has a file can upload it.
type everyFile struct{}

func (everyFile) Held(string, approval.FileValue) (bool, error)                { return true, nil }
func (everyFile) Uploaded(string, approval.FileValue, time.Time) (bool, error) { return true, nil }
