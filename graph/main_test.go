package graph_test

import (
	"os"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
