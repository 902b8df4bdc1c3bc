package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// ReadySpaces lists the spaces that can be reached, by name, without the default one. Unlike ReadDirectory
// it works in every format, and when other rows of the directory cannot be read.
func ReadySpaces(ctx context.Context, q database.Querier) (spaces []*approval.Space, err error) {
	err = database.Each(ctx, q, sqlf.New("SELECT body FROM directory WHERE kind = ? AND body <> ''", kindSpace), func(body []byte) (err error) {
		spaces, err = AppendDecoded(spaces, body)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the list of spaces: %w", err)
	}
	spaces = slices.DeleteFunc(spaces, func(s *approval.Space) bool { return s.State != approval.SpaceReady })
	slices.SortFunc(spaces, func(a, b *approval.Space) int { return cmp.Compare(a.Name, b.Name) })
	return spaces, nil
}

// KeepOnlySpaces returns the statement that removes the entries of all other spaces. A running server would
// not notice that, so it is only for a new copy of a database.
func KeepOnlySpaces(db *database.DB, spaces []*approval.Space) sqlf.Fragment {
	ids := make([]string, len(spaces))
	for i, space := range spaces {
		ids[i] = space.ID
	}
	return sqlf.New("DELETE FROM directory WHERE kind = ? AND NOT (?)", kindSpace, db.In("name", ids))
}

// IsReadySpace reports whether the space with an id can be reached.
func IsReadySpace(ctx context.Context, q database.Querier, id string) (bool, error) {
	body, found, err := database.Get[[]byte](ctx, q, sqlf.New("SELECT body FROM directory WHERE kind = ? AND name = ? AND body <> ''", kindSpace, id))
	if err != nil || !found {
		return false, err
	}
	var space approval.Space
	err = approval.Unmarshal(body, &space)
	return space.State == approval.SpaceReady, err
}
