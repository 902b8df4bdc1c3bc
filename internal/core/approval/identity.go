package approval

import (
	"cmp"
	"crypto/sha256"
	"fmt"
)

// SubClaim is the claim that names a person unless the operator chooses another.
const SubClaim = "sub"

// Identity is a person as an identity provider names them. All parts are compared exactly, so the
// value of one claim is never mistaken for the value of another.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	Claim   string `json:"claim,omitempty"` // The claim that holds Subject. It is empty for sub.
}

// NewIdentity returns the identity with that value in that claim. An empty claim means sub.
func NewIdentity(issuer, claim, subject string) Identity {
	if claim == SubClaim {
		claim = ""
	}
	return Identity{Issuer: issuer, Subject: subject, Claim: claim}
}

// ClaimName returns the name of the claim that holds the subject.
func (i Identity) ClaimName() string { return cmp.Or(i.Claim, SubClaim) }

func (i Identity) check() error {
	return firstError(checkLabel("issuer", &i.Issuer), checkLabel("subject", &i.Subject), checkLabel("claim", new(i.ClaimName())))
}

// askToBind returns the advice at the end of the message for a refused sign-in.
func (i Identity) askToBind() string {
	advice := fmt.Sprintf("ask an admin to bind your actor to issuer %q and subject %q", i.Issuer, i.Subject)
	if i.Claim != "" {
		advice += " with --claim " + i.Claim
	}
	return advice
}

// ActorOf returns the actor that an identity is bound to, or nil.
func (d *Directory) ActorOf(identity Identity) *Actor { return d.otherActorOf(identity, "") }

// otherActorOf returns the first actor other than id that an identity is bound to, or nil.
// An identity has several only when carrying bindings over has shown them to be one person.
func (d *Directory) otherActorOf(identity Identity, id string) *Actor {
	for a := range d.bySubject.under(identity.Subject) {
		if a.ID != id && a.isBoundTo(identity) {
			return a
		}
	}
	return nil
}

// checkOnlyActor refuses an actor who is known to be the same person as another.
// Neither may act, with any token, until an admin has chosen between them. That
// holds even if one is inactive, since the person may have lost their job.
func (d *Directory) checkOnlyActor(a *Actor) error {
	if a.Identity == nil || a.Identity.Claim == "" {
		return nil
	}
	if other := d.otherActorOf(*a.Identity, a.ID); other != nil {
		return Refuse(Unauthenticated, "actors %q and %q are one person, who must not count twice; "+
			"ask an admin to deactivate and unbind one of them", a.ID, other.ID)
	}
	return nil
}

func (a *Actor) isBoundTo(identity Identity) bool {
	return sameIdentity(a.Identity, &identity) || sameIdentity(a.FormerIdentity, &identity)
}

// digest stands for an identity in a token, which events show to webhooks.
func (i Identity) digest() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", i.Issuer, i.Claim, i.Subject)))
}

func (a *Actor) hasBinding(digest string) bool {
	return a.Identity != nil && a.Identity.digest() == digest || a.FormerIdentity != nil && a.FormerIdentity.digest() == digest
}

func sameIdentity(a, b *Identity) bool { return valueOr(a, Identity{}) == valueOr(b, Identity{}) }

func sameBinding(a, b *Actor) bool {
	return sameIdentity(a.Identity, b.Identity) && sameIdentity(a.FormerIdentity, b.FormerIdentity) && a.BoundByAdmin == b.BoundByAdmin
}

// BindActor makes an identity sign in as an existing actor, in place of any other.
type BindActor struct {
	Actor    string
	Identity *Identity // Nil to unbind.
}

func (c BindActor) administer(e *adminEdit) error {
	if err := e.viewer.RequireAdmin("bind actors"); err != nil {
		return err
	}
	id, err := e.dir.namedActor(c.Actor)
	if err != nil {
		return err
	}
	actor := *e.dir.Actor(id)
	if err := e.dir.bind(&actor, c.Identity); err != nil {
		return err
	}
	e.putActor(e.dir.Actor(id), &actor)
	return nil
}

// Binding is the part of SaveActor that does what BindActor does.
type Binding struct {
	Identity *Identity // Nil to unbind.
}

// bind sets the identity of an actor who is not stored yet. A nil identity unbinds the actor.
func (d *Directory) bind(actor *Actor, identity *Identity) error {
	if identity != nil {
		identity = new(NewIdentity(identity.Issuer, identity.Claim, identity.Subject))
		if err := identity.check(); err != nil {
			return err
		}
		if actor.ID == AdminID {
			return Refuse(InvalidInput, "the built-in actor %q cannot be bound; bind a person, and make them an admin", AdminID)
		}
		if other := d.otherActorOf(*identity, actor.ID); other != nil {
			return Refuse(Conflict, "that identity is bound to %q; unbind that actor first", other.ID)
		}
	}
	if !sameIdentity(actor.Identity, identity) {
		actor.FormerIdentity = nil
	}
	actor.WasUnbound = actor.WasUnbound || actor.Identity != nil && identity == nil
	actor.Identity, actor.BoundByAdmin = identity, identity != nil
	return nil
}
