package compat

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store"
	"github.com/quorate/quorate/store/storetest"
)

var release = flag.String("record", "", "write the fixtures of this `version`")

const (
	viewerQuery = `{ viewer { id name kind email attributes admin groups identity { issuer subject } tokens { id scopes } delegations { id until } } inbox { nodes { id } } tasks { nodes { id } } }`
	taskQuery   = `{ tasks(first: 20) { nodes { id cursor ref title body data revision outcome overridden createdAt closedAt author { id } workflow { name version }
		waitingOn { id } seats { id role holder } quorum { status gates { to met rules { have need } } }
		entries(first: 10) { nodes { id step cause deadline markers { name state epoch result } } }
		decisions(first: 10) { nodes { id verdict note answers decider { id } onBehalfOf { id } supersededBy } } } } }`
	adminQuery = `{ cursor space { name } calendars { name version zone closures { from until reason } } workflows { nodes { id source archived } }
		groups { nodes { name members { nodes { id } } } } events(first: 200) { nodes { type hash } }
		webhooks { id url types deliveries { nodes { id state attempts lastStatus } } } }`
)

func TestRecord(t *testing.T) {
	if *release == "" {
		t.Skip("this writes fixtures, given -record VERSION")
	}
	dir := filepath.Join("testdata", *release)
	check(t, os.Mkdir(dir, 0o755)) // It fails if that release is recorded already.
	write := func(name string, content []byte) { check(t, os.WriteFile(filepath.Join(dir, name), content, 0o644)) }
	write("schema.graphqls", must(os.ReadFile("../schema.graphqls")))
	write("migrations.sha256", []byte(strings.Join(migrationSums(), "")))
	write(exportsFile, []byte(strings.Join(exports(t), "")))
	for _, db := range []string{storetest.SQLite(t), storetest.Postgres(t)} {
		r := &recording{Tokens: map[string]string{}, Outcomes: map[string]string{}}
		r.fill(t, db)
		r.recordAnswers(t, db)
		write(kindOf(db)+".json", append(must(json.MarshalIndent(r, "", " ")), '\n'))
		write(kindOf(db)+".sql", dump(t, db))
		for _, file := range must(filepath.Glob(db + ".spaces/*.db")) {
			write(spaceDumpPrefix+strings.TrimSuffix(filepath.Base(file), ".db")+".sql", dump(t, file))
		}
	}
}

// recordAnswers records answers from a server without background work, so that some of it stays pending.
func (r *recording) recordAnswers(t *testing.T, db string) {
	s := testenv.Start(t, db, noBackground)
	defer s.Stop()
	leaveWorkPending(s)
	for _, space := range r.withSpaces() {
		space.ask(t, s)
	}
}

func (r *recording) ask(t *testing.T, s *testenv.Server) {
	r.At = time.Now().UTC()
	r.Answers = []answer{{As: "root", Query: taskQuery}, {As: "root", Query: adminQuery}}
	for _, actor := range slices.Sorted(maps.Keys(r.Tokens)) {
		r.Answers = append(r.Answers, answer{As: actor, Query: viewerQuery})
	}
	for i, a := range r.Answers {
		response := s.Client(r.Tokens[a.As]).Try(a.Query, nil)
		if refused := response.Code() != ""; refused != (a.As == "revoked") {
			t.Fatalf("%s got %v for %s", a.As, response.Errors, a.Query)
		}
		r.Answers[i] = answer{a.As, strings.Join(strings.Fields(a.Query), " "), response.Code(), json.RawMessage(response.Data.String())}
	}
}

// psqlOnly matches the lines of a dump that are for psql or for one version of the server.
var psqlOnly = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*;|)\n`)

func dump(t *testing.T, db string) []byte {
	if store.IsPostgres(db) {
		return psqlOnly.ReplaceAll(must(exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", db).Output()), nil)
	}
	conn := connect(db)
	defer conn.Close()
	statements := column(t, conn, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%' ORDER BY rowid")
	for _, table := range tables(t, conn) {
		values := column(t, conn, fmt.Sprintf(`SELECT 'quote("' || name || '")' FROM pragma_table_info('%s')`, table))
		inserts := fmt.Sprintf("SELECT 'INSERT INTO %[1]s VALUES (' || concat_ws(', ', %[2]s) || ')' FROM %[1]s", table, strings.Join(values, ", "))
		statements = append(statements, column(t, conn, inserts)...)
	}
	return []byte("BEGIN;\n" + strings.Join(statements, ";\n") + ";\nCOMMIT;\n")
}
