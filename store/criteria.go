package store

import (
	"slices"

	"github.com/quorate/quorate/internal/approval"
)

// criterion is something that a listed task must meet. Any criterion can be
// checked on a task's row. One with a table also has an index that finds the
// tasks which meet it, and so can drive the search.
type criterion struct {
	check fragment // On tasks t.

	table, index string
	order        ordering // That of the index, within one key.
	key          string   // A column with one of keys, or empty.
	keys         []string
	where        fragment // On the table, as t.
	loose        bool     // The index finds more than meet the check.
}

// ofTask makes a check on tasks t into one on any table t with a task column.
func ofTask(check fragment) fragment {
	return sqlf("(SELECT ? FROM (SELECT t.task AS num) found JOIN tasks t USING (num))", check)
}

// ordering is an order that tasks can be found in.
type ordering int

const (
	unordered ordering = iota
	byCreation
	byEntry
)

// indexed is a condition on the tasks table that one of its indexes serves.
func indexed(index string, order ordering, condition fragment) criterion {
	return criterion{check: condition, table: "tasks", index: index, order: order, where: condition}
}

func located(db *database, locations []string) criterion {
	return criterion{
		check: db.in("t.location", locations),
		table: "tasks", index: "tasks_by_location", order: byCreation, key: "t.location", keys: locations, where: allOf(),
	}
}

func participating(db *database, holders []string) criterion {
	return criterion{
		check: sqlf("EXISTS (SELECT 1 FROM participants p WHERE ? AND p.task = t.num)", db.in("p.holder", holders)),
		table: "participants", order: byCreation, key: "t.holder", keys: holders, where: allOf(),
	}
}

// undecided finds the open tasks in which an actor has a place on the slate to
// fill, and with awaited only those that still wait for it.
func undecided(db *database, dir *approval.Directory, actor string, awaited bool) criterion {
	var holders []string
	if dir.ActorOrUnknown(actor).Active {
		holders = dir.HoldersOf(actor)
	}
	order, asked := unordered, "awaited IN (0, 1)"
	if awaited {
		order, asked = byEntry, "awaited = 1"
	}
	open := func(place string) fragment {
		return sqlf(place+asked+" AND NOT ?", db.namesAny(place+"excepted", holders))
	}
	return criterion{
		check: sqlf("EXISTS (SELECT 1 FROM places p WHERE ? AND p.entered_at = t.entered_at AND p.task = t.num AND ?)", db.in("p.holder", holders), open("p.")),
		table: "places", order: order, key: "t.holder", keys: holders, where: open("t."),
	}
}

// runBy finds the tasks whose current runner an actor is. Unless a step names
// them, that takes a seat, which makes them a participant.
func runBy(db *database, dir *approval.Directory, actor string) []criterion {
	runs := criterion{check: sqlf("t.runner <> '' AND t.runner = ?", actor)}
	for _, w := range allVersions(dir) {
		if slices.ContainsFunc(w.Steps, func(s *approval.Step) bool { return s.Runner == actor }) {
			return []criterion{runs}
		}
	}
	return []criterion{runs, participating(db, []string{actor})}
}

func allVersions(dir *approval.Directory) []*approval.Workflow {
	var versions []*approval.Workflow
	for _, name := range dir.WorkflowNames() {
		versions = append(versions, dir.Versions(name)...)
	}
	return versions
}

// absentHolders lists those for whom the viewer is a delegate now.
func absentHolders(v *approval.Viewer) []string {
	var holders []string
	for _, g := range v.Delegations() {
		holders = append(holders, g.Holder)
	}
	slices.Sort(holders)
	return slices.Compact(holders)
}
