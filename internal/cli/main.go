// Package cli is the quorate command: its root, and every subcommand that is a
// client of the GraphQL API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// The headings of the root command's help.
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
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case received := <-signals:
				if ctx.Err() != nil {
					os.Exit(128 + int(received.(syscall.Signal)))
				}
				cancel()
			}
		}
	}()
	return execute(ctx, newRoot(serve, others...), args)
}

func newRoot(serve *cobra.Command, others ...*cobra.Command) *cobra.Command {
	root := &cobra.Command{
		Use:   "quorate",
		Short: "An approval server, and its command line",
		Long: "Quorate is an approval server. Without a command it serves; the flags below are those of serve.\n" +
			"Commands that talk to a server read QUORATE_URL and QUORATE_TOKEN, or what quorate login saved.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: groupTasks, Title: "Ask, decide and work:"},
		&cobra.Group{ID: groupAdmin, Title: "Administer:"},
		&cobra.Group{ID: groupServer, Title: "Run a server:"},
	)
	for _, cmd := range append([]*cobra.Command{serve}, others...) {
		readFlagsFromEnvironment(cmd)
		addTo(root, groupServer, cmd)
	}
	root.Flags().AddFlagSet(serve.Flags())
	root.Flags().AddFlagSet(serve.PersistentFlags())
	root.PreRunE, root.Run, root.RunE = serve.PreRunE, serve.Run, serve.RunE
	root.AddCommand(versionCommand())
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

// refuseUnknownSubcommands makes a mistyped subcommand an error at every level.
// Left alone, cobra would print help and exit 0.
func refuseUnknownSubcommands(cmd *cobra.Command) {
	if cmd.HasSubCommands() && !cmd.Runnable() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		refuseUnknownSubcommands(child)
	}
}

func execute(ctx context.Context, root *cobra.Command, args []string) int {
	// Given nil, cobra would read os.Args.
	root.SetArgs(append([]string{}, args...))
	_, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	report(root.ErrOrStderr(), err)
	var coded interface{ ExitCode() int }
	if errors.As(err, &coded) {
		return coded.ExitCode()
	}
	return 1
}

func report(w io.Writer, err error) {
	if message := strings.Join(strings.Fields(err.Error()), " "); message != "" {
		fmt.Fprintln(w, "quorate:", message)
	}
}
