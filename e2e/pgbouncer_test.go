package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

// pooledPostgres returns the URL of a new database behind a PgBouncer in
// transaction mode, with fewer connections than its clients will open.
func pooledPostgres(t testing.TB) string {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("pgbouncer is not installed")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)

	db, err := pgx.ParseConfig(storetest.Postgres(t))
	must(err)
	target := fmt.Sprintf("host=%s port=%d dbname=%s user=%s", db.Host, db.Port, db.Database, db.User)
	if db.Password != "" {
		target += " password='" + strings.ReplaceAll(db.Password, "'", "''") + "'"
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	port := listener.Addr().(*net.TCPAddr).Port
	must(listener.Close())

	config := filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(os.WriteFile(config, fmt.Appendf(nil, `[databases]
quorate = %s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
log_connections = 0
log_disconnections = 0
`, target, port), 0o600))

	args := []string{config}
	if os.Geteuid() == 0 {
		args = append(args, "--user=nobody") // It refuses to stay root.
	}
	var log strings.Builder
	bouncer := exec.Command(program, args...)
	bouncer.Stderr = &log
	must(bouncer.Start())
	t.Cleanup(func() {
		_ = bouncer.Process.Kill() // It may have ended already.
		_ = bouncer.Wait()
		if t.Failed() {
			t.Logf("PgBouncer's log:\n%s", log.String())
		}
	})

	url := fmt.Sprintf("postgres://quorate@127.0.0.1:%d/quorate?sslmode=disable", port)
	testenv.Eventually(t, "PgBouncer answers", func() bool {
		conn, err := pgx.Connect(context.Background(), url)
		return err == nil && conn.Close(context.Background()) == nil
	})
	return url
}
