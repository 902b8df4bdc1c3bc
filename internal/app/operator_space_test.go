package app_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/client/cli/verifycmd"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store"
	"github.com/quorate/quorate/store/storetest"
)

const expiringWorkflow = `
name: pay
steps:
  - name: review
    seats: {approver: [ana]}
    gates: [{to: paid, need: [{role: approver, approvals: 1}]}]
    timers: [{after: 1h, to: late}]
  - {name: paid, outcome: approved}
  - {name: late, outcome: expired}
`

// operate runs one of the operator's commands, and returns what it printed, or its error.
func operate(args ...string) string {
	root := &cobra.Command{Use: "quorate"}
	root.AddCommand(app.OperatorCommands()...)
	return runCommand(root, "", args...)
}

// customer is a space with an approved task, and an open one that expires in an hour.
type customer struct {
	name           string
	admin, ana     *testenv.Client
	approved, open string
	receipt, hash  string // The hash is that of the approved task's closing.
}

func newCustomer(s *testenv.Server, name string) customer {
	space := &s.Endpoint
	if name != "default" {
		space = s.Space(name)
	}
	c := customer{name: name, admin: space.Admin(), ana: space.Actor("ana")}
	space.Workflow(expiringWorkflow)
	c.approved, c.open = c.ana.Decide(c.admin.CreateTask("pay"), "APPROVE").Text("id"), c.admin.CreateTask("pay").Text("id")
	c.receipt = c.admin.Task(c.approved, "receipt").Text("receipt")
	c.hash = c.admin.Do(`{events(filter: {types: [TASK_CLOSED]}) {nodes {hash}}}`, nil).Text("events.nodes.0.hash")
	return c
}

func spaceKeysFile(t *testing.T, s *testenv.Server, space string) string {
	_, keys := get(http.DefaultClient, s.URL()+"/.well-known/jwks.json?space="+space, "")
	return writeFile(t, "jwks.json", []byte(keys))
}

func spacesOf(s *testenv.Server) string {
	return strings.Join(s.Admin().Do("{spaces {nodes {name}}}", nil).Texts("spaces.nodes", "name"), " ")
}

// expectWhole checks the customers of a server on a backup or a copy. It moves that server's clock.
func expectWhole(t *testing.T, s *testenv.Server, db string, customers ...customer) {
	t.Helper()
	s.Advance(2 * time.Hour)
	for _, c := range customers {
		// This reads the table, because a request would open the space.
		testenv.Eventually(t, "a timer has fired in "+c.name, func() bool {
			return len(column(t, db, c.name, "SELECT 1 FROM %s WHERE due_at > 0", "tasks")) == 0
		})
		expectPart(t, operate("audit", "verify", "--db", db, "--space", c.name, "--hash", c.hash), "The log is intact")
		ana := c.ana.On(&s.Endpoint)
		expectText(t, "the open task of "+c.name, ana.Task(c.open, "outcome").Text("outcome"), "EXPIRED")
		expectText(t, "the receipt of "+c.name, ana.Task(c.approved, "receipt").Text("receipt"), c.receipt)
		expectPart(t, runCommand(verifycmd.Verify(), "", c.receipt, "--space", c.name, "--keys", spaceKeysFile(t, s, c.name)), "Verified")
	}
}

// column runs a statement on a table of one space, whose name takes the place of %s, and returns the first column.
func column(t *testing.T, db, space, statement, table string) (values []string) {
	t.Helper()
	driver := "pgx"
	switch {
	case !store.IsPostgres(db):
		if space != "default" {
			db = spaceFile(db, space)
		}
		driver, db = "sqlite", "file:"+db+"?_pragma=busy_timeout(5000)"
	case space != "default":
		table = column(t, db, "default", "SELECT nspname FROM %s WHERE starts_with(nspname, 'quorate_"+space+"_')", "pg_namespace")[0] + "." + table
	}
	pool := must(sql.Open(driver, db))
	defer pool.Close()
	rows := must(pool.QueryContext(t.Context(), fmt.Sprintf(statement, table)))
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return values
}

func spaceFile(db, space string) string {
	return must(filepath.Glob(db + ".spaces/" + space + "_*.db"))[0]
}

// hide takes a file away until the result is called.
func hide(t *testing.T, path string) (restore func()) {
	rename := func(from, to string) {
		if err := os.Rename(from, to); err != nil {
			t.Fatal(err)
		}
	}
	rename(path, path+".hidden")
	return func() { rename(path+".hidden", path) }
}

