package compat

import (
	"context"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/quorate/quorate/graph"
	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/internal/core/webhook"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/feed"
	"github.com/quorate/quorate/store"
	"github.com/quorate/quorate/store/storetest"
)

// This file lists what version 1.0 exported from store and graph. It stops compiling
// if any of that is removed or changes its type. An outside program cannot name
// a type from an internal package, so such a type may be moved or renamed.

var _ interface {
	Administer(ctx context.Context, c approval.Credential, command approval.AdminCommand) (*approval.AdminChange, error)
	Backlog(ctx context.Context) (store.Backlog, error)
	BeginRound(ctx context.Context, channel string, limit int, lease time.Duration) (*store.Round, error)
	CatchUpDue(ctx context.Context) (count int, faults error)
	Channels(ctx context.Context) ([]store.Channel, error)
	ClaimJobs(ctx context.Context, c approval.Credential, claim store.JobClaim) ([]*approval.Change, error)
	Close() error
	CountDecisions(ctx context.Context, queries []store.HistoryQuery) ([]int, error)
	CountEntries(_ context.Context, queries []store.HistoryQuery) ([]int, error)
	CountTasks(ctx context.Context, c approval.Credential, q store.TaskQuery) (int, error)
	CreateTask(ctx context.Context, c approval.Credential, command approval.CreateTask) (*approval.Change, error)
	CreateToken(ctx context.Context, c approval.Credential, command approval.CreateToken) (*approval.Token, string, error)
	DecisionPages(ctx context.Context, queries []store.HistoryQuery) ([]store.Page[*approval.Decision], error)
	DeleteTask(ctx context.Context, c approval.Credential, id string) (bool, error)
	DeleteWebhook(ctx context.Context, c approval.Credential, id string) (bool, error)
	Deliveries(ctx context.Context, webhookID string, state *store.DeliveryState, first int, after string) (page store.Page[*store.Delivery], err error)
	Directory() *approval.Directory
	Do(ctx context.Context, c approval.Credential, command approval.Command) (*approval.Change, error)
	EndRound(ctx context.Context, r *store.Round, tried []*store.Delivery, gone bool) error
	EntryPages(ctx context.Context, queries []store.HistoryQuery) ([]store.Page[*approval.Entry], error)
	Events(ctx context.Context, c approval.Credential, f store.EventFilter, after, through int64, first int) (store.EventPage, error)
	FeedMail(ctx context.Context) (more bool, err error)
	FeedWebhook(ctx context.Context, id string) (more bool, err error)
	FirstToken(ctx context.Context) (string, error)
	Follow(follow func(store.Commit)) (from int64)
	ListTasks(ctx context.Context, c approval.Credential, q store.TaskQuery) (store.Page[*approval.Task], error)
	Now() time.Time
	OpenMail(ctx context.Context) error
	PastEntries(ctx context.Context, ids []string) (map[string]*approval.Entry, error)
	Ping(ctx context.Context) error
	PruneDeliveries(ctx context.Context) (more bool, err error)
	ReceiptEvents(ctx context.Context, tasks []*approval.Task) (map[string][]*approval.Event, error)
	Recount(ctx context.Context) (count int, faults error)
	Redeliver(ctx context.Context, c approval.Credential, id string) (*store.Delivery, error)
	RetireKey(ctx context.Context, id string) error
	RotateKey(ctx context.Context) (receipt.Key, error)
	SaveWebhook(ctx context.Context, c approval.Credential, command webhook.Save) (_ *webhook.Webhook, secret string, _ error)
	SignIn(ctx context.Context, c approval.SignIn, token store.ProviderToken) (*approval.Actor, error)
	SigningKeys(ctx context.Context) ([]receipt.Key, error)
	Subjects(ctx context.Context, r *store.Round) (map[int64]*approval.Event, map[string]*approval.Task, error)
	SweepMail(ctx context.Context, after int64) (next int64, more bool, err error)
	Sync(ctx context.Context) (int64, error)
	Tasks(ctx context.Context, ids []string) (map[string]*approval.Task, error)
	Token(ctx context.Context, secret string) (*approval.Token, error)
	TokensOf(ctx context.Context, actors []string) (map[string][]*approval.Token, error)
	UndoneBy(ctx context.Context, moved *approval.Event, limit int) ([]*approval.Decision, error)
	Viewer(c approval.Credential) *approval.Viewer
	Webhooks(ctx context.Context, c approval.Credential) ([]*webhook.Webhook, error)
} = (*store.Store)(nil)

