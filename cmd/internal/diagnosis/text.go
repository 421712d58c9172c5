package diagnosis

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

const (
	pipeWidth   = 80
	widestText  = 100
	screenLines = 40
)

// Style says how to write for a terminal.
type Style struct {
	// Width is the terminal's columns, or 0 for anything else.
	Width int
	Color bool
	// Whole explains every cost of a run, even if that takes more than a screen.
	Whole bool
}

// Text returns the diagnoses as wrapped text.
func Text(all []engine.Diagnosis, style Style) string {
	if style.Width == 0 {
		style.Width = pipeWidth
	}
	style.Width = min(style.Width, widestText)
	lines := style.lines(view(all))
	if len(all) == 1 && all[0].Code == nil && !style.Whole {
		lines = style.screen(all[0])
	}
	return strings.Join(lines, "\n") + "\n"
}

// screen fits a run on one screen. Empty lines go first, and then the explanations of the smallest costs.
func (s Style) screen(d engine.Diagnosis) []string {
	for explained := len(d.Costs); ; explained-- {
		lines := s.lines(runView(d, explained))
		if len(lines) > screenLines {
			lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		}
		if len(lines) <= screenLines || explained <= 1 {
			return lines
		}
	}
}

func (s Style) lines(doc document) []string {
	var lines []string
	indent := ""
	for _, b := range doc {
		words := strings.Split(render.Visible(b.text), " ")
		switch b.role {
		case gap:
			lines = append(lines, "")
		case bar:
			entries := legend(b.parts)
			for i := range entries {
				entries[i] = render.Visible(entries[i])
			}
			lines = append(lines, drawBar(b.parts, s.Width))
			lines = append(lines, s.wrap(entries, "   ", "", "")...)
		case heading, section:
			lines = append(lines, s.bold(s.wrap(words, " ", "", "  "))...)
		case prose:
			lines = append(lines, s.wrap(words, " ", "", "  ")...)
		case item:
			indent = strings.Repeat(" ", len(b.marker))
			lines = append(lines, s.wrap(words, " ", b.marker, indent)...)
		case detail:
			lines = append(lines, s.wrap(words, " ", indent, indent)...)
		}
	}
	return lines
}

// wrap fills lines with words. It never cuts one, so a name or a location that is wider than a line stays whole.
func (s Style) wrap(words []string, space, firstMargin, margin string) []string {
	var lines []string
	line := firstMargin + words[0]
	for _, word := range words[1:] {
		if runewidth.StringWidth(line+space+word) <= s.Width {
			line += space + word
			continue
		}
		lines = append(lines, line)
		line = margin + word
	}
	lines = append(lines, line)
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], unbroken, " ")
	}
	return lines
}

func (s Style) bold(lines []string) []string {
	if s.Color {
		for i := range lines {
			lines[i] = "\x1b[1m" + lines[i] + "\x1b[0m"
		}
	}
	return lines
}
