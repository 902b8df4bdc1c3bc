// Package operator holds the tools that work on a whole database without a server: audit, backup and copy.
package operator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/quorate/quorate/store/internal/database"
)

// Backup writes a SQLite database, as of one moment, to a new file. A server may
// be running on it. The file appears only once it is complete and on disk.
func Backup(ctx context.Context, name, to string) error {
	if database.IsPostgres(name) {
		return errors.New("this command backs up only SQLite; for PostgreSQL use pg_dump or continuous archiving")
	}
	if database.IsPostgres(to) || database.CheckPath(to) != nil {
		return errors.New("a backup is written to a file; give a plain path, or use quorate copy to move to PostgreSQL")
	}
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists; name a new file", to)
	}
	db, err := database.Open(ctx, name, database.ModeAnyFormat, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer db.Close()

	partial, err := os.CreateTemp(filepath.Dir(to), filepath.Base(to)+".partial-*")
	if err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	defer os.Remove(partial.Name())
	path, err := filepath.Abs(partial.Name())
	if err == nil {
		// This takes no write lock on the source.
		_, err = db.Writers.ExecContext(ctx, "VACUUM INTO ?", path)
	}
	if err = errors.Join(err, partial.Sync(), partial.Close()); err == nil {
		err = os.Rename(partial.Name(), to)
	}
	if err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	database.SyncFolder(filepath.Dir(to))
	return nil
}
