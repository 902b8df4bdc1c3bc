package app

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store"
)

// spaceFlag is the value of --space.
type spaceFlag string

func (f *spaceFlag) Set(text string) error {
	name := approval.Normalize(text)
	// A script's unset variable must not choose other spaces than the one that it meant.
	if name == "" {
		return errors.New("give a space's name, or leave the flag out")
	}
	*f = spaceFlag(name)
	return approval.CheckSpaceName(name)
}

func (f *spaceFlag) String() string { return string(*f) }
func (*spaceFlag) Type() string     { return "string" }

func addSpaceFlag(cmd *cobra.Command, name *string, usage string) {
	cmd.Flags().Var((*spaceFlag)(name), "space", usage)
}

// inOneSpace makes cmd a tool that works in one space of a database, beside any server. It adds the flags that choose the space.
func inOneSpace(cmd *cobra.Command, run func(s *store.Store, args []string) error) *cobra.Command {
	var db string
	var spaceDBs []string
	space := approval.DefaultSpace
	addDBFlag(cmd, &db)
	addSpaceFlag(cmd, &space, "the `name` of the space to work in")
	addSpaceDBFlag(cmd, &spaceDBs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		databases, err := parseSpaceDBs(spaceDBs)
		if err != nil {
			return err
		}
		return store.Visit(cmd.Context(), db, space, databases, func(s *store.Store) error { return run(s, args) })
	}
	return cmd
}
