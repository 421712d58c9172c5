package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/progress"
	"github.com/perfql/perfql/internal/suggest"
)

// Load loads reports because the user asked for just that, and ends with a line of what was loaded.
func (s *Session) Load(ctx context.Context, options engine.LoadOptions, paths []string) (engine.Summary, error) {
	return s.load(ctx, options, paths, true)
}

// LoadQuietly loads reports on the way to an answer. It has that last line only if it took long.
func (s *Session) LoadQuietly(ctx context.Context, options engine.LoadOptions, paths []string) (engine.Summary, error) {
	return s.load(ctx, options, paths, false)
}

func (s *Session) load(
	ctx context.Context, options engine.LoadOptions, paths []string, alwaysSumUp bool,
) (engine.Summary, error) {
	line := progressLine{terminal: s.Stderr}
	if TerminalWidth(s.Stderr) > 0 {
		options.Progress = line.countReports
		ctx = progress.With(ctx, &line.meter)
		line.begin()
	}
	summary, err := s.DB.Load(ctx, options, paths...)
	tookLong := line.end()
	s.saySurprises(summary, options)
	if len(summary.Reports) > 0 && (alwaysSumUp || tookLong) {
		s.Say("%s", sumUp(summary))
	}
	return summary, err
}

// saySurprises says whatever a load did other than add new reports.
func (s *Session) saySurprises(summary engine.Summary, options engine.LoadOptions) {
	sayOf := func(message string, outcomes ...engine.Outcome) {
		if names := namesWith(summary, outcomes...); len(names) > 0 {
			s.Say(message, suggest.List(names))
		}
	}
	sayOf("new content is loaded beside the old, as %s", engine.Versioned)
	sayOf("replaced %s", engine.Replaced)
	sayOf("stored by an older perfql, and read again in place: %s", engine.Refreshed)
	s.sayTwins(summary)
	s.sayWarnings(summary)
	if options.App != "" || len(options.Tags) > 0 {
		sayOf("already loaded, so --app and --tag do not apply: %s; `perfql load --replace` applies them",
			engine.Unchanged, engine.Refreshed)
	}
}

// sayWarnings shows the doubts about loaded reports that can change an answer.
func (s *Session) sayWarnings(summary engine.Summary) {
	for _, warning := range summary.Warnings {
		s.Say("perfql: warning: %s", render.Visible(warning))
	}
}

func namesWith(summary engine.Summary, outcomes ...engine.Outcome) []string {
	var names []string
	for _, r := range summary.Reports {
		if slices.Contains(outcomes, r.Outcome) {
			names = append(names, r.Name)
		}
	}
	return names
}

// sayTwins counts the reports that are copies of others, since each counts again in any sum over reports.
func (s *Session) sayTwins(summary engine.Summary) {
	var twins []string
	for _, r := range summary.Reports {
		if r.Twin != "" {
			twins = append(twins, r.Name+" = "+r.Twin)
		}
	}
	if len(twins) > 0 {
		s.Say("%s with the same content as another report, each loaded on its own: %s",
			render.Count(len(twins), "twin"), suggest.List(twins))
	}
}

// sumUp returns a line such as "loaded 1 report: 2 runs, 30 functions; 3 reports unchanged".
func sumUp(summary engine.Summary) string {
	unchanged := len(namesWith(summary, engine.Unchanged))
	loaded := len(summary.Reports) - unchanged
	var sentences []string
	if loaded > 0 {
		sentences = append(sentences, fmt.Sprintf("loaded %s: %s", render.Count(loaded, "report"), countRows(summary)))
	}
	if unchanged > 0 {
		sentences = append(sentences, render.Count(unchanged, "report")+" unchanged")
	}
	return strings.Join(sentences, "; ")
}

func countRows(summary engine.Summary) string {
	var counts []string
	add := func(n int, noun string) {
		if n > 0 {
			counts = append(counts, render.Count(n, noun))
		}
	}
	add(summary.Runs, "run")
	add(summary.Functions, "function")
	add(summary.Loops, "loop")
	add(summary.Regions, "region")
	add(summary.Notices, "notice")
	return strings.Join(counts, ", ")
}
