package receipt

import (
	"crypto"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/quorate/quorate/internal/core/approval"
)

// Key signs receipts from its activation until that of another key, and verifies them until it is retired.
type Key struct {
	ID        string
	Public    ed25519.PublicKey
	Private   ed25519.PrivateKey // Empty once it is replaced or retired.
	CreatedAt time.Time
	Retired   bool
	Waiting   bool // It is published, and has not signed yet.
}

// Event describes a change to the key. It has the public half as a JWK's "x" does, so that a saved key can be compared with the log.
func (k Key) Event(change string) approval.Event {
	return approval.Event{Type: approval.KeyChanged, Subject: k.ID, Detail: map[string]any{
		"change": change, "publicKey": base64.RawURLEncoding.EncodeToString(k.Public),
	}}
}

// NewKey makes a key. Its id is the start of its RFC 7638 thumbprint, in hex so
// that it never looks like a flag.
func NewKey(now time.Time) (Key, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return Key{}, err
	}
	thumbprint, err := (&jose.JSONWebKey{Key: public}).Thumbprint(crypto.SHA256)
	if err != nil {
		return Key{}, err
	}
	return Key{ID: hex.EncodeToString(thumbprint[:8]), Public: public, Private: private, CreatedAt: now}, nil
}

// PublicKeys returns the public halves of the keys that are not retired.
func PublicKeys(keys []Key) jose.JSONWebKeySet {
	var set jose.JSONWebKeySet
	for _, key := range keys {
		if !key.Retired {
			set.Keys = append(set.Keys, jose.JSONWebKey{Key: key.Public, KeyID: key.ID, Algorithm: string(jose.EdDSA), Use: "sig"})
		}
	}
	return set
}

// Signs reports whether new receipts are signed with the key.
func (k Key) Signs() bool { return len(k.Private) > 0 && !k.Waiting }

// CheckActivate refuses a key that can never sign again.
func (k Key) CheckActivate() error {
	switch {
	case k.Retired:
		return approval.Refuse(approval.Conflict, "key %s is retired; quorate keys add makes a new one", k.ID)
	case len(k.Private) == 0:
		return approval.Refuse(approval.Conflict, "key %s was replaced, and its private half is erased; quorate keys add makes a new one", k.ID)
	}
	return nil
}

// CheckRetire refuses the key that signs.
func (k Key) CheckRetire() error {
	if k.Signs() {
		return approval.Refuse(approval.Conflict, "key %s signs new receipts; activate another key, or run quorate keys rotate first", k.ID)
	}
	return nil
}
