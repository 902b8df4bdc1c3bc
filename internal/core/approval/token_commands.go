package approval

import (
	"slices"
	"time"
)

// CreateToken describes a new token. The store makes its secret.
type CreateToken struct {
	Actor     *string
	Label     string
	ExpiresAt *time.Time
	Scopes    []Scope
	ActAs     bool
}

// RevokeToken revokes one token. Tokens that were created with it stay valid.
type RevokeToken struct {
	TokenID string
}

// backendTokenLife is the longest life of a token that an actAs token creates for another actor.
const backendTokenLife = 24 * time.Hour

func (c CreateToken) administer(e *adminEdit) error {
	v := e.viewer
	t := &Token{Actor: normalizeOr(c.Actor, v.Actor.ID), Label: c.Label, ActAs: c.ActAs, CreatedAt: e.env.Now}
	if c.Scopes != nil {
		t.Scopes = append([]Scope{}, slices.Compact(slices.Sorted(slices.Values(c.Scopes)))...)
	}
	if c.ExpiresAt != nil {
		t.ExpiresAt = new(storedTime(*c.ExpiresAt))
	}
	if err := v.mayManageTokens(); err != nil {
		return err
	}
	if !v.IsAdmin() {
		if err := e.limitToken(t); err != nil {
			return err
		}
	}
	_, err := e.dir.namedActor(t.Actor)
	if err := firstError(err, checkShort("label", &c.Label, maxLabel), checkYear("expiresAt", valueOr(t.ExpiresAt, e.env.Now))); err != nil {
		return err
	}
	if err := e.dir.checkDirectoryToken(t); err != nil {
		return err
	}
	if t.ExpiresAt != nil && !t.ExpiresAt.After(e.env.Now) {
		return Refuse(InvalidInput, "expiresAt is in the past; give a future time")
	}
	t.ID = e.env.NewID()
	t.ValidAt(e.dir.Version)
	e.Token = t
	e.emit(Event{Type: TokenChanged, Subject: t.ID, Detail: map[string]any{"created": t}})
	return nil
}

// limitToken restricts a token that is created by someone who is not an admin. It refuses rights
// that they may not give, and shortens the token's life where needed.
func (e *adminEdit) limitToken(t *Token) error {
	v := e.viewer
	expireBy := func(limit time.Time) {
		if t.ExpiresAt == nil || t.ExpiresAt.After(limit) {
			t.ExpiresAt = &limit
		}
	}
	switch limit := e.env.Now.Add(backendTokenLife); {
	case t.ActAs:
		return v.RequireAdmin("make actAs tokens")
	case t.Actor == v.Actor.ID:
		t.Binding = v.token.Binding
		if v.token.Identity != nil {
			t.Binding = v.token.Identity.digest()
		}
	case !v.isBackend():
		return v.RequireAdmin("make tokens for other actors")
	case e.dir.ActorOrUnknown(t.Actor).Admin:
		return v.RequireAdmin("make tokens for admins")
	case t.ExpiresAt != nil && t.ExpiresAt.After(limit.Add(time.Minute)): // Clocks differ a little.
		return Refuse(Forbidden, "an actAs token makes tokens of up to a day; give an earlier expiresAt, or none")
	default:
		expireBy(limit)
	}
	if t.ExpiresAt == nil {
		t.ExpiresAt = v.token.ExpiresAt // A token outlasts a session only on request.
	}
	if limit := v.LatestTokenExpiry(); limit != nil {
		expireBy(*limit)
	}
	return nil
}

// LatestTokenExpiry returns the latest time at which a token that the viewer makes now can expire.
// It returns nil if there is no limit.
func (v *Viewer) LatestTokenExpiry() *time.Time {
	if v.IsAdmin() || v.token.ExpiresAt == nil {
		return nil
	}
	if lasting := storedTime(v.now.Add(v.token.MakesTokensFor)); lasting.After(*v.token.ExpiresAt) {
		return &lasting
	}
	return v.token.ExpiresAt
}

// TokenID returns the id of the viewer's token. It is empty if the token is not stored, or is another actor's.
func (v *Viewer) TokenID() string {
	if v.Via != "" {
		return ""
	}
	return v.token.ID
}

func (c RevokeToken) administer(e *adminEdit) error {
	if err := e.viewer.mayManageTokens(); err != nil {
		return err
	}
	t, err := e.env.History.Token(c.TokenID)
	if err != nil {
		return err
	}
	if t == nil {
		return nil // There is nothing to revoke.
	}
	if t.Actor != e.viewer.Actor.ID {
		if err := e.viewer.RequireAdmin("revoke another actor's tokens"); err != nil {
			return err
		}
	}
	e.RevokedTokens = []string{t.ID}
	e.emit(Event{Type: TokenChanged, Subject: t.ID, Detail: map[string]any{"revoked": t}})
	return nil
}

func (v *Viewer) mayManageTokens() error {
	if v.Via != "" {
		return Refuse(Forbidden, "tokens cannot be managed while acting as another; remove Quorate-Act-As")
	}
	return v.requireUnscoped("manage tokens")
}
