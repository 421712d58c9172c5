package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// markup says how to write a list of sentences in some format.
type markup struct {
	bullet string
	escape func(string) string
}

var (
	plainMarkup    = &markup{bullet: "  ", escape: render.Visible}
	markdownMarkup = &markup{bullet: "- ", escape: render.EscapeMarkdown}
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
	setup := describeSetup(c, cmp.Or(out.format.markup, plainMarkup))
	if out.format.ForPeople {
		_, err = fmt.Fprintln(out.w, setup)
	} else {
		_, err = fmt.Fprint(s.Stderr, setup)
	}
	if err != nil {
		return c, err
	}
	return c, s.Show(ctx, r)
}

func describeSetup(c *engine.Comparison, m *markup) string {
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
		fmt.Fprintln(&b, m.bullet+m.escape(line))
	}
	for _, note := range c.Notes {
		fmt.Fprintln(&b, m.bullet+"note: "+m.escape(note))
	}
	return b.String()
}
