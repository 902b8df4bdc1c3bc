package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/storetest"
)

func TestAStreamVisitsEachRowOnceUntilItIsStopped(t *testing.T) {
	storetest.Each(t, func(t *testing.T, name string) {
		db, err := Open(t.Context(), name, ModeServer, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		stream := func(ctx context.Context, last int64, visit func([]driver.Value) error) error {
			from := sqlf.New("FROM (WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < ?) "+
				"SELECT n FROM numbers) t WHERE n <> ?", last, 2)
			return Stream(ctx, db.Reader(), []string{"n", "NULLIF(CAST(n AS TEXT), '3')"}, from, visit)
		}

		refusal, visits := errors.New("enough"), 0
		if err := stream(t.Context(), 100, func([]driver.Value) error { visits++; return refusal }); !errors.Is(err, refusal) || visits != 1 {
			t.Errorf("after %d visits that failed, the error is %v", visits, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if err := stream(ctx, 1<<40, func([]driver.Value) error { cancel(); return nil }); !errors.Is(err, ErrUnavailable) {
			t.Errorf("a cancelled stream gives %v", err)
		}
		if !db.Remote {
			if err := stream(t.Context(), 1, func([]driver.Value) error { panic("a bug") }); err == nil || !strings.Contains(err.Error(), "a bug") {
				t.Errorf("a panic gives %v", err)
			}
		}

		var rows []string
		err = stream(t.Context(), 4, func(values []driver.Value) error {
			rows = append(rows, fmt.Sprintf("%T %[1]v, %#v", values[0], values[1]))
			return nil
		})
		slices.Sort(rows)
		if want := []string{`int64 1, "1"`, `int64 3, <nil>`, `int64 4, "4"`}; err != nil || !slices.Equal(rows, want) {
			t.Errorf("the rows are %q (%v), want %q", rows, err, want)
		}
	})
}
