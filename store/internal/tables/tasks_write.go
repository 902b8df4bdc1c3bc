package tables

import (
	"slices"
	"strings"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/terms"
)

func listingOf(dir *approval.Directory, t *approval.Task) listing {
	l := listing{
		location: locationOf(t), workflowID: t.Entry.WorkflowID, enteredAt: database.Micros(t.Entry.CreatedAt),
		status: string(t.Entry.Quorum.Status), dueAt: database.Micros(t.DueAt()), deadline: deadlineOf(dir, t),
	}
	if m := t.ReadyJob(); m != nil {
		l.job, l.jobReadyAt = *m.Name, database.Micros(*m.ReadyAt)
	}
	if t.ClosedAt != nil {
		l.closedAt = database.Micros(*t.ClosedAt)
	}
	return l
}

// Location joins what lists most often filter by. Any mix of workflows, steps
// and outcomes is a set of locations, so one index serves them all.
func Location(workflowID, step string, outcome approval.Outcome) string {
	return workflowID + "/" + step + "/" + string(outcome)
}

func locationOf(t *approval.Task) string {
	return Location(t.Entry.WorkflowID, t.Entry.Step, t.Outcome)
}

// FoldCase returns text in a form that is the same in any letter case, on both databases.
func FoldCase(text string) string { return strings.ToLower(strings.ToUpper(text)) }

// WriteTask adds the rows that change a task from its stored state, which is nil for a
// new task, to its current one. It returns the size of the state in bytes.
func WriteTask(w *database.Writes, dir *approval.Directory, num int64, stored, t *approval.Task) (int, error) {
	state, size, err := packBody(t.ID, t)
	if err != nil {
		return 0, err
	}
	current := listingOf(dir, t)
	switch {
	case stored == nil:
		row := newTaskRow{
			num: num, createdAt: num, realCreatedAt: realCreatedAt(num, t), author: t.Author, idempotencyKey: t.IdempotencyKey,
			state: state, listing: current, content: contentOf(t, writeTerms(w, dir, num, nil, t)),
		}
		if t.Ref != nil {
			row.ref = *t.Ref
		}
		insertTask.Add(w, row)
	case listingOf(dir, stored) == current:
		// An update that names no indexed column leaves the indexes alone.
		updateState.Add(w, stateRow{state: state, num: num})
	default:
		updateListing.Add(w, listingRow{state: state, listing: current, num: num})
	}
	// Another workflow version may declare other fields.
	if stored != nil && (stored.Revision != t.Revision || stored.Entry.WorkflowID != t.Entry.WorkflowID) {
		updateContent.Add(w, contentRow{content: contentOf(t, writeTerms(w, dir, num, stored, t)), num: num})
	}
	WriteHolders(w, dir, num, stored, t)
	return size, nil
}

func contentOf(t *approval.Task, found terms.Set) content {
	return content{foldedTitle: FoldCase(t.Title), title: t.Title, body: t.Body, data: string(t.Data), words: found.Words, fieldValues: found.Values}
}

// realCreatedAt is 0 unless the task was created while the clock was behind its number.
func realCreatedAt(num int64, t *approval.Task) int64 {
	if at := database.Micros(t.CreatedAt); at != num {
		return at
	}
	return 0
}

// WriteHolders brings the participants and places of a task up to date. Either state may be nil.
func WriteHolders(w *database.Writes, dir *approval.Directory, num int64, stored, t *approval.Task) {
	gone, added := difference(participantsOf(dir, stored), participantsOf(dir, t))
	for _, holder := range gone {
		deleteParticipant.Add(w, participantRow{holder: holder, task: num})
	}
	for _, holder := range added {
		insertParticipant.Add(w, participantRow{holder: holder, task: num})
	}
	filled, opened := difference(placesOf(num, stored), placesOf(num, t))
	for _, p := range filled {
		deletePlace.Add(w, p.placeKey)
	}
	for _, p := range opened {
		insertPlace.Add(w, p)
	}
}

