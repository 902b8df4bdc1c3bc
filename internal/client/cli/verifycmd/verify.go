// Package verifycmd has the command that checks a receipt without a server.
package verifycmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/gowebpki/jcs"
	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/cli/textfile"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/internal/core/timespan"
)

// maxFile is large enough for a receipt with tens of thousands of decisions.
const maxFile = 16 << 20

var outcomes = []approval.Outcome{approval.Approved, approval.Done, approval.Rejected, approval.Expired, approval.Cancelled}

type verifier struct {
	cmd                        *cobra.Command
	keys, content, maxAge, ref string
	outcomes, files            []string
	policy                     receipt.Policy
	json                       bool
}

// Verify returns `quorate verify`.
func Verify() *cobra.Command {
	v := &verifier{}
	v.cmd = &cobra.Command{
		Use:   "verify RECEIPT --keys FILE",
		Short: "Check a receipt, without a server",
		Long: "Check a receipt, without a server. RECEIPT is its text, a file, or - for standard input.\n" +
			"Exits 0 only if it is genuine, the task was approved and not overridden, and every check that the flags ask for passes.",
		Example: "  quorate verify receipt.jwt --keys jwks.json --workflow release --max-age 1d --content release.json",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("verify takes one RECEIPT: its text, a file, or - for standard input")
			}
			return v.run(args[0])
		},
	}
	flags := v.cmd.Flags()
	flags.StringVar(&v.keys, "keys", "", "a `file` saved from the server's /.well-known/jwks.json, with ?space=NAME for another space")
	flags.StringVar(&v.policy.Space, "space", approval.DefaultSpace, "require that the task is in the space with this `name`")
	flags.StringVar(&v.policy.Workflow, "workflow", "", "require that the task closed in this workflow")
	flags.StringVar(&v.ref, "ref", "", "require that the task has exactly this `reference`")
	flags.StringVar(&v.maxAge, "max-age", "", "require that it closed within this `time`, such as 30m or 2d")
	flags.StringVar(&v.content, "content", "", "require the title, body and data in this JSON `file`, or - for standard input")
	flags.StringArrayVar(&v.files, "file", nil, "require that the content holds this local file, as `field=path`; may be repeated")
	flags.BoolVar(&v.policy.NoInterventions, "no-interventions", false, "require that no manager's rights were used on the task")
	flags.StringSliceVar(&v.outcomes, "allow-outcome", nil, "accept this `outcome` too: done, rejected, expired or cancelled; may be repeated")
	flags.BoolVar(&v.policy.AllowOverride, "allow-override", false, "accept a task that a manager moved past its gates")
	flags.BoolVar(&v.json, "json", false, "print the receipt's claims")
	return v.cmd
}

func (v *verifier) run(source string) error {
	if err := v.completePolicy(); err != nil {
		return err
	}
	keys, err := v.readKeys()
	if err != nil {
		return err
	}
	text, err := v.readReceipt(source)
	if err != nil {
		return err
	}
	claims, err := receipt.Verify(strings.TrimSpace(text), keys, v.policy, time.Now())
	if err != nil {
		return err
	}
	for _, pair := range v.files {
		if err := v.checkFile(pair); err != nil {
			return err
		}
	}
	if v.json {
		return json.NewEncoder(v.cmd.OutOrStdout()).Encode(claims)
	}
	return describe(v.cmd.OutOrStdout(), claims)
}

