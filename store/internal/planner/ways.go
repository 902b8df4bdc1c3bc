package planner

import (
	"maps"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/tables"
)

// way is one reason for which a task can be in a list: it is at one of the locations, and meets the criteria.
type way struct {
	locations locationSet
	criteria  []criterion
	// anywhere is set if a task that meets the criteria belongs in the list at any
	// location. The locations then only tell whether the way is worth reading.
	anywhere bool
	// doubtful is set when the way may find too much, so that the rules must confirm each task.
	// For example, only they know whether a delegate can stand in for a holder.
	doubtful bool
}

// waysToSee lists the ways in which a viewer sees a task that a filter admits. Those of a stand-in come last.
func waysToSee(db *database.DB, v *approval.Viewer, f Filter) []way {
	all := admitted(v.Directory(), f)
	if v.SeesAll() {
		return []way{{locations: all, anywhere: !f.narrowsLocation()}}
	}
	partly := all.inVersions(func(w *approval.Workflow) bool { return !v.SeesAllOf(w) })
	ways := []way{
		{locations: seenWhole(v, f)},
		{locations: partly, criteria: []criterion{involving(db, v)}, anywhere: !f.narrowsLocation()},
	}
	return append(ways, waysToStandIn(db, v, partly)...)
}

// seenWhole returns the locations in which a viewer who does not see everything sees every task.
func seenWhole(v *approval.Viewer, f Filter) locationSet {
	dir := v.Directory()
	return admitted(dir, f).inVersions(v.SeesAllOf, dir.VersionsSeenBy(dir.HoldersOf(v.Actor.ID)))
}

// waysToStandIn finds every task among some locations that the viewer sees as a stand-in, and may find more.
func waysToStandIn(db *database.DB, v *approval.Viewer, among locationSet) (ways []way) {
	holders := map[string][]string{} // By the workflow that a delegation is limited to.
	for _, g := range v.Delegations() {
		holders[g.Workflow] = append(holders[g.Workflow], v.Directory().HoldersOf(g.Holder)...)
	}
	for _, workflow := range slices.Sorted(maps.Keys(holders)) {
		for _, w := range waysToBeSeated(db, delegated(v, among, []string{workflow}), holders[workflow]) {
			w.doubtful = true
			ways = append(ways, w)
		}
	}
	return ways
}

// waysToAwait lists the ways in which a task is in a viewer's inbox. Whoever has a place to fill sees the task.
func waysToAwait(db *database.DB, v *approval.Viewer, f Filter) []way {
	dir := v.Directory()
	all := admitted(dir, f)
	ways := []way{{locations: all, criteria: []criterion{awaiting(db, dir, v.Actor.ID)}, anywhere: !f.narrowsLocation()}}
	workflows := map[string][]string{} // By the absent holder.
	for _, g := range v.Delegations() {
		workflows[g.Holder] = append(workflows[g.Holder], g.Workflow)
	}
	for _, holder := range slices.Sorted(maps.Keys(workflows)) {
		ways = append(ways, way{locations: delegated(v, all, workflows[holder]).atGates(), criteria: []criterion{awaiting(db, dir, holder)}, doubtful: true})
	}
	return ways
}

// delegated narrows locations to the versions that allow the viewer as a delegate, in
// the workflows of some delegations. An empty name stands for every workflow.
func delegated(v *approval.Viewer, among locationSet, workflows []string) locationSet {
	dir, me := v.Directory(), v.Actor.ID
	among = among.inVersions(func(w *approval.Workflow) bool { return dir.AllowsDelegate(w, me) }, dir.VersionsOpenToDelegate(me))
	if slices.Contains(workflows, "") {
		return among
	}
	return among.inVersions(func(w *approval.Workflow) bool { return slices.Contains(workflows, w.Name) }, versionsOf(dir, workflows))
}

// waysToBeSeated finds the open tasks among some locations whose slate may have
// a seat of one of the holders: by a step seat, and by a task seat.
func waysToBeSeated(db *database.DB, among locationSet, holders []string) []way {
	if len(holders) == 0 {
		return nil
	}
	holders = slices.Compact(slices.Sorted(slices.Values(holders)))
	seated := func(w *approval.Workflow, step *approval.Step) bool {
		return slices.ContainsFunc(w.StepSeats(step.Name), func(seat *approval.Seat) bool {
			_, found := slices.BinarySearch(holders, seat.Holder)
			return found && approval.Decides(seat.Role)
		})
	}
	notSeated := func(w *approval.Workflow, step *approval.Step) bool { return !seated(w, step) }
	return []way{
		{locations: among.atGates().atSteps(seated, among.dir.VersionsSeenBy(holders))},
		{locations: among.atGates().atSteps(notSeated), criteria: []criterion{participating(db, holders)}},
	}
}

// whereSeated narrows ways to the tasks whose slate may have an actor on it.
func whereSeated(db *database.DB, dir *approval.Directory, ways []way, actor string) (narrowed []way) {
	for _, w := range ways {
		for _, seat := range waysToBeSeated(db, w.locations, dir.HoldersOf(actor)) {
			narrowed = append(narrowed, way{locations: seat.locations, criteria: slices.Concat(w.criteria, seat.criteria), doubtful: true})
		}
	}
	return narrowed
}

// whereSubmitter narrows ways to the tasks that an actor may have to submit.
func whereSubmitter(db *database.DB, ways []way, actor string) (narrowed []way) {
	own := participating(db, []string{tables.AsAuthor + actor, tables.AsRunner + actor})
	for _, w := range ways {
		locations := w.locations.open().atSteps(func(_ *approval.Workflow, s *approval.Step) bool { return s.OnSubmit != "" })
		narrowed = append(narrowed, way{locations: locations, criteria: append(slices.Clip(w.criteria), own), doubtful: true})
	}
	return narrowed
}

// openIn returns the locations of all open tasks of some workflow versions, at steps with gates or without.
func openIn(dir *approval.Directory, ids []string) locationSet {
	named := map[*approval.Workflow]bool{}
	for _, id := range ids {
		if w := dir.WorkflowByID(id); w != nil {
			named[w] = true
		}
	}
	return admitted(dir, Filter{}).open().inVersions(func(w *approval.Workflow) bool { return named[w] }, maps.Keys(named))
}
