package transport

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("<i>", fmt.Sprint(i), "<next>", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// costly holds queries that make a naive server work or allocate out of all proportion.
var costly = map[string]string{
	"doubling fragments":           `{ ...F0 }` + repeat(100, ` fragment F<i> on Query { ...F<next> ...F<next> }`) + ` fragment F100 on Query { cursor }`,
	"unused doubling fragments":    `{ cursor }` + repeat(100, ` fragment F<i> on Query { ...F<next> ...F<next> }`),
	"a chain of fragments":         `{ ...F0 }` + repeat(199, ` fragment F<i> on Query { ...F<next> }`),
	"fragments side by side":       `{` + repeat(200, ` ...F<i>`) + `}` + repeat(200, ` fragment F<i> on Query { a<i>: cursor b<i>: cursor c<i>: nothing }`),
	"thousands of aliases":         `{` + repeat(4000, ` a<i>: cursor`) + `}`,
	"one field repeated":           `{` + repeat(10_000, ` cursor`) + `}`,
	"conflicts just under a limit": `{` + repeat(150, ` a: cursor a: __typename`) + `}`,
	"nested conflicts":             `{` + repeat(100, ` a: viewer { b: id b: name }`) + `}`,
	"nested inline fragments":      `{` + repeat(60, `... {`) + repeat(300, ` cursor`) + repeat(61, `}`),
	"many operations":              repeat(1000, `query Q<i> { ...F } `) + `fragment F on Query {` + repeat(1000, ` a<i>: cursor`) + `}`,
	"many variables":               `query(` + repeat(1800, `$v<i>: String `) + `) { tasks(filter: {step: [` + repeat(1800, `$v<i> `) + `]}) { nothing } }`,
	"many directives":              `{ cursor` + repeat(7000, ` @a`) + `}`,
	"a long name":                  `{ ` + strings.Repeat("a", 1<<19) + ` }`,
	"a long string for an enum":    `{ tasks(order: "` + strings.Repeat("a", 1<<19) + `") { totalCount } }`,
	"a long string in deep lists":  `{ task(id: ` + repeat(60, "[") + `"` + strings.Repeat("a", 1<<19) + `"` + repeat(60, "]") + `) { id } }`,
	"a wide list in deep lists":    `{ task(id: ` + repeat(60, "[") + repeat(14_000, "1 ") + repeat(60, "]") + `) { id } }`,
	"deep brackets":                strings.Repeat("{a", 1<<17),
	"comments":                     strings.Repeat("#\n", 1<<17),
	"wide introspection":           `{ __schema { types { fields {` + repeat(1000, ` a<i>: name`) + `} } } }`,
}

func record(h *Handler, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	request.Header.Set("Content-Type", jsonType)
	request.Header.Set("Authorization", goodToken)
	reply := httptest.NewRecorder()
	h.ServeHTTP(reply, request)
	return reply
}

func TestCostlyQueriesAreRefusedWithLittleMemory(t *testing.T) {
	h := serve(t).handler
	for name, query := range costly {
		t.Run(name, func(t *testing.T) {
			body := queryBody(query)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			reply := record(h, body).Body.String()
			runtime.ReadMemStats(&after)

			if strings.Contains(reply, `"data"`) || !strings.Contains(reply, "LIMIT_EXCEEDED") && !strings.Contains(reply, "GRAPHQL_VALIDATION_FAILED") {
				t.Errorf("got %.200s", reply)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 32<<20 || len(reply) > 16<<10 {
				t.Errorf("allocated %d MiB for a reply of %d bytes", allocated>>20, len(reply))
			}
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	h := serve(b).handler
	for name, query := range costly {
		body := queryBody(query)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				record(h, body)
			}
		})
	}
}

func BenchmarkSmallMutation(b *testing.B) {
	h := serve(b).handler
	const body = `{"query":"mutation($e: ID!) { recordDecision(input: {entryId: $e, verdict: APPROVE}) { task { outcome } } }","variables":{"e":"e1"}}`
	for b.Loop() {
		record(h, body)
	}
}

// BenchmarkFanOut sends events of 300 bytes to 2,000 sockets. The memory that it
// reports for an idle subscriber includes the client's end.
func BenchmarkFanOut(b *testing.B) {
	const sockets = 2000
	inUse := func() float64 {
		var stats runtime.MemStats
		for range 3 { // Each collection halves a stack that has grown.
			runtime.GC()
		}
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapInuse + stats.StackInuse)
	}
	f := serve(b)
	peers, subscriptions := make([]peer, sockets), make([]subscription, sockets)
	before := inUse()
	for i := range sockets {
		peers[i], subscriptions[i] = f.watch(currentSubprotocol)
	}
	idle := (inUse() - before) / sockets / 1024

	var readers sync.WaitGroup
	b.ResetTimer()
	for _, p := range peers {
		readers.Go(func() {
			for range b.N {
				if _, _, err := p.NextReader(); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	event := fmt.Sprintf("%q", strings.Repeat("x", 300))
	for range b.N {
		for _, s := range subscriptions {
			s.events <- event
		}
	}
	readers.Wait()
	b.ReportMetric(float64(b.N*sockets)/b.Elapsed().Seconds(), "deliveries/s")
	b.ReportMetric(idle, "KiB/subscriber")
}
