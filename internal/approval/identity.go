package approval

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Identity is whom an identity provider vouches for. Both parts compare exactly.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
}

// BindActor makes an identity sign in as an existing actor, in place of any other.
type BindActor struct {
	Actor    string
	Identity *Identity // Nil to unbind.
}

// SignIn is what a verified token from an identity provider says of its bearer.
type SignIn struct {
	Identity Identity
	Name     string
	Email    string // Empty unless the provider has verified it.
	// Groups says, for each group that the provider feeds, whether the bearer belongs to it.
	Groups map[string]bool
}

// ActorOf returns the actor that an identity is bound to, or nil.
func (d *Directory) ActorOf(identity Identity) *Actor { return d.byIdentity()[identity] }

func indexIdentities(actors map[string]*Actor) map[Identity]*Actor {
	index := map[Identity]*Actor{}
	for _, a := range actors {
		if a.Identity != nil {
			index[*a.Identity] = a
		}
	}
	return index
}

func sameIdentity(a, b *Identity) bool { return valueOr(a, Identity{}) == valueOr(b, Identity{}) }

func (i Identity) check() error {
	return firstError(checkLabel("issuer", &i.Issuer), checkLabel("subject", &i.Subject))
}

func (c BindActor) administer(e *adminEdit) error {
	if err := e.viewer.RequireAdmin("bind actors"); err != nil {
		return err
	}
	id, err := e.dir.namedActor(c.Actor)
	if err != nil {
		return err
	}
	if c.Identity != nil {
		if err := c.Identity.check(); err != nil {
			return err
		}
		if id == AdminID {
			return Refuse(InvalidInput, "the built-in actor %q cannot be bound; bind a person, and make them an admin", AdminID)
		}
		if other := e.dir.ActorOf(*c.Identity); other != nil && other.ID != id {
			return Refuse(Conflict, "that identity is bound to %q; unbind that actor first", other.ID)
		}
	}
	actor := *e.dir.Actor(id)
	actor.Identity = c.Identity
	e.putActor(e.dir.Actor(id), &actor)
	return nil
}

// Apply finds the bearer's actor or makes one, and brings the fed groups into
// line. Its events name no actor, and have the issuer in their detail.
//
// Only the identity ever leads to an actor that exists. It refuses with
// Unauthenticated an inactive actor, and a newcomer whom an admin must bind.
func (c SignIn) Apply(env Env) (*AdminChange, error) {
	e := &adminEdit{env: env, dir: env.Directory, viewer: &Viewer{Actor: &Actor{}}}
	if e.Actor = e.dir.ActorOf(c.Identity); e.Actor == nil {
		actor, err := c.newActor(e.dir)
		if err != nil {
			return nil, err
		}
		e.putActor(nil, actor)
	} else if err := e.dir.Viewer(As(e.Actor.ID), env.Now).Check(); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Groups)) {
		if err := e.setMember(name, e.Actor.ID, c.Groups[name]); err != nil {
			return nil, err
		}
	}
	for _, event := range e.Events {
		event.Detail["issuer"] = c.Identity.Issuer
	}
	_, err := seal(e.Events, env.Cursor, env.Hash)
	return &e.AdminChange, err
}

func (e *adminEdit) setMember(group, actor string, belongs bool) error {
	members := names(e.dir.Members(GroupPrefix + group))
	switch {
	case members.has(actor) == belongs:
	case !belongs:
		e.putGroup(&Group{Name: group, Members: slices.DeleteFunc(slices.Clone(members), func(id string) bool { return id == actor })})
	case len(members) >= maxMembers:
		return errTooManyMembers
	default:
		e.putGroup(&Group{Name: group, Members: members.with(actor)})
	}
	return nil
}

func (c SignIn) newActor(d *Directory) (*Actor, error) {
	if err := c.Identity.check(); err != nil {
		return nil, Refuse(Unauthenticated, "this token cannot sign anyone in: %v", err)
	}
	// A claim that would make no valid actor is left out, and locks nobody out.
	if _, err := (SaveActor{ID: "anyone", Email: &c.Email}).applyTo(nil); err != nil {
		c.Email = ""
	}
	id, err := c.newID(d)
	if err != nil {
		return nil, err
	}
	if checkLabel("name", &c.Name) != nil {
		c.Name = id
	}
	return &Actor{ID: id, Name: c.Name, Kind: Human, Email: strings.TrimSpace(c.Email), Active: true, Identity: &c.Identity}, nil
}

// newID is the verified mail address where that is free, and otherwise made up.
// Someone who seems to be here already gets none: as two actors they would count twice.
func (c SignIn) newID(d *Directory) (string, error) {
	address := Normalize(c.Email)
	if address != "" && d.expects(address) {
		return "", Refuse(Unauthenticated, "this server already knows of %s, and a mail address alone proves nothing; "+
			"ask an admin to bind your actor to issuer %q and subject %q", address, c.Identity.Issuer, c.Identity.Subject)
	}
	id := address
	for n := 0; !ValidActorID(id) || d.Actor(id) != nil || d.mentions(id); n++ {
		id = fmt.Sprintf("sso-%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d", c.Identity.Issuer, c.Identity.Subject, n)))
	}
	return id, nil
}

// expects reports whether a mail address is that of a person who is not bound
// yet, or is named as an actor who is still to be made.
func (d *Directory) expects(address string) bool {
	for _, a := range d.actors {
		if a.Kind == Human && a.Identity == nil && (a.ID == address || Normalize(a.Email) == address) {
			return true
		}
	}
	return d.Actor(address) == nil && d.mentions(address)
}

// mentions reports whether any workflow version or any actor's attributes hold
// an id. It searches their text, since an expression can seat whom it names.
func (d *Directory) mentions(id string) bool {
	holds := func(text []byte) bool {
		words := bytes.FieldsFunc(bytes.ToLower(text), func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("._@+-", r)
		})
		return slices.ContainsFunc(words, func(word []byte) bool { return string(word) == id })
	}
	for _, w := range d.workflows {
		if holds(w.Canonical) {
			return true
		}
	}
	for _, a := range d.actors {
		if holds(a.Attributes) {
			return true
		}
	}
	return false
}