func TestABackupRestoresEverySpaceOrOne(t *testing.T) {
	t.Parallel()
	db, folder := storetest.SQLite(t), t.TempDir()
	s := testenv.Start(t, db)
	own, acme, zeta := newCustomer(s, "default"), newCustomer(s, "acme"), newCustomer(s, "zeta")
	for space, c := range map[string]struct {
		listed    string
		customers []customer
	}{
		"":        {"acme default zeta", []customer{own, acme, zeta}},
		"default": {"default", []customer{own}},
		"acme":    {"acme default", []customer{acme}},
	} {
		backup := filepath.Join(folder, "of-"+space+".db")
		args := []string{"backup", "--db", db, backup}
		if space != "" {
			args = append(args, "--space", space)
		}
		expectPart(t, operate(args...), "Wrote "+backup)
		restored := testenv.Start(t, backup)
		expectText(t, "the spaces of "+backup, spacesOf(restored), c.listed)
		expectWhole(t, restored, backup, c.customers...)
		if space == "acme" && !restored.Admin().Task(own.open, "id").Null("") {
			t.Error("the backup of one space has a task of the default space")
		}
		restored.Stop()
	}

	s.Stop()
	hide(t, spaceFile(db, "zeta"))
	empty := t.TempDir()
	expectPart(t, operate("backup", "--db", db, filepath.Join(empty, "backup.db")), "error: cannot write the backup: space zeta: ")
	if left := must(os.ReadDir(empty)); len(left) > 0 {
		t.Errorf("a failed backup left %v", left)
	}
}

func TestACopyMovesEverySpaceOrNone(t *testing.T) {
	t.Parallel()
	db, target := storetest.SQLite(t), storetest.Postgres(t)
	s := testenv.Start(t, db)
	own, acme, zeta := newCustomer(s, "default"), newCustomer(s, "acme"), newCustomer(s, "zeta")
	s.Stop()
	expectNothingCopied := func() {
		t.Helper()
		schemas := column(t, target, "default", "SELECT nspname FROM %s WHERE nspname ~ 'acme|zeta'", "pg_namespace")
		expectText(t, "the schemas and events left", fmt.Sprint(schemas, column(t, target, "default", "SELECT count(*) FROM %s", "events")), "[] [0]")
	}

	restore := hide(t, spaceFile(db, "zeta"))
	expectPart(t, operate("copy", "--from", db, "--to", target), "error: space zeta: ")
	expectNothingCopied()
	restore()

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := store.Copy(ctx, db, target, func(table string, _ int64) {
		if table == "acme/tasks" {
			interrupt()
		}
	})
	if err == nil {
		t.Fatal("an interrupted copy succeeded")
	}
	expectNothingCopied()

	expectPart(t, operate("copy", "--from", db, "--to", target), "2  zeta/tasks\n")
	expectPart(t, operate("copy", "--from", db, "--to", target), "error: the target is not empty")
	moved := testenv.Start(t, target)
	expectText(t, "the spaces", spacesOf(moved), "acme default zeta")
	expectWhole(t, moved, target, own, acme, zeta)
}

func TestOneSpaceIsCopiedIntoADatabaseInUse(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	source := testenv.Start(t, db)
	acme := newCustomer(source, "acme")
	source.Space("zeta")
	source.Stop()
	storetest.Each(t, func(t *testing.T, target string) {
		s := testenv.Start(t, target)
		args := []string{"copy", "--from", db, "--to", target, "--space", "acme"}
		expectPart(t, operate(args...), "Copied only the space acme.")
		expectPart(t, operate(args...), `error: the target already has a space named "acme"`)
		expectWhole(t, s, target, acme)
		expectText(t, "the spaces", spacesOf(s), "acme default")
	})
}

func TestAnAuditNamesTheSpaceWithTheFault(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		s := testenv.Start(t, db)
		own, acme := newCustomer(s, "default"), newCustomer(s, "acme")
		s.Space("zeta")
		audit := func(args ...string) string {
			return operate(append([]string{"audit", "verify", "--db", db}, args...)...)
		}
		expectText(t, "the intact logs", fmt.Sprint(strings.Count(audit("--hash", own.hash), ": The log is intact")), "3")
		expectPart(t, audit("--hash", acme.hash), "error: in the space default, the chains are intact, but no event has the hash")
		expectPart(t, audit("--hash", own.hash, "--space", "acme"), "error: in the space acme, the chains are intact, but no event has the hash")

		column(t, db, "acme", "UPDATE %s SET record = record || ' ' WHERE cursor = 2", "events")
		expectPart(t, audit(), "error: in the space acme, event 2 ")
		expectPart(t, audit("--space", "zeta"), "zeta: The log is intact")
		expectPart(t, audit("--space", "default"), "The log is intact")
		expectPart(t, must(store.Audit(t.Context(), db, nil)).Fault, "in the space acme, event 2 ")
		column(t, db, "zeta", "DELETE FROM %s WHERE cursor = 1", "events")
		expectPart(t, audit(), "error: 2 spaces failed; in the space acme, event 2 ")
	})
}

