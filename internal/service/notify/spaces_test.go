package notify_test

import (
	"strings"
	"testing"
	"time"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestASpacesWebhookNeverGoesToAPrivateAddress(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		acme, rc := s.Space("acme"), receive(t, nil)
		hook := addWebhook(t, acme, onCreation(rc.url))
		newCast(acme).olga.CreateTask("review")
		if got := hook.tried(1).Text("lastError"); !strings.Contains(got, "non-public") || len(rc.all()) > 0 {
			t.Errorf("the attempt ended with %q, and the receiver got %d posts", got, len(rc.all()))
		}
	}, allowPrivate)
}

func TestAnUntouchedSpaceSendsItsMailAfterARestart(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		t.Parallel()
		mail := serveMail(t, plain)
		withMail := mailThrough("smtp://" + mail.address)
		s := testenv.Start(t, db, withMail, noBackground)
		newCast(s.Space("acme")).olga.CreateTask("review")
		s.Stop()

		s = testenv.Start(t, db, withMail)
		mail.await(t, 2)
		s.Advance(time.Hour)
		for _, reminder := range mail.await(t, 4)[2:] {
			says(t, reminder, "still waits")
		}
	})
}
