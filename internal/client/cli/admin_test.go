package cli

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestApplyReadsAnyEncodingAndLocatesProblems(t *testing.T) {
	r := newFixture(t)
	fromWindows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(releaseWorkflow, "\n", "\r\n"))
	r.feed(fromWindows, "admin", "workflow", "apply", "-").exits(0).prints("unchanged at version 1")
	r.feed(strings.Replace(releaseWorkflow, "on_submit: review", "on_submit: nowhere", 1), "admin", "workflow", "apply", "-").exits(1).says("-:9:30: error: ")
	r.feed(strings.Replace(releaseWorkflow, "group:ops", "group:nobody", 1), "admin", "workflow", "apply", "-").exits(0).says("warning: ").prints("version 2")
	r.feed(releaseWorkflow, "ana", "workflow", "apply", "-").exits(1).says("FORBIDDEN")
	equal(t, r.ok("ana", "workflow", "show", "release", "--version", "1"), strings.TrimSpace(releaseWorkflow))
	contains(t, r.ok("ana", "workflow", "list"), "release   2")
}

func TestSavingAnActorChangesOnlyWhatIsGiven(t *testing.T) {
	r := newFixture(t)
	r.ok("admin", "actor", "save", "ana", "--name", "Ana", "--email", "ana@example.com", "--auditor", "--attributes", `{"manager": "bob"}`)
	r.ok("admin", "actor", "save", "ana", "--kind", "agent")
	contains(t, r.ok("ana", "whoami"), "Ana", "ana@example.com", "agent", "active, auditor", `"manager": "bob"`, "ops")
	contains(t, r.ok("ci", "actor", "list"), "ana", "bob")
	r.start("admin", "actor", "save", "ana", "--kind", "robot").exits(1).says("choose from human, agent, service")
	r.start("admin", "actor", "show", "nobody").exits(1).says("no actor")
}

func TestEditingAGroupKeepsItsOtherMembers(t *testing.T) {
	r := newFixture(t)
	r.ok("admin", "group", "add", "alpha", "ci")
	r.ok("admin", "group", "set", "zulu")
	r.ok("admin", "group", "add", "OPS", "CI", "ana")
	r.ok("admin", "group", "add", "group:ops", "ana")
	r.ok("admin", "group", "remove", "ops", "Bob")
	r.start("admin", "group", "remove", "ops", "ana", "bbo").exits(1).says(`no actor "bbo"`)
	r.start("admin", "group", "remove", "opps", "ana").exits(1).says(`no group "opps"`)
	equal(t, r.ok("ana", "group", "show", "ops", "--json"), `["ana","ci"]`)
	equal(t, r.ok("ana", "group", "show", "alpha", "--json"), `["ci"]`)
	equal(t, r.ok("ana", "group", "show", "zulu", "--json"), `[]`)
	contains(t, r.ok("ana", "group", "list", "--json"), `{"name":"ops","size":2}`)
	r.start("ana", "group", "show", "nobody").exits(1).says("no group")
	r.start("admin", "group", "delete", "ops").exits(1).says("still has members")
	r.ok("admin", "group", "delete", "zulu")
	r.start("ana", "group", "show", "zulu").exits(1).says("no group")
}

func TestATokenThatWasShortenedSaysWhenItExpires(t *testing.T) {
	r := newFixture(t)
	hour := strings.TrimSpace(r.ok("admin", "token", "create", "ana", "--expires", "1h"))
	r.start("ana", "token", "create", "--expires", "30d", "--token", hour).exits(0).says("It expires at")
}

func TestATokenIsScopedListedAndRevoked(t *testing.T) {
	r := newFixture(t)
	var made struct {
		Secret string
		Token  api.Token
	}
	decode(t, r.ok("ana", "token", "create", "--scope", "request", "--expires", "2d", "--label", "laptop", "--json"), &made)
	r.tokens["laptop"] = made.Secret
	r.start("laptop", "approve", r.ok("ci", "ask", "release", "--title", "Ship")).exits(1).says("FORBIDDEN")
	contains(t, r.ok("ana", "token", "list"), made.Token.Id, "read, request", localTime(*made.Token.ExpiresAt), "laptop")
	r.start("ana", "token", "revoke", made.Secret).exits(1).says("no token was revoked")
	r.ok("ana", "token", "revoke", made.Token.Id)
	r.start("laptop", "whoami").exits(1).says("UNAUTHENTICATED")
}

