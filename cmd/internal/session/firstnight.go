package session

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// FirstNight stands in for Diff where a side is NAME@prev, and NAME has only one version so far.
//
// It fails if a side would not do on the next night either, so that a mistake shows at once. Otherwise it says
// that there is nothing to compare, and writes an empty result, so that no file of an earlier day passes for today's.
func (s *Session) FirstNight(
	ctx context.Context, options engine.LoadOptions, old, next string, limits engine.Limits,
) error {
	isGate := limits.Run.Valid || limits.Code.Valid
	var sentence string
	var alone *engine.Comparison
	for _, side := range []string{old, next} {
		var err error
		alone, err = s.DB.Diff(ctx, options, side, side)
		if errors.Is(err, engine.ErrNoEarlierVersion) {
			at := strings.LastIndex(side, "@prev")
			name := side[:at]
			sentence = fmt.Sprintf("There is nothing to compare: %s has only one version so far.", name)
			latest := name + "@latest" + strings.TrimPrefix(side[at:], "@prev")
			alone, err = s.DB.Diff(ctx, options, latest, latest)
		}
		if err != nil {
			return err
		}
		if !isGate {
			continue
		}
		if _, err := alone.Judge(limits); err != nil {
			return err
		}
	}
	if isGate {
		sentence = difference.GateOutcome(true) + " " + sentence
	}
	return s.showNothing(ctx, alone, sentence)
}

// showNothing gives people the sentence, and a program the columns of c without rows.
func (s *Session) showNothing(ctx context.Context, c *engine.Comparison, sentence string) error {
	out := s.output()
	if !out.format.ForPeople || out.isFile {
		s.Say("%s", sentence)
	}
	if out.format.ForPeople {
		escape := render.Visible
		if out.format.Name == "markdown" {
			escape = render.EscapeMarkdown
		}
		_, err := fmt.Fprintln(out.w, escape(sentence))
		return err
	}
	if out.format.Page {
		return s.sendPage(ctx, func() ([]byte, error) { return page.Notice(sentence) })
	}
	if out.format.Image {
		return writeBlankImage(out)
	}
	c.Changes = nil
	r, err := c.Result(ctx)
	if err != nil {
		return err
	}
	return s.write(ctx, r, out, 0)
}

// writeBlankImage writes one clear pixel, since a chart cannot be drawn from no rows.
func writeBlankImage(out *output) error {
	out.results++
	if out.format.Name == "png" {
		return png.Encode(out.w, image.NewNRGBA(image.Rect(0, 0, 1, 1)))
	}
	_, err := fmt.Fprintln(out.w, `<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>`)
	return err
}
