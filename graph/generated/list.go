// Package generated is gqlgen's executor for the schema. All but this file is generated.
package generated

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// marshalList stands in for graphql.MarshalSliceConcurrently, which starts a
// goroutine for each element so that timed loaders can gather keys. Here the
// first element of a page loads for its siblings, so they would only wait.
func marshalList(ctx context.Context, length int, element func(context.Context, int) graphql.Marshaler) graphql.Array {
	list := make(graphql.Array, length)
	for i := range list {
		list[i] = element(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: new(i)}), i)
	}
	return list
}
