package approval

import (
	"cmp"
	"slices"
	"sync"
)

// DirectoryChange lists what is new or replaced in a directory.
type DirectoryChange struct {
	Actors             []*Actor
	Groups             []*Group
	RemovedGroups      []string
	Calendars          []*Calendar
	Workflows          []*Workflow
	Delegations        []*Delegation
	RemovedDelegations []string
	RevokedTokens      []string
	Spaces             []*Space
	RemovedSpaces      []string // By id.
	// ForgetRevokedThrough, unless it is 0, drops the revocations up to that version of the directory.
	ForgetRevokedThrough int64
}

// Empty reports whether the change leaves a directory as it is.
func (c *DirectoryChange) Empty() bool {
	return c.ForgetRevokedThrough == 0 && len(c.Actors)+len(c.Groups)+len(c.Workflows)+len(c.Delegations)+
		len(c.RemovedGroups)+len(c.Calendars)+len(c.RemovedDelegations)+len(c.RevokedTokens)+len(c.Spaces)+len(c.RemovedSpaces) == 0
}

// With returns the directory after a change. It shares what the change left alone and updates
// every index, so its cost depends on the size of the change and not on that of the directory.
func (d *Directory) With(version int64, c *DirectoryChange) *Directory {
	next := d.fork(version)
	for _, a := range c.Actors {
		next.putActor(a)
	}
	next.putGroups(c.Groups)
	next.removeGroups(c.RemovedGroups)
	if len(c.Actors)+len(c.Groups)+len(c.RemovedGroups) > 0 {
		next.people = new(version)
	}
	for _, calendar := range c.Calendars {
		old, _ := next.calendars.Set(calendar.Name, calendar)
		next.bytes += calendar.bytes() - old.bytes()
	}
	for _, w := range c.Workflows {
		next.putWorkflow(w)
	}
	next.listVersions(c.Workflows)
	for _, g := range c.Delegations {
		next.removeDelegation(g.ID)
		next.delegations.Set(g.ID, g)
		next.byHolder.set(g.Holder, g.ID, g)
		next.byDelegate.set(g.Delegate, g.ID, g)
	}
	for _, id := range c.RemovedDelegations {
		next.removeDelegation(id)
	}
	for _, s := range c.Spaces {
		next.putSpace(s)
	}
	for _, id := range c.RemovedSpaces {
		next.removeSpace(id)
	}
	next.forgetRevoked(c.ForgetRevokedThrough)
	for _, id := range c.RevokedTokens {
		next.revoked.Set(id, version)
	}

	next.actorIDs = keysOnDemand(d.actorIDs, &d.actors, next.actors)
	next.groupNames = keysOnDemand(d.groupNames, &d.groups, next.groups)
	if len(c.RemovedGroups) > 0 {
		next.groupNames = keysOnDemand(nil, &d.groups, next.groups)
	}
	next.workflowNames = keysOnDemand(d.workflowNames, &d.versions, next.versions)
	if next.headcounts == nil {
		next.headcounts = new(headcountCache)
	}
	return next
}

func (d *Directory) fork(version int64) *Directory {
	return &Directory{
		Version: version, forgottenThrough: d.forgottenThrough, headcounts: d.headcounts, people: d.people, bytes: d.bytes,
		actors: d.actors.fork(), groups: d.groups.fork(), delegations: d.delegations.fork(),
		workflows: d.workflows.fork(), revoked: d.revoked.fork(), calendars: d.calendars.fork(), byCalendar: d.byCalendar.fork(),
		holders: d.holders.fork(), heads: d.heads.fork(), byHolder: d.byHolder.fork(), byDelegate: d.byDelegate.fork(),
		versions: d.versions.fork(), stepSeats: d.stepSeats.fork(), byAudience: d.byAudience.fork(),
		byWorker: d.byWorker.fork(), byAllowedDelegate: d.byAllowedDelegate.fork(),
		bySubject: d.bySubject.fork(), claims: d.claims.fork(), mentioned: d.mentioned.fork(),
		byAlias: d.byAlias.fork(), byAwaitedManager: d.byAwaitedManager.fork(), byDisplayName: d.byDisplayName.fork(),
		spaces: d.spaces.fork(), readySpaces: d.readySpaces.fork(),
	}
}

// keysOnDemand returns a function that lists the keys of a map once. If no key has been
// removed, the known function is still right as long as the map has not grown.
func keysOnDemand[V any](known func() []string, before *sortedMap[V], after sortedMap[V]) func() []string {
	if known != nil && before.Len() == after.Len() {
		return known
	}
	return sync.OnceValue(new(after).Keys)
}

// The methods below change a directory, so only With may call them, on its fork.

