package app

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// OperatorCommands returns the commands that work on a database directly, and so need no token.
func OperatorCommands() []*cobra.Command {
	audit := &cobra.Command{Use: "audit", Short: "Check the event log"}
	audit.AddCommand(auditVerifyCommand())
	return []*cobra.Command{backupCommand(), copyCommand(), audit, adminTokenCommand(), keysCommand()}
}

func addDBFlag(cmd *cobra.Command, db *string) {
	cmd.Flags().StringVar(db, "db", "quorate.db", "the path of a SQLite file, a postgres:// URL, or \"host=HOST dbname=DATABASE\"")
}

func backupCommand() *cobra.Command {
	var db, to, space string
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy a SQLite database to a new file, even while a server is using it",
		Long:  "Write a consistent snapshot of a SQLite database to a new file, and its spaces to the folder FILE.spaces.\nA server may be running on it. To restore, stop the server and start it on the copy.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				to = args[0]
			}
			if to == "" {
				return errors.New("give the file to write, for example: quorate backup --db quorate.db backup.db")
			}
			spaces, err := store.BackupSpaces(cmd.Context(), db, to, space)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "Wrote %s\n", to)
			if len(spaces) > 0 {
				fmt.Fprintf(out, "Wrote %s.spaces, which must stay beside it. Spaces in it: %d.\n", to, len(spaces))
			}
			if space != store.AllSpaces {
				fmt.Fprintf(out, "This backup holds only the space %s.\n", space)
			}
			return nil
		},
	}
	addDBFlag(cmd, &db)
	addSpaceFlag(cmd, &space, "back up only the space with this `name`")
	cmd.Flags().StringVar(&to, "to", "", "the `file` to write, instead of the argument")
	return cmd
}

func copyCommand() *cobra.Command {
	var from, to, space string
	cmd := &cobra.Command{
		Use:   "copy --from FILE --to URL",
		Short: "Move everything from SQLite to an empty PostgreSQL database",
		Long: "Copy everything from a SQLite file to an empty PostgreSQL database, with cursors, hashes and tokens intact.\nStop the server first. If the copy fails, nothing is copied.\n" +
			"With --space and another name than default, add that one space to the target, which may be in use, and may be a SQLite file.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := cmd.OutOrStdout()
			if err := store.CopySpaces(cmd.Context(), from, to, space, func(table string, rows int64) { fmt.Fprintf(out, "%12d  %s\n", rows, table) }); err != nil {
				return err
			}
			if space != store.AllSpaces {
				fmt.Fprintf(out, "Copied only the space %s. Use it in the target from now on, and not in the source.\n", space)
				return nil
			}
			fmt.Fprintln(out, "Copied. Use the PostgreSQL database from now on, and do not start a server on the SQLite file again.")
			return nil
		},
	}
	addSpaceFlag(cmd, &space, "copy only the space with this `name`")
	cmd.Flags().StringVar(&from, "from", "quorate.db", "the SQLite `file`")
	cmd.Flags().StringVar(&to, "to", "", "the postgres:// `URL`, or \"host=HOST dbname=DATABASE\"")
	return cmd
}

func adminTokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "admin-token",
		Short: "Create a token for the built-in admin, to replace a lost one",
		Long:  "Create a token for the built-in admin and print it. A server may be running. The event log records it.",
		Args:  cobra.NoArgs,
	}
	return inOneSpace(cmd, func(s *store.Store, _ []string) error {
		_, secret, err := s.CreateToken(cmd.Context(), approval.As(approval.AdminID), approval.CreateToken{Label: "made by quorate admin-token"})
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), secret)
		}
		return err
	})
}
