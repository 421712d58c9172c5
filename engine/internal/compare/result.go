package compare

import (
	"context"
	"strconv"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/queries"
)

const resultColumns = "kind VARCHAR, name VARCHAR, status VARCHAR, old_s DOUBLE, new_s DOUBLE, " +
	"delta_s DOUBLE, delta_pct DOUBLE, p_value DOUBLE, runs VARCHAR"

// Result returns the changes as rows that can be shown and written like those of any query.
func (c *Comparison) Result(ctx context.Context, db *script.Session) (*script.Result, error) {
	header, err := queries.Parse("", "", queries.Internal("diff/changes"))
	if err != nil {
		return nil, err
	}
	header.Question = "What changed from " + c.Old + " to " + c.New + "?"
	header.Doc = ""
	header.Text = ""
	err = db.Spool(ctx, resultColumns, func(add func([]any) error) error {
		for _, change := range c.Changes {
			if err := add(change.row()); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	source := "FROM " + script.SpoolTable
	if c.Pairs == 1 {
		source = "SELECT * EXCLUDE (runs) " + source
	}
	result := db.ResultOf(header, source)
	return result, result.Keep(ctx)
}

func (c Change) row() []any {
	hasDelta := c.Old.Valid && c.New.Valid || c.isOneSided()
	return []any{
		c.Kind, c.Name, c.Status, figure(c.Old.Float64, c.Old.Valid), figure(c.New.Float64, c.New.Valid),
		figure(c.Delta(), hasDelta), figure(c.Percent()), figure(c.P.Float64, c.P.Valid), c.Runs,
	}
}

// figure rounds a value to six digits, since times from samples have far fewer than a float shows.
// It returns nil for an unknown one.
func figure(value float64, known bool) any {
	if !known {
		return nil
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64) // What was formatted parses.
	return rounded
}
