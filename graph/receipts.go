package graph

import (
	"context"

	"github.com/quorate/quorate/graph/model"
)

func (r taskResolver) Receipt(context.Context, *model.Task) (*string, error) { return nil, nil }
