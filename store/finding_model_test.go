package store

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
)

// This file says what a list holds by looking at every task. It shares no code with the store's keys and words.

// value is a number, or else a text. A time is a number of nanoseconds.
type value struct {
	number *big.Rat
	text   string
}

func (v *value) compare(other *value) int {
	if v.number != nil {
		return v.number.Cmp(other.number)
	}
	return strings.Compare(v.text, other.text)
}

func timeValue(at *time.Time) *value {
	if at == nil {
		return nil
	}
	return &value{number: big.NewRat(at.UnixNano(), 1), text: at.UTC().Format(time.RFC3339Nano)}
}

func parseValue(fieldType approval.FieldType, raw json.RawMessage) *value {
	if raw == nil {
		return nil
	}
	v := &value{text: string(raw)}
	if fieldType == approval.FieldNumber {
		return numbers[v.text]
	}
	_ = json.Unmarshal(raw, &v.text) // A boolean keeps its JSON.
	if fieldType == approval.FieldTime {
		at, _ := time.Parse(time.RFC3339, v.text)
		return timeValue(&at)
	}
	if _, err := time.Parse(time.DateOnly, v.text); err != nil && fieldType == approval.FieldDate {
		return nil // A manager has moved the task here from a version in which this was a string.
	}
	return v
}

// numbers has each sample number, since the long ones are slow to read.
var numbers = func() map[string]*value {
	read := map[string]*value{}
	for _, text := range slices.Concat(sampleValues[approval.FieldNumber], sampleValues[approval.FieldInteger]) {
		n, _ := new(big.Rat).SetString(text)
		read[text] = &value{number: n, text: plainNumber(n)}
	}
	return read
}()

func plainNumber(n *big.Rat) string {
	places, _ := n.FloatPrec()
	return n.FloatString(places)
}

func typeIn(workflow *approval.Workflow, name string) approval.FieldType {
	fieldType := workflow.Fields[slices.IndexFunc(workflow.Fields, func(f approval.Field) bool { return f.Name == name })].Type
	if fieldType == approval.FieldInteger {
		return approval.FieldNumber
	}
	return fieldType
}

// typeFor returns the type that a filter gives a field.
func (w *findingWorld) typeFor(f TaskFilter, name string) approval.FieldType {
	return typeIn(w.Directory().Workflow(f.Workflow[0], f.Version), name)
}

func (w *findingWorld) dataOf(t *approval.Task) map[string]json.RawMessage {
	data, known := w.parsed[t]
	if !known {
		w.ok(json.Unmarshal(t.Data, &data))
		w.parsed[t] = data
	}
	return data
}

func (w *findingWorld) valueOf(t *approval.Task, f TaskFilter, name string) *value {
	if fieldType := w.typeFor(f, name); fieldType == typeIn(w.Directory().WorkflowOf(t), name) {
		return parseValue(fieldType, w.dataOf(t)[name])
	}
	return nil
}

func (w *findingWorld) passesData(t *approval.Task, f TaskFilter, d finding.DataFilter) bool {
	has := w.valueOf(t, f, d.Field)
	is := func(raw json.RawMessage, results ...int) bool {
		return raw == nil || slices.Contains(results, has.compare(parseValue(w.typeFor(f, d.Field), raw)))
	}
	return has != nil && is(d.Eq, 0) && is(d.Gt, 1) && is(d.Gte, 0, 1) && is(d.Lt, -1) && is(d.Lte, -1, 0) &&
		(d.In == nil || slices.ContainsFunc(d.In, func(raw json.RawMessage) bool { return is(raw, 0) }))
}

func plainWords(text string) (words []string) {
	for piece := range strings.FieldsSeq(text) {
		words = append(words, strings.Fields(cmp.Or(spellings[piece], strings.ReplaceAll(strings.ToLower(piece), "-", " ")))...)
	}
	return words
}

func (w *findingWorld) passesText(t *approval.Task, wanted string) bool {
	text, data := t.Title+" "+*cmp.Or(t.Ref, new("")), w.dataOf(t)
	for _, field := range w.Directory().WorkflowOf(t).Fields {
		if v := data[field.Name]; v != nil && field.Type == approval.FieldString {
			text += " " + parseValue(field.Type, v).text
		}
	}
	words := plainWords(text)
	return !slices.ContainsFunc(plainWords(wanted), func(beginning string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, beginning) })
	})
}

func (w *findingWorld) deadlineOf(t *approval.Task) *time.Time {
	if t.Open() && t.Entry.Step == "check" {
		return new(t.Entry.CreatedAt.Add(900 * time.Hour))
	}
	return nil
}

