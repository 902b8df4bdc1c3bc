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

// reportSpaces prints a line for each space. Its error describes the first that did not pass.
func reportSpaces(out io.Writer, results []store.SpaceAudit) error {
	var failures []error
	for _, result := range results {
		var problem string
		switch {
		case result.Err != nil:
			problem = "the log cannot be read: " + result.Err.Error()
		case result.Fault != "":
			problem = result.Fault
		case len(result.Missing) > 0:
			problem = describeMissing(result.Missing) + "; for another space's hash, name that space with --space"
		default:
			fmt.Fprintf(out, "%s: %s\n", result.Space, describeIntact(result.AuditReport))
			continue
		}
		fmt.Fprintf(out, "%s: Failed: %s\n", result.Space, problem)
		failures = append(failures, fmt.Errorf("in the space %s, %s", result.Space, problem))
	}
	switch len(failures) {
	case 0:
		return nil
	case 1:
		return failures[0]
	}
	return fmt.Errorf("%d spaces failed; %w", len(failures), failures[0])
}

func describeIntact(report store.AuditReport) string {
	return fmt.Sprintf("The log is intact up to cursor %d. Events: %d. Chains: %d. Recorded task deletions: %d.", report.Head, report.Events, report.Chains, report.Deleted)
}

func describeMissing(hashes []string) string {
	return fmt.Sprintf("the chains are intact, but no event has the hash %s: its task was deleted, or the log was rewritten or truncated", strings.Join(hashes, " or "))
}
