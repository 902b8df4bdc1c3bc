package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
)

// spaces returns the fixture's spaces, which are closed when the test ends.
func (f *fixture) spaces() *Spaces {
	s, err := f.Spaces(nil)
	f.ok(err)
	f.t.Cleanup(func() { _ = s.Close() })
	return s
}

func (f *fixture) openSpace(s *Spaces, space *approval.Space) *fixture {
	f.t.Helper()
	opened, err := s.Open(f.t.Context(), space)
	f.ok(err)
	f.t.Cleanup(func() { _ = opened.Close() })
	return &fixture{opened, f.t, f.name, f.ahead}
}

// newSpace creates a space with the review workflow and its people.
func (f *fixture) newSpace(s *Spaces, name string) *fixture {
	f.t.Helper()
	space, _, err := s.Create(f.t.Context(), root, approval.BeginSpace{Name: name})
	f.ok(err)
	return f.openSpace(s, space).withReview()
}

// storedSpaces counts the files or schemas of spaces.
func (f *fixture) storedSpaces() (count int) {
	if IsPostgres(f.name) {
		f.ok(f.db.Readers.Get(&count, "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'quorate%' AND nspname <> 'quorate_spaces'"))
		return count
	}
	files, err := filepath.Glob(filepath.Join(database.SpacesFolder(f.name), "*"))
	f.ok(err)
	return len(files)
}

// isDue reports whether a space's alarm is due. A server that has just started must say the same.
func (f *fixture) isDue(main *fixture, running *Spaces) bool {
	f.t.Helper()
	var answers []bool
	for _, s := range []*Spaces{running, main.spaces()} {
		f.ok(s.Watch(f.t.Context(), "", []string{f.space.ID}))
		due, err := s.Due(f.t.Context(), "")
		f.ok(err)
		answers = append(answers, slices.Contains(due, f.space.ID))
	}
	if answers[0] != answers[1] {
		f.t.Fatalf("the space is due: %v, but after a restart: %v", answers[0], answers[1])
	}
	return answers[0]
}

func (f *fixture) rests() bool {
	f.t.Helper()
	rests, err := f.Rest(f.t.Context(), f.log.Cursor(), true)
	f.ok(err)
	return rests
}

func TestASpaceIsDueUntilItsWorkIsDoneAndAgainForItsNext(t *testing.T) {
	onBoth(t, func(t *testing.T, main *fixture) {
		ctx, s := t.Context(), main.spaces()
		f := main.newSpace(s, "acme")
		recount := func() error { _, err := f.Recount(ctx); return err }
		f.ok(recount())
		var hook *webhook.Webhook
		endRound := func(state DeliveryState, wait time.Duration) error {
			round, err := f.BeginRound(ctx, hook.ID, 10, time.Minute)
			f.ok(err)
			var tried []*Delivery
			for _, due := range round.Deliveries {
				d := *due
				d.State, d.DueAt = state, f.Now().Add(wait)
				tried = append(tried, &d)
			}
			return f.EndRound(ctx, round, tried, false)
		}
		for _, c := range []struct {
			work  string
			cause func()
			after time.Duration
			do    func() error
		}{
			{"a recount", func() { f.admin(approval.SetGroupMembers{Name: "ops", Members: []string{"ana"}}) }, 0, recount},
			{"a timer", func() { f.inReview() }, time.Hour, func() error { _, err := f.CatchUpDue(ctx); return err }},
			{"an unused upload", func() {
				f.upload("author", "bytes")
				f.ahead.Add(int64(time.Hour)) // So that the daily visit does not explain the alarm.
			}, 23 * time.Hour, func() error { _, err := f.SweepFiles(ctx); return err }},
			{"a delegation's start", func() {
				f.admin(approval.AddDelegation{Holder: new("ana"), Delegate: "cy", From: new(f.Now().Add(time.Hour)), Until: f.Now().Add(2 * time.Hour)})
			}, time.Hour, func() error { return nil }},
			{"a webhook's backlog", func() {
				var err error
				hook, _, err = f.SaveWebhook(ctx, root, webhook.Save{URL: "https://example.com", Format: webhook.Standard, Enabled: true})
				f.ok(err)
				f.admin(approval.SaveActor{ID: "newcomer"})
				f.ok(recount())
			}, 0, func() error {
				for more := true; more; {
					var err error
					more, err = f.FeedWebhook(ctx, hook.ID)
					f.ok(err)
				}
				if f.rests() {
					t.Error("the space rests with a delivery due")
				}
				return endRound(Pending, time.Hour)
			}},
			{"another attempt", func() {}, time.Hour, func() error { return endRound(Delivered, time.Hour) }},
			{"an old delivery", func() {}, 2 * time.Hour, func() error { _, err := f.PruneDeliveries(ctx); return err }},
		} {
			cursor := f.log.Cursor()
			if c.cause(); f.log.Cursor() > cursor && !f.isDue(main, s) {
				t.Fatalf("%s: a commit did not make the space due", c.work)
			}
			if c.after > 0 {
				if f.ahead.Add(int64(c.after - time.Minute)); !f.rests() || f.isDue(main, s) {
					t.Fatalf("%s: the space is due too early", c.work)
				}
				f.ahead.Add(int64(time.Minute))
			}
			if !f.isDue(main, s) {
				t.Fatalf("%s: the space is not due", c.work)
			}
			if c.work != "a delegation's start" && f.rests() {
				t.Fatalf("%s: the space rests before that is done", c.work)
			}
			if f.ok(c.do()); !f.rests() || f.isDue(main, s) {
				t.Fatalf("%s: the space does not rest after that is done", c.work)
			}
		}
	})
}

