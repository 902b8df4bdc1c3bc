package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

// awaitHealth waits until a webhook has a state and a number of undelivered events, and returns its health.
func (w webhook) awaitHealth(state string, undelivered int) (health testenv.Value) {
	w.t.Helper()
	const query = `query($id: ID) { webhooks(id: $id) { health { state undelivered lastError pausedUntil } } }`
	testenv.Eventually(w.t, "the webhook is "+state, func() bool {
		health = w.admin.Do(query, vars{"id": w.id}).List("webhooks")[0]
		return health.Text("health.state") == state && health.Int("health.undelivered") == undelivered
	})
	return health
}

func TestHealthFollowsTheLatestDeliveries(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		c := newCast(&s.Endpoint)
		var first inbox[string]
		r := receive(t, func(n int, w http.ResponseWriter, r *http.Request) {
			if first.add(r.Header.Get("Webhook-Id")); first.all()[0] == r.Header.Get("Webhook-Id") && r.URL.Path != "/fixed" {
				http.Error(w, fmt.Sprint("attempt ", n), http.StatusInternalServerError)
			}
		})
		addWebhook(t, &s.Endpoint, vars{"url": r.url, "enabled": false})
		w := addWebhook(t, &s.Endpoint, onCreation(r.url))
		w.awaitHealth("UNTRIED", 0)
		c.olga.CreateTask("review", vars{"title": "Ship it"})
		equal(t, "the error is given", strings.Contains(w.awaitHealth("FAILING", 1).Text("health.lastError"), "500"), true)
		c.olga.CreateTask("review")
		w.awaitHealth("PARTLY_FAILING", 1)

		w.admin.Mutate("changeWebhook", vars{"webhookId": w.id, "url": r.url + "/fixed"}, "secret")
		again := w.admin.Mutate("redeliver", vars{"deliveryId": first.all()[0]}, "delivery { taskTitle }")
		equal(t, "title", again.Text("delivery.taskTitle"), "Ship it")
		w.awaitHealth("WORKING", 0)
	}, allowPrivate)
}

func TestABacklogDoesNotHideThatAWebhookFails(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		r := receive(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		w := addWebhook(t, &s.Endpoint, vars{"url": r.url, "types": []string{"GROUP_CHANGED"}})
		s.Group("first")
		w.tried(1)
		for i := range 101 {
			s.Group(fmt.Sprint("group", i))
		}
		testenv.Eventually(t, "all are queued", func() bool { return len(w.deliveries()) == 102 })
		equal(t, "it is paused", w.awaitHealth("FAILING", 1).Text("health.pausedUntil") != "", true)
	}, allowPrivate)
}

func TestAReceiverThatRepeatsThePasswordDoesNotExposeIt(t *testing.T) {
	t.Parallel()
	testenv.Each(t, func(t *testing.T, s *testenv.Server) {
		r := receive(t, func(_ int, w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			if r.URL.Path == "/http" {
				http.Error(w, fmt.Sprint(password, " ", r.Header.Get("Authorization"), " ", r.URL), http.StatusUnauthorized)
				return
			}
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(conn, password, "\r\n\r\n")
				conn.Close()
			}
		})
		for path, want := range map[string]string{"/http": ": ******** Basic ******** /http?key=********", "/other": `"********"`} {
			address := strings.Replace(r.url, "//", "//ana:hush%21@", 1) + path + "?key=hush2"
			w := addWebhook(t, &s.Endpoint, vars{"url": address, "types": []string{"GROUP_CHANGED"}})
			s.Group(path[1:])
			if got := w.tried(1).Text("lastError"); !strings.HasSuffix(got, want) {
				t.Errorf("the error is %q, want it to end with %q", got, want)
			}
		}
		equal(t, "the log has a secret", strings.Contains(s.Log(), "hush"), false)
	}, allowPrivate)
}
