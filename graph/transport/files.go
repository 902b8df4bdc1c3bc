package transport

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/quorate/quorate/graph/limits"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/turns"
)

// Files connects the routes for files to the application. Its methods get the context from Authenticate.
type Files interface {
	// Admit runs before each upload and download, and names the caller.
	Admit(ctx context.Context) (turns.Caller, error)
	// Upload stores a file. size is -1 if the client has not announced it.
	Upload(ctx context.Context, name string, size int64, body io.Reader) (approval.FileValue, error)
	Open(ctx context.Context, taskID, sha256 string) (*Download, error)
}

// Download is a file that the caller may read.
type Download struct {
	Name string
	Size int64
	Send func(ctx context.Context, w io.Writer) error
}

// FileRoutes returns the handler of /files and of everything below it. Its errors have the same form as GraphQL's.
func (h *Handler) FileRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /files", h.fileRoute((*exchange).upload))
	mux.Handle("GET /files/{task}/{sha256}", h.fileRoute((*exchange).download))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodOptions {
			h.origins.preflight(w, r)
			return
		}
		h.origins.setCORSHeaders(w, r)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

func (h *Handler) fileRoute(serve func(*exchange, context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{Handler: h, w: w, r: r, accepts: accepted{json: jsonType}}
		if err := x.transfer(serve); err != nil {
			x.refuse(withFileStatus(err))
		}
	}
}

// transfer admits an upload or download, and runs it. If it returns an error, it has written nothing.
func (x *exchange) transfer(serve func(*exchange, context.Context) error) error {
	if x.r.ContentLength != 0 {
		// After a refusal, the HTTP server reads some of the body before it replies.
		x.extendReadDeadline()
	}
	given := credentialsOf(x.r)
	ctx, err := x.config.Authenticate(x.r.Context(), given.authorization, given.actAs)
	if err != nil {
		return err
	}
	actor, err := x.config.Files.Admit(ctx)
	if err != nil {
		return err
	}
	if err := x.transfers.Begin(actor); err != nil {
		return err
	}
	defer x.transfers.End(actor)
	x.hold = x.memory.HoldFor(actor)
	defer x.hold.Release()
	if err := x.hold.Grow(limits.TransferBytes); err != nil {
		return err
	}
	return serve(x, ctx)
}

// withFileStatus gives a status to the refusals that GraphQL would send with 200.
func withFileStatus(err error) error {
	if errors.Is(err, approval.ErrFileTooLarge) {
		return &requestError{http.StatusRequestEntityTooLarge, err}
	}
	status, found := map[approval.Code]int{
		approval.InvalidInput:   http.StatusBadRequest,
		approval.NotFound:       http.StatusNotFound,
		approval.LimitExceeded:  http.StatusRequestEntityTooLarge,
		approval.OutcomeUnknown: http.StatusServiceUnavailable, // It is always safe to upload again.
	}[approval.CodeOf(err)]
	if !found {
		return err
	}
	return &requestError{status, err}
}

func (x *exchange) upload(ctx context.Context) error {
	query, err := url.ParseQuery(x.r.URL.RawQuery)
	if err != nil {
		return malformed("the query string is malformed: %v", err)
	}
	if len(query["name"]) != 1 {
		return malformed("give the file one name, as in /files?name=invoice.pdf")
	}
	// Storing either of these as it arrives would give the file bytes that its sender did not mean.
	if mediaType, _, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		return refuseRequest(http.StatusUnsupportedMediaType, "send the file's bytes as the whole body, not as a form; with curl, use --data-binary @FILE")
	}
	if encoding := x.r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return refuseRequest(http.StatusUnsupportedMediaType, "send the file's bytes as they are, without a Content-Encoding")
	}
	file, err := x.config.Files.Upload(ctx, query.Get("name"), x.r.ContentLength, &pacedBody{exchange: x})
	if err != nil {
		return err
	}
	body, err := json.Marshal(file)
	if err != nil {
		return err
	}
	x.w.Header().Set("Content-Type", jsonType+"; charset=utf-8")
	x.w.WriteHeader(http.StatusCreated)
	_, _ = pacedReply{x}.Write(append(body, '\n')) // If this fails, the client is gone.
	return nil
}

func (x *exchange) download(ctx context.Context) error {
	file, err := x.config.Files.Open(ctx, x.r.PathValue("task"), x.r.PathValue("sha256"))
	if err != nil {
		return err
	}
	header := x.w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Length", strconv.FormatInt(file.Size, 10))
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	if x.r.Method == http.MethodHead {
		return nil
	}
	if err := file.Send(ctx, pacedReply{x}); err != nil {
		panic(http.ErrAbortHandler) // This breaks the connection, so the client cannot take a part for the whole.
	}
	return nil
}

func (x *exchange) extendReadDeadline() {
	// The error is ignored: a writer without deadlines, such as a test's recorder, cannot stall.
	_ = http.NewResponseController(x.w).SetReadDeadline(time.Now().Add(x.bounds.stallTimeout))
}

// pacedBody reads a request's body. The client must send each writeChunk bytes within the stall timeout.
type pacedBody struct {
	*exchange
	allowance int // The bytes that may still be read under the current deadline.
}

func (b *pacedBody) Read(into []byte) (int, error) {
	if b.allowance <= 0 {
		b.allowance = writeChunk
		b.extendReadDeadline()
	}
	n, err := b.r.Body.Read(into)
	b.allowance -= n
	if errors.Is(err, io.EOF) {
		_ = http.NewResponseController(b.w).SetReadDeadline(time.Time{})
	}
	return n, err
}

// pacedReply writes a reply. The client must read each writeChunk bytes within the stall timeout.
type pacedReply struct{ *exchange }

func (r pacedReply) Write(data []byte) (int, error) {
	if err := r.write(data, func() time.Duration { return r.bounds.stallTimeout }); err != nil {
		return 0, err
	}
	return len(data), nil
}
