package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/planner"
)

func TestFindingAgreesWithAPlainModel(t *testing.T) {
	t.Parallel()
	seeds, effort := uint64(1), 1
	if os.Getenv("QUORATE_TEST_LONG") != "" {
		seeds, effort = 3, 4
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			onBoth(t, func(t *testing.T, f *fixture) {
				w := newFindingWorld(f, seed)
				w.grow(40, 60)
				// An integer becomes a number, which keeps its tasks, and a string becomes a date, which does not.
				f.apply(fmt.Sprintf(spending, "spend", "", "number", "date"))
				w.grow(50, 240)
				if w.amended == 0 {
					t.Fatal("no task was amended")
				}
				w.check(120*effort, 7)
				w.checkUnfinishedWork()

				// Lists are read in other ways when each index has many rows, and again when there are many versions.
				w.grow(planner.SmallScan*3/2, 200)
				w.check(20*effort, approval.MaxPage)
				for i := range 66 {
					f.apply(fmt.Sprintf(spending, "spend", fmt.Sprint("description: v", i), "number", "date"))
				}
				w.grow(10, 0)
				w.check(10*effort, approval.MaxPage)
			})
		})
	}
}

var fieldNames = []string{"amount", "amount", "amount", "code", "note", "urgent", "due", "at", "owner"}

func (w *findingWorld) dataFilter(f TaskFilter) finding.DataFilter {
	d := finding.DataFilter{Field: oneOf(w, fieldNames...)}
	fieldType := w.typeFor(f, d.Field)
	sample := func() json.RawMessage { return json.RawMessage(oneOf(w, sampleValues[fieldType]...)) }
	for range 1 + w.random.IntN(2) {
		switch bound, v := oneOf(w, nil, &d.Eq, &d.Gt, &d.Gte, &d.Lt, &d.Lte), sample(); {
		case bound == nil:
			d.In = []json.RawMessage{v, sample(), sample(), sample()}
		case fieldType == approval.FieldString && len(v) > 200:
			d.Eq = v
		default:
			*bound = v
		}
	}
	return d
}

func (w *findingWorld) filter() (f TaskFilter) {
	if !w.oneIn(3) {
		f.Workflow = []string{oneOf(w, "spend", "spend", "spend", "travel")}
	}
	if w.oneIn(8) {
		f.Version = new(oneOf(w, 1, len(w.Directory().Versions(append(f.Workflow, "spend")[0]))))
	}
	like, actor := oneOf(w, w.tasks...), oneOf(w, "ana", "bob", "cy", "deputy")
	text := func() {
		f.Text = new(oneOf(w, "order", "ord ", "n", "n1", "zurich", "TEAM", "team mig", "order Straße", "lodz", "brien o", "京", "οδοσ", "w29", "po-1", "fin",
			"b", "eam", strings.Repeat("long", 7), strings.Repeat("long", 8), " "))
	}
	data := func() {
		if f.Workflow != nil {
			f.Data = append(f.Data, w.dataFilter(f))
		}
	}
	for range w.random.IntN(3) {
		oneOf(w, text, text, text, data, data, data, data, data,
			func() { f.Refs = []string{"PO-1", "PO-2", "PO-2", *cmp.Or(like.Ref, new("none"))} },
			func() { f.DecidedBy = &actor },
			func() { f.Seated = &actor },
			func() { f.WaitingOn = &actor },
			func() { f.Overridden = new(w.oneIn(2)) },
			func() { f.SentBack = new(!w.oneIn(3)) },
			func() { f.Submitter = new(oneOf(w, actor, "author", "bot")) },
			func() { f.Stuck = new(!w.oneIn(3)) },
			func() { f.Open = new(w.oneIn(2)) },
			func() {
				f.DeadlineBefore = new(like.Entry.CreatedAt.Add(900*time.Hour + oneOf[time.Duration](w, 0, 1)))
			},
			func() { f.ClosedAfter = &like.UpdatedAt },
			func() { f.CreatedBefore = &like.CreatedAt },
		)()
	}
	return f
}

// field names a field of the filter's workflow, often one that it filters by. It returns nil if it has no workflow.
func (w *findingWorld) field(f TaskFilter) *string {
	if f.Workflow == nil {
		return nil
	}
	if f.Data != nil && w.oneIn(2) {
		return &f.Data[0].Field
	}
	return new(oneOf(w, fieldNames...))
}

func (w *findingWorld) check(queries, pageSize int) {
	for range queries {
		f, actor := w.filter(), oneOf(w, oneOf(w, findingViewers...), oneOf(w, findingViewers[:4]...))
		q := TaskQuery{Filter: f, Inbox: w.oneIn(6), Newest: w.oneIn(2), First: pageSize - w.random.IntN(7)}
		if field := w.field(f); field != nil && w.oneIn(2) {
			q.Sort = &finding.Sort{By: finding.SortField, Field: field, Descending: w.oneIn(2)}
		} else if !w.oneIn(3) {
			q.Sort = &finding.Sort{By: oneOf(w, finding.SortCreated, finding.SortClosed, finding.SortDeadline), Descending: w.oneIn(2)}
		}
		w.checkList(actor, q)

		stats := StatsQuery{Filter: f, By: oneOf(w, finding.ByWorkflow, finding.ByStep, finding.ByOutcome, finding.ByAuthor, finding.ByClosedDay)}
		if field := w.field(f); field != nil && w.oneIn(2) {
			stats.By, stats.Field = finding.ByField, field
		}
		if f.Workflow != nil && w.oneIn(2) {
			stats.Sum = new("amount")
		}
		got, err := w.TaskStats(w.t.Context(), approval.As(actor), stats)
		w.ok(err)
		if diff := gocmp.Diff(w.stats(actor, stats), got, cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			w.t.Fatalf("for %s, %s gives (-want +got):\n%.3000s", actor, shortJSON(stats), diff)
		}
	}
}

// checkUnfinishedWork tries, for every viewer, the filters that a random query seldom has alone.
func (w *findingWorld) checkUnfinishedWork() {
	for _, f := range []TaskFilter{{SentBack: new(true)}, {Submitter: new("author")}, {Submitter: new("author"), SentBack: new(true)}, {Stuck: new(true)}} {
		q := TaskQuery{Filter: f, First: 5}
		if len(w.list(approval.AdminID, q)) == 0 {
			w.t.Fatalf("no task passes %s", shortJSON(f))
		}
		for _, viewer := range findingViewers {
			w.checkList(viewer, q)
		}
	}
}

func shortJSON(v any) string {
	text, _ := json.Marshal(v)
	return fmt.Sprintf("%.1500s", text)
}

func (w *findingWorld) checkList(actor string, q TaskQuery) {
	want := idsOfTasks(w.list(actor, q))
	count, err := w.CountTasks(w.t.Context(), approval.As(actor), q)
	if w.ok(err); count != len(want) {
		w.t.Fatalf("for %s, %s counts %d tasks, want %d", actor, shortJSON(q), count, len(want))
	}
	for {
		page, err := w.ListTasks(w.t.Context(), approval.As(actor), q)
		w.ok(err)
		size := min(q.First, len(want))
		if got := idsOfTasks(page.Items); !slices.Equal(got, want[:size]) || page.More != (size < len(want)) {
			w.t.Fatalf("for %s, %s gives %v, want %v of %d", actor, shortJSON(q), got, want[:size], len(want))
		}
		if want = want[size:]; !page.More {
			return
		}
		q.After = page.Cursors[size-1]
	}
}
