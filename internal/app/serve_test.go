package app_test

import (
	"bytes"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

type vars = testenv.Vars

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

var secrets = regexp.MustCompile(`qrt_\w+`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// get fetches a page. If host is not empty, it is sent as the Host header.
func get(client *http.Client, url, host string) (status int, body string) {
	request := must(http.NewRequest(http.MethodGet, url, nil))
	request.Host = host
	reply, err := client.Do(request)
	if err != nil {
		panic(err)
	}
	defer reply.Body.Close()
	return reply.StatusCode, string(must(io.ReadAll(reply.Body)))
}

func TestBadStartEndsWithOneLineThatNamesTheCause(t *testing.T) {
	t.Parallel()
	busy := storetest.SQLite(t)
	running := strings.TrimPrefix(testenv.Start(t, busy).URL(), "http://")
	notes := writeFile(t, "notes.txt", bytes.Repeat([]byte("not a database\n"), 500))

	// This listener acts as an unreachable database: it closes every connection at once.
	unreachable := must(net.Listen("tcp", "127.0.0.1:0"))
	defer unreachable.Close()
	go func() {
		for conn, err := unreachable.Accept(); err == nil; conn, err = unreachable.Accept() {
			_ = conn.Close()
		}
	}()

	for name, c := range map[string]struct{ args, env, want string }{
		"an unknown flag":          {args: "--lisen :0", want: "--lisen"},
		"a stray argument":         {args: "extra", want: "extra"},
		"an address without port":  {args: "--listen 8080", want: "HOST:PORT"},
		"a port in use":            {args: "--listen " + running, want: running + " is in use"},
		"a negative rate limit":    {args: "--rate-limit -1", want: "--rate-limit"},
		"a rate limit in words":    {env: "QUORATE_RATE_LIMIT=many", want: "QUORATE_RATE_LIMIT"},
		"an unknown log level":     {args: "--log-level loud", want: "--log-level"},
		"an unknown log format":    {args: "--log-format xml", want: "--log-format"},
		"an origin without scheme": {args: "--allow-origin app.example.com", want: "--allow-origin"},
		"an origin with a path":    {args: "--allow-origin https://example.com/app", want: "--allow-origin"},
		"a certificate alone":      {args: "--tls-cert cert.pem", want: "--tls-key"},
		"an invalid certificate":   {args: "--tls-cert " + notes + " --tls-key " + notes, want: "PEM"},
		"a short admin token":      {env: "QUORATE_ADMIN_TOKEN=hunter2", want: "at least 16"},
		"a file that is not a DB":  {args: "--db " + notes, want: "notes.txt"},
		"a missing folder":         {args: "--db missing/quorate.db", want: "missing"},
		"a file in use":            {args: "--db " + busy, want: "another"},
		"an unreachable database":  {args: "--db postgres://me:hunter2@" + unreachable.Addr().String() + "/quorate", want: "PostgreSQL"},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := testenv.Command(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, strings.Fields(c.args)...)...)
			cmd.Env = append(cmd.Env, strings.Fields(c.env)...)
			var out bytes.Buffer
			cmd.Stdout, cmd.Stderr = &out, &out
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			defer time.AfterFunc(testenv.Patience, func() { _ = cmd.Process.Kill() }).Stop()
			_ = cmd.Wait()
			if line := out.String(); cmd.ProcessState.ExitCode() != 1 || strings.Count(line, "\n") != 1 || !strings.Contains(line, c.want) || strings.Contains(line, "hunter2") {
				t.Errorf("want status 1 and one line naming %q, got %v and:\n%s", c.want, cmd.ProcessState, line)
			}
			if left := must(os.ReadDir(cmd.Dir)); len(left) > 0 {
				t.Errorf("the failed start left %v behind", left)
			}
		})
	}
	if content := must(os.ReadFile(notes)); !bytes.Equal(content, bytes.Repeat([]byte("not a database\n"), 500)) {
		t.Error("the file that is not a database was altered")
	}
}

func TestFirstTokenIsPrintedOnceAndNeverLogged(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		p := testenv.SpawnWith(t, []string{"QUORATE_DB=" + db}, "--log-level", "debug", "--log-format", "json")
		testenv.Eventually(t, "a token is printed", func() bool { return secrets.MatchString(p.Log()) })
		admin := p.Client(secrets.FindString(p.Log()))
		p.Restart()
		admin.Mutate("createToken", vars{}, "secret")
		p.Admin().Refused("UNAUTHENTICATED", "{cursor}", nil)
		p.Terminate()

		log := p.Log()
		if n := len(secrets.FindAllString(log, -1)); n != 1 || strings.Contains(log, testenv.AdminToken) {
			t.Errorf("want one secret in the output, got %d:\n%s", n, log)
		}
		var statuses []int
		for line := range strings.Lines(log) {
			var record struct {
				Msg, Request string
				Status       int
			}
			if json.Unmarshal([]byte(line), &record) == nil && record.Msg == "request" && record.Request != "" {
				statuses = append(statuses, record.Status)
			}
		}
		if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 401}) {
			t.Errorf("want two requests logged with their ids, got %v in:\n%s", statuses, log)
		}
	})
}

