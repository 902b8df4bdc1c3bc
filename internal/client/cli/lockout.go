package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/approval"
)

// This file warns before a command takes away the caller's own access. If the lookup for a warning fails,
// there is no warning: the command itself must still run, for example to revoke a leaked token.

const regainAccess = "Another admin can give access back, and so can quorate admin-token where the database is."

func addYesFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().BoolP("yes", "y", false, "do not ask before taking away your own access")
}

// warnOfLockout prints a warning, if there is one. On a terminal it then asks whether to go on.
func (s *session) warnOfLockout(ctx context.Context, warning string, yes bool) error {
	if warning == "" {
		return nil
	}
	s.notef("Warning: %s %s", warning, regainAccess)
	if yes || !isTerminal(s.in) {
		return nil
	}
	return s.confirm(ctx, "Go on?", "nothing was changed")
}

// lockoutByRevoking says what the caller loses with a token, or returns "".
func (s *session) lockoutByRevoking(ctx context.Context, tokenID string) string {
	reply, err := api.GetOwnAccess(ctx, s.api)
	if err != nil {
		return ""
	}
	// Only a token without scopes can make a new one.
	usable := slices.DeleteFunc(reply.Viewer.Tokens, func(t api.Token) bool {
		return t.Scopes != nil || t.ExpiresAt != nil && t.ExpiresAt.Before(time.Now())
	})
	last := len(usable) == 1 && usable[0].Id == tokenID
	inUse := api.Value(reply.ViewerTokenId) == tokenID
	switch {
	case inUse && last:
		return "this is the token that you are using, and your last one with all of your rights."
	case inUse:
		return "this is the token that you are using."
	case last:
		return "this is your last token with all of your rights."
	}
	return ""
}

// lockoutBySaving says what the caller loses by a change to an actor, or returns "".
func (s *session) lockoutBySaving(ctx context.Context, id string, active, admin *bool) string {
	deactivates, dropsAdmin := active != nil && !*active, admin != nil && !*admin
	if !deactivates && !dropsAdmin || !s.isSelf(ctx, id) {
		return ""
	}
	if deactivates {
		return "you are deactivating yourself, so all of your tokens stop working."
	}
	return "you are giving up your own admin right, and cannot take it back yourself."
}

// lockoutByBinding says what the caller loses when an actor's identity is replaced or removed, or returns "".
func (s *session) lockoutByBinding(ctx context.Context, id string, identity *api.IdentityInput) string {
	reply, err := api.GetOwnAccess(ctx, s.api)
	if err != nil || reply.Viewer.Id != approval.Normalize(id) || reply.Viewer.Identity == nil {
		return ""
	}
	own := reply.Viewer.Identity
	if identity != nil && approval.NewIdentity(own.Issuer, own.Claim, own.Subject) == approval.NewIdentity(identity.Issuer, api.Value(identity.Claim), identity.Subject) {
		return ""
	}
	return "you are removing your own single sign-on identity, so it will not sign in as you."
}

// isSelf reports whether id names the caller, and the caller is an admin who can lose that right.
func (s *session) isSelf(ctx context.Context, id string) bool {
	reply, err := api.GetViewer(ctx, s.api)
	return err == nil && reply.Viewer.Admin && reply.Viewer.Id != approval.AdminID && reply.Viewer.Id == approval.Normalize(id)
}
