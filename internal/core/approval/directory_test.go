package approval

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

// everythingIn lists what the indexes of a directory hold.
func everythingIn(d *Directory) []any {
	return []any{
		d.Bytes(), d.ActorIDs(), d.GroupNames(), d.WorkflowNames(), maps.Collect(d.holders.Scan), maps.Collect(d.heads.Scan),
		maps.Collect(d.byHolder.pairs.Scan), maps.Collect(d.byDelegate.pairs.Scan), maps.Collect(d.versions.Scan),
		maps.Collect(d.stepSeats.Scan), maps.Collect(d.byAudience.pairs.Scan), maps.Collect(d.byWorker.pairs.Scan),
		maps.Collect(d.byAllowedDelegate.pairs.Scan), maps.Collect(d.bySubject.pairs.Scan), maps.Collect(d.claims.pairs.Scan),
		maps.Collect(d.byAlias.pairs.Scan), maps.Collect(d.byAwaitedManager.pairs.Scan), maps.Collect(d.byDisplayName.pairs.Scan),
		maps.Collect(d.mentioned.Scan),
	}
}

func randomDirectoryChange(random *rand.Rand) *DirectoryChange {
	name := func(prefix string, n int) string { return fmt.Sprint(prefix, random.IntN(n)) }
	a := &Actor{ID: name("a", 150), Kind: Human, Active: random.IntN(3) > 0, Email: name("m@", 9), Attributes: []byte(name(`"x@`, 9))}
	if random.IntN(2) == 0 {
		a.Identity = &Identity{Issuer: name("i", 2), Subject: name("s", 99), Claim: name("c", 2)}
	}
	g := &Group{Name: name("g", 5)}
	if random.IntN(2) == 0 {
		a.Provisioned = &ProvisionedUser{UserName: name("u", 99), ExternalID: name("u", 99), Manager: name("u", 9), AwaitsManager: random.IntN(2) == 0}
		g.Provisioned = &ProvisionedGroup{DisplayName: name("G", 9)}
	}
	for range random.IntN(60) {
		g.Members = names(g.Members).with(name("a", 150))
	}
	n := random.IntN(8)
	w := &Workflow{
		Definition: &Definition{Name: fmt.Sprint("w", n%2), Workers: []string{name("a", 9)}, Delegates: []string{name("a", 9)}},
		ID:         fmt.Sprint(n), Version: n, Seats: []*Seat{{ID: name(fmt.Sprint(n, "-"), 3), Holder: name("a", 9)}},
	}
	return []*DirectoryChange{
		{Actors: []*Actor{a}}, {Actors: []*Actor{a}, Groups: []*Group{g}}, {Groups: []*Group{g}}, {Workflows: []*Workflow{w}},
		{Delegations: []*Delegation{{ID: name("d", 99), Holder: name("a", 20), Delegate: name("a", 20)}}}, {RemovedDelegations: []string{name("d", 99)}},
		{RemovedGroups: []string{g.Name}}, {Groups: []*Group{g}, RemovedGroups: []string{name("g", 5)}},
	}[random.IntN(8)]
}

func TestIndexesAreTheSameAfterChangesAsAfterOneLoad(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	d := NewDirectory()
	for version := range int64(600) {
		old, before := d, everythingIn(d)
		d = d.With(version, randomDirectoryChange(random))
		if !reflect.DeepEqual(everythingIn(old), before) {
			t.Fatalf("change %d altered the directory before it", version)
		}
		loaded := new(Directory).With(version, &DirectoryChange{
			Actors: d.actors.Values(), Groups: d.groups.Values(), Workflows: d.workflows.Values(), Delegations: d.delegations.Values(),
		})
		got, want := everythingIn(d), everythingIn(loaded)
		for i := range got {
			if holders, ok := got[i].(map[string][]string); ok {
				// Someone who is not an actor keeps an entry after leaving their last group.
				maps.DeleteFunc(holders, func(id string, list []string) bool { return d.Actor(id) == nil && len(list) == 2 })
			}
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Fatalf("after change %d, index %d is\n%v\nwant\n%v", version, i, got[i], want[i])
			}
		}
	}
}

func TestGroupSeatsCountAsIfEachMemberWereVisited(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	d := NewDirectory()
	for id := range 150 {
		d = d.With(0, &DirectoryChange{Actors: []*Actor{{ID: fmt.Sprint("a", id), Active: true}}})
	}
	for version := range int64(1000) {
		d = d.With(version, randomDirectoryChange(random))
		s := &slate{dir: d}
		for range 1 + random.IntN(3) {
			holders := []string{Everyone, "group:g0", "group:g1", "group:missing"}
			s.groups = append(s.groups, &Seat{Holder: holders[random.IntN(len(holders))], Required: random.IntN(3) > 0})
		}
		var want headcount
		for _, actor := range d.ActorIDs() {
			if seat := s.groupSeat(actor); seat != nil && seat.Required {
				want.add(1, d.active(actor))
			}
		}
		if got := s.groupHeadcount(); got != want {
			t.Fatalf("after change %d the count is %v, want %v", version, got, want)
		}
	}
}

func directoryOfSize(actors int) *Directory {
	var c DirectoryChange
	for i := range actors {
		id := fmt.Sprintf("actor-%05d", i)
		c.Actors = append(c.Actors, &Actor{ID: id, Kind: Human, Active: true, Attributes: []byte(`{"boss":"b@example.com"}`), Identity: &Identity{Issuer: "i", Subject: id}})
		c.Delegations = append(c.Delegations, &Delegation{ID: id, Holder: id, Delegate: fmt.Sprintf("actor-%05d", i+1)})
		if i%10 == 0 {
			c.Groups = append(c.Groups, &Group{Name: id, Members: []string{id}})
		}
	}
	return NewDirectory().With(1, &c)
}

func TestAChangeAndTheReadsAfterItDoNotCopyTheDirectory(t *testing.T) {
	bytesUsed := func(d *Directory) uint64 {
		d.ActorIDs()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		renamed := *d.Actor("actor-00010")
		renamed.Name = "Another"
		d = d.With(2, &DirectoryChange{Actors: []*Actor{&renamed}})
		if !slices.Contains(d.ActorIDs(), renamed.ID) || len(d.DelegationsOf(renamed.ID)) != 2 || len(d.HoldersOf(renamed.ID)) != 3 {
			t.Fatal("the indexes have lost the actor")
		}
		newcomer, err := SignIn{Identity: Identity{Issuer: "i", Subject: "new"}, Email: "new@example.com"}.newActor(d)
		if err != nil {
			t.Fatal(err)
		}
		d = d.With(3, &DirectoryChange{Actors: []*Actor{newcomer}})
		everyone := slate{dir: d, groups: []*Seat{{Holder: Everyone, Required: true}}}
		if count := everyone.groupHeadcount(); count.active != d.actors.Len() {
			t.Fatalf("everyone is %v", count)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := bytesUsed(directoryOfSize(2000)), bytesUsed(directoryOfSize(20_000)); large > 3*small {
		t.Fatalf("the work took %d bytes at ten times the size, against %d", large, small)
	}
}
