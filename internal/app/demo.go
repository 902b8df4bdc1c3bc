package app

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
)

// demoLogin is a sample actor that a visitor can sign in as.
type demoLogin struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Token string `json:"token"`
	about string
}

// DemoCommand returns `quorate demo`.
func DemoCommand() *cobra.Command {
	config := Config{RateLimit: defaultRateLimit}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Serve a temporary database with sample workflows, people and tasks",
		Long: "Serve a temporary database with sample workflows, people and tasks.\n" +
			"Anyone who can reach the address can sign in as any of these people, including the admin.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "quorate-demo-")
			if err != nil {
				return fmt.Errorf("cannot create a folder for the demo's database: %w", err)
			}
			defer os.RemoveAll(dir)
			config.DB, config.AdminToken = filepath.Join(dir, "demo.db"), os.Getenv(auth.AdminTokenVariable)
			config.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
			return demo(cmd, config)
		},
	}
	addListenFlag(cmd, &config)
	return cmd
}

func demo(cmd *cobra.Command, config Config) error {
	s, err := Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	if s.demo, err = seedDemo(cmd.Context(), s.store); err != nil {
		return errors.Join(fmt.Errorf("cannot fill the demo's database: %w", err), s.close())
	}
	space, token, err := s.spaces.Create(cmd.Context(), approval.As("mia"), approval.BeginSpace{Name: "acme"})
	if err != nil {
		return errors.Join(fmt.Errorf("cannot create the demo's second space: %w", err), s.close())
	}
	s.printAddresses(cmd.OutOrStdout())
	printLogins(cmd.OutOrStdout(), s.demo)
	fmt.Fprintf(cmd.OutOrStdout(), "\nA second space, %s, is empty and shares nothing with the first. Its admin signs in with %s\n", space.Name, token)
	return s.Run(cmd.Context())
}

func printLogins(out io.Writer, logins []demoLogin) {
	fmt.Fprint(out, "\nThis is a demo: its data is deleted when it stops. Sign in as:\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, login := range logins {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", login.ID, login.about, login.Token)
	}
	_ = table.Flush()
	fmt.Fprintf(out, "\nTo begin, approve %q as ana, bob and cy, and watch its deploy job become ready.\n", demoRelease)
	fmt.Fprintln(out, "Then, as mia in Settings, end the freeze of the deploys calendar, and reassign the seats of Gus, who has left.")
}
