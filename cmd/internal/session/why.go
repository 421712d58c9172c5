package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/diagnosis"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// WhyFormats names the formats of a diagnosis. The first is the default.
var WhyFormats = []string{"table", "markdown", "json"}

// Why diagnoses the reports, and writes that to the current output.
func (s *Session) Why(ctx context.Context, params engine.Params) (err error) {
	out := s.output()
	defer func() {
		out.results++
		out.failed = out.failed || err != nil
	}()
	if err := CheckWhyFormat(out.format); err != nil {
		return err
	}
	all, err := s.DB.Why(ctx, params)
	if err != nil {
		return err
	}
	switch out.format.Name {
	case "json":
		w := out.w
		if out.width > 0 {
			w = render.Guard(w)
		}
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(all)
	case "markdown":
		_, err = io.WriteString(out.w, diagnosis.Markdown(all))
	default:
		style := diagnosis.Style{Width: out.width, Color: out.color}
		for name := range params {
			style.Whole = style.Whole || strings.EqualFold(name, "top")
		}
		_, err = io.WriteString(out.w, diagnosis.Text(all, style))
	}
	return err
}

// CheckWhyFormat refuses a format that only rows can have. No format stands for the default.
func CheckWhyFormat(format *Format) error {
	if format == nil || slices.Contains(WhyFormats, format.Name) {
		return nil
	}
	return fmt.Errorf("why writes %s, not %s; the queries doubts, budget and costs give its rows",
		strings.Join(WhyFormats, ", "), format.Name)
}
