package approval

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// Actor is a person, agent or service.
type Actor struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Kind       ActorKind       `json:"kind"`
	Email      string          `json:"email,omitempty"`
	Attributes json.RawMessage `json:"attributes,omitempty"`
	Admin      bool            `json:"admin,omitempty"`
	Auditor    bool            `json:"auditor,omitempty"`
	Active     bool            `json:"active"`
	Identity   *Identity       `json:"identity,omitempty"` // Who signs in as the actor by single sign-on.
	// FormerIdentity is the binding by sub that Identity was carried over from.
	FormerIdentity *Identity `json:"formerIdentity,omitempty"`
	// BoundByAdmin is false for an actor who was bound by signing in. It is also
	// false for a binding of release 1.0, whose origin only the log tells.
	BoundByAdmin bool `json:"boundByAdmin,omitempty"`
	// WasUnbound is true once an admin has removed a binding. For release 1.0, only the log tells.
	WasUnbound bool `json:"wasUnbound,omitempty"`
	// EmailUnconfirmed is true if a DIRECTORY token may have pointed the address at another person.
	// See ConfirmedAddress.
	EmailUnconfirmed bool             `json:"emailUnconfirmed,omitempty"`
	Provisioned      *ProvisionedUser `json:"provisioned,omitempty"`
}

// Group is a named set of actors.
type Group struct {
	Name    string   `json:"name"`
	Members []string `json:"members"` // Sorted.

	Provisioned *ProvisionedGroup `json:"provisioned,omitempty"`
}

// Delegation lets Delegate decide in Holder's place from From until Until.
type Delegation struct {
	ID       string    `json:"id"`
	Holder   string    `json:"holder"`
	Delegate string    `json:"delegate"`
	Workflow string    `json:"workflow,omitempty"` // Empty for every workflow.
	From     time.Time `json:"from"`
	Until    time.Time `json:"until"`
}

// Workflow is one version of a workflow. Only its step seats and its mark as archived ever
// change, and then in a copy.
type Workflow struct {
	*Definition `json:"-"`

	ID        string    `json:"id"`
	Version   int       `json:"version"`
	Source    string    `json:"source"`
	Seats     []*Seat   `json:"seats"` // In list order.
	CreatedAt time.Time `json:"createdAt"`

	// NewestIsArchived means something only on a workflow's newest version. Ask Directory.Archived.
	NewestIsArchived bool `json:"archived,omitempty"`
}

// Directory is everything that the rules read apart from a task: actors, groups, calendars,
// delegations, workflows, revoked tokens and spaces. It is immutable; With returns a changed copy.
type Directory struct {
	// Version rises with every change.
	Version int64

	actors      sortedMap[*Actor]
	groups      sortedMap[*Group]
	calendars   sortedMap[*Calendar]
	delegations sortedMap[*Delegation]
	workflows   sortedMap[*Workflow] // By id.
	spaces      sortedMap[*Space]    // By id.
	revoked     sortedMap[int64]     // By token id: a version of the directory that has the revocation.
	// Revocations up to this version may be missing from revoked.
	forgottenThrough int64
	bytes            int // The estimated memory of the actors, groups, calendars and workflows.

	// people is a new pointer whenever an actor or a group changes. It says whether
	// two directories are the same to an expression, which can read nothing else.
	people *int64

	// These are indexes, which With keeps up to date.
	holders              sortedMap[[]string]    // By actor.
	heads                sortedMap[headcount]   // By the holder that names a group.
	byHolder, byDelegate multiMap[*Delegation]  // By actor.
	versions             sortedMap[[]*Workflow] // By name.
	readySpaces          sortedMap[*Space]      // By name.
	stepSeats            sortedMap[*Workflow]   // By the id of a seat.
	byAudience, byWorker multiMap[*Workflow]    // By holder.
	byAllowedDelegate    multiMap[*Workflow]    // By holder.
	byCalendar           multiMap[*Workflow]    // By the name of a calendar.
	bySubject            multiMap[*Actor]       // By the subject of an identity or a former one.
	claims               multiMap[claimUse]     // By issuer.
	byAlias              multiMap[*Actor]       // People, by their addresses and their names at the provider.
	byAwaitedManager     multiMap[*Actor]       // By the provider's name for a manager who has not arrived.
	byDisplayName        multiMap[*Group]       // Groups, by their names at the provider.
	mentioned            sortedMap[int]         // By word: how often workflows and attributes have it.

	// These are computed on first use, and shared with later versions for as long as they stay true.
	actorIDs, groupNames, workflowNames func() []string
	headcounts                          *headcountCache
}

