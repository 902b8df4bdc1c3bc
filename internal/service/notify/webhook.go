package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/webhook"
)

const (
	// maxReply bounds what is read of a receiver's headers, and of its body.
	maxReply = 64 << 10
	// maxReplyText is how many characters are kept of what a receiver says about a failure.
	maxReplyText = 200

	// longestPause bounds Retry-After, so that one wrong header cannot stop a webhook for days.
	longestPause = 4 * time.Hour
	// defaultPause follows a 429 that does not say how long to wait.
	defaultPause = 30 * time.Second
)

var (
	publicOnly      = ssrf.New(ssrf.WithAnyPort())
	errNotPublic    = errors.New("refused to connect to a loopback, private or other non-public address; start the server with --webhook-allow-private to allow that")
	errNeverPrivate = errors.New("refused to connect to a loopback, private or other non-public address; give the webhook a public one")
	errNoResponse   = fmt.Errorf("no answer within %s", attemptTimeout)
)

// An addressCheck runs on the address that a name resolved to, just before
// connecting, so no answer from DNS can get around it.
type addressCheck = func(network, address string, conn syscall.RawConn) error

// publicOr returns a check that refuses an address that is not public.
func publicOr(refusal error) addressCheck {
	return func(network, address string, conn syscall.RawConn) error {
		if publicOnly.Safe(network, address, conn) != nil {
			return refusal
		}
		return nil
	}
}

// poster sends webhooks.
type poster struct {
	client    *http.Client
	publicURL string
	// hidesAddresses keeps the operator's network out of the errors that a customer reads.
	hidesAddresses bool
}

// newPoster allows every address if check is nil.
func newPoster(publicURL string, check addressCheck) *poster {
	dialer := &net.Dialer{Timeout: attemptTimeout, Control: check}
	return &poster{publicURL: publicURL, client: &http.Client{
		// It takes no proxy from the environment: the address checked would be the proxy's.
		Transport: &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true, TLSHandshakeTimeout: attemptTimeout,
			MaxIdleConnsPerHost: lanes, IdleConnTimeout: time.Minute,
			MaxResponseHeaderBytes: maxReply, DisableCompression: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// keepIdle limits the idle connections to all hosts together. Call it before the first attempt.
func (s *poster) keepIdle(connections int) {
	s.client.Transport.(*http.Transport).MaxIdleConns = connections
}

// post makes one attempt. Its error holds neither the URL, which may be a secret,
// nor the reply's body, which may repeat the task's content.
func (s *poster) post(ctx context.Context, to *webhook.Webhook, id string, body []byte, secrets ...string) outcome {
	request, err := signedRequest(ctx, to.URL, id, body, secrets)
	if err != nil {
		return outcome{err: cause(err), final: true}
	}
	reply, err := s.client.Do(request)
	if err != nil {
		if err = cause(err); s.hidesAddresses {
			err = withoutAddresses(err)
		}
		// The error about a reply that is not HTTP quotes that reply.
		return outcome{err: errors.New(to.HideSecrets(err.Error()))}
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(reply.Body, maxReply)) // The status decides, even if the body breaks off.

	o := outcome{status: reply.StatusCode}
	if o.status/100 == 2 {
		return o
	}
	o.reply = replyText([]byte(to.HideSecrets(string(text))))
	switch {
	case o.status == http.StatusGone:
		o.err, o.final, o.gone = errors.New("the receiver answered 410 Gone, so the webhook was disabled"), true, true
	case o.status/100 == 3:
		o.err = fmt.Errorf("the receiver answered %d, and redirects are not followed; give the webhook the final URL", o.status)
	default:
		o.err = fmt.Errorf("the receiver answered %d %s", o.status, http.StatusText(o.status))
		o.pause = retryAfter(reply.Header.Get("Retry-After"), time.Now())
		if o.pause == 0 && o.status == http.StatusTooManyRequests {
			o.pause = defaultPause
		}
	}
	return o
}

// replyText returns the start of a reply as one line. It returns nothing for a web page, whose start says nothing useful.
func replyText(body []byte) string {
	text := oneLine(string(body))
	if strings.HasPrefix(text, "<") {
		return ""
	}
	return truncate(text, maxReplyText)
}

// signedRequest signs with each of the secrets that is not empty.
func signedRequest(ctx context.Context, address, id string, body []byte, secrets []string) (*http.Request, error) {
	now := time.Now()
	var signatures []string
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		signature, err := signer.Sign(id, now, body)
		if err != nil {
			return nil, err
		}
		signatures = append(signatures, signature)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Quorate")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// standardBody returns what a webhook of the standard format gets for an event.
func standardBody(e *approval.Event) ([]byte, error) {
	head, err := approval.Marshal(struct {
		Type      approval.EventType `json:"type"`
		Timestamp time.Time          `json:"timestamp"`
	}{e.Type, e.At})
	if err != nil {
		return nil, err
	}
	// The record is JSON already, and checking it again would cost more than sending it.
	return fmt.Appendf(nil, `%s,"data":%s}`, bytes.TrimSuffix(head, []byte("}")), e.Record), nil
}

// cause strips the URL from a client's error.
func cause(err error) error {
	switch {
	case errors.Is(err, errNotPublic):
		return errNotPublic
	case errors.Is(err, context.DeadlineExceeded):
		return errNoResponse
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// withoutAddresses strips an error of this server's address, its name server's, and the one that a name resolved to.
func withoutAddresses(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("cannot find the address of %s", lookup.Name)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && (failure.Source != nil || failure.Addr != nil) {
		return withoutAddresses(failure.Err)
	}
	return err
}

// retryAfter reads a Retry-After header, of seconds or a date. Anything else asks for no wait.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, longestPause)
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(0, min(at.Sub(now), longestPause))
	}
	return 0
}