func TestSigtermAnswersWhatItAcceptedAndTellsStreamsToResume(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		p := testenv.Spawn(t, db)
		p.Sample("three-approvers")
		admin := p.Admin()
		task := admin.CreateTask("three-approvers")
		stream := admin.Subscribe(`subscription($id: ID!) {taskChanged(id: $id) {id}}`, vars{"id": task.Text("id")})
		stream.Next()

		var acknowledged atomic.Int64
		var callers sync.WaitGroup
		callers.Go(func() {
			_, _ = admin.Send(`query($id: ID!) {waitForTask(id: $id, timeoutSeconds: 300) {id}}`, vars{"id": task.Text("id")})
		})
		for range 8 {
			callers.Go(func() {
				for {
					response, err := admin.Send(testenv.Mutation("createTask", "changed"), vars{"input": vars{"workflow": "three-approvers", "title": "Load"}})
					if err != nil || response.Code() != "" {
						return
					}
					acknowledged.Add(1)
				}
			})
		}
		testenv.Eventually(t, "commands are flowing", func() bool { return acknowledged.Load() > 40 })
		if status := p.Terminate(); status != 0 || strings.Contains(p.Log(), "aborting requests") {
			t.Errorf("exit status %d", status)
		}
		callers.Wait()
		if _, err := stream.Receive(); !websocket.IsCloseError(err, websocket.CloseGoingAway, websocket.CloseServiceRestart) {
			t.Errorf("the stream ended with %v", err)
		}

		p.Restart()
		if stored := admin.Do(`{tasks(filter: {search: "Load"}) {totalCount}}`, nil).Int("tasks.totalCount"); stored != int(acknowledged.Load()) {
			t.Errorf("%d tasks were acknowledged and %d are stored", acknowledged.Load(), stored)
		}
	})
}

// A program that can run templates keeps every exported method of every type,
// which adds several megabytes. One new import is enough to cause that.
func TestTheLinkerCanRemoveUnusedMethods(t *testing.T) {
	t.Parallel()
	program := must(os.ReadFile(testenv.Binary(t)))
	for function, want := range map[string]bool{"net/http.(*conn).serve": true, "text/template.(*state).evalField": false} {
		if bytes.Contains(program, []byte(function)) != want {
			t.Errorf("%s is linked: want %v; `go build -ldflags=-dumpdep` shows what uses it", function, want)
		}
	}
}

func TestEveryRouteIsServedOverTLS(t *testing.T) {
	t.Parallel()
	// httptest has a certificate for loopback, and a client that trusts it.
	tlsServer := httptest.NewTLSServer(http.NotFoundHandler())
	defer tlsServer.Close()
	pair := tlsServer.TLS.Certificates[0]
	s := testenv.Start(t, storetest.SQLite(t), func(c *app.Config) {
		c.TLSCert = writeFile(t, "cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}))
		c.TLSKey = writeFile(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}))
	})
	if !strings.HasPrefix(s.URL(), "https://") {
		t.Fatalf("serving on %s", s.URL())
	}
	for path, want := range map[string]string{
		"/healthz": "ok", "/readyz": "ok", "/config.json": `"demo":null`, "/": "<html", "/tasks/1": "<html", "/playground": "graphiql",
		"/graphql?query=%7B__typename%7D": `"Query"`,
	} {
		if status, body := get(tlsServer.Client(), s.URL()+path, ""); status != http.StatusOK || !strings.Contains(body, want) {
			t.Errorf("%s: got %d and %.200s", path, status, body)
		}
	}
}

func TestDemoHasAReleaseThatThreePeopleCanApprove(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	p := testenv.SpawnWith(t, []string{"TMPDIR=" + temp}, "demo")
	var config testenv.Value
	_, body := get(http.DefaultClient, p.URL()+"/config.json", "")
	if err := json.Unmarshal([]byte(body), &config); err != nil {
		t.Fatal(err)
	}
	people := map[string]*testenv.Client{}
	for _, login := range config.List("demo") {
		people[login.Text("id")] = p.Client(login.Text("token"))
		testenv.Eventually(t, "the token is printed", func() bool { return strings.Contains(p.Log(), login.Text("token")) })
	}
	if _, body := get(http.DefaultClient, p.URL()+"/config.json", "rebound.example"); secrets.MatchString(body) {
		t.Errorf("tokens were served under another site's name: %s", body)
	}

	testenv.Eventually(t, "the second space's token is printed", func() bool { return strings.Contains(p.Log(), "Its admin signs in with ") })
	words := strings.Fields(strings.SplitAfter(p.Log(), "Its admin signs in with ")[1])
	expectText(t, "the second space", p.Client(words[0]).Do("{space {name}}", nil).Text("space.name"), "acme")

	if all := people["mia"].Do("{workflows {nodes {name}}}", nil); len(all.List("workflows.nodes")) != 8 {
		t.Errorf("want eight workflows, got %v", all)
	}
	testenv.Eventually(t, "only the leaver's task is stuck", func() bool {
		stuck := people["mia"].Do("{tasks(filter: {quorum: STUCK}) {totalCount nodes {author {id}}}}", nil)
		return stuck.Int("tasks.totalCount") == 1 && stuck.Text("tasks.nodes.0.author.id") == "hana"
	})
	task := people["ana"].Do(`{inbox(filter: {search: "checkout 2.4.0"}) {nodes {entry {id}}}}`, nil).Get("inbox.nodes.0")
	people["ana"].Decide(task, "APPROVE")
	people["cy"].Decide(task, "APPROVE")
	if moved := people["bob"].Decide(task, "APPROVE"); moved.Text("entry.markers.0.state") != "READY" {
		t.Errorf("want a deploy job that is ready, got %v", moved)
	}
	if status, left := p.Terminate(), must(os.ReadDir(temp)); status != 0 || len(left) > 0 {
		t.Errorf("the demo ended with status %d and left %v behind", status, left)
	}
}
