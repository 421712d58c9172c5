package session

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/suggest"
)

// A load that takes longer than this shows its progress on a terminal.
const longLoad = 500 * time.Millisecond

// Load loads reports. It ends with a line of what was loaded if told to, or if it took long.
func (s *Session) Load(ctx context.Context, options engine.LoadOptions, paths []string, tell bool) (engine.Summary, error) {
	start, shown := time.Now(), time.Time{}
	if Columns(s.Stderr) > 0 {
		options.Progress = func(done, total int) {
			if time.Since(start) > longLoad && time.Since(shown) > longLoad/5 {
				// The cursor goes back to the start, so that a message overwrites it.
				fmt.Fprintf(s.Stderr, "loading %d of %d\r", done, total)
				shown = time.Now()
			}
		}
	}
	summary, err := s.DB.Load(ctx, options, paths...)
	if !shown.IsZero() {
		fmt.Fprint(s.Stderr, "\x1b[K")
	}
	names := map[engine.Outcome][]string{}
	for _, r := range summary.Reports {
		names[r.Outcome] = append(names[r.Outcome], r.Name)
	}
	if versioned := names[engine.Versioned]; len(versioned) > 0 {
		s.Say("new content is loaded beside the old, as %s", suggest.List(versioned))
	}
	if replaced := names[engine.Replaced]; len(replaced) > 0 {
		s.Say("replaced %s", suggest.List(replaced))
	}
	s.sayTwins(summary)
	unchanged := names[engine.Unchanged]
	if len(unchanged) > 0 && (options.App != "" || len(options.Tags) > 0) {
		s.Say("already loaded, so --app and --tag do not apply: %s; `perfql load --replace` applies them", suggest.List(unchanged))
	}
	if len(summary.Reports) > 0 && (tell || !shown.IsZero()) {
		s.Say("%s", describe(summary, len(unchanged)))
	}
	return summary, err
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
			Count(len(twins), "twin"), suggest.List(twins))
	}
}

func describe(summary engine.Summary, unchanged int) string {
	var sentences, rows []string
	if n := len(summary.Reports) - unchanged; n > 0 {
		for i, n := range []int{summary.Runs, summary.Functions, summary.Loops, summary.Regions, summary.Notices} {
			if n > 0 {
				rows = append(rows, Count(n, []string{"run", "function", "loop", "region", "notice"}[i]))
			}
		}
		sentences = append(sentences, fmt.Sprintf("loaded %s: %s", Count(n, "report"), strings.Join(rows, ", ")))
	}
	if unchanged > 0 {
		sentences = append(sentences, Count(unchanged, "report")+" unchanged")
	}
	return strings.Join(sentences, "; ")
}

// Count returns "1 run" or "2 runs".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