var (
	_ func(context.Context, string, store.Options) (*store.Store, error) = store.Open
	_ func(context.Context, string, []string) (store.AuditReport, error) = store.Audit
	_ func(context.Context, string, string) error                        = store.Backup
	_ func(context.Context, string, string, func(string, int64)) error   = store.Copy
	_ func(string) bool                                                  = store.IsPostgres
	_ func(store.EventFilter, *approval.Event) bool                      = store.EventFilter.Matches
	_ func(store.HistoryQuery) error                                     = store.HistoryQuery.Check

	_ interface {
		http.Handler
		Shutdown(context.Context) error
	} = returned(graph.NewHandler)
)

// These are the parts of graph's own packages that have newer forms beside them.
var (
	_ func(*limits.Memory) *limits.Hold                                        = (*limits.Memory).Hold
	_ func(*model.View, *string, int, *string) (*model.ActorConnection, error) = (*model.View).Actors
	_                                                                          = model.Ballot{Role: of[string](), OnBehalfOf: of[*model.Actor](), Seat: of[*approval.Seat]()}
)

// returned gives the zero value of what a constructor returns, without calling it.
func returned[T any](func(graph.Config) T) (zero T) { return zero }

// of gives a value that can be assigned only to a field of type T.
func of[T any]() (zero T) { return zero }

