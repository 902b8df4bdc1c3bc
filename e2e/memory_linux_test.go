package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

// The other tests prove something by surviving their memory limit only if that limit can end a server.
func TestTheMemoryLimitEndsAServerThatExceedsIt(t *testing.T) {
	if !testenv.CanLimitMemory() {
		t.Skip("a memory limit needs prlimit on PATH")
	}
	const tooLittleMiB = 116
	server := testenv.SpawnLimited(t, tooLittleMiB, storetest.SQLite(t), "--rate-limit", "0")
	server.Restart()
	server.Sample("three-approvers")
	s := overloadTarget{t: t, server: server, http: &http.Client{Timeout: testenv.Patience}}
	if code := s.ask(createLargeTask(longText)); code != "" {
		t.Fatalf("within its limit, the server answered %q", code)
	}
	for range 8 {
		// The server keeps each reply in memory, because nobody reads it.
		if reply, err := s.post(copiesOfBody(900)); err == nil {
			defer reply.Body.Close()
		}
	}
	// When a mapping is refused, the Go runtime does not always name the cause, but it always lists the goroutines.
	testenv.Eventually(t, "the server has crashed", func() bool { return server.OutOfMemory() || strings.Contains(server.Log(), "\ngoroutine ") })
	if status := server.Terminate(); status == 0 {
		t.Error("the server ended normally")
	}
}
