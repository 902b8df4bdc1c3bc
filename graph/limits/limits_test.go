package limits

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/quorate/quorate/internal/core/approval"
)

// expect checks that err is nil for an empty want, and otherwise holds want in its code or message.
func expect(t *testing.T, err error, want string) {
	t.Helper()
	if got := fmt.Sprint(approval.CodeOf(err), ": ", err); (err == nil) != (want == "") || !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func check(t *testing.T, schema *ast.Schema, query string, variables map[string]any) error {
	source := &ast.Source{Input: query}
	if _, err := CheckText(source); err != nil {
		return err
	}
	doc, err := parser.ParseQuery(source)
	if err != nil {
		t.Fatal(err)
	}
	if err := CheckShape(doc); err != nil {
		return err
	}
	if problems := validator.ValidateWithRules(schema, doc, nil); problems != nil {
		t.Fatal(problems)
	}
	if variables, err = validator.VariableValues(schema, doc.Operations[0], variables); err != nil {
		t.Fatal(err)
	}
	return PagesOf(doc.Operations[0]).Check(variables)
}

func TestQueries(t *testing.T) {
	source, err := os.ReadFile("../../schema.graphqls")
	if err != nil {
		t.Fatal(err)
	}
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: string(source)})
	// nested goes 13 fields deep, to a task.
	nested := func(leaf string) string {
		return `{ task(id: "t") {` + strings.Repeat(` entry { task {`, 6) + leaf + strings.Repeat(`}`, 14)
	}
	aliases := func(n int, field string) (text string) {
		for i := range n {
			text += fmt.Sprintf(" a%d: %s", i, field)
		}
		return text
	}
	const (
		wide  = `tasks(first: 200) { nodes { waitingOn { id } } }` // 40,200 rows
		cubed = `query($n: Int! = 50) { tasks(first: 100) { nodes { entries(first: 9) { nodes { task { slate(first: $n) { role } } } } } } }`
	)
	for name, c := range map[string]struct {
		query     string
		variables map[string]any
		want      string
	}{
		"depth 15 passes":                      {nested(`entry { id }`), nil, ""},
		"depth 16 does not":                    {nested(`entry { task { id } }`), nil, "LIMIT_EXCEEDED: query depth is limited to 15"},
		"depth counts through fragments":       {nested(`...F`) + `fragment F on Task { entry { task { id } } }`, nil, "depth is limited to 15"},
		"the usual introspection passes":       {introspection.Query, nil, ""},
		"introspection may go deeper":          {`{ __type(name: "Task") {` + strings.Repeat(`ofType {`, 20) + `name` + strings.Repeat(`}`, 22), nil, ""},
		"but not without end":                  {`{ __type(name: "Task") {` + strings.Repeat(`ofType {`, 30) + `name` + strings.Repeat(`}`, 32), nil, "depth of introspection"},
		"2,000 fields pass":                    {`{` + aliases(2000, "cursor") + `}`, nil, ""},
		"2,001 fields do not":                  {`{` + aliases(2001, "cursor") + `}`, nil, "2000 fields"},
		"a batch of 200 tasks passes":          {`{` + aliases(200, `task(id: "t") { ...F }`) + `} fragment F on Task { id title entry { id step } }`, nil, ""},
		"a full group written inline passes":   {`mutation { setGroupMembers(input: {name: "g", members: [` + strings.Repeat(`"a" `, 10_000) + `]}) { group { name } } }`, nil, ""},
		"too many tokens do not":               {`{` + strings.Repeat(" cursor", maxTokens) + `}`, nil, "15000 tokens"},
		"a page of 0 passes":                   {`{ tasks(first: 0) { totalCount } }`, nil, ""},
		"a page of 201 does not":               {`{ tasks(first: 201) { totalCount } }`, nil, "LIMIT_EXCEEDED: page size is limited to 200"},
		"a negative page is invalid":           {`{ tasks(first: -1) { totalCount } }`, nil, "INVALID_INPUT"},
		"default page sizes count":             {`{ tasks { nodes { entries { nodes { task { decisions { totalCount } } } } } } }`, nil, "100000 rows"},
		"a variable's default counts":          {cubed, nil, ""},
		"exactly 100,000 rows pass":            {cubed, map[string]any{"n": 110}, ""},
		"more do not":                          {cubed, map[string]any{"n": 111}, "100000 rows"},
		"aliased pages add up":                 {`{` + aliases(3, wide) + `}`, nil, "100000 rows"},
		"merged pages count once":              {`{` + strings.Repeat(wide, 3) + `}`, nil, ""},
		"nodes beside edges share their page":  {`{ tasks(first: 200) { nodes { entries(first: 200) { nodes { id } edges { cursor } } } edges { node { slate { role } } } } }`, nil, ""},
		"a subscription's page is checked too": {`subscription { inboxChanged(first: 500) { totalCount } }`, nil, "page size"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, check(t, schema, c.query, c.variables), c.want) })
	}
}

func TestJSON(t *testing.T) {
	for name, c := range map[string]struct{ message, want string }{
		"32 deep inside a message passes": {`{"payload":{"variables":{"input":{"data":` + strings.Repeat("[", 32), ""},
		"far deeper does not":             {strings.Repeat(`{"a":`, 41), "32 deep"},
		"brackets in a string are text":   {`"\"` + strings.Repeat("[", 100) + `"`, ""},
		"an escaped backslash ends none":  {`["\\",` + strings.Repeat("[", 100), "32 deep"},
		"too many values do not pass":     {"[" + strings.Repeat("{},", 60_000), "100000 JSON values"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := CheckJSON([]byte(c.message))
			expect(t, err, c.want)
		})
	}
}

