package scim_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestSpaceHasASmallerLimitOnBodies(t *testing.T) {
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		inSpace := client{t, s, s.Space("acme").Token("admin", testenv.Vars{"scopes": []string{"DIRECTORY"}}).Token}
		padded := userBody(person("ana") + strings.Repeat(" ", 1<<20))
		newClient(t, s).send(http.StatusCreated, http.MethodPost, "/Users", padded)
		// More refusals than the space has places show that each gives its place back.
		for range 3 {
			inSpace.send(http.StatusRequestEntityTooLarge, http.MethodPost, "/Users", padded)
		}
		inSpace.send(http.StatusCreated, http.MethodPost, "/Users", userBody(person("ana")))
	})
}
