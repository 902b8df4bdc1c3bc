package cli

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/quorate/quorate/internal/client"
)

func TestApplyReadsAnySavedFileAndPlacesItsProblems(t *testing.T) {
	r := newRig(t)
	fromWindows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(releaseWorkflow, "\n", "\r\n"))
	r.feed(fromWindows, "admin", "workflow", "apply", "-").exits(0).prints("unchanged at version 1")
	r.feed(strings.Replace(releaseWorkflow, "on_submit: review", "on_submit: nowhere", 1), "admin", "workflow", "apply", "-").exits(1).says("-:9:30: error: ")
	r.feed(strings.Replace(releaseWorkflow, "group:ops", "group:nobody", 1), "admin", "workflow", "apply", "-").exits(0).says("warning: ").prints("version 2")
	r.feed(releaseWorkflow, "ana", "workflow", "apply", "-").exits(1).says("FORBIDDEN")
	equal(t, r.ok("ana", "workflow", "show", "release", "--version", "1"), strings.TrimSpace(releaseWorkflow))
	contains(t, r.ok("ana", "workflow", "list"), "release   2")
}

func TestSavingAnActorChangesOnlyWhatIsGiven(t *testing.T) {
	r := newRig(t)
	r.ok("admin", "actor", "save", "ana", "--name", "Ana", "--email", "ana@example.com", "--auditor", "--attributes", `{"manager": "bob"}`)
	r.ok("admin", "actor", "save", "ana", "--kind", "agent")
	contains(t, r.ok("ana", "whoami"), "Ana", "ana@example.com", "agent", "active, auditor", `"manager": "bob"`, "ops")
	contains(t, r.ok("ci", "actor", "list"), "ana", "bob")
	r.start("admin", "actor", "save", "ana", "--kind", "robot").exits(1).says("choose from human, agent, service")
	r.start("admin", "actor", "show", "nobody").exits(1).says("no actor")
}

func TestEditingAGroupKeepsItsOtherMembers(t *testing.T) {
	r := newRig(t)
	r.ok("admin", "group", "add", "alpha", "ci")
	r.ok("admin", "group", "set", "zulu")
	r.ok("admin", "group", "add", "OPS", "CI", "ana")
	r.ok("admin", "group", "remove", "ops", "Bob")
	r.start("admin", "group", "remove", "ops", "ana", "bbo").exits(1).says("bbo is not a member")
	equal(t, r.ok("ana", "group", "show", "ops", "--json"), `["ana","ci"]`)
	equal(t, r.ok("ana", "group", "show", "alpha", "--json"), `["ci"]`)
	equal(t, r.ok("ana", "group", "show", "zulu", "--json"), `[]`)
	contains(t, r.ok("ana", "group", "list", "--json"), `{"name":"ops","size":2}`)
	r.start("ana", "group", "show", "nobody").exits(1).says("no group")
}

func TestATokenIsScopedListedAndRevoked(t *testing.T) {
	r := newRig(t)
	var made struct {
		Secret string
		Token  client.Token
	}
	decode(t, r.ok("ana", "token", "create", "--scope", "request", "--expires", "2d", "--label", "laptop", "--json"), &made)
	r.tokens["laptop"] = made.Secret
	r.start("laptop", "approve", r.ok("ci", "ask", "release", "--title", "Ship")).exits(1).says("FORBIDDEN")
	contains(t, r.ok("ana", "token", "list"), made.Token.Id, "read, request", localTime(*made.Token.ExpiresAt), "laptop")
	r.start("ana", "token", "revoke", made.Secret).exits(1).says("no token was revoked")
	r.ok("ana", "token", "revoke", made.Token.Id)
	r.start("laptop", "whoami").exits(1).says("UNAUTHENTICATED")
}
