package session

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/perfql/perfql/cmd/internal/chart"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// Source keeps a result and returns the rows in the given ranges, each an offset and a count.
func Source(ctx context.Context, r *engine.Result, ranges ...[2]int) (render.Source, error) {
	if err := r.Keep(ctx); err != nil {
		return render.Source{}, err
	}
	columns, err := r.Columns(ctx)
	return render.Source{Columns: columns, Rows: func(use func(render.Row) error) error {
		for _, at := range ranges {
			if err := r.Text(ctx, at[0], at[1], use); err != nil {
				return err
			}
		}
		return nil
	}}, err
}

func (s *Session) null(otherwise string) string { return *cmp.Or(s.Null, &otherwise) }

func (s *Session) write(ctx context.Context, r *engine.Result, out *output, maxRows int) (err error) {
	defer func() { out.results, out.failed = out.results+1, out.failed || err != nil }()
	if err := s.CheckFormat(); err != nil {
		return err
	}
	if out.results > 0 && (out.isBinary() || out.format == "svg") {
		return fmt.Errorf("a file of %s holds one result, and this is a second", out.format)
	}
	w := out.w
	if out.columns > 0 && out.format != "table" {
		w = render.Guard(w)
	}
	switch out.format {
	case "table":
		return s.writeTable(ctx, r, out, maxRows)
	case "svg", "png":
		return s.writeImage(ctx, r, r.Query.Chart, w, out.format)
	case "line", "markdown", "xlsx":
	default:
		return r.Write(ctx, w, engine.WriteOptions{Format: engine.Format(out.format), Raw: s.Raw, NoHeader: s.NoHeader, Null: s.null("")})
	}
	count, err := r.Count(ctx)
	if err != nil {
		return err
	}
	source, err := Source(ctx, r, [2]int{0, count})
	switch {
	case err != nil:
		return err
	case out.format == "line":
		return render.Lines(w, source, s.null("NULL"))
	case out.format == "markdown":
		return render.Markdown(w, source, s.null(""))
	case count > render.MaxSheetRows:
		return fmt.Errorf("xlsx holds at most %d rows, and the result has %d; use csv or parquet", render.MaxSheetRows, count)
	}
	return render.Workbook(w, source)
}

func (s *Session) style(out *output) render.Style {
	return render.Style{Width: out.columns, Round: !out.toFile, Color: out.color, NoHeader: s.NoHeader, Null: s.null("NULL")}
}

func (s *Session) writeTable(ctx context.Context, r *engine.Result, out *output, maxRows int) error {
	count, err := r.Count(ctx)
	if err != nil {
		return err
	}
	if columns, err := r.Columns(ctx); err == nil && len(columns) == 2 && columns[1].Name == "explain_value" {
		return r.Text(ctx, 0, count, func(row render.Row) error {
			_, err := fmt.Fprintln(render.Guard(out.w), row[1].String)
			return err
		})
	}
	style := s.style(out)
	style.Optional = r.Query.Optional
	lay := func(most int) (*render.Layout, error) {
		ranges := [][2]int{{0, count}}
		if out.columns > 0 && most > 0 && count > most {
			tail := most / 4 // the first rows of a ranking matter most
			ranges, style.SkipAt, style.Skipped = [][2]int{{0, most - tail}, {count - tail, tail}}, most-tail, count-most
		}
		source, err := Source(ctx, r, ranges...)
		if err != nil {
			return nil, err
		}
		return render.NewLayout(source, style)
	}
	layout, err := lay(maxRows)
	if fewer := max(5, maxRows/8); err == nil && layout.Vertical && maxRows > fewer && count > fewer {
		if short, _ := lay(fewer); short != nil && short.Vertical {
			layout = short
		}
	}
	if err != nil {
		return err
	}
	if err := layout.Write(out.w); err != nil {
		return err
	}
	if out.columns > 0 {
		s.footer(count, layout)
	}
	return nil
}

func (s *Session) footer(count int, layout *render.Layout) {
	var parts []string
	switch skipped := layout.Skipped(); {
	case skipped > 0:
		parts = append(parts, fmt.Sprintf("%d rows, %d shown; %s", count, count-skipped, s.AllRows))
	case count == 0 || count >= 10:
		parts = append(parts, fmt.Sprintf("%d rows", count))
	}
	if len(layout.Omitted) > 0 {
		parts = append(parts, "no room for "+strings.Join(layout.Omitted, ", "))
	}
	if len(parts) > 0 {
		s.Say("(%s)", strings.Join(parts, "; "))
	}
}

func newChart(ctx context.Context, r *engine.Result, spec queries.Chart) (*chart.Chart, error) {
	source, err := Source(ctx, r, [2]int{0, chart.MaxRows})
	if err != nil {
		return nil, err
	}
	return chart.New(r.Query.Question, spec, source)
}

func (s *Session) writeImage(ctx context.Context, r *engine.Result, spec queries.Chart, w io.Writer, format string) error {
	c, err := newChart(ctx, r, spec)
	if err != nil {
		return err
	}
	image, err := c.Image(format, 1000)
	if err == nil {
		_, err = w.Write(image)
	}
	return err
}

// Chart draws a result into an SVG or PNG file or, with none, as text.
func (s *Session) Chart(ctx context.Context, r *engine.Result, spec queries.Chart, file string) error {
	if file == "" {
		c, err := newChart(ctx, r, spec)
		if err != nil {
			return err
		}
		return c.Text(s.Writer(), cmp.Or(s.output().columns, 80))
	}
	return s.Aside(file, "", func() error {
		s.file.results++
		return s.writeImage(ctx, r, spec, s.file.w, s.file.format)
	})
}
