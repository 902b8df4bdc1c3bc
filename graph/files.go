package graph

import (
	"context"
	"io"

	"github.com/quorate/quorate/graph/transport"
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/internal/service/turns"
)

// fileRoutes implements transport.Files.
type fileRoutes struct{ router }

func (f fileRoutes) Admit(ctx context.Context) (turns.Caller, error) {
	r := f.resolverOf(ctx)
	viewer := r.viewer(ctx)
	if viewer.ReadsOnlyDirectory() {
		return turns.Caller{}, errOnlyDirectory
	}
	return callerOf(ctx), r.rate.Allow(viewer.Actor.ID)
}

func (f fileRoutes) Upload(ctx context.Context, name string, size int64, body io.Reader) (approval.FileValue, error) {
	return f.resolverOf(ctx).Store.UploadFile(ctx, auth.Credential(ctx), name, size, body)
}

func (f fileRoutes) Open(ctx context.Context, taskID, sha256 string) (*transport.Download, error) {
	r := f.resolverOf(ctx)
	if _, err := r.sync(ctx); err != nil {
		return nil, err
	}
	file, err := r.Store.OpenFile(ctx, auth.Credential(ctx), taskID, sha256)
	if err != nil {
		return nil, err
	}
	return &transport.Download{Name: file.Name, Size: file.Size, Send: file.Send}, nil
}
