package loaders

import (
	"context"

	"github.com/perfql/perfql/loaders/internal/format"
)

// FindWith is Find with one more line in the list of formats.
func FindWith(ctx context.Context, extra format.Format, s Search) *Found {
	return findAmong(ctx, append([]format.Format{extra}, formats...), s)
}