func TestASpaceDoesNotRestPastACommit(t *testing.T) {
	onBoth(t, func(t *testing.T, main *fixture) {
		s := main.spaces()
		f := main.newSpace(s, "acme")
		_, err := f.Recount(t.Context())
		f.ok(err)
		rests, err := f.Rest(t.Context(), f.log.Cursor()-1, true)
		if f.ok(err); rests {
			t.Error("the space rests at a cursor that its log has passed")
		}
		f.together(func(b *eventlog.Batch) (err error) {
			_, err = b.SetAlarm(b.Now.Add(time.Hour))
			return err
		}, func(b *eventlog.Batch) error {
			_, err := b.Administer(root, approval.SaveActor{ID: "newcomer"})
			return err
		})
		if !f.isDue(main, s) {
			t.Error("a later command of the same batch left the space at rest")
		}
	})
}

func TestAnInterruptedSpaceIsNeverReachableAndIsErased(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		ctx, s := t.Context(), f.spaces()
		begin := func() *approval.Space { return f.admin(approval.BeginSpace{Name: "acme"}).Space }
		begin()
		f.ok(s.hosts[""].Create(ctx, begin().ID))
		filled := begin()
		_, err := s.fill(ctx, filled, approval.AdminID)
		f.ok(err)
		for _, dropped := range []bool{false, true} {
			_, _, err := s.Create(ctx, root, approval.BeginSpace{Name: "acme"})
			f.ok(err)
			if deleted := f.admin(approval.DeleteSpace{Name: "acme"}).Space; dropped {
				f.ok(s.hosts[""].Drop(ctx, deleted.ID))
			}
		}

		f.restart()
		s = f.spaces()
		if names := f.Directory().SpaceNames(); len(names) > 0 || s.Unfinished(filled) {
			t.Fatalf("the spaces are %q, and one that is being created is unfinished: %v", names, s.Unfinished(filled))
		}
		f.ahead.Add(int64(creationLimit + time.Second))
		for round := range 2 {
			for _, space := range f.Directory().AllSpaces() {
				if !s.Unfinished(space) {
					t.Fatalf("%+v is not unfinished in round %d", space, round)
				}
				f.ok(s.Erase(ctx, space))
			}
			_, err = f.Administer(ctx, root, approval.FinishSpace{ID: filled.ID})
			f.refused(approval.Unavailable, err)
		}
		if left := f.Directory().AllSpaces(); len(left)+f.storedSpaces() > 0 {
			t.Errorf("%d entries and %d files or schemas are left", len(left), f.storedSpaces())
		}
		if _, err := s.Open(ctx, filled); err == nil || f.storedSpaces() > 0 {
			t.Error("opening an erased space made it again")
		}
	})
}

