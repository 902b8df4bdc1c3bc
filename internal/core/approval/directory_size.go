package approval

import "slices"

const (
	// MaxSpaceBytes limits the estimated memory of the directory of a space other than the default one.
	MaxSpaceBytes = 64 << 20
	// reserveBytes is further room for a change that deactivates or demotes an actor, and also writes more about them.
	reserveBytes = 8 << 20
	// A space remembers the revocations of its last revocationWindow changes, and at most three times as many.
	revocationWindow = 10_000
)

// These estimate the memory of the parts of a directory, with their indexes and without their texts.
const (
	bytesPerActor         = 1536
	bytesPerGroup         = 1024
	bytesPerMember        = 64
	bytesPerDelegation    = 1024
	bytesPerCalendar      = 8 << 10
	bytesPerClosure       = 256
	bytesPerWorkflow      = 2048
	bytesPerStepSeat      = 768
	bytesPerMention       = 96
	bytesPerCanonicalByte = 12
)

// Bytes estimates the memory that the directory keeps, apart from revocations and spaces.
func (d *Directory) Bytes() int {
	return d.bytes + d.delegations.Len()*bytesPerDelegation + d.mentioned.Len()*bytesPerMention
}

// FitIntoSpace refuses a change that would make a space's directory grow beyond its limit. A revocation is
// never refused. Instead, the change then also forgets the oldest ones, whose tokens stay dead.
func (d *Directory) FitIntoSpace(c *DirectoryChange) error {
	if len(c.RevokedTokens) > 0 && d.RevokedCount() >= revocationWindow && d.Version-d.forgottenThrough > 2*revocationWindow {
		c.ForgetRevokedThrough = d.Version - revocationWindow
	}
	if len(c.Actors)+len(c.Groups)+len(c.Calendars)+len(c.Workflows)+len(c.Delegations) == 0 {
		return nil
	}
	limit := MaxSpaceBytes
	if slices.ContainsFunc(c.Actors, d.losesRights) {
		limit += reserveBytes
	}
	if after := d.With(d.Version+1, c).Bytes(); after > max(limit, d.Bytes()) {
		return Refuse(LimitExceeded, "a space's actors, groups, delegations, calendars and workflow versions may take %d MiB of memory, "+
			"and this change would make it %.1f MiB; remove groups, delegations or attributes, or send less", MaxSpaceBytes>>20, float64(after)/(1<<20))
	}
	return nil
}

func (d *Directory) losesRights(a *Actor) bool {
	old := d.Actor(a.ID)
	return old != nil && (old.Active && !a.Active || old.Admin && !a.Admin || old.Auditor && !a.Auditor)
}

// The methods below return 0 for nil. A text counts twice or more if an index repeats it.

func (a *Actor) bytes() int {
	if a == nil {
		return 0
	}
	p := a.Provisioning()
	size := bytesPerActor + 2*totalLength(a.ID, a.Name, a.Email, p.UserName, p.ExternalID, p.DisplayName,
		p.FormattedName, p.GivenName, p.FamilyName, p.EmployeeNumber, p.Manager) + 2*len(a.Attributes)
	for _, identity := range []*Identity{a.Identity, a.FormerIdentity} {
		if identity != nil {
			size += 2 * totalLength(identity.Issuer, identity.Subject, identity.Claim)
		}
	}
	return size
}

func (g *Group) bytes() int {
	if g == nil {
		return 0
	}
	p := valueOr(g.Provisioned, ProvisionedGroup{})
	return bytesPerGroup + 2*totalLength(g.Name, p.DisplayName, p.ExternalID) + len(g.Members)*bytesPerMember + totalLength(g.Members...)
}

func (c *Calendar) bytes() int {
	if c == nil {
		return 0
	}
	size := bytesPerCalendar
	for _, closure := range c.Closures {
		size += bytesPerClosure + len(valueOr(closure.Reason, ""))
	}
	return size
}

func (w *Workflow) bytes() int {
	if w == nil {
		return 0
	}
	return bytesPerWorkflow + len(w.Source) + len(w.Canonical)*bytesPerCanonicalByte + w.CompiledBytes + len(w.Seats)*bytesPerStepSeat
}

func totalLength(texts ...string) (length int) {
	for _, text := range texts {
		length += len(text)
	}
	return length
}
