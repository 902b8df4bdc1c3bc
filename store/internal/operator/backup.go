// Package operator holds the tools that work on a whole database without a server: audit, backup and copy.
package operator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
)

// Backup writes a SQLite database to a new file, and its spaces to a folder beside that, each as of one moment.
// It returns the names of the spaces in the folder. A server may be running on the database. The file
// appears only once all is complete and on disk.
//
// choice is AllSpaces or a name. The backup of another space than the default one has an empty default space.
func Backup(ctx context.Context, name, to, choice string) (spaces []string, err error) {
	if database.IsPostgres(name) {
		return nil, errors.New("this command backs up only SQLite; for PostgreSQL use pg_dump or continuous archiving")
	}
	if database.IsPostgres(to) || database.CheckPath(to) != nil {
		return nil, errors.New("a backup is written to a file; give a plain path, or use quorate copy to move to PostgreSQL")
	}
	if err := checkAbsent(to); err != nil {
		return nil, err
	}
	db, err := database.Open(ctx, name, database.ModeAnyFormat, quiet)
	if err != nil {
		return nil, err
	}
	defer db.Close()

	partial, err := os.MkdirTemp(filepath.Dir(to), filepath.Base(to)+".partial-*")
	if err != nil {
		return nil, fmt.Errorf("cannot write the backup: %w", err)
	}
	defer os.RemoveAll(partial)
	b := &backup{source: db, file: filepath.Join(partial, "backup.db"), to: to}
	if includesDefault(choice) {
		err = b.writeWithDefault(ctx, choice)
	} else {
		err = b.writeAlone(ctx, choice)
	}
	if err == nil {
		err = b.publish()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the backup: %w", err)
	}
	for _, space := range b.written {
		spaces = append(spaces, space.Name)
	}
	return spaces, nil
}

func checkAbsent(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists; name a new file", path)
	}
	return nil
}

// backup is a backup that is being written.
type backup struct {
	source   *database.DB
	file, to string // Where the default space is written, and where it belongs in the end.
	written  []*approval.Space
}

// writeWithDefault takes the list of spaces from the copy of the default space, so a later space is in neither.
func (b *backup) writeWithDefault(ctx context.Context, choice string) error {
	if err := snapshot(ctx, b.source, b.file); err != nil {
		return err
	}
	copied, err := database.Open(ctx, b.file, database.ModeAnyFormat, quiet)
	if err != nil {
		return err
	}
	return errors.Join(b.writeListed(ctx, copied, choice), copied.Close())
}

func (b *backup) writeListed(ctx context.Context, copied *database.DB, choice string) error {
	spaces, err := chosenSpaces(ctx, copied, choice)
	if err != nil {
		return err
	}
	if err := b.writeSpaces(ctx, spaces); err != nil {
		return err
	}
	forget := tables.KeepOnlySpaces(copied, b.written)
	if _, err := copied.Writers.ExecContext(ctx, forget.Text, forget.Args...); err != nil {
		return err
	}
	// Without a write-ahead log the one file holds everything, and can be read from a read-only place.
	if err := copied.Readers.Close(); err != nil {
		return err
	}
	_, err = copied.Writers.ExecContext(ctx, "PRAGMA journal_mode = DELETE")
	return err
}

// writeAlone writes one space, and a new default space that lists only it.
func (b *backup) writeAlone(ctx context.Context, name string) error {
	spaces, err := chosenSpaces(ctx, b.source, name)
	if err != nil {
		return err
	}
	if err := b.writeSpaces(ctx, spaces); err != nil {
		return err
	}
	if len(b.written) == 0 {
		return NoSuchSpace(name)
	}
	empty, err := database.Open(ctx, b.file+".new", database.ModeServer, quiet)
	if err != nil {
		return err
	}
	defer empty.Close()
	if err := listSpace(ctx, empty, b.written[0]); err != nil {
		return err
	}
	return snapshot(ctx, empty, b.file)
}

// writeSpaces writes a file for each space, except one that is deleted meanwhile.
func (b *backup) writeSpaces(ctx context.Context, spaces []*approval.Space) error {
	if len(spaces) == 0 {
		return nil
	}
	if err := checkAbsent(database.SpacesFolder(b.to)); err != nil {
		return err
	}
	folder := database.SpacesFolder(b.file)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	host := b.source.OwnHost()
	defer host.Close()
	for _, space := range spaces {
		path := database.SpaceFile(folder, space.ID)
		failure := snapshotSpace(ctx, host, space.ID, path)
		deleted, err := wasDeleted(ctx, b.source, space)
		if err != nil {
			return err
		}
		if deleted {
			_ = os.Remove(path) // It may not have been made.
			continue
		}
		if failure != nil {
			return fmt.Errorf("space %s: %w", space.Name, failure)
		}
		b.written = append(b.written, space)
	}
	database.SyncFolder(folder)
	return nil
}

// publish moves the folder first, so that the file is never there without it.
func (b *backup) publish() error {
	from, to := database.SpacesFolder(b.file), database.SpacesFolder(b.to)
	if len(b.written) > 0 {
		if err := os.Rename(from, to); err != nil {
			return err
		}
		database.SyncFolder(filepath.Dir(b.to))
	}
	err := os.Rename(b.file, b.to)
	if err != nil && len(b.written) > 0 {
		return errors.Join(err, os.Rename(to, from))
	}
	database.SyncFolder(filepath.Dir(b.to))
	return err
}

func snapshotSpace(ctx context.Context, host database.Host, id, to string) error {
	db, err := host.Open(ctx, id, database.ModeAnyFormat, quiet)
	if err != nil {
		return err
	}
	defer db.Close()
	return snapshot(ctx, db, to)
}

// snapshot writes a SQLite database to an empty or new file, and syncs that. It takes no write lock on the source.
func snapshot(ctx context.Context, db *database.DB, to string) error {
	path, err := filepath.Abs(to)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = db.Writers.ExecContext(ctx, "VACUUM INTO ?", path)
	return errors.Join(err, file.Sync(), file.Close())
}
