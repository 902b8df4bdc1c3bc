package operator

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/tables"
)

// AllSpaces chooses every space, in place of a space's name.
const AllSpaces = ""

var quiet = slog.New(slog.DiscardHandler)

func includesDefault(choice string) bool {
	return choice == AllSpaces || choice == approval.DefaultSpace
}

// chosenSpaces returns the spaces other than the default one that a choice includes.
func chosenSpaces(ctx context.Context, db *database.DB, choice string) ([]*approval.Space, error) {
	if choice == approval.DefaultSpace {
		return nil, nil
	}
	spaces, err := tables.ReadySpaces(ctx, db.Reader())
	if err != nil || choice == AllSpaces {
		return spaces, err
	}
	at := slices.IndexFunc(spaces, func(s *approval.Space) bool { return s.Name == choice })
	if at < 0 {
		return nil, NoSuchSpace(choice)
	}
	return spaces[at : at+1], nil
}

// NoSuchSpace is the error of a tool that was given an unknown name.
func NoSuchSpace(name string) error {
	return fmt.Errorf("the database has no space named %.60q", name)
}

// wasDeleted reports whether a space has been deleted since it was listed. A server changes
// the entry before it erases the storage, so if this is false, what was read before was whole.
func wasDeleted(ctx context.Context, db *database.DB, space *approval.Space) (bool, error) {
	ready, err := tables.IsReadySpace(ctx, db.Reader(), space.ID)
	return err == nil && !ready, err
}

// listSpace adds a space whose storage is complete to a database's directory. A server may be running on it.
func listSpace(ctx context.Context, db *database.DB, space *approval.Space) error {
	log, err := eventlog.Open(ctx, db, eventlog.Options{})
	if err != nil {
		return err
	}
	defer log.Close()
	return log.Write(ctx, "", func(b *eventlog.Batch) error {
		if b.Directory.Space(space.Name) != nil {
			return nameInUse(space.Name)
		}
		event := space.Event("created")
		event.Detail["copied"] = true
		change, err := approval.SystemChange(b.Env(), event)
		if err != nil {
			return err
		}
		change.Spaces = []*approval.Space{space}
		return b.StageAdmin(change)
	})
}

func nameInUse(name string) error {
	return approval.Refuse(approval.Conflict, "the target already has a space named %q, and nothing was copied; to replace that space, delete it first", name)
}
