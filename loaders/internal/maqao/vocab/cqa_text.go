package vocab

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/schema"
)

// TextAnalysis is what section 5 of a text report says of one loop. It has no figures of an iteration.
type TextAnalysis struct {
	Paths  schema.Int
	Advice []schema.Advice
}

var (
	textReportStart = regexp.MustCompile(`(?i)^\s*\+ +[\d.]+ +- +experiment summary +\+`)
	// These match the two lines of the numbered and underlined heading of a loop, of a path or of an entry.
	textHeading   = regexp.MustCompile(`^ +\d+(?:\.\d+){2,4} +- +(.+?) *\n$`)
	textUnderline = regexp.MustCompile(`^ +[-=]{20,} *\n?$`)
	textLoop      = regexp.MustCompile(`^Loop (\d{1,18}) from (.+)$`)
	textPath      = regexp.MustCompile(`^Path \d+$`)
	textEntryEnd  = regexp.MustCompile(`(?m)^(\+-{20,}|Info: )|\n{4}`)
)

// textSeverities has the list that each title belongs to, which the text report does not show.
var textSeverities = map[string][]string{
	schema.High:   {"Code clean check", "Vectorization", "Execution units bottlenecks", "Unrolling/vectorization cost"},
	schema.Medium: {"FMA", "Expensive FP math instructions/calls", "Masked instructions", "512-bits vectorization"},
	schema.Low: {
		callsTitle, "Complex instructions", "Conversion instructions", "Gather/scatter instructions",
		"Slow data structures access", "Unroll opportunity", "Vector unaligned load/store instructions",
	},
}

// ReadTextAnalysis returns the analysed loops of each report in MAQAO's console output.
func ReadTextAnalysis(text string) []map[LoopKey]*TextAnalysis {
	var reports []map[LoopKey]*TextAnalysis
	for _, sections := range textSections(text) {
		reports = append(reports, readTextLoops(sections))
	}
	return reports
}

type textSection struct{ heading, body string }

// textSections returns the sections of each report. It goes by lines, and tries a pattern only on those
// with its sign, since a search of a long log would take seconds.
func textSections(text string) (reports [][]textSection) {
	var open *textSection
	bodyStart := 0
	endSection := func(end int) {
		if open != nil {
			open.body = text[bodyStart:end]
			reports[len(reports)-1] = append(reports[len(reports)-1], *open)
		}
		open = nil
	}
	start := 0
	previous := ""
	for line := range strings.Lines(text) {
		sign := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(sign, "+") && textReportStart.MatchString(line):
			endSection(start)
			reports = append(reports, nil)
		case len(reports) > 0 && strings.Trim(sign, "-=") == "" && textUnderline.MatchString(line):
			match := textHeading.FindStringSubmatch(previous)
			if match != nil {
				endSection(start - len(previous))
				open = &textSection{heading: match[1]}
				bodyStart = start + len(strings.TrimSuffix(line, "\n"))
			}
		}
		start += len(line)
		previous = line
	}
	endSection(len(text))
	return reports
}

func readTextLoops(sections []textSection) map[LoopKey]*TextAnalysis {
	loops := map[LoopKey]*TextAnalysis{}
	var loop *TextAnalysis
	path := ""
	for _, section := range sections {
		heading := section.heading
		body := section.body
		switch name := textLoop.FindStringSubmatch(heading); {
		case name != nil:
			id, _ := strconv.ParseInt(name[1], 10, 64) // The pattern admits only what fits.
			loop = &TextAnalysis{Paths: pathsIn(body)}
			loops[LoopKey{name[2], id}] = loop
			path = ""
		case textPath.MatchString(heading):
			path = heading
		case loop != nil && path != "":
			loop.add(textEntry(heading, body), path)
		}
	}
	return loops
}

func textEntry(title, body string) cqaEntry {
	if end := textEntryEnd.FindStringIndex(body); end != nil {
		body = body[:end[0]]
	}
	entry := cqaEntry{title: title}
	body, entry.workaround, _ = strings.Cut(body, "\nWorkaround\n")
	entry.finding, entry.details, _ = strings.Cut(body, "\nDetails\n")
	return entry
}

// add keeps each problem once, from the first path that has it, since a text report has no mean path.
func (a *TextAnalysis) add(entry cqaEntry, path string) {
	if slices.ContainsFunc(a.Advice, func(known schema.Advice) bool { return known.Title == entry.title }) {
		return
	}
	var found CQAAdvice
	found.add(entry, severityOfTitle(entry.title))
	for _, advice := range found.Rows {
		if a.Paths.V > 1 {
			advice.Text = path + ": " + advice.Text
		}
		a.Advice = append(a.Advice, advice)
	}
}

func severityOfTitle(title string) string {
	for severity, titles := range textSeverities {
		if slices.Contains(titles, title) {
			return severity
		}
	}
	return ""
}