func (w *findingWorld) passes(t *approval.Task, f TaskFilter) bool {
	dir := w.Directory()
	return passes(dir, f, t) &&
		(f.Refs == nil || t.Ref != nil && slices.Contains(f.Refs, *t.Ref)) &&
		(f.DecidedBy == nil || slices.Contains(t.Deciders, *f.DecidedBy)) &&
		(f.Version == nil || *f.Version == dir.WorkflowOf(t).Version) &&
		(f.Overridden == nil || *f.Overridden == t.Overridden) &&
		(f.SentBack == nil || *f.SentBack == (t.Open() && t.Entry.Step == "fix")) &&
		(f.Submitter == nil || t.Open() && t.Entry.Step == "fix" && *f.Submitter == cmp.Or(dir.WorkflowOf(t).RunnerAt(t, "fix"), t.Author)) &&
		(f.Stuck == nil || *f.Stuck == (t.Entry.Quorum.Status == approval.Stuck && t.Outcome != approval.Cancelled)) &&
		(f.DeadlineBefore == nil || w.deadlineOf(t) != nil && w.deadlineOf(t).Before(*f.DeadlineBefore)) &&
		(f.Text == nil || w.passesText(t, *f.Text)) &&
		!slices.ContainsFunc(f.Data, func(d finding.DataFilter) bool { return !w.passesData(t, f, d) })
}

func (w *findingWorld) sortValue(t *approval.Task, q TaskQuery) *value {
	switch {
	case q.Sort == nil && q.Inbox:
		return timeValue(&t.Entry.CreatedAt)
	case q.Sort == nil || q.Sort.By == finding.SortCreated:
		return timeValue(&t.CreatedAt)
	case q.Sort.By == finding.SortClosed:
		return timeValue(t.ClosedAt)
	case q.Sort.By == finding.SortDeadline:
		return timeValue(w.deadlineOf(t))
	}
	return w.valueOf(t, q.Filter, *q.Sort.Field)
}

func (w *findingWorld) list(actor string, q TaskQuery) []*approval.Task {
	v := w.Viewer(approval.As(actor))
	var with, without []*approval.Task
	values := map[*approval.Task]*value{}
	for _, t := range w.tasks {
		if !v.Sees(t) || q.Inbox && !v.InInbox(t) || !w.passes(t, q.Filter) {
			continue
		}
		if values[t] = w.sortValue(t, q); values[t] == nil {
			without = append(without, t)
		} else {
			with = append(with, t)
		}
	}
	slices.SortStableFunc(with, func(a, b *approval.Task) int { return values[a].compare(values[b]) })
	if q.Sort == nil && q.Newest || q.Sort != nil && q.Sort.Descending {
		slices.Reverse(with)
		slices.Reverse(without)
	}
	return append(with, without...)
}

func (w *findingWorld) groupOf(t *approval.Task, q StatsQuery) *value {
	if q.By == finding.ByField {
		return w.valueOf(t, q.Filter, *q.Field)
	}
	keys := map[finding.StatsKey]string{
		finding.ByWorkflow: t.Entry.Workflow, finding.ByStep: t.Entry.Step, finding.ByOutcome: string(t.Outcome), finding.ByAuthor: t.Author,
	}
	if t.ClosedAt != nil {
		keys[finding.ByClosedDay] = t.ClosedAt.UTC().Format(time.DateOnly)
	}
	if keys[q.By] == "" {
		return nil
	}
	return &value{text: keys[q.By]}
}

func (w *findingWorld) stats(actor string, q StatsQuery) []*finding.Stat {
	var keys []*value
	var keyless []*approval.Task
	groups := map[string][]*approval.Task{}
	for _, t := range w.list(actor, TaskQuery{Filter: q.Filter}) {
		key := w.groupOf(t, q)
		if key == nil {
			keyless = append(keyless, t)
			continue
		}
		if groups[key.text] = append(groups[key.text], t); len(groups[key.text]) == 1 {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, (*value).compare)
	stats := []*finding.Stat{}
	for _, key := range keys {
		stats = append(stats, w.stat(&key.text, groups[key.text], q))
	}
	if keyless != nil {
		stats = append(stats, w.stat(nil, keyless, q))
	}
	return stats
}

func (w *findingWorld) stat(key *string, tasks []*approval.Task, q StatsQuery) *finding.Stat {
	stat, amounts := &finding.Stat{Key: key, Count: len(tasks)}, map[*value]int64{}
	var seconds []float64
	for _, t := range tasks {
		if t.ClosedAt != nil {
			seconds = append(seconds, t.ClosedAt.Sub(t.CreatedAt).Seconds())
		}
		if q.Sum != nil {
			amounts[cmp.Or(w.valueOf(t, q.Filter, *q.Sum), numbers["0"])]++
		}
	}
	if q.Sum != nil {
		sum := new(big.Rat)
		for amount, times := range amounts {
			sum.Add(sum, new(big.Rat).Mul(amount.number, big.NewRat(times, 1)))
		}
		stat.Sum = json.RawMessage(plainNumber(sum))
	}
	if slices.Sort(seconds); len(seconds) > 0 {
		tenths := func(n int) *float64 {
			i, rest := n*(len(seconds)-1)/10, float64(n*(len(seconds)-1)%10)
			return new((seconds[i]*(10-rest) + seconds[min(i+1, len(seconds)-1)]*rest) / 10)
		}
		stat.MedianSeconds, stat.P90Seconds = tenths(5), tenths(9)
	}
	return stat
}
