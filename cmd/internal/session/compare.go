package session

import (
	"context"
	"fmt"
	"io"

	"github.com/perfql/perfql/cmd/internal/matrix"
	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// comparison is a result that Compare made, with what it was made from. Its chart needs more than the rows.
type comparison struct {
	matrix *engine.Matrix
	result *engine.Result
}

// isDrawnBy reports whether a chart is that of the comparison, and the user has asked for no other.
func (c comparison) isDrawnBy(r *engine.Result, spec queries.Chart) bool {
	return r == c.result && spec.Kind != "line" && spec.X == "" && spec.Y == ""
}

// Compare compares several builds, and makes all rows the last result. A table, Markdown and a page get the answer
// and the rows that tell most; wholeHint is what the user types to get the rest. Other formats get every row.
func (s *Session) Compare(ctx context.Context, options engine.LoadOptions, reports []string, wholeHint string) error {
	out := s.output()
	err := s.compare(ctx, options, reports, wholeHint)
	out.failed = out.failed || err != nil
	return err
}

func (s *Session) compare(ctx context.Context, options engine.LoadOptions, reports []string, wholeHint string) error {
	out := s.output()
	if err := CheckCompareFormat(out.format); err != nil {
		return err
	}
	m, err := s.DB.Compare(ctx, options, reports...)
	if err != nil {
		return err
	}
	rows := func(ctx context.Context) (*engine.Result, error) {
		r, err := m.Result(ctx)
		s.compared = comparison{matrix: m, result: r}
		return r, err
	}
	if out.format.Page {
		build := func() ([]byte, error) { return page.Compare(ctx, s.DB, m, s.pageLimit(wholeHint)) }
		return s.showPage(ctx, build, rows)
	}
	r, err := rows(ctx)
	if err != nil {
		return err
	}

	style := matrix.Style{Width: out.width, Color: out.color, NoHeader: s.NoHeader, MaxRows: s.MaxRows, Hint: wholeHint}
	switch {
	case out.format == Table:
		return s.showInstead(r, matrix.Text(m, style))
	case out.format.Name == "markdown":
		return s.showInstead(r, matrix.Markdown(m, style))
	case out.format.ForPeople:
		_, err = fmt.Fprintln(out.w, matrix.Setup(m))
	default:
		_, err = io.WriteString(s.Stderr, matrix.Setup(m))
	}
	if err != nil {
		return err
	}
	return s.Show(ctx, r)
}

// showInstead writes text in place of a kept result, which still becomes the last one.
func (s *Session) showInstead(r *engine.Result, text string) error {
	s.setLast(r)
	out := s.output()
	out.results++
	_, err := io.WriteString(out.w, text)
	return err
}

// CheckCompareFormat refuses the formats of call paths. No format stands for the default.
func CheckCompareFormat(format *Format) error {
	if format == nil || format.Name != string(engine.Folded) && format.Name != string(engine.Pprof) {
		return nil
	}
	return fmt.Errorf("%s holds the call paths of one run, and compare gives a table of several; "+
		"`perfql export` writes call paths", format.Name)
}
