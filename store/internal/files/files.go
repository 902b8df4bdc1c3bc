// Package files stores the bytes of uploaded files, in chunks.
//
// Every write goes through the committer, so an upload, an attachment, an expiry and a deletion never
// overlap. A row of the files table is arriving, then complete, and then discarded, and never goes back.
// Only a complete row can be attached, a row that a task holds is never discarded, and only the
// chunks of a discarded row are erased. So a task never loses the bytes of its files.
//
// Two actors who upload the same bytes get a row each. That costs space, but no
// reply and no delay can show that someone else has stored them.
package files

import (
	"context"
	"time"

	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/wake"
)

const (
	// ChunkSize is the most bytes that one row holds, and so the most that a command can wait behind.
	ChunkSize = 64 << 10
	// pauseFactor is how many times longer than a write of chunks the committer is then left to commands.
	pauseFactor = 3
	maxPause    = 50 * time.Millisecond
	// busyPeriod is how long the log counts as busy after an event.
	busyPeriod = 100 * time.Millisecond
)

// Files holds the files of one log. It is safe for concurrent use.
type Files struct {
	db  *database.DB
	log *eventlog.Log

	// turn is held while chunks are written or erased. It also guards the fields below.
	turn       chan struct{}
	lastCursor int64
	busyUntil  time.Time
}

// New returns the files of a log.
func New(db *database.DB, log *eventlog.Log) *Files {
	return &Files{db: db, log: log, turn: make(chan struct{}, 1), lastCursor: log.Cursor()}
}

// writeInTurn runs a write of chunks. However many uploads there are, the committer has only
// one such write at a time. While commands are arriving, it also gets a pause after each.
// Another space than the default one always pauses, because its neighbors may have commands.
func (f *Files) writeInTurn(ctx context.Context, run func(*eventlog.Batch) error) error {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return database.ErrUnavailable
	}
	began := time.Now()
	err := f.log.Write(ctx, "", run)
	if cursor := f.log.Cursor(); cursor != f.lastCursor {
		f.lastCursor, f.busyUntil = cursor, time.Now().Add(busyPeriod)
	}
	if f.db.IsSpace() || time.Now().Before(f.busyUntil) {
		wake.Sleep(ctx, min(pauseFactor*time.Since(began), maxPause))
	}
	return err
}
