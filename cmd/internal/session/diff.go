package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// Diff compares two reports. It says first what differs in their set-up: with
// the table if that is for people, and on Stderr if it is for a program.
func (s *Session) Diff(ctx context.Context, options engine.LoadOptions, old, next string) (*engine.Comparison, error) {
	c, err := s.DB.Diff(ctx, options, old, next)
	if err != nil {
		return nil, err
	}
	r, err := c.Result(ctx)
	if err != nil {
		return nil, err
	}
	out := s.output()
	quote, bullet := render.Visible, "  "
	if out.format == "markdown" {
		quote, bullet = render.Markup, "- "
	}
	var b strings.Builder
	changed, unknown := c.SplitSetup()
	switch {
	case len(changed) > 0:
		b.WriteString("The set-up differs:\n")
	case len(unknown) > 0:
		b.WriteString("The set-up cannot be compared in full; no difference shows in the rest:\n")
	default:
		b.WriteString("The set-up is the same, as far as the reports tell.\n")
	}
	for _, line := range slices.Concat(changed, unknown) {
		fmt.Fprintln(&b, bullet+quote(line))
	}
	for _, note := range c.Notes {
		fmt.Fprintln(&b, bullet+"note: "+quote(note))
	}
	if out.forPeople() {
		_, err = fmt.Fprintln(out.w, b.String())
	} else {
		_, err = fmt.Fprint(s.Stderr, b.String())
	}
	if err != nil {
		return c, err
	}
	return c, s.Show(ctx, r)
}
