package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

func delegationCommand() *cobra.Command {
	return parent("delegation", "Let someone decide in another's place for a time", listDelegationsCommand(), addDelegationCommand(), removeDelegationCommand())
}

func listDelegationsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [ACTOR]", Short: "List the delegations that you or, as an admin, an actor gave or received", Args: cobra.MaximumNArgs(1)}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		me, err := api.GetViewer(ctx, s.api)
		if err != nil {
			return err
		}
		id := me.Viewer.Id
		if len(args) == 1 {
			id = args[0]
		}
		reply, err := api.ListDelegations(ctx, s.api, id)
		if err != nil {
			return err
		}
		if reply.Actor == nil {
			return noSuchActor(id)
		}
		if reply.Actor.Id != me.Viewer.Id && !me.Viewer.Admin {
			return errors.New("only admins may list another actor's delegations; ask one")
		}
		return printList(s.console, reply.Actor.Delegations, "DELEGATION HOLDER DELEGATE WORKFLOW FROM UNTIL USELESS", func(d api.Delegation) []any {
			return []any{d.Id, d.Holder.Id, d.Delegate.Id, cmp.Or(api.Value(d.Workflow), "all"), localTime(d.From), localTime(d.Until), api.Value(d.UselessBecause)}
		})
	})
}

func addDelegationCommand() *cobra.Command {
	var holder, workflow, from, until string
	cmd := &cobra.Command{
		Use:     "add DELEGATE --until TIME",
		Short:   "Let a delegate decide in your place or, as an admin, in an actor's",
		Example: "  quorate delegation add bob --until 2027-08-15T18:00:00+02:00 --workflow expenses",
		Args:    exactArgs("DELEGATE"),
	}
	flags := cmd.Flags()
	flags.StringVar(&holder, "holder", "", "the `actor` who is away (default: you)")
	flags.StringVar(&workflow, "workflow", "", "only in this workflow")
	flags.StringVar(&from, "from", "", "the `time` at which it begins, or its first day in UTC (default: now)")
	flags.StringVar(&until, "until", "", "the `time` at which it ends, or its last day in UTC")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		if until == "" {
			return errors.New("--until is missing; say when the delegation ends")
		}
		begins, fromErr := parseInstant("--from", from, 0)
		ends, untilErr := parseInstant("--until", until, 24*time.Hour)
		if err := cmp.Or(fromErr, untilErr); err != nil {
			return err
		}
		reply, err := api.AddDelegation(ctx, s.api, api.AddDelegationInput{
			Holder: ifSet(cmd, "holder", holder), Delegate: args[0], Workflow: ifSet(cmd, "workflow", workflow), From: api.Optional(begins), Until: ends,
		})
		if err != nil {
			return err
		}
		added := reply.AddDelegation.Delegation
		return s.result(added, "Added delegation %s: %s.", added.Id, describeDelegation(added))
	})
}

func removeDelegationCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "remove DELEGATION",
		Aliases: []string{"decline"},
		Short:   "End a delegation that you gave, decline one that you received or, as an admin, end any",
		Args:    exactArgs("DELEGATION"),
	}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.RemoveDelegation(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		if !reply.RemoveDelegation.Removed {
			// Someone who gave an actor's id must not think that the delegation has ended.
			return errors.New("no delegation was removed: there is none with that id; quorate delegation list shows the ids")
		}
		return s.removed(true, "delegation "+args[0])
	})
}

func describeDelegation(d api.Delegation) string {
	text := d.Delegate.Id + " stands in for " + d.Holder.Id + " in " + cmp.Or(api.Value(d.Workflow), "every workflow") +
		", " + localTime(d.From) + " to " + localTime(d.Until)
	if d.UselessBecause != nil {
		text += " (useless: " + *d.UselessBecause + ")"
	}
	return text
}
