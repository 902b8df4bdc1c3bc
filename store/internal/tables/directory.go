package tables

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/definition"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// The kinds of rows in the directory table.
const (
	kindActor      = "actor"
	kindGroup      = "group"
	kindCalendar   = "calendar"
	kindWorkflow   = "workflow"
	kindDelegation = "delegation"
	kindRevoked    = "revoked"
	kindForgotten  = "forgotten"
	kindSpace      = "space"
)

// workflowBody is a stored workflow version. It is rebuilt from its canonical
// form and never checked again, so a stricter release cannot leave a task without its workflow.
type workflowBody struct {
	*approval.Workflow
	Canonical  json.RawMessage `json:"canonical"`
	FieldOrder []string        `json:"fieldOrder,omitempty"`
}

// The kinds of rows in the recounts table.
const (
	RecountHolder   = "holder"
	RecountCalendar = "calendar"
	RecountWorkflow = "workflow"
)

type directoryRow struct {
	Kind    string `db:"kind"`
	Name    string `db:"name"`
	Version int64  `db:"version"`
	Body    []byte `db:"body"`
}

// ReadDirectory returns a directory of at least the given version. It reads only
// the rows that have changed since the known one.
//
// If one row cannot be read, the whole read fails. Any row may take a right away,
// so a directory without it could allow what the complete one forbids.
func ReadDirectory(ctx context.Context, q database.Querier, known *approval.Directory, version int64) (*approval.Directory, error) {
	if known.Version >= version {
		return known, nil
	}
	var change approval.DirectoryChange
	query := sqlf.New("SELECT kind, name, version, body FROM directory WHERE version > ?", known.Version)
	err := database.Each(ctx, q, query, func(row directoryRow) error {
		version = max(version, row.Version)
		if err := row.addTo(&change); err != nil {
			return fmt.Errorf("cannot read %s %s from the database, which another release may have written: %w", row.Kind, row.Name, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return known.With(version, &change), nil
}

func (r directoryRow) addTo(c *approval.DirectoryChange) (err error) {
	switch {
	case r.Kind == kindActor:
		c.Actors, err = AppendDecoded(c.Actors, r.Body)
	case r.Kind == kindGroup && len(r.Body) == 0:
		c.RemovedGroups = append(c.RemovedGroups, r.Name)
	case r.Kind == kindGroup:
		c.Groups, err = AppendDecoded(c.Groups, r.Body)
	case r.Kind == kindCalendar:
		var calendar *approval.Calendar
		calendar, err = approval.ParseCalendar(r.Body)
		c.Calendars = append(c.Calendars, calendar)
	case r.Kind == kindDelegation && len(r.Body) > 0:
		c.Delegations, err = AppendDecoded(c.Delegations, r.Body)
	case r.Kind == kindDelegation:
		c.RemovedDelegations = append(c.RemovedDelegations, r.Name)
	case r.Kind == kindSpace && len(r.Body) > 0:
		c.Spaces, err = AppendDecoded(c.Spaces, r.Body)
	case r.Kind == kindSpace:
		c.RemovedSpaces = append(c.RemovedSpaces, r.Name)
	case r.Kind == kindRevoked:
		c.RevokedTokens = append(c.RevokedTokens, r.Name)
		_, err = r.revokedAt()
	case r.Kind == kindForgotten:
		var body forgottenBody
		err = approval.Unmarshal(r.Body, &body)
		c.ForgetRevokedThrough = body.Through
	case r.Kind == kindWorkflow:
		w := workflowBody{Workflow: &approval.Workflow{}}
		if err := approval.Unmarshal(r.Body, &w); err != nil {
			return err
		}
		w.Definition, err = definition.Load(w.Canonical, w.FieldOrder...)
		c.Workflows = append(c.Workflows, w.Workflow)
	default:
		return errors.New("this release does not know that kind of row")
	}
	return err
}

// DirectoryStatements returns the statements that store a change as a version of
// the directory. They also note which tasks need a recount, so that a crash cannot lose it.
func DirectoryStatements(c *approval.AdminChange, version int64) ([]sqlf.Fragment, error) {
	var statements []sqlf.Fragment
	var failure error
	put := func(kind, name string, value any) {
		var body []byte
		if value != nil {
			var err error
			body, err = approval.Marshal(value)
			failure = errors.Join(failure, err)
		}
		statements = append(statements, sqlf.New("INSERT INTO directory (kind, name, version, body) VALUES (?, ?, ?, ?) "+
			"ON CONFLICT (kind, name) DO UPDATE SET version = excluded.version, body = excluded.body", kind, name, version, string(body)))
	}
	for _, a := range c.Actors {
		put(kindActor, a.ID, a)
	}
	for _, g := range c.Groups {
		put(kindGroup, g.Name, g)
	}
	for _, name := range c.RemovedGroups {
		put(kindGroup, name, nil)
	}
	var calendars []string
	for _, calendar := range c.Calendars {
		put(kindCalendar, calendar.Name, calendar)
		calendars = append(calendars, calendar.Name)
	}
	for _, w := range c.Workflows {
		body := workflowBody{Workflow: w, Canonical: w.Canonical}
		for _, f := range w.Fields {
			body.FieldOrder = append(body.FieldOrder, f.Name)
		}
		put(kindWorkflow, w.ID, body)
	}
	for _, g := range c.Delegations {
		put(kindDelegation, g.ID, g)
	}
	for _, id := range c.RemovedDelegations {
		put(kindDelegation, id, nil)
	}
	for _, s := range c.Spaces {
		put(kindSpace, s.ID, s)
	}
	for _, id := range c.RemovedSpaces {
		put(kindSpace, id, nil)
	}
	for _, id := range c.RevokedTokens {
		put(kindRevoked, id, revokedBody{At: c.Events[0].At})
		statements = append(statements, sqlf.New("DELETE FROM tokens WHERE id = ?", id))
	}
	if through := c.ForgetRevokedThrough; through > 0 {
		put(kindForgotten, kindRevoked, forgottenBody{Through: through})
		statements = append(statements, sqlf.New("DELETE FROM directory WHERE kind = ? AND version <= ?", kindRevoked, through))
	}
	for kind, names := range map[string][]string{RecountHolder: c.ChangedHolders, RecountWorkflow: c.ChangedWorkflows, RecountCalendar: calendars} {
		for _, name := range names {
			statements = append(statements, sqlf.New("INSERT INTO recounts (kind, name, version) VALUES (?, ?, ?) "+
				"ON CONFLICT (kind, name) DO UPDATE SET version = excluded.version", kind, name, version))
		}
	}
	return statements, failure
}
