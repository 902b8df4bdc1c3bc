package approval

import (
	"fmt"
	"strings"
	"testing"
)

func TestFullSpaceCanStillTakeRightsAway(t *testing.T) {
	d := NewDirectory().With(1, &DirectoryChange{
		Actors:      []*Actor{{ID: "ana", Active: true}},
		Groups:      []*Group{{Name: "team", Members: []string{"admin", "ana"}}},
		Delegations: []*Delegation{{ID: "old", Holder: "ana", Delegate: "admin"}},
		Workflows:   []*Workflow{{ID: "huge", Version: 1, Definition: &Definition{Name: "huge", CompiledBytes: MaxSpaceBytes}}},
	})
	for name, c := range map[string]struct {
		change DirectoryChange
		fits   bool
	}{
		"an actor":                  {DirectoryChange{Actors: []*Actor{{ID: "bob"}}}, false},
		"a longer name":             {DirectoryChange{Actors: []*Actor{{ID: "ana", Name: "Ana", Active: true}}}, false},
		"a group":                   {DirectoryChange{Groups: []*Group{{Name: "more"}}}, false},
		"a calendar":                {DirectoryChange{Calendars: []*Calendar{{Name: "office"}}}, false},
		"a delegation":              {DirectoryChange{Delegations: []*Delegation{{ID: "new"}}}, false},
		"a workflow":                {DirectoryChange{Workflows: []*Workflow{{ID: "new", Version: 1, Definition: &Definition{Name: "new"}}}}, false},
		"deactivating":              {DirectoryChange{Actors: []*Actor{{ID: "ana"}}}, true},
		"deactivating by SCIM":      {DirectoryChange{Actors: []*Actor{{ID: "ana", Provisioned: &ProvisionedUser{UserName: "ana@example.com"}}}}, true},
		"deactivating as a pretext": {DirectoryChange{Actors: []*Actor{{ID: "ana", Name: strings.Repeat("x", reserveBytes)}}}, false},
		"removing a member":         {DirectoryChange{Groups: []*Group{{Name: "team", Members: []string{"admin"}}}}, true},
		"removing a group":          {DirectoryChange{RemovedGroups: []string{"team"}}, true},
		"removing a delegation":     {DirectoryChange{RemovedDelegations: []string{"old"}}, true},
		"revoking":                  {DirectoryChange{RevokedTokens: []string{"token"}}, true},
	} {
		if err := d.FitIntoSpace(&c.change); c.fits && err != nil || !c.fits && CodeOf(err) != LimitExceeded {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSpaceForgetsItsOldestRevocations(t *testing.T) {
	d, first, valid := NewDirectory(), &Token{ID: "0"}, &Token{ID: "valid"}
	first.ValidAt(0)
	valid.ValidAt(0)
	for i := range 4 * revocationWindow {
		change := &DirectoryChange{RevokedTokens: []string{fmt.Sprint(i)}}
		if err := d.FitIntoSpace(change); err != nil {
			t.Fatal(err)
		}
		d = d.With(d.Version+1, change)
		if d.RevokedCount() > 3*revocationWindow || d.ConfirmToken(first) || !d.ConfirmToken(valid) {
			t.Fatalf("after %d revocations, %d are remembered; the revoked token is valid: %v", i+1, d.RevokedCount(), d.ConfirmToken(first))
		}
	}
}

func TestHeadcountCacheStartsAgainWhenFull(t *testing.T) {
	var cache headcountCache
	for _, letter := range []string{"a", "b", "c"} {
		cache.store(strings.Repeat(letter, maxHeadcountKeyBytes/2), letter)
	}
	_, hasFirst := cache.load(strings.Repeat("a", maxHeadcountKeyBytes/2))
	if _, hasLast := cache.load(strings.Repeat("c", maxHeadcountKeyBytes/2)); hasFirst || !hasLast {
		t.Errorf("has the first entry: %v; has the last: %v", hasFirst, hasLast)
	}
}
