package model

import (
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
)

// Space is a space as the API shows it.
type Space struct {
	Name     string
	Database *string
}

// NewSpace returns the model of a space.
func NewSpace(s *approval.Space) *Space { return &Space{Name: s.Name, Database: optional(s.Database)} }

// Spaces returns a page of the spaces by name, the default one among them. Only the default space may call it.
func (v *View) Spaces(first int, after *string) (*SpaceConnection, error) {
	if err := v.viewer.MayManageSpaces(); err != nil {
		return nil, err
	}
	dir := v.directory()
	names := append(dir.SpaceNames(), approval.DefaultSpace)
	slices.Sort(names)
	return pageByName("spaces", names, first, after, func(names []string) []*Space {
		return mapSlice(names, func(name string) *Space {
			if name == approval.DefaultSpace {
				return &Space{Name: name}
			}
			return NewSpace(dir.Space(name))
		})
	})
}