func TestAWebhookIsAddedChangedRedeliveredAndDeleted(t *testing.T) {
	t.Parallel()
	r := fixtureFor(t, testenv.Start(t, storetest.SQLite(t), func(config *app.Config) { config.Notify.AllowPrivate = true }))
	received := make(chan struct{}, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received <- struct{}{} }))
	defer receiver.Close()
	var added struct {
		Secret  string
		Webhook api.Webhook
	}
	decode(t, r.ok("admin", "webhook", "add", receiver.URL, "--type", "task_created", "--json"), &added)
	contains(t, added.Secret, "whsec_")
	id := added.Webhook.Id
	r.ok("admin", "webhook", "update", id, "--workflow", "release")
	contains(t, r.ok("admin", "webhook", "list"), id, "true", "release", "task_created", receiver.URL)
	contains(t, r.ok("admin", "webhook", "update", id, "--workflow", "", "--json"), `"workflow":null`, "TASK_CREATED")

	r.ok("ci", "ask", "release", "--title", "Ship")
	var deliveries []api.Delivery
	testenv.Eventually(t, "a delivery", func() bool {
		decode(t, r.ok("admin", "webhook", "deliveries", id, "--state", "delivered", "--json"), &deliveries)
		return len(deliveries) == 1
	})
	contains(t, r.ok("admin", "webhook", "deliveries", id), "task_created", api.Value(deliveries[0].TaskId))
	rotated := r.ok("admin", "webhook", "rotate-secret", id)
	contains(t, rotated, "whsec_")
	equal(t, rotated == added.Secret, false)
	r.start("admin", "webhook", "rotate-secret", "none").exits(1).says("there is no webhook")
	r.ok("admin", "webhook", "redeliver", deliveries[0].Id)
	testenv.Eventually(t, "the second delivery", func() bool { return len(received) == 2 })
	contains(t, r.ok("admin", "webhook", "update", id, "--format", "teams", "--json"), "TEAMS")
	r.ok("admin", "webhook", "delete", id)
	equal(t, r.ok("admin", "webhook", "list", "--json"), "[]")
}

func TestAnIdentityIsBoundToOneActorAtATime(t *testing.T) {
	r := newFixture(t)
	r.ok("admin", "actor", "bind", "ana", "https://id.example", "1")
	r.start("admin", "actor", "bind", "bob", "https://id.example", "1").exits(1).says(`bound to "ana"`)
	r.ok("admin", "actor", "unbind", "ana")
	r.ok("admin", "actor", "bind", "bob", "https://id.example", "1")
}

func TestAWebhooksPasswordIsPrintedOnlyOnRequest(t *testing.T) {
	r := newFixture(t)
	const address, masked = "http://ana:hush@127.0.0.1:9/in", "http://ana:********@127.0.0.1:9/in"
	var added struct{ Webhook api.Webhook }
	decode(t, r.ok("admin", "webhook", "add", address, "--enabled=false", "--json"), &added)
	equal(t, added.Webhook.Url, masked)
	id := added.Webhook.Id
	for _, args := range [][]string{{"list"}, {"list", "--json"}, {"rotate-secret", id, "--json"}, {"update", id, "--to", masked + "2", "--json"}} {
		contains(t, r.ok("admin", append([]string{"webhook"}, args...)...), masked)
	}
	contains(t, r.ok("admin", "webhook", "list", "--reveal"), address+"2", "untried")
	r.start("admin", "webhook", "add", masked).exits(1).says("write the secret itself")
}

func TestTakingAwayYourOwnAccessWarns(t *testing.T) {
	r := newFixture(t)
	r.ok("admin", "actor", "save", "ana", "--admin")
	r.ok("admin", "actor", "save", "bob", "--admin")
	r.ok("admin", "actor", "bind", "ana", "https://id.example", "1")
	r.start("ana", "actor", "unbind", "ana").exits(0).says("your own single sign-on identity")
	r.start("ana", "actor", "save", "ANA", "--admin=false").exits(0).says("giving up your own admin right")
	r.start("bob", "actor", "save", "bob", "--active=false").exits(0).says("deactivating yourself")

	var tokens []api.Token
	decode(t, r.ok("ana", "token", "list", "--json"), &tokens)
	var second struct {
		Secret string
		Token  api.Token
	}
	decode(t, r.ok("ana", "token", "create", "--json"), &second)
	r.ok("ana", "token", "create", "--scope", "decide")
	r.start("ana", "token", "revoke", tokens[0].Id).exits(0).says("the token that you are using. ")
	r.start("ana", "token", "revoke", second.Token.Id, "--token", second.Secret).exits(0).says("and your last one")
}

func TestAddingAnActorWhoExistsIsNeverSilent(t *testing.T) {
	r := newFixture(t)
	r.start("admin", "actor", "save", "ana", "--name", "Other", "--new").exits(1).says("CONFLICT")
	r.start("admin", "actor", "add", "ana", "--name", "Other").exits(0).says("ana (ana) already exists")
	r.ok("admin", "actor", "add", "zed", "--new")
}

func TestADelegationIsGivenDeclinedAndManagedByAnAdmin(t *testing.T) {
	r := newFixture(t)
	var given api.Delegation
	decode(t, r.ok("ana", "delegation", "add", "ci", "--until", "2999-01-01", "--workflow", "release", "--json"), &given)
	equal(t, given.Until.UTC().Format("2006-01-02T15"), "2999-01-02T00")
	contains(t, r.ok("ci", "delegation", "list"), given.Id, "ana", "release")
	r.start("bob", "delegation", "list", "ana").exits(1).says("only admins")
	r.start("bob", "delegation", "remove", given.Id).exits(1).says("FORBIDDEN")
	r.start("bob", "delegation", "add", "bob", "--holder", "ana", "--until", "2999-01-01").exits(1).says("FORBIDDEN")
	r.start("ci", "delegation", "decline", "ana").exits(1).says("no delegation was removed")
	r.ok("ci", "delegation", "decline", given.Id)

	decode(t, r.ok("admin", "delegation", "add", "bob", "--holder", "ana", "--until", "2999-01-01", "--json"), &given)
	contains(t, r.ok("admin", "delegation", "list", "ana"), given.Id)
	r.ok("admin", "delegation", "remove", given.Id)
	equal(t, r.ok("ana", "delegation", "list", "--json"), "[]")
}
