package database

import (
	"errors"
	"log/slog"
	"testing"

	"github.com/quorate/quorate/store/internal/sqlf"
)

func TestAReadInAClosedSpaceIsUnavailable(t *testing.T) {
	host := &sqliteHost{folder: t.TempDir()}
	if err := host.Create(t.Context(), "acme"); err != nil {
		t.Fatal(err)
	}
	db, err := host.Open(t.Context(), "acme", ModeServer, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Get[int64](t.Context(), db.Reader(), sqlf.New("SELECT cursor FROM head")); !errors.Is(err, ErrUnavailable) {
		t.Errorf("the read ended with %v", err)
	}
}
