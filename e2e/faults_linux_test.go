package e2e

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sys/unix"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestDatabaseFaults(t *testing.T) {
	// They mostly wait, so all run at once, whatever -parallel says.
	var running sync.WaitGroup
	for name, test := range map[string]func(*testing.T){
		"PostgreSQL crashes and restarts":         restartPostgres,
		"connections are cut":                     cutConnections,
		"connections stall":                       stallConnections,
		"a commit is lost on its way":             func(t *testing.T) { loseCommits(t, "upstream", false) },
		"the reply to a commit is lost":           func(t *testing.T) { loseCommits(t, "downstream", true) },
		"a server freezes with the write turn":    freezeWriter,
		"a connection goes silent within a write": silenceWriter,
		"the disk fills up under SQLite":          fillDisk,
		"SQLite's files may not grow":             limitFileSize,
	} {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func lightLoad(t *testing.T, servers ...*testenv.Process) *load {
	return startLoad(t, 3, 200*time.Millisecond, servers...)
}

// An outage keeps a server from writing.
type outage struct {
	begin, end func()
	code       string // That a command then gets.
	stored     bool   // Whether that command takes effect.
}

// endure has a server under load go through an outage, and recover with no help.
func (o outage) endure(t *testing.T, server *testenv.Process) {
	l := lightLoad(t, server)
	for range sized(1, 5) {
		l.advance(30)
		o.begin()
		testenv.Eventually(t, "a command gets "+o.code, func() bool {
			code, fact := l.comment(server, l.notices)
			if code == o.code {
				l.expect(fact, o.stored)
			}
			return code == o.code
		})
		awaitStatus(t, server, "/readyz", http.StatusServiceUnavailable)
		awaitStatus(t, server, "/healthz", http.StatusOK)
		o.end()
		awaitStatus(t, server, "/readyz", http.StatusOK)
	}
	l.advance(30)
	l.auditAnswered()
}

// auditAnswered is audit for servers that never died, and so owed every call a reply.
func (l *load) auditAnswered() {
	l.audit()
	if n := l.count(noReply); n > 0 {
		l.t.Errorf("%d calls got no reply", n)
	}
}

func awaitStatus(t *testing.T, server *testenv.Process, path string, status int) {
	t.Helper()
	testenv.Eventually(t, path+" says "+http.StatusText(status), func() bool {
		reply, err := (&http.Client{Timeout: testenv.Patience}).Get(server.URL() + path)
		must(t, err)
		defer reply.Body.Close()
		return reply.StatusCode == status
	})
}

func restartPostgres(t *testing.T) {
	postgres, err := storetest.StartServer()
	storetest.RequireInstalled(t, err)
	t.Cleanup(func() { _ = postgres.Close() }) // A failed test may have left it stopped.
	outage{
		begin: func() { must(t, postgres.Stop()) }, end: func() { must(t, postgres.Start()) }, code: "UNAVAILABLE",
	}.endure(t, spawn(t, postgres.URL))
}

func cutConnections(t *testing.T) {
	n := newNetwork(t)
	cut := func() { n.spoil("downstream", "timeout", testenv.Vars{"timeout": 1}) }
	outage{begin: cut, end: n.mend, code: "UNAVAILABLE"}.endure(t, spawn(t, n.db))
}

func stallConnections(t *testing.T) {
	n := newNetwork(t)
	stall := func() { n.spoil("downstream", "latency", testenv.Vars{"latency": time.Hour.Milliseconds()}) }
	outage{begin: stall, end: n.mend, code: "UNAVAILABLE"}.endure(t, spawn(t, n.db))
}

func loseCommits(t *testing.T, direction string, stored bool) {
	n := newNetwork(t)
	// The statement and its reply both hold this.
	lose := func() { n.spoil(direction, "snag", testenv.Vars{"text": "COMMIT\x00"}) }
	outage{begin: lose, end: n.mend, code: "OUTCOME_UNKNOWN", stored: stored}.endure(t, spawn(t, n.db))
}

// silenceWriter leaves PostgreSQL with half of a statement from the holder of
// the write turn. No timeout of its own covers that.
func silenceWriter(t *testing.T) {
	n := newNetwork(t)
	server := spawn(t, n.db)
	l := lightLoad(t, server)
	n.spoil("upstream", "snag", testenv.Vars{"text": "last words", "silent": true})
	for range sized(1, 5) {
		l.advance(30)
		if code, _ := l.comment(server, l.notices, "last words"); code != "UNAVAILABLE" && code != "OUTCOME_UNKNOWN" {
			t.Fatalf("a write that never arrived got %q", code)
		}
	}
	l.advance(30)
	l.auditAnswered()
}

func freezeWriter(t *testing.T) {
	db := storetest.Postgres(t)
	named, err := url.Parse(db)
	must(t, err)
	query := named.Query()
	query.Set("application_name", "frozen")
	named.RawQuery = query.Encode()
	frozen, other := spawn(t, named.String()), spawn(t, db)
	l := lightLoad(t, other, frozen)

	connect := func() *pgx.Conn {
		conn, err := pgx.Connect(t.Context(), db)
		must(t, err)
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		return conn
	}
	holder, watcher := connect(), connect()
	awaitFrozen := func(condition string) {
		testenv.Eventually(t, "the server's writer has "+condition, func() (holds bool) {
			must(t, watcher.QueryRow(t.Context(), `SELECT count(*) > 0 FROM pg_stat_activity
				WHERE datname = current_database() AND application_name = 'frozen' AND `+condition).Scan(&holds))
			return holds
		})
	}
	for range sized(1, 5) {
		l.advance(30)
		// The server is frozen while it waits for the turn, so it is sure to get it and do nothing.
		_, err := holder.Exec(t.Context(), "BEGIN; SELECT FROM head FOR UPDATE")
		must(t, err)
		var calling sync.WaitGroup
		calling.Go(func() { l.comment(frozen, l.notices) })
		awaitFrozen("wait_event_type = 'Lock'")
		must(t, unix.Kill(frozen.PID(), unix.SIGSTOP))
		_, err = holder.Exec(t.Context(), "ROLLBACK")
		must(t, err)
		awaitFrozen("state = 'idle in transaction' AND backend_xid IS NOT NULL")

		testenv.Eventually(t, "the other server writes", func() bool { code, _ := l.comment(other, l.notices); return code == "" })
		must(t, unix.Kill(frozen.PID(), unix.SIGCONT))
		calling.Wait()
		testenv.Eventually(t, "the thawed server writes", func() bool { code, _ := l.comment(frozen, l.notices); return code == "" })
	}
	l.auditAnswered()
}

func fillDisk(t *testing.T) {
	const size = 48 << 20
	disk := t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size=48m"); err != nil {
		t.Skipf("cannot mount a small disk: %v", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(disk, unix.MNT_DETACH)) })
	ballast := filepath.Join(disk, "ballast")
	fill := func() {
		if err := os.WriteFile(ballast, make([]byte, size), 0o600); !errors.Is(err, unix.ENOSPC) {
			t.Fatalf("the disk did not fill up: %v", err)
		}
	}
	outage{begin: fill, end: func() { must(t, os.Remove(ballast)) }, code: "UNAVAILABLE"}.endure(t, spawn(t, filepath.Join(disk, "quorate.db")))
}

// limitFileSize needs no right to mount. SQLite takes it for an I/O error, after which a commit is in doubt.
func limitFileSize(t *testing.T) {
	server := spawn(t, storetest.SQLite(t))
	var usual unix.Rlimit
	must(t, unix.Prlimit(server.PID(), unix.RLIMIT_FSIZE, nil, &usual))
	limit := func(bytes uint64) func() {
		return func() {
			must(t, unix.Prlimit(server.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: usual.Max}, nil))
		}
	}
	outage{begin: limit(64 << 10), end: limit(usual.Cur), code: "OUTCOME_UNKNOWN"}.endure(t, server)
}
