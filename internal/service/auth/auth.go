// Package auth identifies the caller of a request.
package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// AdminTokenVariable names the environment variable that holds the operator's token.
const AdminTokenVariable = "QUORATE_ADMIN_TOKEN"

const minAdminTokenLength = 16

var (
	errNoToken = approval.Refuse(approval.Unauthenticated, "this needs a token; send it as `Authorization: Bearer TOKEN`")
	// ErrUnknownToken is the same for a wrong secret and for a space that does not exist.
	ErrUnknownToken = approval.Refuse(approval.Unauthenticated, "this server does not know that token; check it, or ask an admin for a new one")
)

// Authenticator turns a request's headers into a credential.
type Authenticator struct {
	store *store.Store
	// admin is the hash of the operator's token, or nil. Comparing hashes hides its length too.
	admin []byte
	oidc  *OIDC // Nil without single sign-on.
}

// CheckAdminToken refuses an operator's token that is too short to be safe. An empty token means that
// none is set.
func CheckAdminToken(token string) error {
	if n := utf8.RuneCountInString(strings.TrimSpace(token)); token != "" && n < minAdminTokenLength {
		return fmt.Errorf("%s has %d characters and needs at least %d; make one with `openssl rand -hex 24`", AdminTokenVariable, n, minAdminTokenLength)
	}
	return nil
}

// New returns an Authenticator that accepts the store's tokens, the identity provider's tokens if oidc
// is not nil, and adminToken. adminToken signs in as the built-in admin, and must have passed
// CheckAdminToken.
func New(s *store.Store, adminToken string, oidc *OIDC) *Authenticator {
	a := &Authenticator{store: s, oidc: oidc}
	if adminToken != "" {
		sum := sha256.Sum256([]byte(strings.TrimSpace(adminToken)))
		a.admin = sum[:]
	}
	return a
}

// Authenticate checks the values of the Authorization and Quorate-Act-As headers,
// and returns a context that carries their credential. It refuses with
// Unauthenticated, or with Forbidden a token that may not act for another.
//
// It accepts a caller based on the cached directory, without reading the database. A read must
// therefore sync the store and check again. For a write, the committer does that.
func (a *Authenticator) Authenticate(ctx context.Context, authorization, actAs string) (context.Context, error) {
	secret := secretIn(authorization)
	if secret == "" {
		return ctx, errNoToken
	}
	token, err := a.token(ctx, secret)
	if err != nil {
		return ctx, err
	}
	credential := approval.Credential{Token: token, ActAs: approval.Normalize(actAs)}
	if actAs != "" && credential.ActAs == "" {
		return ctx, approval.Refuse(approval.Unauthenticated, "Quorate-Act-As is blank; name an actor, or leave it out")
	}
	if a.store.Viewer(credential).Check() != nil {
		// Another server may just have created or reactivated the actor.
		if _, err := a.store.Sync(ctx); err != nil {
			return ctx, err
		}
		if err := a.store.Viewer(credential).Check(); err != nil {
			return ctx, err
		}
	}
	return context.WithValue(ctx, credentialKey{}, credential), nil
}

// secretIn returns the secret in the value of an Authorization header, or "".
func secretIn(authorization string) string {
	scheme, secret, _ := strings.Cut(strings.TrimSpace(authorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

func (a *Authenticator) isOperators(secret string) bool {
	if a.admin == nil {
		return false
	}
	sum := sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(sum[:], a.admin) == 1
}

// OtherSpace returns the name of the space that must authenticate a request, or "" if that is the default space.
func (a *Authenticator) OtherSpace(authorization string) string {
	secret := secretIn(authorization)
	name := store.SpaceOfSecret(secret)
	if name == "" || a.isOperators(secret) {
		return ""
	}
	return name
}

// token looks up the token for a secret. It does not check whether the token is still valid.
func (a *Authenticator) token(ctx context.Context, secret string) (*approval.Token, error) {
	if a.isOperators(secret) {
		return approval.As(approval.AdminID).Token, nil
	}
	token, err := a.store.Token(ctx, secret)
	if err != nil {
		return nil, err
	}
	if token != nil {
		return token, nil
	}
	if a.oidc == nil {
		return nil, ErrUnknownToken
	}
	return a.oidc.token(ctx, secret)
}

type credentialKey struct{}

// Credential returns the credential in a context from Authenticate. It panics
// for any other context, so that a request can never run without being authenticated.
func Credential(ctx context.Context) approval.Credential {
	return ctx.Value(credentialKey{}).(approval.Credential)
}
