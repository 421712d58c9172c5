package engine

import (
	"context"

	"github.com/perfql/perfql/schema"
)

// exportSource returns the query whose rows an export holds for a table.
func (db *DB) exportSource(_ context.Context, t *schema.Table) (string, error) {
	return "SELECT " + columnList(t, columnName) + " FROM " + t.Name, nil
}
