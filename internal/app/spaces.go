package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

func addSpaceDBFlag(cmd *cobra.Command, values *[]string) {
	cmd.Flags().StringArrayVar(values, "space-db", nil, "another PostgreSQL database that can hold spaces, as `NAME=URL`; may be repeated")
}

// parseSpaceDBs reads the values of --space-db. One value may hold several, separated by white
// space, so that an environment variable can too. No error repeats a value, which may have a password.
func parseSpaceDBs(values []string) (map[string]string, error) {
	databases := map[string]string{}
	for _, value := range strings.Fields(strings.Join(values, " ")) {
		name, address, _ := strings.Cut(value, "=")
		name = approval.Normalize(name)
		if approval.CheckSpaceName(name) != nil || !strings.Contains(address, "://") || !store.IsPostgres(address) {
			return nil, errors.New("--space-db needs a short name and a URL, as in eu=postgres://USER:PASSWORD@HOST/DATABASE")
		}
		if databases[name] != "" {
			return nil, fmt.Errorf("--space-db names %s twice; give each database its own name", name)
		}
		databases[name] = address
	}
	return databases, nil
}
