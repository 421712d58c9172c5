package page

import (
	"cmp"
	"database/sql"
	"strconv"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// usualChangeRows is how many changes of one kind a table has.
const usualChangeRows = 30

// changeTable is the changes in one kind of code.
type changeTable struct {
	Kind, Heading string
	// Table is nil if nothing moved.
	Table    *table
	NotShown string
}

var codeKinds = []struct{ kind, one, many string }{
	{"function", "Function", "Functions"},
	{"loop", "Loop", "Loops"},
	{"region", "Parallel region", "Parallel regions"},
	{"module", "Module", "Modules"},
	{"category", "Category", "Categories"},
}

// changeTables takes the changes of one pair of runs, the largest of each kind first.
func changeTables(changes []engine.Change, limit RowLimit) (tables []changeTable) {
	shortNames := map[string]string{}
	for _, c := range changes {
		if c.Kind == "function" {
			shortNames[c.Name] = c.Label
		}
	}
	most := limit.or(usualChangeRows)
	for _, k := range codeKinds {
		var shown, rest []engine.Change
		for _, c := range changes {
			switch {
			case c.Kind != k.kind:
			case most == 0 || c.Moved() && len(shown) < most:
				shown = append(shown, c)
			default:
				rest = append(rest, c)
			}
		}
		if len(shown)+len(rest) > 0 {
			tables = append(tables, changeTable{
				Kind: k.kind, Heading: k.many,
				Table: tableOfChanges(k.one, shown, shortNames), NotShown: difference.NotShown(rest, limit.Hint),
			})
		}
	}
	return tables
}

// tableOfChanges takes changes of one kind, which have one unit. shortNames are those of the functions.
func tableOfChanges(subject string, changes []engine.Change, shortNames map[string]string) *table {
	if len(changes) == 0 {
		return nil
	}
	unit := render.Visible(changes[0].Unit)
	unitOfChange := unit
	if unit == "%" {
		unit = "% of the run"
		unitOfChange = "points"
	}
	columns := []column{
		{Heading: subject, Kind: subjectColumn, source: "label", whole: "whole"},
		{Heading: "Change (" + unitOfChange + ")", Kind: mainColumn, source: "delta"},
		{Heading: "Change (%)", Kind: numberColumn, source: "percent", decimals: 1},
		{Heading: "Old (" + unit + ")", Kind: numberColumn, source: "old"},
		{Heading: "New (" + unit + ")", Kind: numberColumn, source: "new"},
		{Heading: "p-value", Kind: numberColumn, source: "p"},
		{Heading: "Status", Kind: wordColumn, source: "status"},
		{Heading: "In function", Kind: textColumn, source: "host", whole: "whole_host"},
	}
	t := newTable(resultOfChanges(changes, shortNames), columns...)
	for position, row := range t.Rows {
		for i, c := range row {
			switch source := c.Column.source; {
			case source == "p":
				row[i].Text = difference.PValue(changes[position])
			case (source == "delta" || source == "percent") && number(c.Value) > 0:
				row[i].Text = "+" + c.Text
			}
		}
	}
	return t
}

func resultOfChanges(changes []engine.Change, shortNames map[string]string) result {
	var r result
	for _, name := range []string{"label", "whole", "status", "host", "whole_host"} {
		r.columns = append(r.columns, engine.Column{Name: name, Type: "VARCHAR"})
	}
	for _, name := range []string{"delta", "percent", "old", "new", "p"} {
		r.columns = append(r.columns, engine.Column{Name: name, Type: "DOUBLE"})
	}
	for _, c := range changes {
		label := cmp.Or(c.Label, c.Name)
		whole := c.Name
		if c.Within != "" {
			// The function has a column of its own.
			whole = label
		}
		var row render.Row
		for _, text := range []string{label, whole, c.Status, cmp.Or(shortNames[c.Within], c.Within), c.Within} {
			row = append(row, sql.NullString{String: text, Valid: text != ""})
		}
		row = append(row, figureOf(c.Delta(), true), figureOf(c.Percent()))
		for _, value := range []sql.NullFloat64{c.Old, c.New, c.P} {
			row = append(row, figureOf(value.Float64, value.Valid))
		}
		r.rows = append(r.rows, row)
	}
	return r
}

// figureOf drops the last digits of a value, which are only the error of a subtraction.
func figureOf(value float64, isKnown bool) sql.NullString {
	if !isKnown {
		return sql.NullString{}
	}
	return sql.NullString{String: strconv.FormatFloat(value, 'g', 12, 64), Valid: true}
}
