package auth

import (
	"cmp"
	"context"
	"crypto"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/collections"
	"github.com/quorate/quorate/store"
)

const (
	maxCachedTokens = 20_000
	// clockLeeway is how far the provider's clock may be ahead, as go-oidc allows for nbf.
	clockLeeway = 5 * time.Minute
)

// algorithms leaves out those with a shared secret, because an attacker could use a public key as the
// secret.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// OIDC signs in the owners of an identity provider's tokens. A token is
// verified once and trusted until it expires, even if its key is withdrawn.
type OIDC struct {
	config     OIDCConfig
	required   requirements
	attributes map[string]string // The claim of each attribute.
	store      *store.Store
	provider   *provider
	verified   collections.Cache[[sha256.Size]byte, *approval.Token]

	exchanges       chan struct{} // Holds one value for each running call to the provider's token endpoint.
	warnOfNoRenewal sync.Once
}

// NewOIDC returns nil for a configuration without an issuer. The configuration
// must have passed Check. The provider is not called until it is needed.
func NewOIDC(s *store.Store, config OIDCConfig, log *slog.Logger) *OIDC {
	if config.Issuer == "" {
		return nil
	}
	config.ClientID = cmp.Or(config.ClientID, config.Audience)
	verified := collections.NewCache[[sha256.Size]byte, *approval.Token](maxCachedTokens, nil)
	required, _ := parseRequirements(config.Require) // Check has parsed them.
	attributes, _ := parseAttributeMappings(config.Attributes)
	return &OIDC{
		config: config, required: required, attributes: attributes, store: s, verified: verified,
		provider: newProvider(config.Issuer, config.Transport, s.Now, log), exchanges: make(chan struct{}, maxExchanges),
	}
}

// Client tells a page how to sign in.
type Client struct {
	Issuer   string   `json:"issuer"`
	ClientID string   `json:"clientId"`
	Scopes   []string `json:"scopes"`
	// SubjectClaim is the claim to bind actors by. It is left out unless the operator chose one.
	SubjectClaim string `json:"subjectClaim,omitempty"`
}

// Client returns the console's settings.
func (o *OIDC) Client() *Client {
	return &Client{Issuer: o.config.Issuer, ClientID: o.config.ClientID, Scopes: append([]string{}, o.config.Scopes...), SubjectClaim: o.config.SubjectClaim}
}

// token verifies a provider's token and signs its owner in. Text that is not a signed JWT gets
// ErrUnknownToken.
func (o *OIDC) token(ctx context.Context, raw string) (*approval.Token, error) {
	key := sha256.Sum256([]byte(raw))
	if t, ok := o.verified.GetIfPresent(key); ok && o.store.Viewer(approval.Credential{Token: t}).Check() == nil {
		return t, nil
	}
	signed, err := jose.ParseSignedCompact(raw, algorithms)
	if err != nil {
		return nil, ErrUnknownToken
	}
	id, err := o.verify(ctx, raw, signed)
	if err != nil {
		return nil, err
	}
	payload := signed.UnsafePayloadWithoutVerification() // Verified just above.
	signIn, err := o.readClaims(id, payload)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(payload)
	actor, err := o.store.SignIn(ctx, signIn, store.ProviderToken{IssuedAt: id.IssuedAt, Digest: hex.EncodeToString(digest[:])})
	if err != nil {
		return nil, err
	}
	t := &approval.Token{Actor: actor.ID, ExpiresAt: new(id.Expiry.UTC()), Identity: &signIn.Identity, MakesTokensFor: o.config.TokenLifetime}
	o.verified.Set(key, t)
	return t, nil
}

// verify checks a token's signature, issuer, audience and times.
func (o *OIDC) verify(ctx context.Context, raw string, signed *jose.JSONWebSignature) (*oidc.IDToken, error) {
	key, err := o.provider.signerOf(ctx, signed)
	if err != nil {
		return nil, err
	}
	id, err := oidc.NewVerifier(o.config.Issuer, &oidc.StaticKeySet{PublicKeys: []crypto.PublicKey{key}}, &oidc.Config{
		SupportedSigningAlgs: []string{signed.Signatures[0].Header.Algorithm}, // Parsing has checked it against algorithms.
		SkipClientIDCheck:    true,                                            // go-oidc supports only one audience, so the check is below.
		Now:                  o.store.Now,
	}).Verify(ctx, raw)
	var expired *oidc.TokenExpiredError
	switch {
	case errors.As(err, &expired):
		return nil, refuseToken("it has expired; sign in again")
	case err != nil:
		return nil, refuseToken("%.300v", err)
	case !slices.Contains(id.Audience, o.config.Audience) && !slices.Contains(id.Audience, o.config.ClientID):
		return nil, refuseToken("its audience is not %q; get one that is meant for this server", o.config.Audience)
	case id.IssuedAt.After(o.store.Now().Add(clockLeeway)):
		return nil, refuseToken("it was issued in the future; check the provider's clock")
	}
	return id, nil
}

func refuseToken(format string, args ...any) error {
	return approval.Refuse(approval.Unauthenticated, "this token is not accepted: "+format, args...)
}
