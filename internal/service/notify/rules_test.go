package notify

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/quorate/quorate/store"
)

// The check is called as a function: nothing here opens a connection.
func TestOnlyPublicAddressesPassTheCheck(t *testing.T) {
	for address, public := range map[string]bool{
		"127.0.0.1": false, "127.9.9.9": false, "0.0.0.0": false, "10.1.2.3": false, "172.16.0.1": false, "192.168.1.1": false,
		"169.254.1.1": false, "100.64.0.1": false, "224.0.0.1": false, "255.255.255.255": false,
		"[::1]": false, "[::]": false, "[fe80::1%eth0]": false, "[fd00::1]": false, "[ff02::1]": false,
		"[::ffff:127.0.0.1]": false, "[64:ff9b::a00:1]": false, "[2002:a00:1::]": false,
		"172.32.0.1": true, "11.0.0.1": true, "[2600::1]": true,
	} {
		network := "tcp4"
		if address[0] == '[' {
			network = "tcp6"
		}
		if err := publicOr(errNotPublic)(network, address+":8443", nil); (err == nil) != public {
			t.Errorf("%s: got %v, and public is %v", address, err, public)
		}
	}
}

func TestNoProxyStandsInForTheAddress(t *testing.T) {
	if newPoster("", nil).client.Transport.(*http.Transport).Proxy != nil {
		t.Error("the client may use a proxy")
	}
}

func TestWaitsGrowUntilThreeDaysAreOver(t *testing.T) {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	d, now := &store.Delivery{State: store.Pending, DueAt: start}, start
	var waits []time.Duration
	for d.State == store.Pending {
		now = d.DueAt
		d = afterAttempt(*d, outcome{err: errors.New("down")}, now)
		waits = append(waits, d.DueAt.Sub(now))
	}
	if d.State != store.Failed || now.Sub(start) != 72*time.Hour || d.Attempts != 32 {
		t.Errorf("it ended as %s after %s and %d attempts", d.State, now.Sub(start), d.Attempts)
	}
	if waits[0] != 2*time.Second || waits[5] != 32*time.Second || waits[20] != 4*time.Hour {
		t.Errorf("the waits are %v", waits)
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "90": 90 * time.Second, "99999999999999999999999": 4 * time.Hour,
		"Tue, 01 Jan 2030 00:10:00 GMT": 10 * time.Minute, "Mon, 01 Jan 2001 00:00:00 GMT": 0,
	} {
		if got := retryAfter(header, now); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestOnlyShortTextIsKeptOfAReply(t *testing.T) {
	for body, want := range map[string]string{
		"no_service\n": "no_service", "a\x00\x1b\xffb": "a ?b", "\n<!DOCTYPE html>": "", strings.Repeat("é", 300): strings.Repeat("é", 200) + "…",
	} {
		if got := replyText([]byte(body)); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestBadSettingsNameTheirFlagAndNoPassword(t *testing.T) {
	for flag, configs := range map[string][]Config{
		"--smtp-url": {
			{SMTPURL: "me:hush@mail"}, {SMTPURL: "http://me:hush@mail"}, {SMTPURL: "smtp://me:hush%@mail"}, {SMTPURL: "smtp://me:1/hush@mail"},
			{SMTPURL: "smtp://me:1#hush@mail"}, {SMTPURL: "smtp://me:hush@mail:99999"}, {SMTPURL: "smtp://me:hush@"}, {MailFrom: "a@example.com"},
		},
		"--mail-from":  {{SMTPURL: "smtp://me:hush@mail", MailFrom: "nobody"}},
		"--public-url": {{PublicURL: "example.com"}, {PublicURL: "https://me:hush@example.com"}, {PublicURL: "https://example.com/?a"}},
	} {
		for _, config := range configs {
			if err := config.Check(); err == nil || !strings.Contains(err.Error(), flag) || strings.Contains(err.Error(), "hush") {
				t.Errorf("%+v: got %v", config, err)
			}
		}
	}
}
