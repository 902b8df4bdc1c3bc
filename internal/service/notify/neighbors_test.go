package notify_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestAWebhooksErrorShowsACustomerNoPrivateAddress(t *testing.T) {
	t.Parallel()
	acme := testenv.Start(t, storetest.SQLite(t)).Space("acme")
	hook := addWebhook(t, acme, vars{"url": strings.Replace(receive(t, nil).url, "127.0.0.1", "localhost", 1)})
	acme.Group("leads")
	equal(t, "error", hook.tried(1).Text("lastError"), "refused to connect to a loopback, private or other non-public address; give the webhook a public one")
}

func TestAWrongPasswordPausesTheMailOfEverySpace(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the test's certificate is trusted through SSL_CERT_FILE")
	}
	m, db := serveMail(t, startTLS), storetest.SQLite(t)
	s := testenv.Start(t, db, mailThrough("smtp://me:wrong@"+m.address))
	newCast(s.Space("acme")).olga.CreateTask("review")
	m.logins.await(t, 1)
	newCast(&s.Endpoint).olga.CreateTask("review")
	testenv.Eventually(t, "the default space's mail is paused", func() bool {
		return count(t, db, "SELECT count(*) FROM channels WHERE paused_until > 0") > 0
	})
	equal(t, "no more than one sign-in for each connection", len(m.logins.all()) <= 2, true)
	s.Stop()

	testenv.Start(t, db, mailThrough("smtp://me:right@"+m.address)).Advance(10 * time.Minute)
	m.await(t, 4)
}

func TestAStalledSpaceHoldsUpNoOthersDeliveries(t *testing.T) {
	t.Parallel()
	m, db := serveMail(t, plain), storetest.Postgres(t)
	s := testenv.Start(t, db, mailThrough("smtp://"+m.address))
	c, rc := newCast(&s.Endpoint), receive(t, nil)
	addWebhook(t, &s.Endpoint, onCreation(rc.url))
	m.busy.Store(true)
	newCast(s.Space("acme")).olga.CreateTask("review")

	conn, err := pgx.Connect(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	var schema string
	if err := conn.QueryRow(t.Context(), "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'quorate_acme%'").Scan(&schema); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the space's mails wait for a retry", func() bool {
		return count(t, db, "SELECT count(*) FROM "+schema+".deliveries WHERE attempts > 0") == 2
	})
	if _, err := conn.Exec(t.Context(), "BEGIN; LOCK TABLE "+schema+".events"); err != nil {
		t.Fatal(err)
	}
	s.Advance(time.Minute)
	waiting := func() int {
		return count(t, db, "SELECT coalesce(min(pid), 0) FROM pg_locks WHERE NOT granted AND relation = '"+schema+".events'::regclass")
	}
	testenv.Eventually(t, "the retry stalls", func() bool { return waiting() != 0 })
	stalled := waiting()

	m.busy.Store(false)
	c.olga.CreateTask("review")
	m.await(t, 2)
	rc.await(t, 1)
	equal(t, "the read that stalled is still waiting", waiting(), stalled)
}
