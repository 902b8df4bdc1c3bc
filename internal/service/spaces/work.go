package spaces

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/background"
)

const (
	// startsPerTick keeps a restart or an upgrade from opening every space at once.
	startsPerTick = 10
	// quietPeriod is how long a space's log must stand still before the space may rest.
	quietPeriod = time.Second
	retryAfter  = 5 * time.Second
)

// Run does the background work of the spaces until ctx ends. Each database has its own
// goroutines, so one that is down delays no other.
func (s *Set) Run(ctx context.Context) {
	s.reportMissingDatabases()
	var loops sync.WaitGroup
	for _, database := range s.config.Storage.Databases() {
		k := &keeper{set: s, database: database, watched: map[string]bool{}, version: -1, logFailure: rate.Sometimes{Interval: time.Minute}}
		loops.Go(func() { k.run(ctx) })
	}
	loops.Wait()
}

// reportMissingDatabases logs each database that holds a space and that this server was not given.
func (s *Set) reportMissingDatabases() {
	seen := s.config.Storage.Databases()
	for _, entry := range s.config.Store.Directory().AllSpaces() {
		if !slices.Contains(seen, entry.Database) {
			seen = append(seen, entry.Database)
			s.config.Logger.Error("this server cannot serve the spaces in a database; give it with --space-db", "database", entry.Database)
		}
	}
}

// keeper looks after the spaces of one database.
type keeper struct {
	set      *Set
	database string

	// These are as of one version of the default space's directory.
	version  int64
	watched  map[string]bool // The ids of the ready spaces.
	notReady []*approval.Space

	busy       sync.Map // It holds the ids of the spaces that have a job running.
	jobs       sync.WaitGroup
	logFailure rate.Sometimes
}

func (k *keeper) run(ctx context.Context) {
	defer k.jobs.Wait()
	// The default space looks for work at the same interval. Looking between its turns needs no further connection.
	sleep(ctx, tick/2)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		k.readDirectory(ctx)
		for _, entry := range k.notReady {
			if k.set.config.Storage.Unfinished(entry) {
				k.start(ctx, entry.ID, func() bool { return k.set.erase(ctx, entry) })
			}
		}
		if len(k.watched) > 0 {
			k.startDue(ctx)
		}
	}
}

// readDirectory brings the lists of spaces up to date, and begins to watch the new spaces' alarms.
func (k *keeper) readDirectory(ctx context.Context) {
	dir := k.set.config.Store.Directory()
	if dir.Version == k.version {
		return
	}
	var added []string
	before := k.watched
	k.version, k.watched, k.notReady = dir.Version, map[string]bool{}, nil
	for _, entry := range dir.AllSpaces() {
		if entry.Database != k.database {
			continue
		}
		if entry.State != approval.SpaceReady {
			k.notReady = append(k.notReady, entry)
			continue
		}
		if k.watched[entry.ID] = true; !before[entry.ID] {
			added = append(added, entry.ID)
		}
	}
	if len(added) == 0 {
		return
	}
	// On SQLite this reads every file, which takes seconds after a restart.
	k.jobs.Go(func() {
		for k.failed(ctx, k.set.config.Storage.Watch(ctx, k.database, added)) && sleep(ctx, retryAfter) {
			continue
		}
	})
}

func (k *keeper) failed(ctx context.Context, err error) bool {
	if err != nil && ctx.Err() == nil {
		k.logFailure.Do(func() {
			k.set.config.Logger.Warn("cannot read the alarms of spaces", "database", k.database, "cause", err)
		})
	}
	return err != nil
}

// startDue starts work in some of the spaces whose alarms are due.
func (k *keeper) startDue(ctx context.Context) {
	due, err := k.set.config.Storage.Due(ctx, k.database)
	if k.failed(ctx, err) {
		return
	}
	rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] }) // So that no space is always last.
	started := 0
	for _, id := range due {
		entry := k.set.config.Store.Directory().SpaceByID(id)
		if entry == nil || !k.watched[id] || started == startsPerTick {
			continue
		}
		if k.start(ctx, id, func() bool { return k.set.work(ctx, entry) }) {
			started++
		}
	}
}

// start runs a job for a space, unless it has one. After a job that fails, the space gets no other for a while.
func (k *keeper) start(ctx context.Context, id string, job func() (ok bool)) bool {
	if _, busy := k.busy.LoadOrStore(id, true); busy {
		return false
	}
	k.jobs.Go(func() {
		defer k.busy.Delete(id)
		if !job() {
			sleep(ctx, retryAfter)
		}
	})
	return true
}

// work runs a space's timers, recounts and deliveries until it rests. It returns false if the space cannot be opened.
func (s *Set) work(ctx context.Context, entry *approval.Space) bool {
	var loops sync.WaitGroup
	holding, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	defer loops.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	space, err := s.hold(holding, entry)
	if err != nil {
		return false
	}
	defer context.AfterFunc(space.life, stop)()
	log := s.config.Logger.With("space", entry.Name)
	loops.Go(func() { background.Run(ctx, space.Store, log) })
	loops.Go(func() { space.notifier.Run(ctx) })
	for {
		cursor, err := space.Store.Sync(ctx)
		if !sleep(ctx, quietPeriod) {
			return true
		}
		if err != nil {
			continue // The store has logged it.
		}
		rests, err := space.tryToRest(ctx, cursor)
		if approval.CodeOf(err) == approval.Internal {
			log.Error("cannot find a space's next work", "cause", err)
			return false
		}
		if rests {
			return true
		}
	}
}

// tryToRest lets the space rest if its log is still at a cursor, and reports whether it does.
func (s *Space) tryToRest(ctx context.Context, cursor int64) (bool, error) {
	newest, err := s.Store.Sync(ctx)
	if err != nil {
		return false, err
	}
	if newest != cursor || !s.notifier.Idle() {
		return false, nil
	}
	rests, err := s.Store.Rest(ctx, cursor, s.notifier.SendsMail())
	// A delegation may have begun meanwhile, and the alarm knows only of later ones.
	return rests && s.notifier.Idle(), err
}