func TestErasingSparesASpaceThatWasFinishedMeanwhile(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		s := f.spaces()
		first, second := f.admin(approval.BeginSpace{Name: "acme"}).Space, f.admin(approval.BeginSpace{Name: "acme"}).Space
		_, err := s.fill(t.Context(), first, approval.AdminID)
		f.ok(err)
		f.admin(approval.FinishSpace{ID: first.ID})
		_, err = f.Administer(t.Context(), root, approval.FinishSpace{ID: second.ID})
		f.refused(approval.Conflict, err)
		for _, space := range []*approval.Space{first, second} {
			f.ok(s.Erase(t.Context(), space))
		}
		f.restart()
		f.openSpace(f.spaces(), f.Directory().Space("acme")).withReview()
	})
}

func TestASpaceInAnOlderFormatIsDueAndIsMigrated(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		ctx, s := t.Context(), f.spaces()
		// These stand for the points at which an upgrade can be interrupted.
		for format := range database.KnownFormat - 1 {
			space := f.admin(approval.BeginSpace{Name: "acme"}).Space
			f.ok(s.hosts[""].Create(ctx, space.ID))
			if IsPostgres(f.name) {
				old := newRelease(t, f.name, format+1)
				old.Migrator = old.InSchema(database.SchemaName(space.ID))
				f.ok(old.start(t))
				_, err := old.pool.Exec("UPDATE quorate_spaces.alarms SET at = $1, format = $2", database.Micros(f.Now().Add(time.Hour)), format+1)
				f.ok(err)
			} else {
				f.ok(newRelease(t, database.SpaceFile(database.SpacesFolder(f.name), space.ID), format+1).start(t))
			}
			if waiting := (&fixture{Store: &Store{space: space}, t: t}); !waiting.isDue(f, s) {
				t.Errorf("a space in format %d is not due", format+1)
			}
			f.openSpace(s, space).withReview().inDeploy()
		}
	})
}

func TestASpaceCommitsWhileAnothersWriteLockIsHeld(t *testing.T) {
	onBoth(t, func(t *testing.T, main *fixture) {
		s := main.spaces()
		stalled, other := main.newSpace(s, "stalled"), main.newSpace(s, "other")
		holding, release := make(chan struct{}, 2), make(chan struct{})
		defer close(release)
		for _, f := range []*fixture{main, stalled} {
			f.log.Submit(t.Context(), eventlog.Ticket{}, func(*eventlog.Batch) error {
				holding <- struct{}{}
				<-release
				return nil
			})
			<-holding
		}
		other.inDeploy()
	})
}

func TestASpaceWhoseStorageIsGoneNeverUsesTheDefaultOnes(t *testing.T) {
	onBoth(t, func(t *testing.T, main *fixture) {
		s := main.spaces()
		main.inReview()
		f := main.newSpace(s, "acme")
		if !IsPostgres(main.name) {
			f.ok(f.Close())
			f.ok(os.Remove(database.SpaceFile(database.SpacesFolder(main.name), f.space.ID)))
		} else {
			_, err := main.db.Readers.Exec("DROP SCHEMA " + pgx.Identifier{database.SchemaName(f.space.ID)}.Sanitize() + " CASCADE")
			f.ok(err)
			_, err = f.ListTasks(t.Context(), root, TaskQuery{First: 10})
			f.refused(approval.Unavailable, err)
			_, err = f.Administer(t.Context(), root, approval.SaveActor{ID: "newcomer"})
			f.refused(approval.Unavailable, err)
		}
		if _, err := s.Open(t.Context(), f.space); err == nil {
			t.Error("the space opened without its storage")
		}
	})
}
