package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

func tokenCommand() *cobra.Command {
	return parent("token", "Create, list and revoke tokens", createTokenCommand(), listTokensCommand(), revokeTokenCommand())
}

func createTokenCommand() *cobra.Command {
	var input api.CreateTokenInput
	var lifetime durationFlag
	cmd := &cobra.Command{
		Use:     "create [ACTOR]",
		Short:   "Create a token for yourself or an actor, and print its secret once",
		Example: "  quorate token create ci --scope request --expires 90d --label pipeline",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&input.Label, "label", "", "what it is for")
	cmd.Flags().Var(&lifetime, "expires", "how long it lasts, such as 12h or 90d (default: until revoked, or as long as the token that you use)")
	choicesFlag(cmd, &input.Scopes, "scope", api.AllScope, "allow only reading and these: request, decide, work, manage; or directory, for SCIM")
	cmd.Flags().BoolVar(&input.ActAs, "act-as", false, "let it act as any actor, for an application's backend")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		if len(args) == 1 {
			input.Actor = &args[0]
		}
		if lifetime > 0 {
			input.ExpiresAt = new(time.Now().Add(time.Duration(lifetime)))
		}
		reply, err := api.CreateToken(ctx, s.api, input)
		if err != nil {
			return err
		}
		s.notef("Created token %s. Its secret is shown only once.", reply.CreateToken.Token.Id)
		if expiry := reply.CreateToken.Token.ExpiresAt; expiry != nil && (input.ExpiresAt == nil || input.ExpiresAt.Sub(*expiry) > time.Minute) {
			s.notef("It expires at %s, because of how you signed in. An admin can make one that lasts longer.", localTime(*expiry))
		}
		return s.result(reply.CreateToken, "%s", reply.CreateToken.Secret)
	})
}

func listTokensCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [ACTOR]", Short: "List your tokens or, as an admin, an actor's", Args: cobra.MaximumNArgs(1)}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		if len(args) == 0 {
			me, err := api.GetViewer(ctx, s.api)
			if err != nil {
				return err
			}
			args = []string{me.Viewer.Id}
		}
		reply, err := api.ListTokens(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		if reply.Actor == nil {
			return noSuchActor(args[0])
		}
		return printList(s.console, reply.Actor.Tokens, "TOKEN RIGHTS MADE EXPIRES LABEL", func(token api.Token) []any {
			return []any{token.Id, describeRights(token), localTime(token.CreatedAt), cmp.Or(localTime(api.Value(token.ExpiresAt)), "never"), token.Label}
		})
	})
}

func describeRights(token api.Token) string {
	rights := "all"
	if slices.Equal(token.Scopes, []api.Scope{api.ScopeDirectory}) {
		rights = "directory" // It reads nothing else.
	} else if token.Scopes != nil {
		rights = strings.ToLower(join(append([]api.Scope{"read"}, token.Scopes...)))
	}
	if token.ActAs {
		rights += ", act as"
	}
	return rights
}

func revokeTokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke TOKEN_ID", Short: "Revoke a token, by the id that quorate token list shows", Args: exactArgs("TOKEN_ID")}
	yes := addYesFlag(cmd)
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		if err := s.warnOfLockout(ctx, s.lockoutByRevoking(ctx, args[0]), *yes); err != nil {
			return err
		}
		reply, err := api.RevokeToken(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		if !reply.RevokeToken.Removed {
			// Someone who passed the secret, or a mistyped id, must not think that the token was revoked.
			return errors.New("no token was revoked: there is none with that id; quorate token list shows the ids")
		}
		return s.removed(true, "token "+args[0])
	})
}
