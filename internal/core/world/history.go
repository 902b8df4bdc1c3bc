package world

import (
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
)

// history implements approval.History in memory.
type history struct {
	entries   map[string]*approval.Entry
	decisions []*approval.Decision // Oldest first.
	tokens    map[string]*approval.Token
	events    []*approval.Event // Only the events of tasks.

	commentKeys map[approval.CommentKey]string // The values are fingerprints.
}

func (h *history) index(id string) int {
	return slices.IndexFunc(h.decisions, func(d *approval.Decision) bool { return d.ID == id })
}

func (h *history) Entry(id string) (*approval.Entry, error) { return h.entries[id], nil }

func (h *history) Token(id string) (*approval.Token, error) { return h.tokens[id], nil }

func (h *history) Decision(id string) (*approval.Decision, error) {
	if i := h.index(id); i >= 0 {
		return h.decisions[i], nil
	}
	return nil, nil
}

func (h *history) Comments(ids []string) (map[string]string, error) {
	comments := map[string]string{}
	for _, id := range ids {
		if i := h.index(id); i >= 0 {
			comments[id] = *h.decisions[i].Comment
		}
	}
	return comments, nil
}

func (h *history) LatestDecision(entryID, decider, role string) (*approval.Decision, error) {
	for _, d := range slices.Backward(h.decisions) {
		if d.EntryID == entryID && d.Decider == decider && (role == "" || d.Role == role) {
			return d, nil
		}
	}
	return nil, nil
}

func (h *history) StepDecisions(taskID, workflow, step string) ([]*approval.Decision, error) {
	var found []*approval.Decision
	for _, d := range h.decisions {
		if d.TaskID() == taskID && d.Workflow == workflow && d.Step == step {
			found = append(found, d)
		}
	}
	return found, nil
}

func (h *history) CommentFingerprint(key approval.CommentKey) (string, error) {
	return h.commentKeys[key], nil
}

func (h *history) TaskEvents(taskID string, read func(*approval.Event)) error {
	for _, e := range h.events {
		if e.TaskID == taskID {
			read(e)
		}
	}
	return nil
}
