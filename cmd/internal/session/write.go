package session

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/perfql/perfql/cmd/internal/chart"
	"github.com/perfql/perfql/cmd/internal/matrix"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// imageWidth is the width of a chart in pixels.
const imageWidth = 1000

// request is what the writer of a format is given.
type request struct {
	session *Session
	result  *engine.Result
	out     *output
	w       io.Writer // write here, not to out.w
	maxRows int       // how many rows of a table a terminal gets; 0 for all
	chart   queries.Chart
	// page, if it is set, builds the page that takes the place of a result.
	page func() ([]byte, error)
}

// write writes a result in the output's format.
func (s *Session) write(ctx context.Context, r *engine.Result, out *output, maxRows int) error {
	return s.send(ctx, request{session: s, result: r, out: out, maxRows: maxRows, chart: r.Query.Chart})
}

// send hands a request to the writer of its format, and notes on the output how that went.
func (s *Session) send(ctx context.Context, req request) (err error) {
	out := req.out
	defer func() {
		out.results++
		out.failed = out.failed || err != nil
	}()
	if err := s.CheckFormat(); err != nil {
		return err
	}
	if out.results > 0 && out.format.HoldsOneResult() {
		return fmt.Errorf("a file of %s holds one result, and this is a second", out.format.Name)
	}
	req.w = out.w
	if out.width > 0 && !out.format.colored {
		req.w = render.Guard(out.w)
	}
	return out.format.write(ctx, req)
}

// null returns the text for NULL: the user's if there is one, and otherwise the format's own.
func (req request) null(own string) string { return *cmp.Or(req.session.Null, &own) }

// span is a stretch of a result's rows. It may reach past the end.
type span struct{ offset, count int }

var allRows = span{count: math.MaxInt}

// gridOf keeps a result, and returns the given stretches of it as text.
func gridOf(ctx context.Context, r *engine.Result, spans ...span) (render.Grid, error) {
	if err := r.Keep(ctx); err != nil {
		return render.Grid{}, err
	}
	columns, err := r.Columns(ctx)
	if err != nil {
		return render.Grid{}, err
	}
	eachRow := func(use func(render.Row) error) error {
		for _, rows := range spans {
			if err := r.Text(ctx, rows.offset, rows.count, use); err != nil {
				return err
			}
		}
		return nil
	}
	return render.Grid{Columns: columns, EachRow: eachRow}, nil
}

// writeByEngine writes the formats that the engine has itself.
func writeByEngine(ctx context.Context, req request) error {
	return req.result.Write(ctx, req.w, engine.WriteOptions{
		Format:   engine.Format(req.out.format.Name),
		Raw:      req.session.Raw,
		NoHeader: req.session.NoHeader,
		Null:     req.null(""),
	})
}

func writeLines(ctx context.Context, req request) error {
	grid, err := gridOf(ctx, req.result, allRows)
	if err != nil {
		return err
	}
	return render.Lines(req.w, grid, req.null("NULL"))
}

func writeMarkdown(ctx context.Context, req request) error {
	grid, err := gridOf(ctx, req.result, allRows)
	if err != nil {
		return err
	}
	return render.Markdown(req.w, grid, req.null(""))
}

func writeWorkbook(ctx context.Context, req request) error {
	count, err := req.result.Count(ctx)
	if err != nil {
		return err
	}
	if count > render.MaxSheetRows {
		return fmt.Errorf("xlsx holds at most %d rows, and the result has %d; use csv or parquet",
			render.MaxSheetRows, count)
	}
	grid, err := gridOf(ctx, req.result, allRows)
	if err != nil {
		return err
	}
	return render.Workbook(req.w, grid)
}

func writeImage(ctx context.Context, req request) error {
	c, err := req.session.newChart(ctx, req.result, req.chart)
	if err != nil {
		return err
	}
	image, err := c.Image(req.out.format.Name, imageWidth)
	if err != nil {
		return err
	}
	_, err = req.w.Write(image)
	return err
}

// drawing is a chart of any kind.
type drawing interface {
	Image(format string, width int) ([]byte, error)
	Text(w io.Writer, width int) error
}

func (s *Session) newChart(ctx context.Context, r *engine.Result, spec queries.Chart) (drawing, error) {
	if s.compared.isDrawnBy(r, spec) {
		return matrix.Chart(s.compared.matrix), nil
	}
	grid, err := gridOf(ctx, r, allRows)
	if err != nil {
		return nil, err
	}
	return chart.New(r.Query.Question, spec, grid)
}

// Chart draws a result into an image file or, if path is empty, as text.
func (s *Session) Chart(ctx context.Context, r *engine.Result, spec queries.Chart, path string) error {
	if path != "" {
		return s.WithFile(path, nil, func() error {
			return s.send(ctx, request{session: s, result: r, out: s.output(), chart: spec})
		})
	}
	c, err := s.newChart(ctx, r, spec)
	if err != nil {
		return err
	}
	return c.Text(s.Writer(), cmp.Or(s.output().width, usualWidth))
}