func TestAToolsChangeGivesARestingSpaceWork(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		server := must(store.Open(t.Context(), db, store.Options{}))
		defer server.Close()
		spaces := must(server.Spaces(nil))
		defer spaces.Close()
		if _, _, err := spaces.Create(t.Context(), approval.As(approval.AdminID), approval.BeginSpace{Name: "acme"}); err != nil {
			t.Fatal(err)
		}
		due := func() string { return fmt.Sprint(len(must(spaces.Due(t.Context(), "")))) }
		expectText(t, "spaces with work at first", due(), "0")
		expectPart(t, operate("keys", "add", "--db", db, "--space", "acme"), "waiting")
		expectText(t, "spaces with work after the change", due(), "1")
	})
}

func TestToolsReachASpaceInAnotherDatabase(t *testing.T) {
	t.Parallel()
	db, eu := storetest.Postgres(t), "eu="+storetest.Postgres(t)
	s := testenv.Start(t, db, func(c *app.Config) { c.SpaceDBs = []string{eu} })
	s.Space("acme", testenv.Vars{"database": "eu"})
	expectPart(t, operate("audit", "verify", "--db", db), `error: in the space acme, the log cannot be read: the space acme is in the database "eu"; give --space-db eu=URL`)
	expectPart(t, operate("audit", "verify", "--db", db, "--space-db", eu), "acme: The log is intact")
	token := strings.TrimSpace(operate("admin-token", "--db", db, "--space-db", eu, "--space", "acme"))
	expectText(t, "the token's space", s.Client(token).Do("{space {name}}", nil).Text("space.name"), "acme")
}

func TestKeysTokensAndReceiptsBelongToOneSpace(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		s := testenv.Start(t, db)
		own, acme := newCustomer(s, "default"), newCustomer(s, "acme")
		ownKeys, acmeKeys := keysFile(t, s), spaceKeysFile(t, s, "acme")
		verify := func(receipt, keys string, more ...string) string {
			return runCommand(verifycmd.Verify(), "", append(more, receipt, "--keys", keys)...)
		}
		expectPart(t, verify(acme.receipt, acmeKeys, "--space", "ACME"), "Verified: task "+acme.approved+" of the space acme ")
		expectPart(t, verify(acme.receipt, acmeKeys), `error: the receipt is from the space "acme", not "default"`)
		expectPart(t, verify(acme.receipt, acmeKeys, "--space", "zeta"), `error: the receipt is from the space "acme", not "zeta"`)
		expectPart(t, verify(own.receipt, ownKeys, "--space", "acme"), `error: the receipt is from the space "default", not "acme"`)
		expectPart(t, verify(acme.receipt, ownKeys, "--space", "acme"), "is not among the keys")
		expectPart(t, verify(acme.receipt, acmeKeys, "--space", ""), "error: --space is empty")

		admin := s.Client(strings.TrimSpace(operate("admin-token", "--db", db, "--space", " Acme ")))
		expectPart(t, operate("keys", "rotate", "--db", db, "--space", "acme"), "verifies")
		signedAgain := admin.Task(acme.approved, "receipt").Text("receipt")
		expectPart(t, verify(signedAgain, acmeKeys, "--space", "acme"), "is not among the keys")
		expectPart(t, verify(signedAgain, spaceKeysFile(t, s, "acme"), "--space", "acme"), "Verified")
		expectText(t, "the default space's receipt", own.admin.Task(own.approved, "receipt").Text("receipt"), own.receipt)
	})
}

func TestToolsRefuseAnUnknownSpace(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		testenv.Start(t, db).Stop()
		folder := t.TempDir()
		tools := [][]string{{"audit", "verify", "--db", db}, {"keys", "rotate", "--db", db}, {"admin-token", "--db", db}}
		if !store.IsPostgres(db) {
			file := filepath.Join(folder, "new.db")
			tools = append(tools, []string{"backup", "--db", db, file}, []string{"copy", "--from", db, "--to", file})
		}
		for _, tool := range tools {
			for space, want := range map[string]string{"nobody": `the database has no space named "nobody"`, " ": "give a space's name", "../up": "invalid argument"} {
				expectPart(t, operate(append(tool, "--space", space)...), want)
			}
		}
		if left := must(os.ReadDir(folder)); len(left) > 0 {
			t.Errorf("the tools left %v", left)
		}
	})
}
