package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
)

// creationLimit is how long creating a space may take before it counts as interrupted.
const creationLimit = 2 * time.Minute

// Spaces creates, opens and erases the spaces that the default space's directory lists.
// It is safe for concurrent use.
type Spaces struct {
	main  *Store
	hosts database.Hosts
}

// Spaces returns the spaces of a store that Open returned. databases names further PostgreSQL
// databases that may hold spaces. None of them is contacted yet. Close the result before the store.
func (s *Store) Spaces(databases map[string]string) (*Spaces, error) {
	hosts, err := s.db.Hosts(databases)
	if err != nil {
		return nil, err
	}
	return &Spaces{main: s, hosts: hosts}, nil
}

// Close must come after that of every store that Open returned.
func (s *Spaces) Close() error { return s.hosts.Close() }

// Databases lists the names of the databases that can hold spaces, sorted. The first is "", for the server's own.
func (s *Spaces) Databases() []string { return slices.Sorted(maps.Keys(s.hosts)) }

// Open opens a space's store, and brings its tables up to date unless the options are for a visit.
// On SQLite, a server can have it open only once at a time. Its errors are for an operator.
func (s *Spaces) Open(ctx context.Context, space *approval.Space) (*Store, error) {
	host, err := s.hosts.Of(space)
	if err != nil {
		return nil, err
	}
	options := s.main.options
	options.Logger = options.Logger.With("space", space.Name)
	db, err := host.Open(ctx, space.ID, options.mode(), options.Logger)
	if err != nil {
		return nil, err
	}
	return start(ctx, db, space, options)
}

// Create makes a space, and returns it with a token of its admin. The space is listed only once it
// is complete. If Create is interrupted, Unfinished soon reports what it left behind.
func (s *Spaces) Create(ctx context.Context, c approval.Credential, command approval.BeginSpace) (*approval.Space, string, error) {
	command.Database = approval.Normalize(command.Database)
	if s.hosts[command.Database] == nil {
		return nil, "", s.refuseDatabase(c, command.Database)
	}
	begun, err := s.main.Administer(ctx, c, command)
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, creationLimit/2)
	defer cancel()
	secret, err := s.fill(ctx, begun.Space, s.main.Viewer(c).Actor.ID)
	if err != nil {
		s.main.options.Logger.Error("cannot create a space", "space", begun.Space.Name, "cause", err)
		_ = s.abandon(context.WithoutCancel(ctx), begun.Space) // If this fails, it is done after creationLimit.
		return nil, "", approval.Refuse(approval.Unavailable, "the space was not created: %s", err)
	}
	finished, err := s.main.Administer(ctx, c, approval.FinishSpace{ID: begun.Space.ID})
	if err != nil {
		return nil, "", err
	}
	return finished.Space, secret, nil
}

func (s *Spaces) refuseDatabase(c approval.Credential, name string) error {
	if err := s.main.Viewer(c).MayManageSpaces(); err != nil {
		return err
	}
	if others := s.Databases()[1:]; len(others) > 0 {
		return approval.Refuse(approval.NotFound, "this server has no database named %.60q; choose from %s, or give none", name, strings.Join(others, ", "))
	}
	return approval.Refuse(approval.NotFound, "this server has no database named %.60q; give none, or start it with --space-db", name)
}

// fill makes a new space's storage and its first token.
func (s *Spaces) fill(ctx context.Context, space *approval.Space, creator string) (secret string, err error) {
	if err := s.hosts[space.Database].Create(ctx, space.ID); err != nil {
		return "", err
	}
	opened, err := s.Open(ctx, space)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	if secret, err = opened.tokenForOperator(ctx, "created", creator); err != nil {
		return "", err
	}
	_, err = opened.Rest(ctx, opened.log.Cursor(), false)
	return secret, err
}

// CreateOperatorToken makes a token for the built-in admin, and records which admin of
// the default space asked for it. It checks no rights: approval.AllowSpaceToken does.
func (s *Store) CreateOperatorToken(ctx context.Context, askedBy string) (secret string, err error) {
	return s.tokenForOperator(ctx, "token", askedBy)
}

func (s *Store) tokenForOperator(ctx context.Context, change, askedBy string) (string, error) {
	secret := s.newSecret()
	return secret, s.log.Write(ctx, "", func(b *eventlog.Batch) error {
		token, err := createToken(b, approval.As(approval.AdminID), approval.CreateToken{Label: "given to the server's operator"}, secret)
		if err != nil {
			return err
		}
		event := s.space.Event(change)
		event.Detail["operator"], event.Detail["token"] = askedBy, token.ID
		recorded, err := approval.SystemChange(b.Env(), event)
		if err != nil {
			return err
		}
		return b.StageAdmin(recorded)
	})
}

// Unfinished reports whether a space is waiting for Erase: it was deleted, or its creation was interrupted.
func (s *Spaces) Unfinished(space *approval.Space) bool {
	return space.State == approval.SpaceDeleting || space.State == approval.SpaceCreating && s.main.Now().Sub(space.CreatedAt) > creationLimit
}

// Erase removes an unfinished space's storage, and then its entry. This server must have closed its
// store. Servers may call it at the same time, and again after a failure.
func (s *Spaces) Erase(ctx context.Context, space *approval.Space) error {
	host, err := s.hosts.Of(space)
	if err != nil {
		return err
	}
	if space.State != approval.SpaceDeleting {
		return s.abandon(ctx, space) // It may have been finished meanwhile, so only a later call erases it.
	}
	if err := host.Drop(ctx, space.ID); err != nil {
		return err
	}
	return s.changeIf(ctx, space.ID, approval.SpaceDeleting, approval.DirectoryChange{RemovedSpaces: []string{space.ID}})
}

// abandon makes sure that a space which is still being created will never be finished.
func (s *Spaces) abandon(ctx context.Context, space *approval.Space) error {
	return s.changeIf(ctx, space.ID, approval.SpaceCreating, approval.DirectoryChange{Spaces: []*approval.Space{space.In(approval.SpaceDeleting)}})
}

// changeIf changes the directory if a space is still in the given state.
func (s *Spaces) changeIf(ctx context.Context, id string, state approval.SpaceState, change approval.DirectoryChange) error {
	return s.main.log.Write(ctx, "", func(b *eventlog.Batch) error {
		if current := b.Directory.SpaceByID(id); current == nil || current.State != state {
			return nil
		}
		return b.StageAdmin(&approval.AdminChange{DirectoryChange: change})
	})
}

// Watch must be called once with the id of each space in a database before Due reports on that space.
func (s *Spaces) Watch(ctx context.Context, database string, ids []string) error {
	return s.hosts[database].Watch(ctx, ids)
}

// Due lists the ids of the spaces in a database that need background work, or will in a moment. A space is
// due from any commit until Store.Rest succeeds, and while its tables have an older format.
func (s *Spaces) Due(ctx context.Context, database string) ([]string, error) {
	return s.hosts[database].Due(ctx, s.main.Now().Add(alarmLead))
}
