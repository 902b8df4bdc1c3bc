package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/eventlog"
)

// spending takes a name, further keys, and the types of the fields "amount" and "code".
const spending = `
name: %s
%s
managers: [lead]
fields:
  amount: {type: %s}
  code: {type: %s}
  note: {type: string}
  urgent: {type: boolean}
  due: {type: date}
  at: {type: time}
  owner: {type: actor}
steps:
  - name: check
    seats: {approver: [group:ops]}
    amend: [amount, note]
    gates:
      - {to: fix, need: [{role: approver, change_requests: 1}]}
      - {to: refused, need: [{role: approver, rejections: 1}]}
      - {to: sign, need: [{role: approver, approvals: 2}]}
    timers: [{after: 900h, to: refused}]
  - name: sign
    seats: {approver: [ana]}
    gates: [{to: paid, need: [{role: approver, approvals: all}]}]
  - {name: fix, on_submit: check}
  - {name: paid, outcome: approved}
  - {name: refused, outcome: rejected}
`

// findingViewers has an admin, an auditor, a manager, a member of a seated group, authors,
// the holder of some task seats, that holder's delegate, and an actor who sees nothing.
var findingViewers = []string{approval.AdminID, "auditor", "lead", "bob", "author", "bot", "cy", "deputy", "outsider"}

// spellings gives, for each piece of text that tasks may have, the words that find it.
var spellings = map[string]string{
	"Zürich": "zurich", "ZU\u0308RICH,": "zurich", "Straße": "strasse", "team": "team", "Teamwork": "teamwork", "(migration)": "migration",
	"Łódź": "lodz", "o'Brien": "o brien", "東京": "東 京", "ΟΔΌΣ": "οδοσ", "100%": "100", "a\x01b": "a b", "ﬁnance": "finance",
	strings.Repeat("long", 900) + "er": strings.Repeat("long", 900) + "er", strings.Repeat("long", 7): strings.Repeat("long", 7),
}

// sampleValues has JSON values for each type. Some are equal but spelled differently, and some differ only at their far end.
var sampleValues = func() map[approval.FieldType][]string {
	zeros := strings.Repeat("0", 3000)
	return map[approval.FieldType][]string{
		approval.FieldNumber: {
			"0", "-0.0", "1", "1.0", "10", "1e1", "9.99", "-9.99", "-9.9", "-10", "0.1", "0.2", "1e-300", "-1e300", "9007199254740993", "9007199254740992",
			"1." + zeros + "1", "1." + zeros + "2", "-9.9" + zeros + "1",
		},
		approval.FieldInteger: {"0", "1", "10", "-10", "9007199254740993"},
		approval.FieldString:  {`""`, `"team"`, `"Teamwork"`, `"Zürich"`, `"Łódź team"`, `"100%"`, `"a\u0001b"`, `"東京"`, `"` + strings.Repeat("long", 900) + `er"`},
		approval.FieldBoolean: {"true", "false"},
		approval.FieldDate:    {`"2027-03-09"`, `"2027-11-01"`, `"0999-01-01"`},
		approval.FieldTime:    {`"2027-03-09T14:30:00Z"`, `"2027-03-09T15:30:00+01:00"`, `"2027-03-09T14:30:00.000000001Z"`, `"2027-03-09T23:00:00+11:00"`},
		approval.FieldActor:   {`"ana"`, `"bob"`},
	}
}()

// findingWorld is a store with random tasks, and a plain copy of them.
type findingWorld struct {
	*fixture
	random  *rand.Rand
	tasks   []*approval.Task // Oldest first.
	amended int
	parsed  map[*approval.Task]map[string]json.RawMessage // The data of each task.
}

func newFindingWorld(f *fixture, seed uint64) *findingWorld {
	f.admin(approval.SaveActor{ID: "auditor", Auditor: new(true)})
	f.admin(approval.SaveActor{ID: "deputy"})
	f.admin(approval.AddDelegation{Holder: new("cy"), Delegate: "deputy", Until: f.Now().AddDate(1, 0, 0)})
	f.apply(fmt.Sprintf(spending, "travel", "visibility: everyone", "number", "string"))
	f.apply(fmt.Sprintf(spending, "spend", "", "integer", "string"))
	return &findingWorld{fixture: f, random: rand.New(rand.NewPCG(seed, 16)), parsed: map[*approval.Task]map[string]json.RawMessage{}}
}

func oneOf[T any](w *findingWorld, from ...T) T { return from[w.random.IntN(len(from))] }

