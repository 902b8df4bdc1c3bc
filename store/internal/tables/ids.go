// Package tables maps tasks, events, the directory and the head of the log to rows,
// and back. It holds no state, and does not decide when anything is written.
package tables

import (
	"encoding/binary"

	"github.com/google/uuid"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// A task's id is a UUIDv7 whose time, to the microsecond, is unique in its
// database. That time is the task's number, the key of its rows, so an id needs
// no index and the rows of recent tasks share pages. Numbers only rise, so after
// the clock is set back they run ahead of it, and are not the time of creation.

// NewTaskID returns a new id that holds a task number.
func NewTaskID(num int64) string {
	id := uuid.New()
	const version7 = 0x7000
	binary.BigEndian.PutUint64(id[:], uint64(num/1000<<16|version7|num%1000<<2))
	return id.String()
}

// TaskNum returns the number in a task's id, or 0 for an id of another shape.
// Ids that differ may share a number, so whoever loads by it compares the id.
func TaskNum(id string) int64 {
	parsed, err := uuid.Parse(id)
	if err != nil || parsed.Version() != 7 {
		return 0
	}
	bits := binary.BigEndian.Uint64(parsed[:])
	return int64(bits>>16*1000 + bits&0xfff>>2)
}

// PartKey returns the key of an entry's or decision's row.
func PartKey(id string) (task, n int64) {
	taskID, number := approval.SplitID(id)
	return TaskNum(taskID), int64(number)
}

// PartNumber returns the number of an entry or decision within its task.
func PartNumber(id string) int {
	_, n := approval.SplitID(id)
	return n
}

// PartsNamed returns the condition that selects the rows of entries or decisions by their ids.
func PartsNamed(ids []string) sqlf.Fragment {
	keys := make([]sqlf.Fragment, len(ids))
	for i, id := range ids {
		task, n := PartKey(id)
		keys[i] = sqlf.New("(task = ? AND n = ?)", task, n)
	}
	return sqlf.Join(" OR ", keys)
}
