// Package cli is the quorate command: its root, and every subcommand that is a
// client of the GraphQL API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// These are the ids of the headings in the root command's help.
const (
	groupTasks  = "tasks"
	groupAdmin  = "admin"
	groupServer = "server"
)

// Main runs the command line and returns the exit status. args excludes the
// program's name. Without a subcommand it runs serve.
//
// Every flag of serve and of others can also be set as QUORATE_<FLAG>. A
// command's context ends at SIGINT or SIGTERM, and a second signal ends the
// process. An error is printed as one line; one with a method ExitCode() int
// chooses the status, and is not printed if its message is empty.
func Main(args []string, serve *cobra.Command, others ...*cobra.Command) int {
	ctx, stop := untilSignalled()
	defer stop()
	return execute(ctx, newRoot(serve, others...), args)
}

func init() {
	// Help lists commands in the order in which people need them.
	cobra.EnableCommandSorting = false
}

func newRoot(serve *cobra.Command, others ...*cobra.Command) *cobra.Command {
	root := &cobra.Command{
		Use:   "quorate",
		Short: "An approval server, and its command line",
		Long: "Quorate is an approval server. Without a command it runs the server; the flags below are those of serve.\n" +
			"Commands that talk to a server read QUORATE_URL and QUORATE_TOKEN, or what quorate login saved.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: groupTasks, Title: "Ask, decide and work:"},
		&cobra.Group{ID: groupAdmin, Title: "Manage and administer:"},
		&cobra.Group{ID: groupServer, Title: "Run a server:"},
	)
	for _, cmd := range append([]*cobra.Command{serve}, others...) {
		readFlagsFromEnvironment(cmd)
		addTo(root, groupServer, cmd)
	}
	root.Flags().AddFlagSet(serve.Flags())
	root.Flags().AddFlagSet(serve.PersistentFlags())
	root.PreRunE, root.Run, root.RunE = serve.PreRunE, serve.Run, serve.RunE
	addTo(root, groupTasks, askCommand(), inboxCommand(), tasksCommand(), statsCommand(), showCommand(), downloadCommand())
	addTo(root, groupTasks, decideCommands()...)
	addTo(root, groupTasks, commentCommand(), reviseCommand(), submitCommand(), cancelCommand(), watchCommand(), workCommand(), mcpCommand())
	addTo(root, groupAdmin, moveCommand(), seatCommand(), retryCommand(), reassignCommand())
	addTo(root, groupAdmin, planCommand(), applyFolderCommand(), workflowCommand(), actorCommand(), groupCommand(), calendarCommand(), tokenCommand(), delegationCommand(), webhookCommand(), spaceCommand(), exportCommand(), pruneCommand())
	root.AddCommand(loginCommand(), logoutCommand(), whoamiCommand(), versionCommand())
	root.InitDefaultCompletionCmd()
	refuseUnknownSubcommands(root)
	return root
}

func addTo(root *cobra.Command, group string, commands ...*cobra.Command) {
	for _, cmd := range commands {
		cmd.GroupID = group
		root.AddCommand(cmd)
	}
}

func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short}
	cmd.AddCommand(children...)
	return cmd
}

// refuseUnknownSubcommands makes a mistyped subcommand an error at every level.
// By default, cobra would print help and exit 0.
func refuseUnknownSubcommands(cmd *cobra.Command) {
	if cmd.HasSubCommands() && !cmd.Runnable() {
		cmd.Args, cmd.SuggestionsMinimumDistance = unknownSubcommand, 2
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		refuseUnknownSubcommands(child)
	}
}

func unknownSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean: %s", args[0], strings.Join(near, " "))
	}
	return fmt.Errorf("unknown command %q; see %s --help", args[0], cmd.CommandPath())
}

func execute(ctx context.Context, root *cobra.Command, args []string) int {
	// Given nil, cobra would read os.Args.
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	status := 1
	var coded interface{ ExitCode() int }
	switch {
	case cmd.Name() == askName:
		status, err = askStatus(cmd, err)
	case errors.As(err, &coded):
		status = coded.ExitCode()
	}
	if err == nil {
		return 0
	}
	// Cobra puts its suggestions on lines of their own.
	message := strings.Replace(err.Error(), "\n\nDid you mean this?", "; did you mean:", 1)
	if message = strings.Join(strings.Fields(message), " "); message != "" {
		fmt.Fprintln(root.ErrOrStderr(), "quorate:", escapeControl(message))
	}
	return status
}
