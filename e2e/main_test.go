// Package e2e tests the built program, as processes of its own.
package e2e

import (
	"os"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

// sized picks the size of a check: long when QUORATE_TEST_LONG is 1, else quick.
func sized(quick, long int) int {
	if os.Getenv("QUORATE_TEST_LONG") == "1" {
		return long
	}
	return quick
}
