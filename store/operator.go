package store

import (
	"context"
	"errors"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/operator"
)

// AllSpaces chooses every space, in place of a space's name.
const AllSpaces = operator.AllSpaces

type (
	// AuditReport is what Audit found.
	AuditReport = operator.AuditReport
	// AuditOptions say what AuditSpaces checks.
	AuditOptions = operator.AuditOptions
	// SpaceAudit is what AuditSpaces found in one space.
	SpaceAudit = operator.SpaceAudit
)

// Audit checks every hash chain of a database, each space as of one moment, and that each of
// hashes is in the default space's log. A server may be running on it. The counts are those of all spaces, and Head is
// the default space's. A space that cannot be read, such as one in another database, is an error.
//
// Someone who can write to the database can also compute its hashes again. Only a
// hash kept elsewhere, such as a receipt's, shows that.
func Audit(ctx context.Context, name string, hashes []string) (AuditReport, error) {
	return operator.Audit(ctx, name, hashes)
}

// AuditSpaces is like Audit, with a result for each space.
func AuditSpaces(ctx context.Context, name string, options AuditOptions) ([]SpaceAudit, error) {
	return operator.AuditSpaces(ctx, name, options)
}

// Backup writes a SQLite database to a new file, and any other spaces to a folder with that name and ".spaces",
// each as of one moment. A server may be running on it. The file appears only once all is complete and on disk.
func Backup(ctx context.Context, name, to string) error {
	_, err := BackupSpaces(ctx, name, to, AllSpaces)
	return err
}

// BackupSpaces is like Backup for AllSpaces or one space, and returns the names of the spaces in the folder.
// The backup of another space than the default one has an empty default space, so a server can start on it.
func BackupSpaces(ctx context.Context, name, to, space string) ([]string, error) {
	return operator.Backup(ctx, name, to, space)
}

// Copy moves every space of a SQLite database into an empty PostgreSQL one, and calls copied after each
// table, except the empty ones of other spaces than the default one. If it fails, the target is still empty.
// No server may be running on the source, since what it committed afterwards would be left behind.
func Copy(ctx context.Context, from, to string, copied func(table string, rows int64)) error {
	return CopySpaces(ctx, from, to, AllSpaces, copied)
}

// CopySpaces is like Copy for AllSpaces or one space. Another space than the default one is added
// to the target, which may be in use, and may be a SQLite file.
func CopySpaces(ctx context.Context, from, to, space string, copied func(table string, rows int64)) error {
	return operator.Copy(ctx, from, to, space, copied)
}

// Visit calls use with the store of one space, opened as with Options.Visit. databases is as for Store.Spaces.
func Visit(ctx context.Context, name, space string, databases map[string]string, use func(*Store) error) (err error) {
	main, err := Open(ctx, name, Options{Visit: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, main.Close()) }()
	if space == approval.DefaultSpace {
		return use(main)
	}
	entry := main.Directory().Space(space)
	if entry == nil {
		return operator.NoSuchSpace(space)
	}
	spaces, err := main.Spaces(databases)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, spaces.Close()) }()
	opened, err := spaces.Open(ctx, entry)
	if err != nil {
		return err
	}
	return errors.Join(use(opened), opened.Close())
}
