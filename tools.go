//go:build tools

package main

// The code generators, imported here so that go.mod pins their versions.
import (
	_ "github.com/99designs/gqlgen"
	_ "github.com/Khan/genqlient"
)
