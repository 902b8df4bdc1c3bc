package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

func actorCommand() *cobra.Command {
	return parent("actor", "List, add and change people, agents and services", listActorsCommand(), showActorCommand(), saveActorCommand(),
		importActorsCommand(), bindActorCommand(), unbindActorCommand())
}

func listActorsCommand() *cobra.Command {
	var search string
	cmd := &cobra.Command{Use: "list", Short: "List actors", Args: exactArgs()}
	cmd.Flags().StringVar(&search, "search", "", "only actors with each of these words in their id, name or (for admins) address")
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) error {
		actors, err := api.All(func(after *string) ([]api.Actor, api.Page, error) {
			reply, err := api.ListActors(ctx, s.api, api.Optional(search), after)
			return reply.Actors.Nodes, reply.Actors.PageInfo, err
		})
		if err != nil {
			return err
		}
		return printList(s.console, actors, "ACTOR KIND STATUS GROUPS NAME", func(actor api.Actor) []any {
			return []any{actor.Id, enumText(actor.Kind), describeStatus(actor), join(actor.Groups), actor.Name}
		})
	})
}

func showActorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show ACTOR", Short: "Show an actor", Args: exactArgs("ACTOR")}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.GetActor(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		if reply.Actor == nil {
			return noSuchActor(args[0])
		}
		if err := s.printActor(*reply.Actor, ""); err != nil || s.json {
			return err
		}
		return s.printDelegations(ctx, reply.Actor.Id)
	})
}

func (s *session) printDelegations(ctx context.Context, actor string) error {
	reply, err := api.ListDelegations(ctx, s.api, actor)
	if err != nil {
		return err
	}
	var lines []string
	for _, d := range api.Value(reply.Actor).Delegations {
		lines = append(lines, describeDelegation(d))
	}
	var page textPage
	page.block("Delegations", strings.Join(lines, "\n"))
	_, err = io.WriteString(s.out, page.String())
	return err
}

func noSuchActor(id string) error {
	return fmt.Errorf("there is no actor %q; quorate actor list shows the ones that exist", id)
}

func saveActorCommand() *cobra.Command {
	var name, email, attributes string
	var kind api.ActorKind
	var admin, auditor, active, createOnly bool
	cmd := &cobra.Command{
		Use:     "save ACTOR",
		Aliases: []string{"add"},
		Short:   "Add an actor, or change the given settings of one",
		Example: `  quorate actor save ana --name "Ana Silva" --attributes '{"manager": "lee"}'
  quorate actor save ana --active=false`,
		Args: exactArgs("ACTOR"),
	}
	flags := cmd.Flags()
	flags.StringVar(&name, "name", "", "the name to show")
	flags.StringVar(&email, "email", "", "the address that mail is sent to")
	flags.StringVar(&attributes, "attributes", "", "values that workflows can read, as a `JSON` object that replaces the old one")
	choiceFlag(cmd, &kind, "kind", api.AllActorKind, "human, agent or service")
	flags.BoolVar(&admin, "admin", false, "may do everything except decide without a seat; --admin=false removes this right")
	flags.BoolVar(&auditor, "auditor", false, "may read every task and event; --auditor=false removes this right")
	flags.BoolVar(&active, "active", false, "--active=false locks the actor out, and --active lets them back in")
	flags.BoolVar(&createOnly, "new", false, "fail if the actor exists")
	yes := addYesFlag(cmd)
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		if flags.Changed("attributes") && !json.Valid([]byte(attributes)) {
			return fmt.Errorf(`--attributes must be a JSON object such as {"manager": "lee"}, not %s`, attributes)
		}
		input := api.SaveActorInput{
			CreateOnly: api.Optional(createOnly),
			Id:         args[0],
			Name:       ifSet(cmd, "name", name),
			Kind:       ifSet(cmd, "kind", kind),
			Email:      ifSet(cmd, "email", email),
			Attributes: ifSet(cmd, "attributes", json.RawMessage(attributes)),
			Admin:      ifSet(cmd, "admin", admin),
			Auditor:    ifSet(cmd, "auditor", auditor),
			Active:     ifSet(cmd, "active", active),
		}
		if err := s.warnOfLockout(ctx, s.lockoutBySaving(ctx, input.Id, input.Active, input.Admin), *yes); err != nil {
			return err
		}
		if cmd.CalledAs() == "add" && !createOnly {
			s.noteIfActorExists(ctx, input.Id)
		}
		reply, err := api.SaveActor(ctx, s.api, input)
		if err != nil {
			return err
		}
		actor := reply.SaveActor.Actor
		if flags.Changed("active") && !actor.Active {
			s.notef("An inactive actor keeps their seats, and nobody can stand in for them; see quorate reassign.")
		}
		return s.result(actor, "Saved %s: %s, %s.", actor.Id, enumText(actor.Kind), describeStatus(actor))
	})
}

// noteIfActorExists tells someone who meant to add an actor that they are changing one.
func (s *session) noteIfActorExists(ctx context.Context, id string) {
	if reply, err := api.GetActor(ctx, s.api, id); err == nil && reply.Actor != nil {
		s.notef("Warning: %s (%s) already exists, so this changes that actor. Use --new to fail instead.", reply.Actor.Id, reply.Actor.Name)
	}
}

func bindActorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bind ACTOR ISSUER SUBJECT",
		Short: "Let an identity of the single sign-on provider sign in as an actor",
		Args:  exactArgs("ACTOR", "ISSUER", "SUBJECT"),
	}
	claim := cmd.Flags().String("claim", "", "the `claim` that holds SUBJECT, as in the server's --oidc-subject-claim (default: sub)")
	yes := addYesFlag(cmd)
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		return s.bindActor(ctx, args[0], &api.IdentityInput{Issuer: args[1], Subject: args[2], Claim: api.Optional(*claim)}, "Bound %s.", *yes)
	})
}

func unbindActorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unbind ACTOR", Short: "Remove an actor's single sign-on identity", Args: exactArgs("ACTOR")}
	yes := addYesFlag(cmd)
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		return s.bindActor(ctx, args[0], nil, "Unbound %s.", *yes)
	})
}

func (s *session) bindActor(ctx context.Context, id string, identity *api.IdentityInput, done string, yes bool) error {
	if err := s.warnOfLockout(ctx, s.lockoutByBinding(ctx, id, identity), yes); err != nil {
		return err
	}
	reply, err := api.BindActor(ctx, s.api, api.BindActorInput{Actor: id, Identity: identity})
	if err != nil {
		return err
	}
	return s.result(reply.BindActor.Actor, done, reply.BindActor.Actor.Id)
}

func describeStatus(actor api.Actor) string {
	status := []string{"active"}
	if !actor.Active {
		status[0] = "inactive"
	}
	if actor.Admin {
		status = append(status, "admin")
	}
	if actor.Auditor {
		status = append(status, "auditor")
	}
	return join(status)
}

// printActor leaves out an empty space.
func (c console) printActor(actor api.Actor, space string) error {
	if c.json {
		return writeJSON(c.out, struct {
			api.Actor
			Space string `json:"space,omitempty"`
		}{actor, space})
	}
	var page textPage
	page.field("Actor", actor.Id)
	page.field("Space", space)
	page.field("Name", actor.Name)
	page.field("Kind", enumText(actor.Kind))
	page.field("Status", describeStatus(actor))
	page.field("Email", api.Value(actor.Email))
	page.field("Groups", join(actor.Groups))
	page.block("Attributes", indentJSON(api.Value(actor.Attributes)))
	_, err := io.WriteString(c.out, page.String())
	return err
}
