package approval

import (
	"slices"

	"github.com/quorate/quorate/internal/core/folding"
)

// ActorFilter chooses actors. Its zero value chooses all of them.
type ActorFilter struct {
	Search string
	Active *bool
	Among  []string // Holders, of which one must cover the actor. Nil for no such limit.
}

// FindActors returns the sorted ids of the actors that a filter chooses. The search reads only
// those addresses that the viewer may see, so it cannot be used to guess the others.
func (v *Viewer) FindActors(f ActorFilter) []string {
	dir := v.Directory()
	ids := dir.ActorIDs()
	keep := func(wanted func(*Actor) bool) {
		ids = filter(ids, func(id string) bool { return wanted(dir.Actor(id)) })
	}
	if f.Active != nil {
		keep(func(a *Actor) bool { return a.Active == *f.Active })
	}
	if search := folding.NewSearch(f.Search); len(search) > 0 {
		keep(func(a *Actor) bool {
			if v.SeesDetailsOf(a.ID) {
				return search.Finds(a.ID, a.Name, a.Email)
			}
			return search.Finds(a.ID, a.Name)
		})
	}
	if f.Among != nil {
		among := map[string]bool{}
		for _, holder := range f.Among {
			among[Normalize(holder)] = true
		}
		keep(func(a *Actor) bool {
			return slices.ContainsFunc(dir.HoldersOf(a.ID), func(holder string) bool { return among[holder] })
		})
	}
	return ids
}
