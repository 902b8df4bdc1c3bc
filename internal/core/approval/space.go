package approval

import (
	"regexp"
	"strings"
	"time"
)

// DefaultSpace is the name of the space that every server has. Its directory lists the others.
const DefaultSpace = "default"

const (
	// maxSpaceName leaves room for a prefix and a suffix in the 63 bytes of a PostgreSQL schema's name.
	maxSpaceName = 40
	maxSpaces    = 10_000
	// spaceSuffixLength is how many random hexadecimal digits tell apart the spaces that have had one name.
	spaceSuffixLength = 12
)

var spacePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

// SpaceState is how far a space has come in its life.
type SpaceState string

// Only a ready space can be reached. The other states let a server clean up after a crash.
const (
	SpaceCreating SpaceState = "CREATING"
	SpaceReady    SpaceState = "READY"
	SpaceDeleting SpaceState = "DELETING"
)

// Space is a whole Quorate with its own storage, as the default space knows it.
type Space struct {
	// ID names the storage, and needs no quotes in SQL. It is never used again, even if the name is.
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Database  string     `json:"database,omitempty"` // Empty for the server's own.
	State     SpaceState `json:"state"`
	CreatedAt time.Time  `json:"createdAt"`
}

// In returns a copy of the space in another state.
func (s Space) In(state SpaceState) *Space {
	s.State = state
	return &s
}

// CheckSpaceName refuses a normalized name that no space or database of spaces can have.
func CheckSpaceName(name string) error {
	if len(name) > maxSpaceName || !spacePattern.MatchString(name) {
		return Refuse(InvalidInput, "%.60q is not a valid name; use up to %d letters, digits, _ and -, starting with a letter or digit", name, maxSpaceName)
	}
	return nil
}

// Space returns the ready space of that name, or nil. The default space is not stored.
func (d *Directory) Space(name string) *Space { return d.readySpaces.at(name) }

// SpaceByID returns a space in any state, or nil.
func (d *Directory) SpaceByID(id string) *Space { return d.spaces.at(id) }

// SpaceNames lists the ready spaces, sorted.
func (d *Directory) SpaceNames() []string { return d.readySpaces.Keys() }

// AllSpaces lists the spaces in every state.
func (d *Directory) AllSpaces() []*Space { return d.spaces.Values() }

// putSpace and removeSpace change a directory, so only With may call them, on its fork.
func (d *Directory) putSpace(s *Space) {
	d.removeSpace(s.ID)
	d.spaces.Set(s.ID, s)
	if s.State == SpaceReady {
		d.readySpaces.Set(s.Name, s)
	}
}

func (d *Directory) removeSpace(id string) {
	// One change may hold both the end of a space and a new one with its name, in either order.
	if old, found := d.spaces.Delete(id); found && d.readySpaces.at(old.Name) == old {
		d.readySpaces.Delete(old.Name)
	}
}

// MayManageSpaces refuses with Forbidden unless the viewer is an admin whose token has no scopes.
// Only the default space may ask this.
func (v *Viewer) MayManageSpaces() error { return v.RequireAdmin("manage spaces") }

// BeginSpace notes that a space's storage is about to be made. The space does not exist until FinishSpace.
type BeginSpace struct {
	Name, Database string
}

func (c BeginSpace) administer(e *adminEdit) error {
	name := Normalize(c.Name)
	if err := firstError(e.viewer.MayManageSpaces(), CheckSpaceName(name), e.dir.checkSpaceIsNew(name)); err != nil {
		return err
	}
	if e.dir.spaces.Len() >= maxSpaces {
		return Refuse(LimitExceeded, "there are %d spaces, which is the limit; delete one first", maxSpaces)
	}
	e.changeSpace(&Space{ID: NewSpaceID(name, e.env.NewID()), Name: name, Database: c.Database, State: SpaceCreating, CreatedAt: e.env.Now})
	return nil
}

// NewSpaceID makes a space's id from its name and a new UUID.
func NewSpaceID(name, uuid string) string {
	random := strings.ReplaceAll(uuid, "-", "")
	return strings.ReplaceAll(name, "-", "_") + "_" + random[max(0, len(random)-spaceSuffixLength):]
}

func (d *Directory) checkSpaceIsNew(name string) error {
	if name == DefaultSpace || d.Space(name) != nil {
		return Refuse(Conflict, "there is already a space named %q; choose another name", name)
	}
	return nil
}

// FinishSpace makes a space reachable, once its storage is complete.
type FinishSpace struct {
	ID string
}

func (c FinishSpace) administer(e *adminEdit) error {
	if err := e.viewer.MayManageSpaces(); err != nil {
		return err
	}
	s := e.dir.SpaceByID(c.ID)
	if s == nil || s.State != SpaceCreating {
		return Refuse(Unavailable, "creating the space took too long and was given up; try again")
	}
	if err := e.dir.checkSpaceIsNew(s.Name); err != nil {
		return err
	}
	e.changeSpace(s.In(SpaceReady))
	e.emit(s.Event("created"))
	return nil
}

// AllowSpaceToken records that an admin asked for a token of a space's admin. The store makes the token.
type AllowSpaceToken struct {
	Name string
}

func (c AllowSpaceToken) administer(e *adminEdit) error {
	s, err := e.otherSpace(c.Name, "use createToken for a token of the default space")
	if err != nil {
		return err
	}
	if s == nil {
		return Refuse(NotFound, "there is no space named %.60q", Normalize(c.Name))
	}
	e.Space = s
	e.emit(s.Event("token"))
	return nil
}

// DeleteSpace makes a space unreachable and frees its name. The store then erases what it holds.
type DeleteSpace struct {
	Name string
}

func (c DeleteSpace) administer(e *adminEdit) error {
	s, err := e.otherSpace(c.Name, "the default space cannot be deleted")
	if err != nil {
		return err
	}
	if s == nil {
		return nil // There is nothing to delete.
	}
	e.changeSpace(s.In(SpaceDeleting))
	e.emit(s.Event("deleted"))
	return nil
}

// otherSpace checks the viewer's rights and returns the named space, or nil. It refuses the default space with the given words.
func (e *adminEdit) otherSpace(name, ifDefault string) (*Space, error) {
	if err := e.viewer.MayManageSpaces(); err != nil {
		return nil, err
	}
	if name = Normalize(name); name == DefaultSpace {
		return nil, Refuse(InvalidInput, "%s", ifDefault)
	}
	return e.dir.Space(name), nil
}

func (e *adminEdit) changeSpace(s *Space) { e.Space, e.Spaces = s, []*Space{s} }

// Event returns the event for a change to the space.
func (s Space) Event(change string) Event {
	return Event{Type: SpaceChanged, Subject: s.Name, Detail: map[string]any{"change": change}}
}
