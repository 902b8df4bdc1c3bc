package webhook

import (
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/core/approval"
)

// stars writes the mask as one star, to keep the tables short.
func stars(text string) string { return strings.ReplaceAll(text, "*", Mask) }

func TestAMaskedURLHidesSecretsAndCanBeSavedAgain(t *testing.T) {
	env := envWithWorkflow(t)
	for _, test := range []struct {
		format      Format
		url, masked string
	}{
		{Standard, "https://h.example/a:b@c?env=prod&x#f", "https://h.example/a:b@c?env=prod&x#f"},
		{Standard, "https://ana:hush@h.example:8443/in", "https://ana:*@h.example:8443/in"},
		{Standard, "HTTP://ana:p@ss:w%2Frd@[::1]:9", "HTTP://ana:*@[::1]:9"},
		{Standard, "https://:hush@h.example", "https://:*@h.example"},
		{Standard, "https://hush@h.example", "https://*@h.example"},
		{Standard, "https://hush:@h.example", "https://*:@h.example"},
		{Standard, "https://h.example?API_KEY=a=b&token=1&token=2&key=", "https://h.example?API_KEY=*&token=*&token=*&key="},
		{Teams, "https://h.example/invoke?api-version=1&sig=hush", "https://h.example/invoke?api-version=1&sig=*"},
		{Slack, "https://h.example/services/T1/B2/hush/", "https://h.example/services/T1/B2/*/"},
		{Slack, "https://h.example", "https://h.example"},
	} {
		stored := &Webhook{ID: "hook", URL: test.url, Format: test.format}
		if got := stored.MaskedURL(); got != stars(test.masked) {
			t.Errorf("%s is shown as %s, want %s", test.url, got, stars(test.masked))
		}
		for _, address := range []string{stored.URL, stored.MaskedURL()} {
			for _, command := range []Command{Save{ID: &stored.ID, URL: address, Format: test.format}, Change{WebhookID: "hook", URL: &address}} {
				got, change, err := Apply(env, approval.As(approval.AdminID), []*Webhook{stored}, command)
				if err != nil || got.URL != test.url || change.Changed() {
					t.Errorf("%T with %s gave %+v and %v, want no change", command, address, got, err)
				}
			}
		}
	}
}

func TestEditingAMaskedURL(t *testing.T) {
	env := envWithWorkflow(t)
	stored := []*Webhook{{ID: "hook", URL: "https://ana:hush@h.example/in?key=k1", Format: Standard}}
	const refused = ""
	for typed, want := range map[string]string{
		"https://ana:*@h.example/new?v=2&key=*": "https://ana:hush@h.example/new?v=2&key=k1",
		"https://ana:new@h.example/in?key=*":    "https://ana:new@h.example/in?key=k1",
		"https://h.example/in":                  "https://h.example/in",
		"https://ana:*@other.example/in":        refused,
		"https://ana:*@h.example:444/in":        refused,
		"http://ana:*@h.example/in":             refused,
		"https://bob:*@h.example/in":            refused,
		"https://ana:*x@h.example/in":           refused,
		"https://ana:*@h.example/in?token=*":    refused,
		"https://ana:*@h.example/*":             refused,
	} {
		got, _, err := Apply(env, approval.As(approval.AdminID), stored, Change{WebhookID: "hook", URL: new(stars(typed))})
		if want == refused && approval.CodeOf(err) != approval.InvalidInput || want != refused && (err != nil || got.URL != want) {
			t.Errorf("%s gave %+v and %v, want %q", typed, got, err, want)
		}
	}
	_, _, err := Apply(env, approval.As(approval.AdminID), stored, Save{URL: stored[0].MaskedURL()})
	if approval.CodeOf(err) != approval.InvalidInput {
		t.Errorf("a new webhook with a mask gave %v", err)
	}
}
