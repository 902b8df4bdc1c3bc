// Package scim lets an identity provider manage people and groups by SCIM 2.0 (RFC 7643 and 7644).
// It translates requests into commands. Package approval decides what they may change.
package scim

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
	"github.com/elimity-com/scim/optional"
	"golang.org/x/sync/semaphore"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/spaces"
	"github.com/quorate/quorate/store"
)

// Path is the path below which the handler serves.
const Path = "/scim/v2"

const (
	maxBodyBytes = 4 << 20
	readTimeout  = time.Minute

	// A space other than the default one has these limits. Its further requests wait before their bodies are read.
	maxSpaceBodyBytes = 1 << 20
	maxSpaceRequests  = 2
)

// service answers for one space.
type service struct {
	store  *store.Store
	log    *slog.Logger
	server http.Handler

	maxBody int64
	places  *semaphore.Weighted // For requests in progress. It is nil for the default space.
}

// Authenticator is an *auth.Authenticator or a *spaces.Set.
type Authenticator interface {
	Authenticate(ctx context.Context, authorization, actAs string) (context.Context, error)
}

// NewHandler returns the handler of everything below Path. publicURL is where the provider reaches the server.
// s is the default space's store.
func NewHandler(s *store.Store, authenticator Authenticator, publicURL string, log *slog.Logger) http.Handler {
	main := newService(s, publicURL, log)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout))
		ctx, err := authenticator.Authenticate(r.Context(), r.Header.Get("Authorization"), "")
		if err != nil {
			main.refuse(w, r, err)
			return
		}
		own := main
		if space := spaces.From(ctx); space != nil {
			own = spaces.Attached(space, func() *service { return newService(space.Store, publicURL, log) })
		}
		own.serve(w, r.WithContext(ctx))
	})
}

func newService(s *store.Store, publicURL string, log *slog.Logger) *service {
	h := &service{store: s, log: log, maxBody: maxBodyBytes}
	if s.Space().Name != approval.DefaultSpace {
		h.maxBody, h.places = maxSpaceBodyBytes, semaphore.NewWeighted(maxSpaceRequests)
	}
	// NewServer fails only if one of these arguments is missing.
	server, _ := protocol.NewServer(&protocol.ServerArgs{
		ServiceProviderConfig: &protocol.ServiceProviderConfig{
			MaxResults: approval.MaxPage, SupportFiltering: true, SupportPatch: true,
			AuthenticationSchemes: []protocol.AuthenticationScheme{
				{Type: protocol.AuthenticationTypeOauthBearerToken, Name: "Bearer token", Description: "An admin's token with the DIRECTORY scope.", Primary: true},
			},
		},
		ResourceTypes: []protocol.ResourceType{
			{
				ID: optional.NewString("User"), Name: "User", Endpoint: "/Users", Schema: userSchema, Handler: users{h},
				SchemaExtensions: []protocol.SchemaExtension{{Schema: enterpriseSchema}},
			},
			{ID: optional.NewString("Group"), Name: "Group", Endpoint: "/Groups", Schema: groupSchema, Handler: groups{h}},
		},
	}, protocol.WithBaseURL(strings.TrimRight(publicURL, "/")+Path))
	h.server = http.StripPrefix(Path, server)
	return h
}

// serve answers a request that has been authenticated.
func (s *service) serve(w http.ResponseWriter, r *http.Request) {
	if err := s.checkCaller(r.Context()); err != nil {
		s.refuse(w, r, err)
		return
	}
	if s.places != nil {
		if !s.awaitPlace(w, r) {
			s.refuse(w, r, errBusy)
			return
		}
		defer s.places.Release(1)
	}
	admitted, err := s.standardize(w, r)
	if err != nil {
		s.refuse(w, r, err)
		return
	}
	s.server.ServeHTTP(w, admitted)
}

var errBusy = approval.Refuse(approval.Unavailable, "this space has too many SCIM requests in progress and nothing was changed; send fewer at once")

