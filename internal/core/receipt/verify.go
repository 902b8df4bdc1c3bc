package receipt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/quorate/quorate/internal/core/approval"
)

// clockLeeway is how far the server's clock may be ahead of the verifier's.
const clockLeeway = 5 * time.Minute

var errUnknownFormat = fmt.Errorf("the receipt is not of format %d; check it with a newer quorate", format)

// Policy is what a receipt must state. The zero value requires an approved task of the default space that was not overridden.
type Policy struct {
	OtherOutcomes   []approval.Outcome // Accepted in addition to Approved.
	AllowOverride   bool
	NoInterventions bool
	Space           string // Empty for the default space. Each space has its own admins, so no policy accepts every space.
	Workflow        string
	Ref             *string // The task must have exactly this reference.
	MaxAge          time.Duration
	Content         *approval.Content
}

// Verify returns a receipt's claims if one of the keys signed it with Ed25519
// and it meets the policy. It cannot know whether the task was reopened since.
func Verify(receipt string, keys jose.JSONWebKeySet, policy Policy, now time.Time) (*Claims, error) {
	signed, err := jose.ParseSignedCompact(receipt, []jose.SignatureAlgorithm{jose.EdDSA})
	if err != nil {
		return nil, errors.New("that is not a valid receipt: a receipt has three parts separated by dots, and is signed with EdDSA")
	}
	id := signed.Signatures[0].Header.KeyID
	named := keys.Key(id)
	if len(named) == 0 {
		return nil, fmt.Errorf("the receipt's key %.64q is not among the keys: it is retired, newer than the file, or another server's or space's", id)
	}
	payload, err := signed.Verify(named[0])
	if err != nil {
		return nil, errors.New("the receipt's signature is wrong: it was altered or forged")
	}
	var c Claims
	if err := json.Unmarshal(payload, &c); err != nil {
		return nil, errUnknownFormat
	}
	if c.V != format {
		return nil, errUnknownFormat
	}
	if err := policy.check(&c, now); err != nil {
		return nil, err
	}
	return &c, nil
}

func (p Policy) check(c *Claims, now time.Time) error {
	age := now.Sub(time.Unix(c.ClosedAt, 0))
	space, wanted := cmp.Or(c.Space, approval.DefaultSpace), cmp.Or(approval.Normalize(p.Space), approval.DefaultSpace)
	switch {
	case space != wanted:
		return fmt.Errorf("the receipt is from the space %.60q, not %.60q; --space names the one to accept", space, wanted)
	case c.Outcome != approval.Approved && !slices.Contains(p.OtherOutcomes, c.Outcome):
		return fmt.Errorf("the task was not approved: its outcome is %s", c.Outcome)
	case c.Overridden && !p.AllowOverride:
		return errors.New("the task was overridden: a manager moved it past its gates")
	case p.NoInterventions && len(c.Interventions) > 0:
		return fmt.Errorf("a manager intervened: %s used %s", c.Interventions[0].Actor, c.Interventions[0].Action)
	case p.Workflow != "" && approval.Normalize(p.Workflow) != c.Workflow:
		return fmt.Errorf("the task closed in workflow %q, not %q", c.Workflow, p.Workflow)
	case p.Ref != nil && c.Ref == nil:
		return errors.New("the receipt has no ref: its task has none, or an older release signed it")
	case p.Ref != nil && *p.Ref != *c.Ref:
		return fmt.Errorf("the receipt is for ref %q, not %q", *c.Ref, *p.Ref)
	case p.MaxAge > 0 && age > p.MaxAge:
		return fmt.Errorf("the task closed %s ago, which is more than %s", age.Round(time.Second), p.MaxAge)
	case p.MaxAge > 0 && age < -clockLeeway:
		return errors.New("the task closed in the future; check this machine's clock")
	case p.Content == nil:
		return nil
	}
	given, err := DigestOf(*p.Content)
	switch {
	case err != nil:
		return fmt.Errorf("the content has no RFC 8785 form: %w", err)
	case given.Content != c.Content:
		return errors.New("the receipt is for other content: the title, body or data differ")
	case given.Exact != c.Exact:
		return errors.New("the receipt is for other content: a number differs in its last digits")
	}
	return nil
}
