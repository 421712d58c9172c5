package ingest

import (
	"context"
	"slices"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
)

// Remove deletes reports from every table: all of them, or none if one is
// unknown, or is a bare name with several versions. It returns the names that they were stored under.
func Remove(ctx context.Context, db *store.DB, names ...string) ([]string, error) {
	if err := db.CheckWritable(); err != nil {
		return nil, err
	}
	c, err := catalog.Read(ctx, db)
	if err != nil {
		return nil, err
	}
	var removed []string
	for _, name := range names {
		if name, err = c.Resolve(name); err != nil {
			return nil, err
		}
		if !slices.Contains(removed, name) {
			removed = append(removed, name)
		}
	}
	if err := db.Remove(ctx, removed); err != nil {
		return nil, err
	}
	return removed, nil
}