// awaitPlace waits for one of the space's places, and reports whether it got one. A client that stalls cannot keep it.
func (s *service) awaitPlace(w http.ResponseWriter, r *http.Request) bool {
	ctx, cancel := context.WithTimeout(r.Context(), readTimeout/2)
	defer cancel()
	if s.places.Acquire(ctx, 1) != nil {
		return false
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(2 * readTimeout))
	return true
}

func (s *service) refuse(w http.ResponseWriter, r *http.Request, err error) {
	failure := s.translate(r, err)
	if failure.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/scim+json")
	w.WriteHeader(failure.Status)
	_ = json.NewEncoder(w).Encode(failure) // Fails only when the caller has disconnected.
}

// checkCaller checks the caller against the newest directory.
func (s *service) checkCaller(ctx context.Context) error {
	if _, err := s.store.Sync(ctx); err != nil {
		return err
	}
	viewer := s.store.Viewer(auth.Credential(ctx))
	if err := viewer.Check(); err != nil {
		return err
	}
	return viewer.RequireDirectoryToken()
}

// standardize reads a request, and returns it in standard form.
func (s *service) standardize(w http.ResponseWriter, r *http.Request) (*http.Request, error) {
	ctx := r.Context()
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		// Ignoring a filter that cannot be read would list everyone.
		return nil, approval.Refuse(approval.InvalidInput, "the query string is malformed: %v", err)
	}
	r = r.Clone(context.WithValue(ctx, filterKey{}, query.Get("filter")))
	query.Del("filter")
	r.URL.RawQuery = query.Encode()
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, scimerrors.ScimError{Status: http.StatusRequestEntityTooLarge, Detail: fmt.Sprintf("the body is larger than the limit of %d MiB; send fewer members at once", s.maxBody>>20)}
	}
	if err != nil {
		return nil, approval.Refuse(approval.InvalidInput, "the body did not arrive in full; send it again")
	}
	if body, err = standardizeBody(r, body); err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return r, nil
}

type filterKey struct{}

// filterOf returns the text of a request's filter, which standardize keeps from the library for parseFilter.
func filterOf(r *http.Request) string { return r.Context().Value(filterKey{}).(string) }

// run runs a command for the caller. Its error is in SCIM's form.
func (s *service) run(r *http.Request, command approval.AdminCommand) (*approval.AdminChange, error) {
	change, err := s.store.Administer(r.Context(), auth.Credential(r.Context()), command)
	if err == nil {
		return change, nil
	}
	failure := s.translate(r, err)
	// The library lets a handler give no other status for a failure of the server.
	failure.Status = min(failure.Status, http.StatusInternalServerError)
	return nil, failure
}

// translate turns any error into SCIM's form. The cause of an internal error goes only to the log.
func (s *service) translate(r *http.Request, err error) scimerrors.ScimError {
	if failure, ok := errors.AsType[scimerrors.ScimError](err); ok {
		return failure
	}
	failure, found := map[approval.Code]scimerrors.ScimError{
		approval.Unauthenticated: {Status: http.StatusUnauthorized},
		approval.Forbidden:       {Status: http.StatusForbidden},
		approval.NotFound:        {Status: http.StatusNotFound},
		approval.InvalidInput:    scimerrors.ScimErrorInvalidValue,
		approval.LimitExceeded:   scimerrors.ScimErrorInvalidValue,
		approval.Conflict:        scimerrors.ScimErrorUniqueness,
		approval.Unavailable:     {Status: http.StatusServiceUnavailable},
		approval.OutcomeUnknown:  {Status: http.StatusServiceUnavailable},
	}[approval.CodeOf(err)]
	if !found {
		s.log.ErrorContext(r.Context(), "a SCIM request failed", "cause", err)
		return scimerrors.ScimError{Status: http.StatusInternalServerError, Detail: "the server has a problem; its log has the cause"}
	}
	failure.Detail = err.Error()
	return failure
}
