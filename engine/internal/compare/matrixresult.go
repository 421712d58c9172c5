package compare

import (
	"context"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// matrixColumns are the columns of a matrix that are no sides.
var matrixColumns = []string{"kind", "name", "best", "status", "unit"}

// Result returns the rows, to be shown and written like those of any query.
func (m *Matrix) Result(ctx context.Context, db *script.Session) (*script.Result, error) {
	columns := "kind VARCHAR, name VARCHAR"
	for _, s := range m.Sides {
		columns += ", " + sqltext.QuoteName(s.Name) + " DOUBLE"
	}
	columns += ", best VARCHAR, status VARCHAR, unit VARCHAR"
	err := db.Spool(ctx, columns, func(add func([]any) error) error {
		for i := range m.Rows {
			if err := add(m.values(&m.Rows[i])); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	source := "SELECT * EXCLUDE (unit) FROM " + script.SpoolTable
	if slices.ContainsFunc(m.Rows, func(r Row) bool { return r.Unit != schema.Seconds }) {
		source = "FROM " + script.SpoolTable
	}
	return keptResult(ctx, db, "diff/matrix", "How do the builds compare?", source)
}

func (m *Matrix) values(r *Row) []any {
	values := []any{r.Kind, r.Name}
	var best []string
	for position, cell := range r.Cells {
		values = append(values, amount(cell.Value.Float64, cell.Value.Valid, r.Unit))
		if cell.Best {
			best = append(best, m.Sides[position].Name)
		}
	}
	if len(best) == 0 {
		return append(values, nil, r.Status, r.Unit)
	}
	return append(values, strings.Join(best, ", "), r.Status, r.Unit)
}
