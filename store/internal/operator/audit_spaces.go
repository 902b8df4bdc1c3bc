package operator

import (
	"context"
	"errors"
	"fmt"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
)

// AuditOptions say what AuditSpaces checks.
type AuditOptions struct {
	Space     string            // The one space to check, or AllSpaces.
	Databases map[string]string // Further databases that hold spaces, by name.
	Hashes    []string          // Each must be in the log of Space, or with AllSpaces in that of the default space.
}

// SpaceAudit is what AuditSpaces found in one space.
type SpaceAudit struct {
	Space string
	AuditReport
	// Err says why the space could not be read. The report is then empty.
	Err error
}

// AuditSpaces checks each space as of one moment, the default one first, and goes on after one that has a fault
// or cannot be read. It leaves out a space that is deleted meanwhile.
//
// Hashes count only in one space. Otherwise a copy of a log in another space could hide that the log was rewritten.
func AuditSpaces(ctx context.Context, name string, options AuditOptions) (results []SpaceAudit, err error) {
	db, err := database.Open(ctx, name, database.ModeTool, quiet)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	hosts, err := db.Hosts(options.Databases)
	if err != nil {
		return nil, err
	}
	defer hosts.Close()
	spaces, err := chosenSpaces(ctx, db, options.Space)
	if err != nil {
		return nil, err
	}

	hashes := options.Hashes
	if includesDefault(options.Space) {
		report, err := auditLog(ctx, db, hashes)
		results, hashes = append(results, SpaceAudit{approval.DefaultSpace, report, err}), nil
	}
	for _, space := range spaces {
		report, err := auditSpace(ctx, hosts, space, hashes)
		if err != nil && options.Space == AllSpaces {
			// If the list cannot be read either, the space is reported with its own error.
			if deleted, _ := wasDeleted(ctx, db, space); deleted {
				continue
			}
		}
		results = append(results, SpaceAudit{space.Name, report, err})
	}
	return results, ctx.Err()
}

func auditSpace(ctx context.Context, hosts database.Hosts, space *approval.Space, hashes []string) (AuditReport, error) {
	host, err := hosts.Of(space)
	if err != nil {
		return AuditReport{}, err
	}
	db, err := host.Open(ctx, space.ID, database.ModeTool, quiet)
	if err != nil {
		return AuditReport{}, err
	}
	defer db.Close()
	return auditLog(ctx, db, hashes)
}

// Audit checks all spaces, and adds up their reports. Head and Missing are the default space's. Fault is that of the first
// space which has one, and names it unless it is the default one. A space that cannot be read is an error.
func Audit(ctx context.Context, name string, hashes []string) (AuditReport, error) {
	results, err := AuditSpaces(ctx, name, AuditOptions{Hashes: hashes})
	if err != nil {
		return AuditReport{}, err
	}
	total, err := results[0].AuditReport, results[0].Err
	if err != nil {
		return AuditReport{}, err
	}
	for _, result := range results[1:] {
		if result.Err != nil {
			err = errors.Join(err, fmt.Errorf("cannot read the space %s: %w", result.Space, result.Err))
		}
		total.Events, total.Chains, total.Deleted = total.Events+result.Events, total.Chains+result.Chains, total.Deleted+result.Deleted
		if total.Fault == "" && result.Fault != "" {
			total.Fault, total.FaultCursor = fmt.Sprintf("in the space %s, %s", result.Space, result.Fault), result.FaultCursor
		}
	}
	return total, err
}
