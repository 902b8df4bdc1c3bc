package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

// BenchmarkFanOut comments on a task that 2,000 websockets of 50 actors follow.
// The clients and the commits share the server's cores. Run it with -benchtime 200x.
func BenchmarkFanOut(b *testing.B) {
	const subscribers, actors = 2000, 50
	for name, selection := range map[string]string{
		"rendered once":     "cursor type at taskId actor { id } ... on TaskEvent { comment }",
		"rendered for each": "cursor type at taskId actor { email } ... on TaskEvent { comment }",
	} {
		b.Run(name, func(b *testing.B) {
			s := testenv.Start(b, storetest.SQLite(b))
			var ids []string
			var clients []*testenv.Client
			for i := range actors {
				ids = append(ids, fmt.Sprint("actor", i))
				clients = append(clients, s.Actor(ids[i]))
			}
			s.Group("ops", ids...)
			s.Workflow(streamedWorkflow)
			task := s.Admin().CreateTask("streamed").Text("id")
			var reading errgroup.Group
			for i := range subscribers {
				stream := clients[i%actors].Subscribe(`subscription($id: ID) { events(filter: {taskId: $id}) {`+selection+`} }`, testenv.Vars{"id": task})
				reading.Go(func() (err error) {
					for n := 0; n < b.N && err == nil; n++ {
						err = stream.Skip()
					}
					return err
				})
			}
			testenv.Eventually(b, "all have subscribed", func() bool { return s.Subscribers() == subscribers })

			b.ResetTimer()
			for range b.N {
				s.Admin().Mutate("addComment", testenv.Vars{"taskId": task, "comment": strings.Repeat("x", 100)}, "changed")
			}
			if err := reading.Wait(); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.N*subscribers)/b.Elapsed().Seconds(), "deliveries/s")
		})
	}
}