func (d *Directory) putActor(a *Actor) {
	old, replaced := d.actors.Set(a.ID, a)
	d.bytes += a.bytes() - old.bytes()
	if replaced {
		d.indexForSignIn(old, -1)
	} else {
		d.holders.Set(a.ID, d.storedHolders(a.ID))
		d.addHeads(Everyone, headcount{seated: 1})
	}
	d.indexForSignIn(a, 1)

	if wasActive := replaced && old.Active; wasActive == a.Active {
		return
	}
	change := headcount{active: -1}
	if a.Active {
		change.active = 1
	}
	for _, holder := range filter(d.holders.at(a.ID), isGroup) {
		d.addHeads(holder, change)
	}
}

// storedHolders is like HoldersOf, but also serves a member of a group who is not an actor yet.
func (d *Directory) storedHolders(actor string) []string {
	if holders, found := d.holders.Get(actor); found {
		return holders
	}
	return sortedNames([]string{actor, Everyone})
}

func (d *Directory) addHeads(group string, change headcount) {
	count := d.heads.at(group)
	d.heads.Set(group, headcount{count.seated + change.seated, count.active + change.active})
	d.headcounts = nil
}

// putGroups stores groups, and updates the holders of each actor who joins or leaves any, once.
func (d *Directory) putGroups(groups []*Group) {
	belongs := map[string]map[string]bool{} // By actor, and then by holder.
	for _, g := range groups {
		old, replaced := d.groups.Set(g.Name, g)
		d.bytes += g.bytes() - old.bytes()
		if replaced {
			d.indexDisplayName(old, false)
		}
		d.indexDisplayName(g, true)
		holder, before := GroupPrefix+g.Name, valueOr(old, Group{}).Members
		var change headcount
		compare := func(members []string, others names, by int) {
			for _, actor := range members {
				if others.has(actor) {
					continue
				}
				if belongs[actor] == nil {
					belongs[actor] = map[string]bool{}
				}
				belongs[actor][holder] = by > 0
				change.add(by, d.active(actor))
			}
		}
		compare(before, g.Members, -1)
		compare(g.Members, before, 1)
		d.addHeads(holder, change)
	}
	for actor, changed := range belongs {
		holders := filter(d.storedHolders(actor), func(holder string) bool {
			_, found := changed[holder]
			return !found
		})
		for holder, joined := range changed {
			if joined {
				holders = append(holders, holder)
			}
		}
		d.holders.Set(actor, sortedNames(holders))
	}
}

// removeGroups empties each group first, because a server may hear of a removal without the changes before it.
func (d *Directory) removeGroups(names []string) {
	for _, name := range names {
		d.putGroups([]*Group{{Name: name}})
		emptied, _ := d.groups.Delete(name)
		d.bytes -= emptied.bytes()
		d.heads.Delete(GroupPrefix + name)
	}
}

func (d *Directory) putWorkflow(w *Workflow) {
	old, replaced := d.workflows.Set(w.ID, w)
	d.bytes += w.bytes() - old.bytes()
	if replaced {
		d.indexWorkflow(old, false)
	} else {
		d.countMentions(w.Canonical, 1)
	}
	d.indexWorkflow(w, true)
}

func (d *Directory) indexWorkflow(w *Workflow, present bool) {
	for index, holders := range map[*multiMap[*Workflow]][]string{
		&d.byAudience: w.Audience(), &d.byWorker: w.Workers, &d.byAllowedDelegate: w.Delegates, &d.byCalendar: w.Calendars(),
	} {
		for _, holder := range holders {
			index.setOrRemove(present, holder, w.ID, w)
		}
	}
	for _, seat := range w.Seats {
		if present {
			d.stepSeats.Set(seat.ID, w)
		} else {
			d.stepSeats.Delete(seat.ID)
		}
	}
}

// listVersions puts versions into the lists of their workflows, and copies each list once.
func (d *Directory) listVersions(changed []*Workflow) {
	lists := map[string][]*Workflow{}
	byVersion := func(a, b *Workflow) int { return cmp.Compare(a.Version, b.Version) }
	for _, w := range slices.SortedStableFunc(slices.Values(changed), byVersion) {
		list, copied := lists[w.Name]
		if !copied {
			list = slices.Clone(d.versions.at(w.Name))
		}
		if i, found := slices.BinarySearchFunc(list, w, byVersion); found {
			list[i] = w
		} else {
			list = slices.Insert(list, i, w)
		}
		lists[w.Name] = list
	}
	for name, list := range lists {
		d.versions.Set(name, slices.Clip(list))
	}
}

func (d *Directory) removeDelegation(id string) {
	if g, found := d.delegations.Delete(id); found {
		d.byHolder.remove(g.Holder, id)
		d.byDelegate.remove(g.Delegate, id)
	}
}

func (d *Directory) forgetRevoked(through int64) {
	if through <= d.forgottenThrough {
		return
	}
	d.forgottenThrough = through
	ids, versions := d.revoked.Keys(), d.revoked.Values()
	for i, id := range ids {
		if versions[i] <= through {
			d.revoked.Delete(id)
		}
	}
}
