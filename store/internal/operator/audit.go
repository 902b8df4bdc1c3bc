package operator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// AuditReport is what Audit found.
type AuditReport struct {
	Events, Chains int64
	Deleted        int // Tasks that an admin erased, as the log records.
	Head           int64

	// Fault describes the first event, by cursor, that was altered or removed. It
	// is empty when there is none.
	Fault       string
	FaultCursor int64
	// Missing lists the hashes asked for that no event has.
	Missing []string
}

// auditLog checks every hash chain of one space, as of one moment, and looks for hashes in its log.
func auditLog(ctx context.Context, db *database.DB, hashes []string) (AuditReport, error) {
	a := &audit{ctx: ctx, AuditReport: AuditReport{Missing: slices.Clone(hashes)}}
	if err := db.Snapshot(ctx, a.run); err != nil {
		return AuditReport{}, err
	}
	return a.AuditReport, nil
}

func (a *audit) run(q database.Querier) (err error) {
	a.q = q
	if a.head, _, err = database.Get[tables.Head](a.ctx, q, sqlf.New("SELECT "+tables.HeadColumns+" FROM head")); err != nil {
		return err
	}
	a.Head = a.head.Cursor
	for _, check := range []func() error{a.checkAdminChain, a.checkTaskChains, a.checkCursors} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

type audit struct {
	AuditReport
	ctx    context.Context
	q      database.Querier
	head   tables.Head
	erased [][2]int64 // The runs of cursors that deleted tasks had.
}

const auditPage = 2000

func (a *audit) fault(cursor int64, format string, args ...any) {
	if a.Fault == "" || cursor < a.FaultCursor {
		a.FaultCursor, a.Fault = cursor, fmt.Sprintf("event %d ", cursor)+fmt.Sprintf(format, args...)
	}
}

// eventRow is a stored event, which is not trusted yet.
type eventRow struct {
	Cursor   int64  `db:"cursor"`
	Task     int64  `db:"task"`
	Type     string `db:"type"`
	Workflow string `db:"workflow"`
	Hash     string `db:"hash"`
	Record   string `db:"record"`
	Detail   string `db:"detail"`

	stored string // The record before it was unpacked.
}

// page reads the next events that meet a condition, which ends in their order, and reports whether there were any.
func (a *audit) page(where sqlf.Fragment, each func(eventRow)) (found bool, err error) {
	query := sqlf.New("SELECT cursor, task, type, workflow, hash, record, detail FROM events WHERE ? LIMIT ?", where, auditPage)
	err = database.Each(a.ctx, a.q, query, func(row eventRow) error {
		found, row.stored, row.Record = true, row.Record, tables.UnpackRecord(row.Record)
		each(row)
		return nil
	})
	return found, err
}

// link checks that a row follows the one before it in its chain, and that its columns say what its record does.
func (a *audit) link(previous, row eventRow) {
	a.Events++
	a.Missing = slices.DeleteFunc(a.Missing, func(hash string) bool { return hash == row.Hash })
	if approval.ChainHash(previous.Hash, row.Record) != row.Hash {
		a.fault(row.Cursor, "was altered, or the one before it in its chain was: its hash does not follow")
		return
	}
	e, err := approval.ParseEvent(row.Record, row.Hash)
	if err != nil || e.Cursor != row.Cursor || tables.TaskNum(e.TaskID) != row.Task || string(e.Type) != row.Type || e.Workflow != row.Workflow {
		a.fault(row.Cursor, "was altered: its row does not match its record")
		return
	}
	// Another packing of the same record could hide it from a search of its text.
	if row.stored != row.Record && row.stored != tables.PackRecord(e) {
		a.fault(row.Cursor, "was altered: its record is not stored as a server stores it")
		return
	}
	if approval.HashDetail(row.Detail) != e.DetailHash {
		a.fault(row.Cursor, "was altered: its detail does not match the hash in its record")
	}
}

const (
	deletedType = string(approval.TaskDeleted)
	rehashed    = "was altered, or an earlier one of its chain was, and the hashes were recomputed: the chain does not end where it should"
)

func (a *audit) checkAdminChain() (err error) {
	var previous eventRow
	for found := true; found && err == nil; {
		found, err = a.page(sqlf.New("cursor > ? AND (task = 0 OR type = ?) ORDER BY cursor", previous.Cursor, deletedType), func(row eventRow) {
			a.link(previous, row)
			previous = row
			var deletion struct{ Detail struct{ Erased [][2]int64 } }
			if row.Type == deletedType && json.Unmarshal([]byte(row.Record), &deletion) == nil {
				a.Deleted, a.erased = a.Deleted+1, append(a.erased, deletion.Detail.Erased...)
			}
		})
	}
	if previous.Cursor > 0 {
		a.Chains++
	}
	if err != nil {
		return err
	}
	if previous.Hash == a.head.Hash {
		return nil
	}
	// Either the chain's last events are gone, which checkCursors will name, or it was hashed again.
	gap, err := a.firstGap(previous.Cursor)
	if gap == 0 {
		a.fault(previous.Cursor, rehashed)
	}
	return err
}

func (a *audit) checkTaskChains() (err error) {
	var previous eventRow
	for found := true; found && err == nil; {
		var ends []eventRow
		where := sqlf.New("task > 0 AND (task, cursor) > (?, ?) AND type <> ? ORDER BY task, cursor", previous.Task, previous.Cursor, deletedType)
		found, err = a.page(where, func(row eventRow) {
			if row.Task != previous.Task {
				a.Chains, ends, previous = a.Chains+1, append(ends, previous), eventRow{}
			}
			a.link(previous, row)
			previous = row
		})
		if !found {
			ends = append(ends, previous)
		}
		if err == nil {
			err = a.checkEnds(ends)
		}
	}
	return err
}

// checkEnds compares the last event of each chain with the one that its task names.
func (a *audit) checkEnds(ends []eventRow) error {
	nums := make([]int64, len(ends))
	for i, end := range ends {
		nums[i] = end.Task
	}
	tasks, unreadable, err := tables.LoadTasks(a.ctx, a.q, nums)
	if err != nil {
		return err
	}
	for _, end := range ends {
		switch t := tasks[end.Task]; {
		case end.Task == 0:
		case unreadable[end.Task] != nil:
			a.fault(end.Cursor, "belongs to a task that cannot be read: %v", unreadable[end.Task].Cause)
		case t == nil:
			a.fault(end.Cursor, "belongs to a task that was removed, and not by deleteTask")
		case t.Cursor > end.Cursor:
			a.fault(t.Cursor, "was removed: it is the last of task %s", t.ID)
		case t.Hash != end.Hash:
			a.fault(end.Cursor, rehashed)
		}
	}
	return nil
}

func (a *audit) checkCursors() error {
	gap, err := a.firstGap(0)
	if gap > 0 {
		a.fault(gap, "was removed")
	}
	return err
}

// firstGap returns the first cursor after the given one that has no event and was
// not erased with its task, or 0. Cursors are handed out with no gaps.
func (a *audit) firstGap(after int64) (int64, error) {
	slices.SortFunc(a.erased, func(x, y [2]int64) int { return cmp.Compare(x[0], y[0]) })
	erased, want := a.erased, after+1
	skipErased := func() {
		for ; len(erased) > 0 && erased[0][0] <= want; erased = erased[1:] {
			want = max(want, erased[0][1]+1)
		}
	}
	for {
		cursors, err := database.Select[int64](a.ctx, a.q, sqlf.New("SELECT cursor FROM events WHERE cursor > ? ORDER BY cursor LIMIT ?", after, 10*auditPage))
		if err != nil {
			return 0, err
		}
		for _, after = range cursors {
			if skipErased(); after > want {
				return want, nil
			}
			if after < want || after > a.head.Cursor {
				a.fault(after, "was added by something other than a server")
			}
			want = max(want, after+1)
		}
		if skipErased(); len(cursors) == 0 && want <= a.head.Cursor {
			return want, nil
		} else if len(cursors) == 0 {
			return 0, nil
		}
	}
}
