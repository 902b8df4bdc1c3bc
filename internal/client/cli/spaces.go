package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/approval"
)

func spaceCommand() *cobra.Command {
	return parent("space", "Create, list and delete spaces, as an admin of the default space",
		createSpaceCommand(), listSpacesCommand(), spaceTokenCommand(), deleteSpaceCommand())
}

func createSpaceCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME", Short: "Create a space, and print a token of its admin once", Args: exactArgs("NAME")}
	database := cmd.Flags().String("database", "", "put it in the database with this `name` in the server's --space-db")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		// A space cannot be moved later, so a script's unset variable must not choose its place.
		if cmd.Flags().Changed("database") && approval.Normalize(*database) == "" {
			return errors.New("--database is empty; give it a value, or leave it out")
		}
		reply, err := api.CreateSpace(ctx, s.api, args[0], api.Optional(*database))
		if err != nil {
			return err
		}
		s.notef("Created the space %s. This token of its admin is shown only once.", reply.CreateSpace.Space.Name)
		return s.result(reply.CreateSpace, "%s", reply.CreateSpace.Secret)
	})
}

func allSpaces(ctx context.Context, client *api.Client) ([]api.Space, error) {
	return api.All(func(after *string) ([]api.Space, api.Page, error) {
		reply, err := api.ListSpaces(ctx, client, after)
		return reply.Spaces.Nodes, reply.Spaces.PageInfo, err
	})
}

var completeSpaces = completeFrom(func(ctx context.Context, client *api.Client) (choices []cobra.Completion, err error) {
	spaces, err := allSpaces(ctx, client)
	for _, space := range spaces {
		if space.Name != approval.DefaultSpace {
			choices = append(choices, space.Name)
		}
	}
	return choices, err
})

func listSpacesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the spaces", Args: exactArgs()}
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) error {
		spaces, err := allSpaces(ctx, s.api)
		if err != nil {
			return err
		}
		return printList(s.console, spaces, "SPACE DATABASE", func(space api.Space) []any { return []any{space.Name, api.Value(space.Database)} })
	})
}

func spaceTokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "token NAME", Short: "Create another token for a space's admin, and print it once", Args: exactArgs("NAME"), ValidArgsFunction: completeSpaces}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.CreateSpaceToken(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		s.notef("This token of the admin of %s is shown only once. That space's log records that you asked for it.", reply.CreateSpaceToken.Space.Name)
		return s.result(reply.CreateSpaceToken, "%s", reply.CreateSpaceToken.Secret)
	})
}

func deleteSpaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "delete NAME",
		Short:             "Erase a space with all that it holds",
		Long:              "Erases a space with its actors, workflows, tasks, files and log. This cannot be undone.\nOn a terminal it asks you to type the name again. Anywhere else it needs --yes.",
		Args:              exactArgs("NAME"),
		ValidArgsFunction: completeSpaces,
	}
	yes := cmd.Flags().Bool("yes", false, "erase it without asking")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		name := approval.Normalize(args[0])
		if err := approval.CheckSpaceName(name); err != nil {
			return err
		}
		if !*yes {
			if err := s.confirmSpaceName(ctx, name); err != nil {
				return err
			}
		}
		reply, err := api.DeleteSpace(ctx, s.api, name)
		if err != nil {
			return err
		}
		return s.removed(reply.DeleteSpace.Removed, "the space "+name)
	})
}

func (c console) confirmSpaceName(ctx context.Context, name string) error {
	if !isTerminal(c.in) {
		return fmt.Errorf("nothing was deleted; to erase the space %s with all that it holds, add --yes", name)
	}
	fmt.Fprintf(c.errOut, "This erases the space %s with all that it holds, and cannot be undone.\nType its name to go on: ", name)
	answer, err := interruptible(ctx, c.readLine)
	if err != nil {
		fmt.Fprintln(c.errOut)
		return err
	}
	if approval.Normalize(answer) != name {
		return errors.New("nothing was deleted, because that is not the space's name")
	}
	return nil
}
