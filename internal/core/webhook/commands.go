package webhook

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
)

// MaxInSpace limits the webhooks of a space other than the default one.
const MaxInSpace = 10

const (
	maxWebhooks      = 100
	maxURLCharacters = 2000
)

// Command is a request to create, change or delete a webhook.
type Command interface {
	// apply returns the webhook that the command is about, and no events if nothing changes.
	apply(env approval.Env, existing []*Webhook) (*Webhook, []approval.Event, error)
}

// Apply runs a command against the existing webhooks, or refuses it. It returns
// the webhook as the command leaves it, and the change to record in the log.
func Apply(env approval.Env, c approval.Credential, existing []*Webhook, command Command) (*Webhook, *approval.AdminChange, error) {
	var result *Webhook
	change, err := approval.Administer(env, c, approval.AdminFunc(func(env approval.Env, v *approval.Viewer) (events []approval.Event, err error) {
		if err := CheckManage(v); err != nil {
			return nil, err
		}
		result, events, err = command.apply(env, existing)
		return events, err
	}))
	return result, change, err
}

// Save creates a webhook or, if it has an ID, replaces all of that webhook's settings.
type Save struct {
	ID       *string
	URL      string
	Format   Format
	Types    []approval.EventType
	Workflow *string
	Enabled  bool

	// Existing is ignored. It remains because version 1.0 had it.
	Existing []*Webhook
}

func (c Save) apply(env approval.Env, existing []*Webhook) (*Webhook, []approval.Event, error) {
	if err := checkURL(c.URL); err != nil {
		return nil, nil, err
	}
	old := Find(existing, valueOr(c.ID, ""))
	if c.ID != nil && old == nil {
		return nil, nil, approval.Refuse(approval.NotFound, "there is no webhook %.200q; leave out the id to make a new one", *c.ID)
	}
	address, err := withStoredSecrets(strings.TrimSpace(c.URL), old)
	if err != nil {
		return nil, nil, err
	}
	if err := checkURL(address); err != nil { // The secrets may have made it too long.
		return nil, nil, err
	}
	w := &Webhook{URL: address, Format: c.Format, Types: []approval.EventType{}, Enabled: c.Enabled}
	for _, t := range c.Types {
		if !slices.Contains(w.Types, t) {
			w.Types = append(w.Types, t)
		}
	}
	if c.Workflow != nil {
		workflow, err := env.Directory.RequireWorkflow(*c.Workflow)
		if err != nil {
			return nil, nil, err
		}
		w.Workflow = &workflow.Name
	}

	if old == nil {
		if len(existing) >= maxWebhooks {
			return nil, nil, approval.Refuse(approval.LimitExceeded, "there are %d webhooks, which is the limit; delete one first", maxWebhooks)
		}
		w.ID = env.NewID()
		return w, []approval.Event{w.event("created")}, nil
	}
	w.ID = old.ID
	if w.sameSettings(old) {
		return w, nil, nil
	}
	return w, []approval.Event{w.event("updated")}, nil
}

// checkURL never repeats the URL in its error, because that would carry it into logs.
func checkURL(text string) error {
	if err := approval.CheckShortText("url", text, maxURLCharacters); err != nil {
		return err
	}
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return approval.Refuse(approval.InvalidInput, "url is not a valid web address; write it as https://example.com/path")
	}
	return nil
}

// Change changes the settings that are given, and keeps the rest.
type Change struct {
	WebhookID     string
	URL           *string
	Format        *Format
	Types         []approval.EventType // Nil keeps them. Empty means every type.
	ExpectedTypes []approval.EventType // What the sender saw. It is checked unless it is nil.
	Workflow      *string              // Empty means every workflow.
	Enabled       *bool
}

func (c Change) apply(env approval.Env, existing []*Webhook) (*Webhook, []approval.Event, error) {
	old := Find(existing, c.WebhookID)
	if old == nil {
		return nil, nil, notFound(c.WebhookID)
	}
	if c.ExpectedTypes != nil && !slices.Equal(sortedSet(c.ExpectedTypes), sortedSet(old.Types)) {
		return nil, nil, approval.Refuse(approval.Conflict,
			"the webhook's event types have changed since you read them; read them again, and make your change there")
	}
	save := Save{
		ID: &old.ID, URL: valueOr(c.URL, old.URL), Format: valueOr(c.Format, old.Format), Types: old.Types,
		Enabled: valueOr(c.Enabled, old.Enabled),
	}
	if c.Types != nil {
		save.Types = c.Types
	}
	if name := valueOr(c.Workflow, valueOr(old.Workflow, "")); name != "" {
		save.Workflow = &name
	}
	return save.apply(env, existing)
}

func sortedSet(types []approval.EventType) []approval.EventType {
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

func notFound(id string) error {
	return approval.Refuse(approval.NotFound, "there is no webhook %.200q; list the webhooks to see their ids", id)
}

// SecretOverlap is how long a secret still signs deliveries after it was replaced.
const SecretOverlap = 24 * time.Hour

// RotateSecret gives a webhook a new signing secret. The store makes and keeps the secret.
type RotateSecret struct{ WebhookID string }

func (c RotateSecret) apply(_ approval.Env, existing []*Webhook) (*Webhook, []approval.Event, error) {
	w := Find(existing, c.WebhookID)
	if w == nil {
		return nil, nil, notFound(c.WebhookID)
	}
	return w, []approval.Event{w.event("secret rotated")}, nil
}

// Delete removes a webhook. It changes nothing if the webhook does not exist.
type Delete struct{ ID string }

//nolint:unparam // The Command interface needs the error.
func (c Delete) apply(_ approval.Env, existing []*Webhook) (*Webhook, []approval.Event, error) {
	w := Find(existing, c.ID)
	if w == nil {
		return nil, nil, nil
	}
	return w, []approval.Event{w.event("deleted")}, nil
}

// Disable turns off a webhook whose receiver says that it is gone. Its event has no actor.
func Disable(env approval.Env, w Webhook) (*Webhook, *approval.AdminChange, error) {
	w.Enabled = false
	change, err := approval.SystemChange(env, w.event("gone"))
	return &w, change, err
}
