package approval

import (
	"bytes"
	"encoding/json"
	"net/mail"
	"slices"
	"strings"
)

// SaveActor creates an actor, or changes the fields that are given.
type SaveActor struct {
	ID         string
	Name       *string
	Kind       *ActorKind
	Email      *string
	Attributes json.RawMessage
	Admin      *bool
	Auditor    *bool
	Active     *bool

	ExpectedAttributes json.RawMessage // What the sender saw. It is checked if it is given.

	CreateOnly *bool    // If it is true, an actor who exists is refused.
	Binding    *Binding // Nil keeps the actor's identity.
}

func (c SaveActor) administer(e *adminEdit) error {
	if c.Binding != nil {
		if err := e.viewer.RequireAdmin("bind actors"); err != nil {
			return err
		}
	}
	if e.viewer.hasDirectoryRights() {
		return c.administerWithDirectoryToken(e)
	}
	refusal := e.viewer.RequireAdmin("change actors")
	mayCreateOrdinary := e.viewer.isBackend() && e.viewer.token.Scopes == nil
	if refusal != nil && !mayCreateOrdinary {
		return refusal
	}
	old := e.dir.Actor(Normalize(c.ID))
	actor, err := c.applyTo(old)
	if err != nil {
		return err
	}
	if refusal != nil && (actor.Admin || actor.Auditor || !isAbsent(c.ExpectedAttributes) || old != nil && len(changedFields(old, actor)) > 0) {
		return Refuse(Forbidden, "an actAs token may only create ordinary actors; ask an admin to change one, or to make an admin or auditor")
	}
	if err := c.checkExpectedAttributes(old); err != nil {
		return err
	}
	if refusal == nil && c.Email != nil {
		actor.EmailUnconfirmed = false
	}
	if c.Binding != nil {
		if err := e.dir.bind(actor, c.Binding.Identity); err != nil {
			return err
		}
	}
	e.putActor(old, actor)
	return nil
}

func (c SaveActor) applyTo(old *Actor) (_ *Actor, err error) {
	id := Normalize(c.ID)
	if !ValidActorID(id) {
		return nil, Refuse(InvalidInput, "%.220q is not a valid actor id; an id starts with a letter or digit, has up to %d %s", id, MaxNameLength, ActorIDRule)
	}
	if old != nil && valueOr(c.CreateOnly, false) {
		return nil, Refuse(Conflict, "there is already an actor with the id %q; choose another id, or edit that actor", id)
	}
	if err := firstError(checkLabel("name", c.Name), checkShort("email", c.Email, maxLabel)); err != nil {
		return nil, err
	}
	a := valueOr(old, Actor{ID: id, Name: id, Kind: Human, Active: true})
	a.Name, a.Kind, a.Email = valueOr(c.Name, a.Name), valueOr(c.Kind, a.Kind), strings.TrimSpace(valueOr(c.Email, a.Email))
	a.Admin, a.Auditor, a.Active = valueOr(c.Admin, a.Admin), valueOr(c.Auditor, a.Auditor), valueOr(c.Active, a.Active)
	if !isAbsent(c.Attributes) {
		if a.Attributes, err = cleanObject("attributes", c.Attributes); err != nil {
			return nil, err
		}
	}
	if a.Email != "" && !isPlainAddress(a.Email) {
		return nil, Refuse(InvalidInput, "email %q is not a valid mail address; write it as name@example.com", a.Email)
	}
	if id == AdminID && (!a.Admin || !a.Active || a.Kind != Service) {
		return nil, Refuse(InvalidInput, "the built-in actor %q is always an active admin and a service; revoke its tokens instead", AdminID)
	}
	return &a, nil
}

// isPlainAddress reports whether text is a mail address, without a display name.
func isPlainAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

// putActor stores an actor, if it is new or differs. Its event's record names the
// fields that changed but holds no mail address or attribute, since webhooks receive it.
func (e *adminEdit) putActor(old, actor *Actor) {
	e.Actor = actor
	detail := map[string]any{"name": actor.Name, "kind": actor.Kind, "admin": actor.Admin, "auditor": actor.Auditor, "active": actor.Active}
	if old == nil {
		detail["created"] = true
	} else if changed := changedFields(old, actor); len(changed) > 0 {
		detail["changed"] = changed
	} else {
		return
	}
	e.Actors = append(e.Actors, actor)
	if old == nil || old.Active != actor.Active {
		e.ChangedHolders = append(append(e.ChangedHolders, Everyone), e.dir.HoldersOf(actor.ID)...)
	}
	e.emit(Event{Type: ActorChanged, Subject: actor.ID, Detail: detail, private: privateChangeOf(old, actor)})
}

// privateChangeOf gives the mail address and attributes before and after, each
// only if it changed. It returns nil when neither did. old is nil for a new actor.
func privateChangeOf(old, actor *Actor) *privateChange {
	was := valueOr(old, Actor{})
	before, after := map[string]any{}, map[string]any{}
	if was.Email != actor.Email {
		before["email"], after["email"] = addressOrNull(was.Email), addressOrNull(actor.Email)
	}
	if !bytes.Equal(was.Attributes, actor.Attributes) {
		before["attributes"], after["attributes"] = was.Attributes, actor.Attributes
	}
	if len(after) == 0 {
		return nil
	}
	if old == nil {
		before = nil
	}
	return &privateChange{Before: before, After: after}
}

func addressOrNull(address string) any {
	if address == "" {
		return nil
	}
	return address
}

func changedFields(a, b *Actor) []string {
	var changed []string
	for field, same := range map[string]bool{
		"name": a.Name == b.Name, "kind": a.Kind == b.Kind, "email": a.Email == b.Email,
		"attributes": bytes.Equal(a.Attributes, b.Attributes), "identity": sameBinding(a, b),
		"emailConfirmed": a.EmailUnconfirmed == b.EmailUnconfirmed, "provisioned": a.Provisioning() == b.Provisioning(),
		"admin": a.Admin == b.Admin, "auditor": a.Auditor == b.Auditor, "active": a.Active == b.Active,
	} {
		if !same {
			changed = append(changed, field)
		}
	}
	slices.Sort(changed)
	return changed
}