var _ = []any{
	graph.Config{
		Store:            of[*store.Store](),
		Feed:             of[*feed.Feed](),
		Auth:             of[*auth.Authenticator](),
		Logger:           of[*slog.Logger](),
		AllowedOrigins:   of[[]string](),
		RateLimit:        of[int](),
		PrivateDirectory: of[bool](),
	},
	store.Options{
		Logger:      of[*slog.Logger](),
		Visit:       of[bool](),
		Clock:       of[func(time.Time) time.Time](),
		OnStatement: of[func()](),
		OnCommand:   of[func(context.Context, string) func(error)](),
		Charge:      of[func(context.Context, int) error](),
		OnBatch:     of[func(int, time.Duration, error)](),
	},
	store.AuditReport{
		Events:      of[int64](),
		Chains:      of[int64](),
		Head:        of[int64](),
		FaultCursor: of[int64](),
		Deleted:     of[int](),
		Fault:       of[string](),
		Missing:     of[[]string](),
	},
	store.Backlog{
		Queued:      of[int](),
		Stuck:       of[int](),
		Timed:       of[int](),
		ReadyJobs:   of[int](),
		Undelivered: of[int64](),
		Overdue:     of[time.Duration](),
	},
	store.Channel{
		Name:   of[string](),
		Behind: of[bool](),
		Due:    of[bool](),
	},
	store.Round{
		Webhook:    of[*webhook.Webhook](),
		Secret:     of[string](),
		Deliveries: of[[]*store.Delivery](),
	},
	store.Delivery{
		ID:           of[string](),
		Recipient:    of[string](),
		LastError:    of[string](),
		Cursor:       of[int64](),
		State:        of[store.DeliveryState](),
		DueAt:        of[time.Time](),
		FirstTriedAt: of[time.Time](),
		Attempts:     of[int](),
		LastStatus:   of[int](),
	},
	store.Commit{
		Through: of[int64](),
		Events:  of[[]*approval.Event](),
		Tasks:   of[map[string]*approval.Task](),
	},
	store.EventFilter{
		TaskID:   of[*string](),
		Workflow: of[*string](),
		Types:    of[[]approval.EventType](),
	},
	store.EventPage{
		Events: of[[]*approval.Event](),
		Tasks:  of[map[string]*approval.Task](),
		More:   of[bool](),
	},
	store.TaskFilter{
		Workflow:       of[[]string](),
		Step:           of[[]string](),
		Open:           of[*bool](),
		Outcome:        of[[]approval.Outcome](),
		Quorum:         of[[]approval.QuorumStatus](),
		Ref:            of[*string](),
		Author:         of[*string](),
		WaitingOn:      of[*string](),
		Runner:         of[*string](),
		IdempotencyKey: of[*string](),
		Search:         of[*string](),
		CreatedAfter:   of[*time.Time](),
		CreatedBefore:  of[*time.Time](),
		ClosedAfter:    of[*time.Time](),
		ClosedBefore:   of[*time.Time](),
	},
	store.TaskQuery{
		Filter: of[store.TaskFilter](),
		Inbox:  of[bool](),
		Newest: of[bool](),
		First:  of[int](),
		After:  of[string](),
	},
	store.HistoryQuery{
		Task:       of[*approval.Task](),
		Step:       of[string](),
		After:      of[string](),
		ActiveOnly: of[bool](),
		First:      of[int](),
	},
	store.JobClaim{
		Names:       of[[]string](),
		Workflow:    of[*string](),
		OperationID: of[string](),
		Max:         of[int](),
	},
	store.ProviderToken{
		IssuedAt: of[time.Time](),
		Digest:   of[string](),
	},
	store.Page[int]{
		Items:   of[[]int](),
		Cursors: of[[]string](),
		More:    of[bool](),
	},
	webhook.Save{
		ID:       of[*string](),
		Workflow: of[*string](),
		URL:      of[string](),
		Format:   of[webhook.Format](),
		Types:    of[[]approval.EventType](),
		Enabled:  of[bool](),
		Existing: of[[]*webhook.Webhook](),
	},
	webhook.Webhook{
		ID:       of[string](),
		URL:      of[string](),
		Workflow: of[*string](),
		Format:   of[webhook.Format](),
		Types:    of[[]approval.EventType](),
		Enabled:  of[bool](),
	},
	store.Delivery{Occasion: "ASKED"},
}

func TestReleasedConstantsKeepTheirValues(t *testing.T) {
	states := [...]store.DeliveryState{store.Pending, store.Delivered, store.Failed}
	if states != [...]store.DeliveryState{"PENDING", "DELIVERED", "FAILED"} || store.MailChannel != "mail" {
		t.Errorf("the states are %v, and the channel of mail is %q", states, store.MailChannel)
	}
}

// inputsOf gives a method's credential and command, as an outside program gets them: by inference.
func inputsOf[C, I, R any](func(context.Context, C, I) (R, string, error)) (credential C, input I) {
	return credential, input
}

func TestOutsideProgramCanUseInternalTypesByInference(t *testing.T) {
	ctx := t.Context()
	s := must(store.Open(ctx, storetest.SQLite(t), store.Options{}))
	defer s.Close()
	credential, input := inputsOf(s.SaveWebhook)
	credential.Token = must(s.Token(ctx, must(s.FirstToken(ctx))))
	input.URL, input.Format, input.Enabled = "https://hooks.example/path", "STANDARD", true
	saved, _, err := s.SaveWebhook(ctx, credential, input)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := s.CreateToken(ctx, credential, second(inputsOf(s.CreateToken))); err != nil {
		t.Fatal(err)
	}
	must(s.FeedWebhook(ctx, saved.ID))
	round := must(s.BeginRound(ctx, saved.ID, 10, time.Minute))
	if round == nil || round.Webhook.Origin() != "https://hooks.example" || len(round.Deliveries) != 1 {
		t.Fatalf("the round is %+v", round)
	}
}

func second[A, B any](_ A, b B) B { return b }
