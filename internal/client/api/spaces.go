package api

import (
	"context"

	"github.com/quorate/quorate/internal/core/approval"
)

// OtherSpace returns the name of the token's space, or "" if that is the default one.
func (c *Client) OtherSpace(ctx context.Context) (string, error) {
	reply, err := getSpace(ctx, c)
	if err != nil || reply.Space.Name == approval.DefaultSpace {
		return "", err
	}
	return reply.Space.Name, nil
}
