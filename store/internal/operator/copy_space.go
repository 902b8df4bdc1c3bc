package operator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
)

// addSpace adds one space to a target that may be in use. The target lists it only once it is complete.
func (c *copier) addSpace(ctx context.Context, space *approval.Space) error {
	existing, err := tables.ReadySpaces(ctx, c.target.Reader())
	if err != nil {
		return err
	}
	if slices.ContainsFunc(existing, func(s *approval.Space) bool { return s.Name == space.Name }) {
		return nameInUse(space.Name)
	}
	// The target may once have had this space, and a server may still be erasing the storage with its id.
	added := *space
	added.ID = approval.NewSpaceID(space.Name, uuid.NewString())
	if err = c.copySpace(ctx, space, added.ID); err == nil {
		// An interrupt must not leave it unclear whether the space is listed.
		err = listSpace(context.WithoutCancel(ctx), c.target, &added)
	}
	if err != nil && approval.CodeOf(err) != approval.OutcomeUnknown {
		return errors.Join(err, c.targetHost.Drop(context.WithoutCancel(ctx), added.ID))
	}
	return err
}

// copySpace makes the storage with an id in the target, and fills it with a space of the source.
func (c *copier) copySpace(ctx context.Context, space *approval.Space, id string) error {
	source, err := c.sourceHost.Open(ctx, space.ID, database.ModeServer, quiet)
	if err == nil {
		defer source.Close()
		err = c.targetHost.Create(ctx, id)
	}
	if err == nil && c.target.Remote {
		err = c.fillSchema(ctx, source, space.Name, id)
	} else if err == nil {
		err = snapshot(ctx, source, database.SpaceFile(database.SpacesFolder(c.target.Path()), id))
	}
	if err != nil {
		return fmt.Errorf("space %s: %w", space.Name, err)
	}
	return nil
}

func (c *copier) fillSchema(ctx context.Context, source *database.DB, name, id string) error {
	migrated, err := c.targetHost.Open(ctx, id, database.ModeServer, quiet)
	if err != nil {
		return err
	}
	defer migrated.Close()
	return inTransaction(ctx, c.target.Readers, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SET LOCAL search_path = "+database.QuotedSchema(id)); err != nil {
			return err
		}
		return copyTables(ctx, source, tx, func(table string, rows int64) {
			if rows > 0 { // Most tables of most spaces are empty.
				c.copied(name+"/"+table, rows)
			}
		})
	})
}

// unfinishedTable lists the schemas that a copy of all spaces has made, until that copy commits. One
// transaction for everything would need a lock for each table of each space, which is more than PostgreSQL has.
const unfinishedTable = "quorate_unfinished_copy"

// claimSchema makes a space's schema, and notes it as unfinished. It fails if the schema exists, since that may be in use.
func (c *copier) claimSchema(ctx context.Context, space *approval.Space) error {
	err := inTransaction(ctx, c.target.Readers, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "CREATE TABLE IF NOT EXISTS "+unfinishedTable+" (space TEXT NOT NULL); CREATE SCHEMA "+database.QuotedSchema(space.ID)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "INSERT INTO "+unfinishedTable+" VALUES ($1)", space.ID)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot create the schema of the space %s, and nothing was copied: %w", space.Name, err)
	}
	return nil
}

// dropUnfinished erases the schemas of a copy that did not commit. The caller holds the target's write lock.
func (c *copier) dropUnfinished(ctx context.Context) error {
	var exists bool
	if err := c.target.Readers.GetContext(ctx, &exists, "SELECT to_regclass($1) IS NOT NULL", unfinishedTable); err != nil || !exists {
		return err
	}
	var ids []string
	if err := c.target.Readers.SelectContext(ctx, &ids, "SELECT space FROM "+unfinishedTable); err != nil {
		return err
	}
	for _, id := range ids {
		if err := c.targetHost.Drop(ctx, id); err != nil {
			return err
		}
	}
	_, err := c.target.Readers.ExecContext(ctx, "DROP TABLE "+unfinishedTable)
	return err
}
