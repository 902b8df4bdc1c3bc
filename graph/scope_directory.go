package graph

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/quorate/quorate/internal/core/approval"
)

// directoryOperations are the root fields that serve a token whose only scope is DIRECTORY. A field
// that is added to the schema is closed to such a token until it is listed here.
var directoryOperations = []string{
	"__typename", "__schema", "__type", "viewer", "space", "viewerScopes", "actor", "actors", "group", "groups",
	"saveActor", "setGroupMembers", "changeGroupMembers", "deleteGroup",
}

var errOnlyDirectory = approval.Refuse(approval.Forbidden, "a token with only the DIRECTORY scope reaches only actors and groups; use another token")

func (r *resolver) checkDirectoryScope(ctx context.Context, op *graphql.OperationContext) error {
	if !r.viewer(ctx).ReadsOnlyDirectory() {
		return nil
	}
	for _, field := range graphql.CollectFields(op, op.Operation.SelectionSet, []string{"Query", "Mutation", "Subscription"}) {
		if !slices.Contains(directoryOperations, field.Name) {
			return errOnlyDirectory
		}
	}
	return nil
}
