package difference

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/schema"
)

// column is one column of the table of rows.
type column struct {
	name     string
	isNumber bool
	cell     func(engine.Change) sql.NullString
}

// Grid returns rows of a comparison, rounded for people. It has the columns of engine.Comparison.Result,
// but p_value only if a row has one.
func Grid(c *engine.Comparison, rows []engine.Change) render.Grid {
	columns := columnsOf(c, rows)
	header := make([]engine.Column, len(columns))
	for i, col := range columns {
		header[i] = engine.Column{Name: col.name, Type: "VARCHAR"}
		if col.isNumber {
			header[i].Type = "DOUBLE"
		}
	}
	cells := make([]render.Row, len(rows))
	for i, row := range rows {
		for _, col := range columns {
			cells[i] = append(cells[i], col.cell(row))
		}
	}
	return render.GridOf(header, cells)
}

func columnsOf(c *engine.Comparison, rows []engine.Change) []column {
	columns := []column{
		textColumn("kind", func(r engine.Change) string { return r.Kind }),
		textColumn("name", func(r engine.Change) string { return r.Name }),
		textColumn("status", func(r engine.Change) string { return r.Status }),
	}
	suffix := "_s"
	if slices.ContainsFunc(rows, func(r engine.Change) bool { return r.Unit != schema.Seconds }) {
		suffix = ""
		columns = append(columns, textColumn("unit", func(r engine.Change) string { return r.Unit }))
	}
	decimals := decimalsByUnit(rows)
	columns = append(columns,
		column{"old" + suffix, true, func(r engine.Change) sql.NullString {
			return figure(r.Old.Float64, r.Old.Valid, decimals[r.Unit])
		}},
		column{"new" + suffix, true, func(r engine.Change) sql.NullString {
			return figure(r.New.Float64, r.New.Valid, decimals[r.Unit])
		}},
		column{"delta" + suffix, true, func(r engine.Change) sql.NullString {
			return figure(r.Delta(), r.Status != "unknown" && (r.Old.Valid || r.New.Valid), decimals[r.Unit])
		}},
		column{"delta_pct", true, func(r engine.Change) sql.NullString {
			percent, known := r.Percent()
			return figure(percent, known, 1)
		}},
	)
	if slices.ContainsFunc(rows, func(r engine.Change) bool { return r.P.Valid }) {
		columns = append(columns, column{"p_value", true, pCell})
	}
	if slices.ContainsFunc(c.Changes, func(r engine.Change) bool { return r.Runs != c.Changes[0].Runs }) {
		columns = append(columns, textColumn("runs", func(r engine.Change) string { return r.Runs }))
	}
	return columns
}

func textColumn(name string, text func(engine.Change) string) column {
	return column{name: name, cell: func(r engine.Change) sql.NullString {
		return sql.NullString{String: text(r), Valid: true}
	}}
}

func figure(value float64, known bool, decimals int) sql.NullString {
	return sql.NullString{String: fixed(value, decimals), Valid: known}
}

func pCell(r engine.Change) sql.NullString {
	if r.P.Valid && r.P.Float64 < 0.001 {
		return sql.NullString{String: "<0.001", Valid: true}
	}
	return figure(r.P.Float64, r.P.Valid, 3)
}

// decimalsByUnit returns for each unit the decimals that show three digits of every figure, less those
// that are all zeros. It stops at six digits of the largest, beyond which there is only rounding.
func decimalsByUnit(rows []engine.Change) map[string]int {
	largest := map[string]float64{}
	for _, row := range rows {
		largest[row.Unit] = max(largest[row.Unit], row.Old.Float64, row.New.Float64)
	}
	decimals := map[string]int{}
	for _, row := range rows {
		for _, value := range []float64{row.Old.Float64, row.New.Float64} {
			text := fixed(value, min(decimalsFor(value, 3), decimalsFor(largest[row.Unit], 6)))
			_, fraction, _ := strings.Cut(text, ".")
			decimals[row.Unit] = max(decimals[row.Unit], len(strings.TrimRight(fraction, "0")))
		}
	}
	return decimals
}