func (w *findingWorld) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *findingWorld) title() string {
	pieces := slices.DeleteFunc(slices.Sorted(maps.Keys(spellings)), func(piece string) bool { return len(piece) > 100 })
	return fmt.Sprintf("Order %s %s n%d", oneOf(w, pieces...), oneOf(w, pieces...), w.random.IntN(2000))
}

func (w *findingWorld) data(workflow *approval.Workflow) json.RawMessage {
	data := map[string]json.RawMessage{}
	for _, field := range workflow.Fields {
		if !w.oneIn(8) {
			data[field.Name] = json.RawMessage(oneOf(w, sampleValues[field.Type]...))
		}
	}
	if w.oneIn(20) {
		var words []string
		for i := range 300 {
			words = append(words, fmt.Sprint("w", i))
		}
		data["note"] = json.RawMessage(`"` + strings.Join(words, " ") + ` Straße"`)
	}
	raw, err := approval.Marshal(data)
	w.ok(err)
	return raw
}

// grow creates tasks, and then tries random commands on all tasks. Many of those are refused.
func (w *findingWorld) grow(tasks, commands int) {
	w.ahead.Add(int64(13 * time.Hour))
	w.inOneBatch(tasks, func(b *eventlog.Batch, _ int) error {
		workflow := b.Directory.Workflow(oneOf(w, "spend", "spend", "spend", "spend", "spend", "spend", "spend", "spend", "spend", "travel"), nil)
		create := approval.CreateTask{Workflow: workflow.Name, Title: w.title(), Data: w.data(workflow)}
		if w.oneIn(2) {
			create.Ref = new(fmt.Sprint("PO-", w.random.IntN(30)))
		}
		change, err := b.CreateTask(approval.As(oneOf(w, "author", "author", "author", "bot")), create)
		if err == nil {
			w.tasks = append(w.tasks, change.Task)
		}
		return err
	})
	for range commands / 20 {
		w.ahead.Add(int64(w.random.IntN(200)) * int64(time.Minute))
		w.inOneBatch(20, func(b *eventlog.Batch, _ int) error {
			err := w.change(b, w.random.IntN(len(w.tasks)))
			if code := approval.CodeOf(err); code == approval.Internal || code == approval.Unavailable {
				return err
			}
			return nil
		})
	}
}

func (w *findingWorld) change(b *eventlog.Batch, i int) error {
	t := w.tasks[i]
	workflow, decider := b.Directory.WorkflowOf(t), oneOf(w, "ana", "bob", "cy", "deputy")
	var actor string
	var command approval.Command
	switch w.random.IntN(21) {
	case 0:
		w.tasks = slices.Delete(w.tasks, i, i+1)
		_, err := b.DeleteTask(root, t.ID, eraseRelated)
		return err
	case 1, 2:
		actor, command = t.Author, approval.ReviseTask{TaskID: t.ID, Title: new(w.title()), Data: w.data(workflow)}
	case 3, 4:
		actor, command = decider, approval.AmendTask{EntryID: t.Entry.ID, Data: json.RawMessage(`{"amount": 10, "note": ` + oneOf(w, "null", `"team"`) + `}`)}
	case 5:
		actor, command = t.Author, approval.CancelTask{TaskID: t.ID}
	case 6:
		actor, command = "lead", approval.MoveTask{TaskID: t.ID, Step: oneOf(w, "check", "sign", "paid"), Reason: "Asked"}
	case 7:
		target := oneOf(w, b.Directory.Versions(oneOf(w, "spend", "travel"))...)
		actor, command = "lead", approval.MoveTask{TaskID: t.ID, Step: "check", Reason: "Moved", Workflow: &target.Name, Version: &target.Version}
	case 8, 9:
		actor, command = "lead", approval.AddSeat{TaskID: t.ID, Role: "approver", Holder: "cy"}
	case 10:
		actor, command = "lead", approval.SetRunner{TaskID: t.ID, Actor: new(oneOf(w, "ana", "cy"))}
	case 11:
		actor, command = t.Author, approval.SubmitTask{EntryID: t.Entry.ID}
	case 14:
		actor, command = "lead", approval.AddSeat{TaskID: t.ID, Role: "approver", Holder: "group:ops", Required: new(false)} // It leaves too few to decide.
	case 12, 13:
		actor, command = decider, approval.RecordDecision{EntryID: t.Entry.ID, Verdict: approval.RequestChanges}
	default:
		actor, command = decider, approval.RecordDecision{EntryID: t.Entry.ID, Verdict: oneOf(w, approval.Approve, approval.Approve, approval.Reject)}
	}
	change, err := b.Do(approval.As(actor), command)
	if err != nil {
		return err
	}
	if len(change.Task.Amendments) > len(t.Amendments) {
		w.amended++
	}
	w.tasks[i] = change.Task
	return nil
}
