package compare

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

const resultColumns = "kind VARCHAR, name VARCHAR, status VARCHAR, old_s DOUBLE, new_s DOUBLE, " +
	"delta_s DOUBLE, delta_pct DOUBLE, p_value DOUBLE, runs VARCHAR, unit VARCHAR"

// inAnyUnit names the columns of a comparison that is not all in seconds.
const inAnyUnit = `kind, name, status, unit, old_s AS old, new_s AS new, delta_s AS delta, delta_pct, p_value, runs`

// Result returns the changes as rows that can be shown and written like those of any query.
func (c *Comparison) Result(ctx context.Context, db *script.Session) (*script.Result, error) {
	headerFile := "diff/changes"
	columns := "* EXCLUDE (unit)"
	if slices.ContainsFunc(c.Changes, func(change Change) bool { return change.Unit != schema.Seconds }) {
		headerFile = "diff/amounts"
		columns = inAnyUnit
	}
	err := db.Spool(ctx, resultColumns, func(add func([]any) error) error {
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
	source := "SELECT " + columns + " FROM " + script.SpoolTable
	if c.Pairs == 1 {
		source = "SELECT * EXCLUDE (runs) FROM (" + source + ")"
	}
	return keptResult(ctx, db, headerFile, "What changed from "+c.Old+" to "+c.New+"?", source)
}

// keptResult returns the rows of a source, as a file of queries/diff describes them.
func keptResult(ctx context.Context, db *script.Session, headerFile, question, source string) (*script.Result, error) {
	header, err := queries.Parse("", "", queries.Internal(headerFile))
	if err != nil {
		return nil, err
	}
	header.Question = question
	header.Doc = ""
	header.Text = ""
	result := db.ResultOf(header, source)
	return result, result.Keep(ctx)
}

func (c Change) row() []any {
	hasDelta := c.Old.Valid && c.New.Valid || c.isOneSided()
	return []any{
		c.Kind, c.Name, c.Status, amount(c.Old.Float64, c.Old.Valid, c.Unit), amount(c.New.Float64, c.New.Valid, c.Unit),
		amount(c.Delta(), hasDelta, c.Unit), figure(c.Percent()), figure(c.P.Float64, c.P.Valid), c.Runs, c.Unit,
	}
}

// amount is like figure, but keeps every digit of a count, which may be exact.
func amount(value float64, known bool, unit string) any {
	const sevenDigits = 1e6
	if known && unit != schema.Seconds && math.Abs(value) >= sevenDigits {
		return math.Round(value)
	}
	return figure(value, known)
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
