package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/approval"
	"github.com/quorate/quorate/internal/client"
)

func groupCommand() *cobra.Command {
	return parent("group", "List groups and set their members",
		listGroupsCommand(),
		showGroupCommand(),
		setGroupCommand(),
		editGroupCommand("add", "Add members to a group, making it if need be", func(members []string, actor string) ([]string, error) {
			if slices.Contains(members, actor) {
				return members, nil
			}
			return append(members, actor), nil
		}),
		editGroupCommand("remove", "Take members out of a group", func(members []string, actor string) ([]string, error) {
			at := slices.Index(members, actor)
			if at < 0 {
				return nil, fmt.Errorf("%s is not a member, so nothing was changed", actor)
			}
			return slices.Delete(members, at, at+1), nil
		}),
	)
}

type group struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

func (s *session) groups(ctx context.Context) ([]group, error) {
	return client.All(func(after *string) (groups []group, _ client.Page, _ error) {
		reply, err := client.ListGroups(ctx, s.api, after)
		for _, node := range reply.Groups.Nodes {
			groups = append(groups, group{Name: node.Name, Size: node.Members.TotalCount})
		}
		return groups, reply.Groups.PageInfo, err
	})
}

// members is nil when there is no such group.
func (s *session) members(ctx context.Context, name string) ([]string, error) {
	exists := false
	members, err := client.All(func(after *string) ([]client.ActorRef, client.Page, error) {
		reply, err := client.ListMembers(ctx, s.api, name, after)
		if exists = err == nil && reply.Group != nil; !exists {
			return nil, client.Page{}, err
		}
		return reply.Group.Members.Nodes, reply.Group.Members.PageInfo, nil
	})
	if !exists {
		return nil, err
	}
	return client.IDs(members), nil
}

func (s *session) setMembers(ctx context.Context, name string, members []string) error {
	reply, err := client.SetGroupMembers(ctx, s.api, client.SetGroupMembersInput{Name: name, Members: members})
	if err != nil {
		return err
	}
	saved := group{Name: reply.SetGroupMembers.Group.Name, Size: reply.SetGroupMembers.Group.Members.TotalCount}
	return s.result(saved, "Group %s has %s.", saved.Name, counted(saved.Size, "member"))
}

func listGroupsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List groups", Args: takes()}
	return remote(cmd, func(ctx context.Context, s *session, _ []string) error {
		groups, err := s.groups(ctx)
		if err != nil {
			return err
		}
		return printList(s.console, groups, "GROUP MEMBERS", func(g group) []any { return []any{g.Name, g.Size} })
	})
}

func showGroupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show GROUP", Short: "List a group's members", Args: takes("GROUP")}
	return remote(cmd, func(ctx context.Context, s *session, args []string) error {
		members, err := s.members(ctx, args[0])
		if err != nil {
			return err
		}
		if members == nil {
			return fmt.Errorf("there is no group %q; quorate group list shows those there are", args[0])
		}
		return printList(s.console, members, "MEMBER", func(id string) []any { return []any{id} })
	})
}

func setGroupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set GROUP [ACTOR...]", Short: "Make a group, or replace all of its members", Args: cobra.MinimumNArgs(1)}
	return remote(cmd, func(ctx context.Context, s *session, args []string) error {
		return s.setMembers(ctx, args[0], args[1:])
	})
}

func editGroupCommand(name, short string, edit func(members []string, actor string) ([]string, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " GROUP ACTOR...",
		Short: short,
		Long:  short + ".\nIt reads the members and writes them all back, so of two changes at the same moment one can be lost.",
		Args:  cobra.MinimumNArgs(2),
	}
	return remote(cmd, func(ctx context.Context, s *session, args []string) error {
		members, err := s.members(ctx, args[0])
		if err != nil {
			return err
		}
		for _, actor := range args[1:] {
			if members, err = edit(members, approval.Normalize(actor)); err != nil {
				return err
			}
		}
		return s.setMembers(ctx, args[0], members)
	})
}