func (v *verifier) completePolicy() (err error) {
	// A script's unset variable must not turn a check off.
	for _, name := range []string{"space", "workflow", "ref", "max-age", "content"} {
		if flag := v.cmd.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	for _, word := range v.outcomes {
		outcome := approval.Outcome(strings.ToUpper(strings.TrimSpace(word)))
		if !slices.Contains(outcomes, outcome) {
			return fmt.Errorf("--allow-outcome %q is unknown; give done, rejected, expired or cancelled", word)
		}
		v.policy.OtherOutcomes = append(v.policy.OtherOutcomes, outcome)
	}
	if v.ref != "" {
		v.policy.Ref = &v.ref
	}
	if v.maxAge != "" {
		var ok bool
		if v.policy.MaxAge, ok = timespan.Parse(strings.ToLower(v.maxAge)); !ok {
			return fmt.Errorf("--max-age %q is not a valid duration from one second to one year; write it as 90s, 2h or 3d", v.maxAge)
		}
	}
	if v.content != "" {
		v.policy.Content, err = v.readContent()
	}
	return err
}

func (v *verifier) readKeys() (keys jose.JSONWebKeySet, err error) {
	if v.keys == "" {
		return keys, fmt.Errorf("--keys is required; give a file saved from the server's %s", v.keysAddress())
	}
	text, err := v.read(v.keys)
	if err == nil && (json.Unmarshal([]byte(text), &keys) != nil || len(keys.Keys) == 0) {
		err = fmt.Errorf("%s holds no keys; save the server's %s there", v.keys, v.keysAddress())
	}
	return keys, err
}

// keysAddress returns where a server publishes the keys of the space that the verifier names.
func (v *verifier) keysAddress() string {
	const path = "/.well-known/jwks.json"
	if space := approval.Normalize(v.policy.Space); space != approval.DefaultSpace {
		return path + "?space=" + space
	}
	return path
}

func (v *verifier) readReceipt(source string) (string, error) {
	const start = "eyJ" // {" in base64.
	if _, err := os.Stat(source); err != nil && (strings.HasPrefix(strings.TrimSpace(source), start) || source == "") {
		return source, nil
	}
	return v.read(source)
}

func (v *verifier) readContent() (*approval.Content, error) {
	text, err := v.read(v.content)
	if err != nil {
		return nil, err
	}
	// Unlike encoding/json, this refuses a repeated key, which another reader might interpret differently.
	if _, err := jcs.Transform([]byte(text)); err != nil {
		return nil, fmt.Errorf("--content %s is not JSON that RFC 8785 can write: %w", v.content, err)
	}
	errShape := fmt.Errorf(`--content %s must be an object such as {"title": "…", "body": "…", "data": {…}}`, v.content)
	var fields map[string]json.RawMessage // A struct would match keys in any letter case.
	if json.Unmarshal([]byte(text), &fields) != nil || fields["title"] == nil {
		return nil, errShape
	}
	content := &approval.Content{Data: json.RawMessage("{}")}
	targets := map[string]any{"title": &content.Title, "body": &content.Body, "data": &content.Data}
	for name, value := range fields {
		if targets[name] == nil {
			return nil, fmt.Errorf("--content %s has %.100q, which a receipt does not cover; keep only title, body and data", v.content, name)
		}
		if string(value) != "null" && json.Unmarshal(value, targets[name]) != nil {
			return nil, errShape
		}
	}
	return content, nil
}

// read reads a text file however it was saved; "-" is standard input.
func (v *verifier) read(path string) (string, error) {
	return textfile.Read(path, v.cmd.InOrStdin(), maxFile, fmt.Sprintf("is over the limit of %d MiB; check that it is the right file", maxFile>>20))
}

// describe prints only ids and names, which can hold no control characters.
func describe(out io.Writer, c *receipt.Claims) error {
	var text strings.Builder
	task := c.Task
	if c.Space != "" {
		task += " of the space " + c.Space
	}
	fmt.Fprintf(&text, "Verified: task %s closed as %s in %s version %d, at %s.\n",
		task, c.Outcome, c.Workflow, c.Version, time.Unix(c.ClosedAt, 0).UTC().Format(time.RFC3339))
	for _, d := range c.Decisions {
		who := d.Decider
		if d.OnBehalfOf != "" {
			who += " for " + d.OnBehalfOf
		}
		remark := ""
		if d.Counted != nil && !*d.Counted {
			remark = " (did not count)"
		}
		fmt.Fprintf(&text, "  %s by %s, as %s at %s%s\n", d.Verdict, who, d.Role, d.Step, remark)
	}
	for _, a := range c.Amendments {
		fmt.Fprintf(&text, "  amended by %s, making revision %d: %q\n", a.Actor, a.Revision, a.Fields)
	}
	for _, i := range c.Interventions {
		fmt.Fprintf(&text, "  %s by %s, as a manager\n", i.Action, i.Actor)
	}
	if c.Overridden {
		text.WriteString("  It was overridden.\n")
	}
	_, err := io.WriteString(out, text.String())
	return err
}
