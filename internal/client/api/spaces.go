package api

import (
	"context"

	"github.com/quorate/quorate/internal/core/approval"
)

// OtherSpace returns the name of the token's space, or "" if that is the default one.
func (c *Client) OtherSpace(ctx context.Context) (string, error) {
	reply, err := getSpace(ctx, c)
	if hasCode(err, "GRAPHQL_VALIDATION_FAILED") {
		return "", nil // A server of version 1.0 has no spaces, and no field to ask.
	}
	if err != nil || reply.Space.Name == approval.DefaultSpace {
		return "", err
	}
	return reply.Space.Name, nil
}
