package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// writeTable writes a result as a table. A terminal gets only the first and the last rows of a long one.
func writeTable(ctx context.Context, req request) error {
	count, err := req.result.Count(ctx)
	if err != nil {
		return err
	}
	columns, err := req.result.Columns(ctx)
	if err != nil {
		return err
	}
	if isPlan(columns) {
		return writePlan(ctx, req, count)
	}
	table, err := fitTable(ctx, req, count, req.maxRows)
	if err != nil {
		return err
	}
	// A vertical row takes many lines, so fewer rows are shown. If those happen to fit side by side,
	// the rows that made the table vertical are missing from them, and all stay.
	fewer := max(5, req.maxRows/8)
	if table.Vertical && fewer < min(req.maxRows, count) {
		short, err := fitTable(ctx, req, count, fewer)
		if err != nil {
			return err
		}
		if short.Vertical {
			table = short
		}
	}
	if err := table.Write(req.w); err != nil {
		return err
	}
	if req.out.width > 0 {
		req.session.sayFooter(count, table)
	}
	return nil
}

// isPlan reports whether a result is that of EXPLAIN, which DuckDB has already drawn.
func isPlan(columns []engine.Column) bool {
	return len(columns) == 2 && columns[1].Name == "explain_value"
}

func writePlan(ctx context.Context, req request, count int) error {
	w := render.Guard(req.w)
	return req.result.Text(ctx, 0, count, func(row render.Row) error {
		_, err := fmt.Fprintln(w, row[1].String)
		return err
	})
}

// fitTable lays out a result of count rows, of which a terminal gets at most maxRows.
func fitTable(ctx context.Context, req request, count, maxRows int) (*render.Table, error) {
	style := render.Style{
		Width:    req.out.width,
		Round:    !req.out.isFile || req.result.Query.IsCanned(),
		IsAnswer: req.result.Query.IsCanned(),
		Color:    req.out.color,
		NoHeader: req.session.NoHeader,
		Null:     req.null("NULL"),
		Layout:   req.result.Query.Layout,
		Optional: req.result.Query.Optional,
	}
	spans := []span{allRows}
	if req.out.width > 0 && maxRows > 0 && count > maxRows {
		// The first rows of a ranking matter most.
		tail := maxRows / 4
		head := maxRows - tail
		spans = []span{{count: head}, {offset: count - tail, count: tail}}
		style.SkipAt = head
		style.Skipped = count - maxRows
	}
	grid, err := gridOf(ctx, req.result, spans...)
	if err != nil {
		return nil, err
	}
	return render.NewTable(grid, style)
}

// sayFooter says what a table leaves out, and how many rows it has if one cannot see that at a glance.
func (s *Session) sayFooter(count int, table *render.Table) {
	var parts []string
	switch {
	case table.Skipped() > 0:
		parts = append(parts, fmt.Sprintf("%d rows, %d shown; %s", count, count-table.Skipped(), s.AllRowsHint))
	case count == 0 || count >= 10:
		parts = append(parts, fmt.Sprintf("%d rows", count))
	}
	if len(table.Omitted) > 0 {
		parts = append(parts, "no room for "+strings.Join(table.Omitted, ", "))
	}
	if len(parts) > 0 {
		s.Say("%s", render.Wrap("("+strings.Join(parts, "; ")+")", TerminalWidth(s.Stderr)))
	}
}
