package definition

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/yamldoc"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// samples returns the example workflows, and one that uses every key, by file name.
func samples(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../../examples/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no samples found")
	}
	sources := map[string]string{}
	for _, path := range append(paths, "testdata/every-key.yaml") {
		sources[filepath.Base(path)] = readFile(t, path)
	}
	return sources
}

// checkClean checks a file that must have neither errors nor warnings.
func checkClean(t testing.TB, source string) *approval.Definition {
	t.Helper()
	def, problems, err := Check([]byte(source), nil)
	if err != nil || len(problems) > 0 {
		t.Fatalf("got %v, %v for:\n%s", err, problems, source)
	}
	return def
}

func assertEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(approval.Step{}, approval.Definition{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEveryKeyReachesTheDefinition(t *testing.T) {
	def := checkClean(t, readFile(t, "testdata/every-key.yaml"))
	draft, review, approved := def.Steps[0], def.Steps[1], def.Steps[2]
	def.Canonical, def.Steps, review.Amend.If, def.CompiledBytes = nil, nil, nil, 0
	review.Timers[0].At = nil
	def.Fields[8].Of.Matcher, def.Validations[0].That = nil, nil // Other tests run these.
	assertEqual(t, "workflow", def, &approval.Definition{
		Name: "release", Title: "Production release", Description: "Two of ops, no veto from security.",
		Roles: []string{"owner", "security"}, Requesters: []string{"group:engineers"}, Managers: []string{"group:leads"},
		Workers: []string{"deploy-bot"}, Proxies: []string{"ci"}, Delegates: []string{}, VisibleToAll: true, AllowSelfApproval: true,
		ReviewStart: "review", DecideIn: []string{"slack"},
		Fields: []approval.Field{
			{Name: "service", Type: approval.FieldString, Required: true, Description: "What ships"},
			{Name: "risk", Type: approval.FieldString, OneOf: []string{"low", "High"}, Default: json.RawMessage(`"low"`)},
			{Name: "replicas", Type: approval.FieldInteger, OneOf: []string{"1", "9007199254740993"}, Default: json.RawMessage(`9007199254740993`)},
			{Name: "budget", Type: approval.FieldNumber, Default: json.RawMessage(`1.5`)},
			{Name: "dryRun", Type: approval.FieldBoolean, Default: json.RawMessage(`false`)},
			{Name: "extra", Type: approval.FieldJSON, Default: json.RawMessage(`{"a":"<x>","b":[1,"2",null,true]}`)},
			{Name: "due", Type: approval.FieldDate, Label: "Due on", Min: json.RawMessage(`"2027-01-01"`), Max: json.RawMessage(`"2027-12-31"`)},
			{Name: "for", Type: approval.FieldActor, Contributor: true},
			{Name: "tickets", Type: approval.FieldList, MinLength: new(0), MaxLength: new(3), Of: &approval.Field{Name: "tickets", Type: approval.FieldString, Pattern: "T-[0-9]+"}},
			{Name: "costs", Type: approval.FieldList, Fields: []approval.Field{
				{Name: "what", Type: approval.FieldString},
				{Name: "amount", Type: approval.FieldNumber, Min: json.RawMessage(`0`), Decimals: new(2)},
			}},
		},
		Validations: []approval.Validation{{ThatText: "data.budget >= 0", Message: "The budget cannot be negative."}},
		Summary:     []string{"service", "risk"},
	})
	assertEqual(t, "draft", draft, &approval.Step{Name: "draft", Title: "draft", Runner: "build-bot", OnSubmit: "review", Digest: draft.Digest, Drafting: true})
	assertEqual(t, "outcome", approved.Outcome, approval.Approved)
	assertEqual(t, "short job", approved.OnEnter, []approval.Action{{Kind: approval.ActionJob, Job: "deploy", Lease: 5 * time.Minute, Attempts: 1}})
	if review.Digest == approved.Digest {
		t.Error("different actions have one digest")
	}

	facts := approval.Facts{Data: json.RawMessage(`{"service":"web","risk":"low"}`)}
	holders, _ := review.OnEnter[2].Holders(facts)
	gateApplies, _ := review.Gates[1].If(facts)
	ruleApplies, err := review.Gates[1].Rules[2].If(facts)
	assertEqual(t, "expressions", []any{holders, gateApplies, ruleApplies, err}, []any{[]string{"group:owners-web"}, true, false, nil})
	review.OnEnter[2].ReadsDirectory = nil
	review.OnEnter[2].Holders, review.Gates[1].If, review.Gates[1].Rules[2].If = nil, nil, nil
	assertEqual(t, "review", review, &approval.Step{
		Name: "review", Title: "Review", ExcludePriorApprovers: true, Digest: review.Digest,
		Seats: []approval.FileSeat{
			{Role: "approver", Holder: "bob", Required: true}, {Role: "approver", Holder: "ana", Required: true},
			{Role: "approver", Holder: "group:ops", Required: true}, {Role: "security", Holder: "sam", Required: true},
			{Role: "security", Holder: "sue"}, {Role: "watcher", Holder: "group:support"},
		},
		Invitations: []approval.Invitation{{Role: "reviewer", From: "group:engineers"}},
		OnEnter: []approval.Action{
			{Kind: approval.ActionClearDecisions},
			{Kind: approval.ActionEnsureSeat, Role: "reviewer", From: "group:engineers", EveryStep: true},
			{Kind: approval.ActionAssign, Role: "owner"},
			{Kind: approval.ActionJob, Job: "run-checks", Lease: 90 * time.Second, Attempts: 3, OnFailure: "draft"},
		},
		Gates: []approval.Gate{
			{To: "draft", Rules: []approval.Rule{
				{Role: "security", Counts: approval.ChangeRequests, Threshold: 1},
				{Role: "approver", Counts: approval.Decisions, Threshold: approval.Majority},
			}},
			{To: "approved", IfText: `data.service != "legacy"`, During: "deploys", MinPeople: 3, Rules: []approval.Rule{
				{Role: "approver", Counts: approval.Approvals, Threshold: 2},
				{Role: "reviewer", Counts: approval.Approvals, Threshold: approval.All},
				{Role: "security", Counts: approval.Approvals, Threshold: 1, IfText: `data.risk == "High"`, PerSeat: true, InOrder: true},
				{Role: "approver", Counts: approval.Rejections, Threshold: approval.None},
				{Role: "owner", Counts: approval.Approvals, Threshold: approval.ByShare, Share: approval.Share{Part: 2, Whole: 3, Text: "2/3"}},
			}},
		},
		Timers: []approval.Timer{
			{AtText: `created_at + duration("120h")`, To: "expired"},
			{After: 4 * time.Hour, Every: 24 * time.Hour, Calendar: "office", Remind: true},
			{After: 24 * time.Hour, Role: "approver", Holder: "group:leads"},
			{After: 72 * time.Hour, To: "expired"},
		},
		RequireNote: []approval.Verdict{approval.Reject, approval.RequestChanges},
		Answers:     []approval.Field{{Name: "window", Type: approval.FieldString, Required: true}, {Name: "notify", Type: approval.FieldBoolean}},
		Amend:       &approval.AmendRule{Fields: []string{"budget", "replicas"}, IfText: "data.budget <= before.budget"},
	})
}

// Stored versions are compared with newly checked files byte for byte.
func TestCanonicalFormIsStable(t *testing.T) {
	got := checkClean(t, readFile(t, "testdata/every-key.yaml")).Canonical
	var want bytes.Buffer
	if err := json.Compact(&want, []byte(readFile(t, "testdata/every-key.json"))); err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "canonical form", string(got), want.String())
}

func TestSavingAFileDifferentlyChangesNothing(t *testing.T) {
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for name, source := range samples(t) {
		want := checkClean(t, source).Canonical
		var tabbed bytes.Buffer
		if err := json.Indent(&tabbed, want, "", "\t"); err != nil {
			t.Fatal(err)
		}
		for how, saved := range map[string]string{
			"byte order mark":     "\ufeff" + source,
			"CRLF":                strings.ReplaceAll(source, "\n", "\r\n"),
			"CR":                  strings.ReplaceAll(source, "\n", "\r"),
			"UTF-16 LE":           utf16(unicode.LittleEndian, source),
			"UTF-16 BE":           utf16(unicode.BigEndian, source),
			"trailing blanks":     strings.ReplaceAll(source, "\n", " \t\n"),
			"comments":            strings.ReplaceAll(source, "\n", " # it's [one\n\t# two\n"),
			"document marks":      "# top\n---\n" + source + "...\n",
			"a closing ---":       source + "---\n",
			"directive":           "%YAML 1.2\n---\n" + source,
			"no last newline":     strings.TrimSpace(source),
			"tabs after keys":     strings.ReplaceAll(source, "name: ", "name:\t"),
			"no-break space":      strings.Replace(source, "name: ", "name:\u00a0", 1),
			"canonical form":      string(want),
			"JSON with tabs":      tabbed.String(),
			"indented as a whole": "  " + strings.ReplaceAll(source, "\n", "\n  "),
		} {
			t.Run(name+"/"+how, func(t *testing.T) {
				assertEqual(t, "canonical form", string(checkClean(t, saved).Canonical), string(want))
			})
		}
	}
}

func TestSpellingsThatMeanTheSame(t *testing.T) {
	plain := `
name: a
managers: [ana, group:ops]
fields: {n: {type: number, default: 1000}, s: {type: string}}
steps:
  - name: "no"
    seats: {approver: [{holder: ana, required: true}, {holder: "007"}]}
    on_enter: [{clear_decisions: true}, {job: {name: j, lease: 5m, attempts: 1}}]
    gates: [{to: "1", need: [{role: approver, approvals: 2}, {role: approver, rejections: none}]}]
    timers: [{after: 1h30m, remind: true}, {after: 7d, remind: true}]
  - {name: "1", outcome: approved}
`
	typed := `
Steps:
- NAME: no
  Timers:
  - &timer {after: 1W, remind: Yes}
  - {<<: *timer, After: 1.5 h}
  on_enter: [Clear_Decisions, job: J]
  seats:
    Approver: [Ana, 007, ana]
  gates:
    need:
    - {approvals: "2.0", role: APPROVER}
    - {role: approver, rejections: None}
    to: 1
- {name: 1, outcome: Approved, gates: []}
fields:
  s: String
  n: {default: "1e3", type: number, required: false}
managers:
- group: Ops
- ANA
requesters: group:everyone
title: a
name: " A "
`
	assertEqual(t, "canonical form", string(checkClean(t, typed).Canonical), string(checkClean(t, plain).Canonical))
}

func TestTextSurvivesTheCanonicalForm(t *testing.T) {
	for _, text := range []string{"naïve 日本語 🎉", `"quoted" \ 'single' # : - [x]`, "two\n\nlines\twith a tab", "a\u2028b\u0085c\x7f\x1b\ufeffd", "null"} {
		quoted, _ := json.Marshal(text)
		def := checkClean(t, `{"description": `+string(quoted)+`, "name": "a", "steps": [{"name": "a", "on_submit": "b"}, {"name": "b", "outcome": "done"}]}`)
		assertEqual(t, "description", def.Description, text)
		assertEqual(t, "description read again", checkClean(t, string(def.Canonical)).Description, text)
	}
}

func TestNoFieldsDifferFromUndeclaredFields(t *testing.T) {
	if checkClean(t, "fields: {}\n"+minimal).Fields == nil || checkClean(t, minimal).Fields != nil {
		t.Error("empty fields must refuse all data, and absent ones none")
	}
}

func TestLoadDoesNotCheckNamesOrConditions(t *testing.T) {
	def, err := Load([]byte(`{"name":"Not A Name","steps":[{"name":"a","gates":[{"to":"a","if":"gone(data)"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if holds, err := def.Steps[0].Gates[0].If(approval.Facts{}); holds || err == nil {
		t.Errorf("a condition that does not compile gave %v, %v", holds, err)
	}
}

func TestLimits(t *testing.T) {
	lines := func(count int, line func(i int) string) string {
		var text strings.Builder
		for i := range count {
			text.WriteString(line(i) + "\n")
		}
		return text.String()
	}
	steps := func(count int) string {
		return "name: a\nsteps:\n" + lines(count-1, func(i int) string { return fmt.Sprintf("- {name: s%d, on_submit: s%d}", i, i+1) }) +
			fmt.Sprintf("- {name: s%d, outcome: done}", count-1)
	}
	full := minimal + strings.Repeat("#", yamldoc.MaxSize-len(minimal))
	checkClean(t, full)
	checkClean(t, steps(200))
	for name, c := range map[string]struct{ source, names string }{
		"a byte too many": {full + "#", "256 KiB"},
		"a step too many": {steps(201), "200"},
		"an alias bomb": {"a0: &a0 x\n" + lines(40, func(i int) string {
			return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]", i+1, i)
		}), "aliases"},
		"nested aliases":   {"a0: &a0 x\n" + lines(60, func(i int) string { return fmt.Sprintf("a%d: &a%[1]d [*a%d]", i+1, i) }), "nested"},
		"brackets":         {strings.Repeat("[", 200_000), "nested"},
		"closed brackets":  {strings.Repeat("[", 60) + strings.Repeat("]", 60), "nested"},
		"dashes":           {strings.Repeat("- ", 100_000), "nested"},
		"indentation":      {lines(60, func(i int) string { return strings.Repeat(" ", i) + "a:" }), "nested"},
		"keys":             {lines(2001, func(i int) string { return fmt.Sprintf("k%d: 1", i) }), "keys in one mapping"},
		"empty items":      {strings.Repeat("-\n", 3000), "empty values"},
		"a long key":       {strings.Repeat("k", 2000) + ": 1", "bytes in the keys"},
		"merge marks":      {strings.Repeat("<<", 2000), `"<<"`},
		"a long condition": {withCondition("", strings.Repeat("true && ", 600)+"true"), "4 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := Check([]byte(c.source), nil)
			if approval.CodeOf(err) != approval.LimitExceeded || !strings.Contains(err.Error(), c.names) {
				t.Errorf("got %v, want a limit that names %s", err, c.names)
			}
		})
	}
}

func FuzzCheck(f *testing.F) {
	for _, source := range samples(f) {
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		def, problems, err := Check(source, nil)
		if err != nil {
			assertEqual(t, "code", approval.CodeOf(err), approval.LimitExceeded)
			return
		}
		failed := false
		for _, p := range problems {
			failed = failed || p.Severity == Error
			if p.Line < 1 || p.Column < 1 || p.Message == "" {
				t.Errorf("problem without a place or a message: %+v", p)
			}
		}
		if failed != (def == nil) {
			t.Fatalf("definition %v with problems %v", def, problems)
		}
		if def == nil {
			return
		}
		again, problems, err := Check(def.Canonical, nil)
		if again == nil || !bytes.Equal(again.Canonical, def.Canonical) {
			t.Fatalf("the canonical form %s reads back differently: %v, %v", def.Canonical, problems, err)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	source := []byte(readFile(b, "testdata/every-key.yaml"))
	for b.Loop() {
		if def, _, _ := Check(source, nil); def == nil {
			b.Fatal("the sample is refused")
		}
	}
}

func TestDecideInTakesOnlyKnownApps(t *testing.T) {
	if def, problems, _ := Check([]byte(minimal+"decide_in: [teams]"), nil); def != nil || len(problems) != 1 || !strings.Contains(problems[0].Message, "slack") {
		t.Errorf("got %v, want one problem that names slack", problems)
	}
	assertEqual(t, "an empty list", string(checkClean(t, minimal+"decide_in: []").Canonical), string(checkClean(t, minimal).Canonical))
}
