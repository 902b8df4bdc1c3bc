package database

import (
	"errors"
	"fmt"

	"github.com/quorate/quorate/internal/core/approval"
)

// Hosts are the hosts of spaces, by the name of their database. The server's own is "".
type Hosts map[string]Host

// Hosts returns the database's own host, and one for each further PostgreSQL database. None of them is contacted yet.
func (db *DB) Hosts(databases map[string]string) (Hosts, error) {
	if len(databases) > 0 && !db.Remote {
		return nil, errors.New("--space-db needs --db to be a PostgreSQL database too")
	}
	hosts := Hosts{"": db.OwnHost()}
	for name, address := range databases {
		var err error
		if hosts[name], err = db.OtherHost(address); err != nil {
			return nil, fmt.Errorf("--space-db %s: %w", name, err)
		}
	}
	return hosts, nil
}

// Of returns the host of a space.
func (h Hosts) Of(space *approval.Space) (Host, error) {
	host := h[space.Database]
	if host == nil {
		return nil, fmt.Errorf("the space %s is in the database %[2]q; give --space-db %[2]s=URL", space.Name, space.Database)
	}
	return host, nil
}

// Close must come after that of every space.
func (h Hosts) Close() error {
	var errs []error
	for _, host := range h {
		errs = append(errs, host.Close())
	}
	return errors.Join(errs...)
}
