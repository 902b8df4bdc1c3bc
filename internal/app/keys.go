package app

import (
	"encoding/json"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/store"
)

// keysCommand returns `quorate keys`, whose subcommands work on the database itself.
func keysCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "keys", Short: "List, add, activate and retire the keys that sign receipts"}
	cmd.AddCommand(
		keysSubcommand(&cobra.Command{Use: "list", Short: "List the key that signs, and then the others, newest first", Args: cobra.NoArgs}, nil),
		keysSubcommand(&cobra.Command{Use: "add", Short: "Publish a new key without signing with it", Args: cobra.NoArgs},
			func(cmd *cobra.Command, s *store.Store, _ []string) error {
				_, err := s.AddKey(cmd.Context())
				return err
			}),
		keysSubcommand(&cobra.Command{Use: "activate KEY", Short: "Sign with an added key; older receipts still verify", Args: cobra.ExactArgs(1)},
			func(cmd *cobra.Command, s *store.Store, args []string) error {
				return s.ActivateKey(cmd.Context(), args[0])
			}),
		keysSubcommand(&cobra.Command{Use: "rotate", Short: "Add a key and sign with it at once, before any verifier has it", Args: cobra.NoArgs},
			func(cmd *cobra.Command, s *store.Store, _ []string) error {
				_, err := s.RotateKey(cmd.Context())
				return err
			}),
		keysSubcommand(&cobra.Command{Use: "retire KEY", Short: "Stop publishing a key, so that its receipts no longer verify", Args: cobra.ExactArgs(1)},
			func(cmd *cobra.Command, s *store.Store, args []string) error {
				return s.RetireKey(cmd.Context(), args[0])
			}),
	)
	return cmd
}

// keysSubcommand sets up a command that makes its change, if it has one, and then lists the keys.
func keysSubcommand(cmd *cobra.Command, change func(*cobra.Command, *store.Store, []string) error) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return inOneSpace(cmd, func(s *store.Store, args []string) error {
		if change != nil {
			if err := change(cmd, s, args); err != nil {
				return err
			}
		}
		return listKeys(cmd, s, *asJSON)
	})
}

type keyRow struct {
	ID        string    `json:"id"`
	State     string    `json:"state"`
	CreatedAt time.Time `json:"createdAt"`
}

func listKeys(cmd *cobra.Command, s *store.Store, asJSON bool) error {
	keys, err := s.SigningKeys(cmd.Context())
	if err != nil {
		return err
	}
	rows := make([]keyRow, len(keys))
	for i, key := range keys {
		rows[i] = keyRow{key.ID, "verifies", key.CreatedAt}
		if key.Waiting {
			rows[i].State = "waiting"
		}
		if key.Retired {
			rows[i].State = "retired"
		}
	}
	rows[0].State = "signs"
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(rows)
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KEY\tSTATE\tCREATED")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.ID, row.State, row.CreatedAt.Format(time.RFC3339))
	}
	return table.Flush()
}