// A task's authors, deciders and current runner are participants under names of their
// own, which no holder can have, so that lists can be filtered by them. Overridden and SentBack mark a task in the same way.
const (
	AsAuthor   = "author:"
	AsDecider  = "decider:"
	AsRunner   = "runner:"
	Overridden = "overridden:"
	SentBack   = "sentback:"
)

// seesWithoutDeciding reports whether a holder needs a row under its own name. That is so
// for the holder of a seat, by which a recount finds the task, and for a contributor who is not an author.
func seesWithoutDeciding(t *approval.Task, holder string) bool {
	return !t.IsAuthor(holder) && slices.Contains(t.Contributors, holder) ||
		slices.ContainsFunc(t.Seats, func(s *approval.Seat) bool { return s.Holder == holder })
}

func participantsOf(dir *approval.Directory, t *approval.Task) []string {
	if t == nil {
		return nil
	}
	var rows []string
	for _, holder := range t.Participants() {
		author := t.IsAuthor(holder)
		_, decider := slices.BinarySearch(t.Deciders, holder)
		if author {
			rows = append(rows, AsAuthor+holder)
		}
		if decider {
			rows = append(rows, AsDecider+holder)
		}
		if !author && !decider || seesWithoutDeciding(t, holder) {
			rows = append(rows, holder)
		}
	}
	if t.Overridden {
		rows = append(rows, Overridden)
	}
	if dir.SentBack(t) != nil {
		rows = append(rows, SentBack)
	}
	if runner := dir.WorkflowOf(t).RunnerAt(t, t.Entry.Step); runner != "" {
		rows = append(rows, AsRunner+runner)
	}
	return rows
}

func placesOf(num int64, t *approval.Task) []placeRow {
	if t == nil {
		return nil
	}
	rows := make([]placeRow, len(t.Places))
	for i, p := range t.Places {
		rows[i] = placeRow{placeKey: placeKey{holder: p.Holder, enteredAt: database.Micros(t.Entry.CreatedAt), task: num, role: p.Role}, excepted: p.Except}
	}
	return rows
}

// difference returns what only the first set has, and what only the second has.
func difference[T comparable](before, after []T) (gone, added []T) {
	left := make(map[T]struct{}, len(before))
	for _, item := range before {
		left[item] = struct{}{}
	}
	for _, item := range after {
		if _, kept := left[item]; kept {
			delete(left, item)
		} else {
			added = append(added, item)
		}
	}
	for item := range left {
		gone = append(gone, item)
	}
	return gone, added
}

// WriteEntry adds the row of an entry that has ended.
func WriteEntry(w *database.Writes, e *approval.Entry) error {
	body, _, err := packBody(e.TaskID(), e)
	if err != nil {
		return err
	}
	task, n := PartKey(e.ID)
	putEntry.Add(w, entryRow{task: task, n: n, step: e.Step, body: body})
	return nil
}

// WriteDecision adds the row of a new or superseded decision.
func WriteDecision(w *database.Writes, d *approval.Decision) error {
	d, comment := splitComment(d)
	body, _, err := packBody(d.TaskID(), d)
	if err != nil {
		return err
	}
	row := decisionRow{workflow: d.Workflow, step: d.Step, role: d.Role, decider: d.Decider, comment: comment, body: body}
	row.task, row.n = PartKey(d.ID)
	_, row.entry = PartKey(d.EntryID)
	if d.Active() {
		// It must be new, because a decision changes only when it is superseded.
		row.active = 1
		insertDecision.Add(w, row)
	} else {
		putDecision.Add(w, row)
	}
	return nil
}

// DeleteDecision adds the deletion of a decision's row.
func DeleteDecision(w *database.Writes, id string) {
	task, n := PartKey(id)
	deleteDecision.Add(w, partKeyRow{task: task, n: n})
}