func TestRateLimiter(t *testing.T) {
	exhaust := func(limiter *RateLimiter, actor string) (err error) {
		for i := 0; i < 1000 && err == nil; i++ {
			err = limiter.Allow(actor)
		}
		return err
	}
	t.Run("counts each actor apart", func(t *testing.T) {
		limiter := NewRateLimiter(1)
		err := exhaust(limiter, "ann")
		if _, ok := errors.AsType[*RateError](err); !ok {
			t.Errorf("got %v", err)
		}
		expect(t, err, "LIMIT_EXCEEDED: the rate limit is 1 ")
		expect(t, limiter.Allow("bob"), "")
	})
	t.Run("limits a new actor when it is full of others", func(t *testing.T) {
		limiter := NewRateLimiter(1)
		for i := range 4 * rememberedActors {
			_ = limiter.Allow(fmt.Sprint(i % (2 * rememberedActors)))
		}
		expect(t, exhaust(limiter, "ann"), "LIMIT_EXCEEDED")
	})
	t.Run("is off at 0", func(t *testing.T) { expect(t, exhaust(NewRateLimiter(0), "ann"), "") })
	t.Run("remembers only so many actors", func(t *testing.T) {
		limiter := NewRateLimiter(1)
		for i := range 2 * rememberedActors {
			expect(t, limiter.Allow(fmt.Sprint(i)), "")
		}
		if held := limiter.buckets.EstimatedSize(); held != rememberedActors {
			t.Errorf("holds %d", held)
		}
	})
}

// fill takes shares of one size for an actor until there is no more room, and returns their total.
func fill(memory *Memory, actor string, size int) (total int) {
	for memory.HoldFor(callerNamed(actor)).Grow(size) == nil {
		total += size
	}
	return total
}

func TestLargeRequestsLeaveRoomForSmallOnes(t *testing.T) {
	memory := NewMemory(16 << 20)
	for i := range 20 {
		fill(memory, fmt.Sprint(i), 1<<20)
	}
	expect(t, memory.HoldFor(callerNamed("ana")).Grow(smallHold+1), "UNAVAILABLE")
	if got := fill(memory, "ana", smallHold); got != 1<<20 {
		t.Errorf("small requests got %d bytes", got)
	}
}

func TestOneActorLeavesMemoryForAnother(t *testing.T) {
	memory := NewMemory(192 << 20)
	if large, small := fill(memory, "ana", 1<<20), fill(memory, "ana", 1<<10); large != 144<<20 || small != 12<<20 {
		t.Errorf("one actor got %d bytes for large requests and %d for small ones", large, small)
	}
	expect(t, memory.HoldFor(callerNamed("bob")).Grow(12<<20), "")

	unknown := memory.Hold()
	expect(t, unknown.Grow(1), "")
	expect(t, unknown.Assign(callerNamed("cy")), "")
	expect(t, unknown.Assign(callerNamed("ana")), "UNAVAILABLE")
}

func TestMovedMemoryIsReleasedOnce(t *testing.T) {
	memory := NewMemory(4 << 20)
	first := memory.HoldFor(callerNamed("ana"))
	expect(t, first.Grow(3<<20), "")
	moved := first.Move()
	first.Release()
	expect(t, memory.HoldFor(callerNamed("ana")).Grow(1<<20), "UNAVAILABLE")
	if moved.Release(); memory.used != 0 || len(memory.byCaller) != 0 {
		t.Errorf("%d bytes are still held: %v", memory.used, memory.byCaller)
	}
}

func TestReadAllTakesExactlyOneMebibyte(t *testing.T) {
	for size, want := range map[int]string{0: "", MaxRequestBytes: "", MaxRequestBytes + 1: "1 MiB"} {
		data, err := NewMemory(8 << 20).Hold().ReadAll(strings.NewReader(strings.Repeat("x", size)))
		if expect(t, err, want); err == nil && len(data) != size {
			t.Errorf("read %d of %d bytes", len(data), size)
		}
	}
}

func TestMeter(t *testing.T) {
	text := strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct {
		kind             ast.Operation
		memory, resolved int
		want             string
	}{
		"stops resolving at 64 MiB":                  {ast.Query, 1 << 30, 64, "LIMIT_EXCEEDED: this response may be at most 64 MiB"},
		"sheds a query when memory runs out":         {ast.Query, 8 << 20, 4, "UNAVAILABLE"},
		"never tells a mutation that it did nothing": {ast.Mutation, 8 << 20, 4, "changes made so far are saved"},
	} {
		t.Run(name, func(t *testing.T) {
			operation := &graphql.OperationContext{
				Operation:          &ast.OperationDefinition{Operation: c.kind},
				ResolverMiddleware: func(ctx context.Context, next graphql.Resolver) (any, error) { return next(ctx) },
			}
			meter := NewMeter(operation, NewMemory(c.memory).Hold(), false)
			resolved, failed := 0, 0
			for range 100 {
				_, err := operation.ResolverMiddleware(t.Context(), func(context.Context) (any, error) {
					resolved++
					return &text, nil
				})
				if err != nil {
					failed++
				}
			}
			if expect(t, meter.Finish(), c.want); resolved != c.resolved || failed != 1 {
				t.Errorf("resolved %d fields and %d failed, want %d and 1", resolved, failed, c.resolved)
			}
		})
	}
}
