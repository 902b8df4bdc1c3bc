package planner

import (
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// criterion is something that a listed task must meet. Any criterion can be
// checked on a task's row. One with a table also has an index that finds the
// tasks which meet it, and so can drive the search.
type criterion struct {
	check sqlf.Fragment // On tasks t.
	// covered is set if the check needs only the columns of SQLite's index tasks_by_location.
	covered bool

	table, index string
	order        ordering // The order of the index within one key.
	key          string   // A column with one of keys, or empty.
	keys         []string
	where        sqlf.Fragment // On the table, as t.
	span         *span         // It narrows where to a range of the index, and may be nil.

	// overflow finds the tasks that the index leaves out. If it is set, the
	// index may also find too much, so the check is made even when it drives.
	overflow *criterion
	ofWords  bool // The span holds the words with one beginning. See listWords.
}

// span is a range of one column. It includes low, but not high. Either is nil for no bound.
type span struct {
	column    string
	low, high any
}

// bounds returns the conditions for the two ends.
func (s *span) bounds() (low, high sqlf.Fragment) {
	low, high = sqlf.And(), sqlf.And()
	if s != nil && s.low != nil {
		low = sqlf.New(s.column+" >= ?", s.low)
	}
	if s != nil && s.high != nil {
		high = sqlf.New(s.column+" < ?", s.high)
	}
	return low, high
}

// rows selects all of the criterion's rows in its index.
func (c *criterion) rows(db *database.DB) sqlf.Fragment {
	low, high := c.span.bounds()
	if c.key == "" {
		return sqlf.And(c.where, low, high)
	}
	return sqlf.And(db.In(c.key, c.keys), c.where, low, high)
}

// ofTask makes a check on tasks t into one on any table t with a task column.
func ofTask(check sqlf.Fragment) sqlf.Fragment {
	return sqlf.New("(SELECT ? FROM (SELECT t.task AS num) found JOIN tasks t USING (num))", check)
}

// exists looks for a row of "TABLE WHERE …". The OFFSET keeps PostgreSQL from
// reading all of a holder's rows into a hash table to check a page of tasks.
func exists(rows sqlf.Fragment) sqlf.Fragment {
	return sqlf.New("EXISTS (SELECT 1 FROM ? LIMIT 1 OFFSET 0)", rows)
}

// ordering is an order that tasks can be found in.
type ordering int

const (
	unordered ordering = iota
	byCreation
	byEntry
	byClosing
	byDeadline
	byField
)

// indexed is a condition on the tasks table that one of its indexes serves.
func indexed(index string, order ordering, condition sqlf.Fragment) criterion {
	return criterion{check: condition, table: "tasks", index: index, order: order, where: condition}
}

// timed finds the tasks that have a time in a column, within exclusive bounds. The index must leave out those that have none.
func timed(index string, order ordering, column string, after, before int64) criterion {
	c := indexed(index, order, sqlf.New(column+" > 0"))
	c.span = &span{column: column, low: after + 1, high: before}
	low, high := c.span.bounds()
	c.check = sqlf.And(c.where, low, high)
	return c
}

func closedBetween(after, before int64) criterion {
	c := timed("tasks_by_closing", byClosing, "t.closed_at", after, before)
	c.covered = true
	return c
}

func deadlineBetween(after, before int64) criterion {
	return timed("tasks_by_deadline", byDeadline, "t.deadline", after, before)
}

func stillOpen() criterion { return indexed("tasks_open", byCreation, sqlf.New("t.closed_at = 0")) }

func withRefs(db *database.DB, refs []string) criterion {
	c := indexed("tasks_by_ref", byCreation, sqlf.New("t.ref <> ''"))
	c.key, c.keys, c.check = "t.ref", refs, sqlf.And(c.where, db.In("t.ref", refs))
	return c
}

// marked finds the tasks that have, or lack, one of the marks among their participants.
func marked(db *database.DB, mark string, wanted bool) criterion {
	return participating(db, []string{mark}).orOpposite(wanted)
}

// stuck finds the tasks that do, or do not, need someone to step in. A cancelled task keeps its last status, but needs nothing.
func stuck(wanted bool) criterion {
	condition := sqlf.New("t.status = 'STUCK' AND t.location NOT LIKE ?", "%/"+string(approval.Cancelled))
	return indexed("tasks_stuck", byCreation, condition).orOpposite(wanted)
}

// orOpposite returns the criterion if it is wanted, and otherwise one for all other tasks.
func (c criterion) orOpposite(wanted bool) criterion {
	if wanted {
		return c
	}
	return criterion{check: sqlf.New("NOT (?)", c.check)}
}

func located(db *database.DB, locations []string) criterion {
	return criterion{
		check: db.In("t.location", locations), covered: true,
		table: "tasks", index: "tasks_by_location", order: byCreation, key: "t.location", keys: locations, where: sqlf.And(),
	}
}

func participating(db *database.DB, holders []string) criterion {
	return criterion{
		check: exists(sqlf.New("participants p WHERE ? AND p.task = t.num", db.In("p.holder", holders))),
		table: "participants", order: byCreation, key: "t.holder", keys: holders, where: sqlf.And(),
	}
}

// involving finds the tasks that a viewer sees as a participant.
func involving(db *database.DB, v *approval.Viewer) criterion {
	return participating(db, append([]string{tables.AsAuthor + v.Actor.ID, tables.AsDecider + v.Actor.ID}, v.Directory().HoldersOf(v.Actor.ID)...))
}

// awaiting finds the open tasks that wait on an actor's own decision.
func awaiting(db *database.DB, dir *approval.Directory, actor string) criterion {
	var holders []string
	if dir.ActorOrUnknown(actor).Active {
		holders = dir.HoldersOf(actor)
	}
	return criterion{
		check: exists(sqlf.New("places p WHERE ? AND p.entered_at = t.entered_at AND p.task = t.num AND NOT ?",
			db.In("p.holder", holders), db.HasAnyWord("p.excepted", holders))),
		table: "places", order: byEntry, key: "t.holder", keys: holders, where: sqlf.New("NOT ?", db.HasAnyWord("t.excepted", holders)),
	}
}
