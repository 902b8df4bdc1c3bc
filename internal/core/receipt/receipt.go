// Package receipt signs and verifies statements of how a task closed. A receipt
// is a JWT, signed with Ed25519, that can be checked without the server.
package receipt

import (
	"encoding/json"
	"fmt"

	"github.com/go-jose/go-jose/v4"

	"github.com/quorate/quorate/internal/core/approval"
)

// format is the format version of the receipts that this package writes and reads.
const format = 1

// Claims are what a receipt states. Times are in seconds since 1970.
type Claims struct {
	V        int              `json:"v"`
	Task     string           `json:"sub"`
	ClosedAt int64            `json:"iat"`
	Workflow string           `json:"workflow"`
	Version  int              `json:"version"`
	Outcome  approval.Outcome `json:"outcome"`
	Revision int              `json:"revision"`
	Digest
	Decisions     []Decision     `json:"decisions"`
	Overridden    bool           `json:"overridden"`
	Interventions []Intervention `json:"interventions"`
	Chain         string         `json:"chain"`
	Amendments    []Amendment    `json:"amendments,omitempty"`
	// Ref is the task's reference. It is nil if the task has none, and in a receipt that version 1.0 signed.
	Ref *string `json:"ref,omitempty"`
	// Space is the name of the task's space. It is empty for the default space.
	Space string `json:"space,omitempty"`
}

// Amendment is a revision that a decider made.
type Amendment struct {
	Actor    string   `json:"actor"`
	Revision int      `json:"revision"`
	Fields   []string `json:"fields"`
}

// Decision is a decision that was active when the task closed.
type Decision struct {
	Step       string             `json:"step"`
	Role       string             `json:"role"`
	Decider    string             `json:"decider"`
	Kind       approval.ActorKind `json:"kind"`
	OnBehalfOf string             `json:"onBehalfOf,omitempty"`
	Via        string             `json:"via,omitempty"`
	Verdict    approval.Verdict   `json:"verdict"`
	Revision   int                `json:"revision"`
	At         int64              `json:"at"`
	// Counted says whether it counted when its entry ended. It is nil in a receipt that version 1.0 signed.
	Counted *bool `json:"counted,omitempty"`
	// Answers is what the decider filled in, if anything.
	Answers json.RawMessage `json:"answers,omitempty"`
}

// Intervention is one use of a manager's rights.
type Intervention struct {
	Action string `json:"action"` // The mutation.
	Actor  string `json:"actor"`
	Via    string `json:"via,omitempty"`
	Cursor int64  `json:"cursor,string"`
	At     int64  `json:"at"`
}

// Of returns the claims for a closed task. It needs the task's closings and interventions,
// oldest first, and ignores those that came after this state of the task.
// counted says, by id, which of the task's decisions counted.
// It returns nil for an open task, and for one whose events have been erased.
func Of(t *approval.Task, events []*approval.Event, counted map[string]bool) *Claims {
	var closing *approval.Event
	for _, e := range events {
		if e.Type == approval.TaskWasClosed && e.Cursor <= t.Cursor {
			closing = e
		}
	}
	if t.Open() {
		return nil
	}
	if closing == nil {
		return nil
	}
	// Content that RFC 8785 cannot write has no digest, and so matches nothing.
	digest, _ := DigestOf(t.Content)
	c := &Claims{
		V: format, Task: t.ID, ClosedAt: closing.At.Unix(), Workflow: closing.Workflow, Version: closing.Version,
		Outcome: t.Outcome, Revision: t.Revision, Digest: digest, Overridden: t.Overridden, Chain: closing.Hash, Ref: t.Ref,
		Decisions: []Decision{}, Interventions: []Intervention{},
	}
	for _, d := range t.Decisions {
		c.Decisions = append(c.Decisions, Decision{
			Step: d.Step, Role: d.Role, Decider: d.Decider, Kind: d.DeciderKind, OnBehalfOf: d.OnBehalfOf, Via: d.Via,
			Verdict: d.Verdict, Revision: d.Revision, At: d.CreatedAt.Unix(), Counted: new(counted[d.ID]), Answers: d.Answers,
		})
	}
	for _, a := range t.Amendments {
		c.Amendments = append(c.Amendments, Amendment{Actor: a.Actor, Revision: a.Revision, Fields: a.Fields})
	}
	for _, e := range events {
		if e.Intervention != "" && e.Cursor <= closing.Cursor {
			c.Interventions = append(c.Interventions, Intervention{Action: e.Intervention, Actor: e.Actor, Via: e.Via, Cursor: e.Cursor, At: e.At.Unix()})
		}
	}
	return c
}

// Sign returns the receipt. The same claims and key always give the same text.
func (c *Claims) Sign(key Key) (string, error) {
	payload, err := json.Marshal(c)
	if err != nil {
		return "", err
	}
	signer, err := jose.NewSigner(
		jose.SigningKey{Algorithm: jose.EdDSA, Key: jose.JSONWebKey{Key: key.Private, KeyID: key.ID}},
		new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", fmt.Errorf("sign a receipt: %w", err)
	}
	signed, err := signer.Sign(payload)
	if err != nil {
		return "", fmt.Errorf("sign a receipt: %w", err)
	}
	return signed.CompactSerialize()
}