// NewDirectory returns the directory of a new database: the built-in admin alone.
func NewDirectory() *Directory {
	admin := &Actor{ID: AdminID, Name: "Administrator", Kind: Service, Admin: true, Active: true}
	return new(Directory).With(0, &DirectoryChange{Actors: []*Actor{admin}})
}

func compareDelegations(a, b *Delegation) int { return cmp.Compare(a.ID, b.ID) }

// Actor returns the actor with that id, or nil.
func (d *Directory) Actor(id string) *Actor { return d.actors.at(id) }

// ActorOrUnknown is like Actor, but returns an inactive placeholder for an id that does not exist.
// A workflow may name an actor before that actor is created.
func (d *Directory) ActorOrUnknown(id string) *Actor {
	if a := d.actors.at(id); a != nil {
		return a
	}
	if id == ViaSlack {
		return &Actor{ID: id, Name: "Slack", Kind: Service}
	}
	return &Actor{ID: id, Name: id, Kind: Human}
}

// ActorIDs lists every actor, sorted. The caller must not alter the list.
func (d *Directory) ActorIDs() []string { return d.actorIDs() }

// Group returns the group of that name, or nil. The built-in group is not stored.
func (d *Directory) Group(name string) *Group { return d.groups.at(name) }

// GroupNames lists every stored group, sorted. The caller must not alter the list.
func (d *Directory) GroupNames() []string { return d.groupNames() }

// GroupsOf lists the stored groups that an actor belongs to, sorted.
func (d *Directory) GroupsOf(actor string) []string {
	groups := []string{}
	for _, holder := range d.HoldersOf(actor) {
		if name, ok := GroupName(holder); ok && holder != Everyone {
			groups = append(groups, name)
		}
	}
	return groups
}

// HoldersOf lists the holders that cover an actor, sorted. The caller must not alter the list.
func (d *Directory) HoldersOf(actor string) []string {
	if d.actors.at(actor) == nil {
		return []string{actor}
	}
	return d.holders.at(actor)
}

// Members lists the actors that a holder covers, sorted. The caller must not alter the list.
func (d *Directory) Members(holder string) []string {
	name, ok := GroupName(holder)
	switch {
	case !ok:
		return []string{holder}
	case holder == Everyone:
		return d.actorIDs()
	case d.groups.at(name) == nil:
		return nil
	}
	return d.groups.at(name).Members
}

// Knows reports whether a holder names an actor or group that exists.
func (d *Directory) Knows(holder string) bool {
	if name, ok := GroupName(holder); ok {
		return holder == Everyone || d.groups.at(name) != nil
	}
	return d.actors.at(holder) != nil
}

func (d *Directory) covers(holder, actor string) bool {
	switch {
	case holder == Everyone:
		return d.actors.at(actor) != nil
	case isGroup(holder):
		return names(d.Members(holder)).has(actor)
	}
	return holder == actor
}

func (d *Directory) anyCovers(holders []string, actor string) bool {
	return slices.ContainsFunc(holders, func(holder string) bool { return d.covers(holder, actor) })
}

func (d *Directory) active(actor string) bool {
	a := d.actors.at(actor)
	return a != nil && a.Active
}

// DelegationsOf lists the delegations that an actor gave or received, oldest first.
func (d *Directory) DelegationsOf(actor string) []*Delegation {
	list := slices.AppendSeq([]*Delegation{}, d.byHolder.under(actor))
	list = slices.AppendSeq(list, d.byDelegate.under(actor))
	slices.SortFunc(list, compareDelegations)
	return list
}

// WorkflowByID returns the workflow version with that id, or nil.
func (d *Directory) WorkflowByID(id string) *Workflow { return d.workflows.at(id) }

// Versions lists a workflow's versions, oldest first. The caller must not alter the list.
func (d *Directory) Versions(name string) []*Workflow { return d.versions.at(name) }

// Workflow returns one version of a workflow, or the newest when version is nil. It returns nil if
// there is no such version.
func (d *Directory) Workflow(name string, version *int) *Workflow {
	versions := d.Versions(name)
	n := len(versions)
	if version != nil {
		n = *version
	}
	if n < 1 || n > len(versions) {
		return nil
	}
	return versions[n-1]
}

// WorkflowNames lists every workflow, sorted. The caller must not alter the list.
func (d *Directory) WorkflowNames() []string { return d.workflowNames() }

// StepSeat returns the step seat with that id and its workflow version, or nils.
func (d *Directory) StepSeat(id string) (*Seat, *Workflow) {
	if w := d.stepSeats.at(id); w != nil {
		return seatByID(w.Seats, id), w
	}
	return nil, nil
}
