package session

import (
	"context"
	"io"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// Diff compares two reports, and writes that to the current output. Its rows become the last result.
// With limits it returns the gate's verdict, even if the writing fails.
func (s *Session) Diff(
	ctx context.Context, options engine.LoadOptions, old, next string, limits engine.Limits,
) (*engine.Verdict, error) {
	c, err := s.DB.Diff(ctx, options, old, next)
	if err != nil {
		return nil, err
	}
	var gate *engine.Verdict
	if limits.Run.Valid || limits.Code.Valid {
		verdict, err := c.Judge(limits)
		if err != nil {
			return nil, err
		}
		gate = &verdict
	}
	out := s.output()
	if out.format.Page {
		options := page.DiffOptions{Gate: gate, Limit: s.pageLimit(s.AllRowsHint)}
		build := func() ([]byte, error) { return page.Diff(ctx, s.DB, c, options) }
		return gate, s.showPage(ctx, build, c.Result)
	}
	r, err := c.Result(ctx)
	if err != nil {
		return gate, err
	}
	if !out.format.ForPeople {
		if _, err := io.WriteString(s.Stderr, difference.Setup(c)); err != nil {
			return gate, err
		}
		return gate, s.Show(ctx, r)
	}
	s.setLast(r)
	err = s.writeDiff(out, c, gate)
	out.results++
	out.failed = out.failed || err != nil
	return gate, err
}

// hasOwnMaxRows reports whether the user has asked for a number of rows.
func (s *Session) hasOwnMaxRows() bool { return s.MaxRowsChosen || s.MaxRows != DefaultMaxRows }

// writeDiff writes a comparison in one of the formats for people.
func (s *Session) writeDiff(out *output, c *engine.Comparison, gate *engine.Verdict) error {
	options := difference.Options{
		Rows:        difference.FewRows,
		AllRowsHint: s.AllRowsHint,
		Gate:        gate,
		Width:       out.width,
		Color:       out.color,
		NoHeader:    s.NoHeader,
		Null:        request{session: s}.null("-"),
	}
	if s.hasOwnMaxRows() {
		options.Rows = max(s.MaxRows, difference.AllRows)
	}
	switch out.format.Name {
	case "markdown":
		return difference.Markdown(out.w, c, options)
	case "line":
		if _, err := io.WriteString(out.w, difference.Setup(c)+"\n"); err != nil {
			return err
		}
		return render.Lines(out.w, difference.Grid(c, c.Changes), options.Null)
	}
	return difference.Text(out.w, c, options)
}
