package e2e

import (
	"math/rand/v2"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

func TestPromisesHoldThoughServersAreKilledUnderLoad(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, servers []*testenv.Process) {
		l := startLoad(t, 12, 0, servers...)
		random := rand.New(rand.NewPCG(1, 2))
		for range sized(10, 200) {
			l.advance(20 + random.IntN(100))
			pick(random, servers).Restart()
		}
		l.audit()
		if l.count(noReply) == 0 {
			t.Error("no kill disturbed a call")
		}
	})
}
