package eventlog

import (
	"maps"
	"slices"

	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
)

// Flush writes what has been staged, so that reads in the transaction see it.
func (b *Batch) Flush() error { return b.FlushWith(&database.Writes{}) }

// FlushWith is like Flush, and writes the given rows in the same round trip.
func (b *Batch) FlushWith(w *database.Writes) error {
	b.wrote = b.wrote || !w.Empty()
	if err := b.addStaged(w); err != nil {
		return err
	}
	return b.committer.writer.Write(b.Ctx, w)
}

// addStaged adds the rows of what has been staged since the last flush.
func (b *Batch) addStaged(w *database.Writes) (err error) {
	// Rows are written in the order of their keys, so that neighbors are written together.
	for _, num := range slices.Sorted(maps.Keys(b.tasks)) {
		if staged := b.tasks[num]; staged.dirty {
			if staged.size, err = tables.WriteTask(w, b.Directory, num, staged.stored, staged.current); err != nil {
				return err
			}
			staged.stored, staged.dirty = staged.current, false
		}
	}
	for _, id := range slices.Sorted(maps.Keys(b.entries)) {
		if err := tables.WriteEntry(w, b.entries[id]); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(b.decisions)) {
		if d := b.decisions[id]; d == nil {
			tables.DeleteDecision(w, id)
		} else if err := tables.WriteDecision(w, d); err != nil {
			return err
		}
	}
	for _, e := range b.events[b.flushed:] {
		tables.WriteEvent(w, e)
	}
	clear(b.entries)
	clear(b.decisions)
	b.flushed = len(b.events)
	return nil
}
