package app

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

func auditVerifyCommand() *cobra.Command {
	var db string
	var spaceDBs []string
	var options store.AuditOptions
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check every hash chain, and name the first event that was altered or removed",
		Long: "Check every hash chain of every space, and name the first event that was altered or removed. A server may be running.\n" +
			"Anyone who can write to the database can also recompute its hashes. To detect that, keep a hash elsewhere, such as\n" +
			"the chain of a receipt, and give it with --hash.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for i, hash := range options.Hashes {
				options.Hashes[i] = strings.ToLower(strings.TrimSpace(hash))
			}
			if options.Databases, err = parseSpaceDBs(spaceDBs); err != nil {
				return err
			}
			results, err := store.AuditSpaces(cmd.Context(), db, options)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if len(results) == 1 && results[0].Space == approval.DefaultSpace {
				err = reportDefaultSpace(out, results[0])
			} else {
				err = reportSpaces(out, results)
			}
			if err == nil && len(options.Hashes) == 0 {
				fmt.Fprintln(out, "This check cannot detect a log that was rewritten with new hashes or restored to an earlier state. For that, give --hash a hash that you kept elsewhere.")
			}
			return err
		},
	}
	addDBFlag(cmd, &db)
	addSpaceFlag(cmd, &options.Space, "check only the space with this `name`")
	addSpaceDBFlag(cmd, &spaceDBs)
	cmd.Flags().StringSliceVar(&options.Hashes, "hash", nil, "an event's `hash`, kept elsewhere, that must be in the log of the default space, or of --space; may be repeated")
	return cmd
}

func reportDefaultSpace(out io.Writer, result store.SpaceAudit) error {
	switch {
	case result.Err != nil:
		return result.Err
	case result.Fault != "":
		return errors.New(result.Fault)
	case len(result.Missing) > 0:
		return errors.New(describeMissing(result.Missing))
	}
	fmt.Fprintln(out, describeIntact(result.AuditReport))
	return nil
}

// reportSpaces prints a line for each space. Its error names those that did not pass.
func reportSpaces(out io.Writer, results []store.SpaceAudit) error {
	var failures []string
	for _, result := range results {
		switch {
		case result.Err != nil:
			fmt.Fprintf(out, "%s: The log cannot be read.\n", result.Space)
			failures = append(failures, fmt.Sprintf("cannot read the space %s: %v", result.Space, result.Err))
		case result.Fault != "":
			fmt.Fprintf(out, "%s: The log has a fault at cursor %d.\n", result.Space, result.FaultCursor)
			failures = append(failures, fmt.Sprintf("in the space %s, %s", result.Space, result.Fault))
		case len(result.Missing) > 0:
			fmt.Fprintf(out, "%s: The log lacks a hash that was given.\n", result.Space)
			failures = append(failures, fmt.Sprintf("in the space %s, %s, or it is another space's hash and needs that space's name in --space", result.Space, describeMissing(result.Missing)))
		default:
			fmt.Fprintf(out, "%s: %s\n", result.Space, describeIntact(result.AuditReport))
		}
	}
	if len(failures) > 0 {
		return errors.New(strings.Join(failures, "; "))
	}
	return nil
}

func describeIntact(report store.AuditReport) string {
	return fmt.Sprintf("The log is intact up to cursor %d. Events: %d. Chains: %d. Recorded task deletions: %d.", report.Head, report.Events, report.Chains, report.Deleted)
}

func describeMissing(hashes []string) string {
	return fmt.Sprintf("the chains are intact, but no event has the hash %s: its task was deleted, or the log was rewritten or truncated", strings.Join(hashes, " or "))
}
