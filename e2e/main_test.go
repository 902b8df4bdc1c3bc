// Package e2e tests the built program, as processes of its own.
package e2e

import (
	"os"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
