package vocab

import (
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/schema"
)

// CQAAdvice is the advice for one loop. Its rows do not yet name the loop.
type CQAAdvice struct {
	Rows []schema.Advice
	// Calls is the mean over the paths of the callees that their advice lists.
	Calls schema.Float
}

// cqaEntry is one entry of a list of advice. Its texts are in CQA's own notation, in which an item
// of a list starts with " - ", and a nested or numbered one with " * " or " 1) ".
type cqaEntry struct{ title, finding, details, workaround string }

// cqaList is one of the lists of advice that CQA makes for a path.
type cqaList struct{ name, severity string }

// cqaLists leaves out the list "expert", which has tables of figures and the disassembly.
var cqaLists = []cqaList{{"gain", schema.High}, {"potential", schema.Medium}, {"hint", schema.Low}}

const callsTitle = "CALL instructions"

// ReadCQAAdvice reads a loop's _text.lua or _text.json. Counting calls takes the advice of each
// path, which is most of the file, and is only done on request.
func ReadCQAAdvice(file, text string, countCalls bool) (CQAAdvice, error) {
	hasCalls := countCalls && strings.Contains(text, callsTitle)
	unused := []string{"_objects", "expert", "common"}
	if !hasCalls {
		unused = append(unused, "paths")
	}
	text = literal.Without(text, unused...)
	var root literal.Value
	var err error
	if strings.HasSuffix(file, ".json") {
		root, err = literal.JSON(file, text, "")
	} else {
		root, err = literal.Lua(file, text)
	}
	if err != nil {
		return CQAAdvice{}, err
	}
	report := root.Get("_cqa_text_report")
	if report.Key == "" {
		return CQAAdvice{}, grid.Errorf(file, 1, "the file is empty, or this is not the advice that MAQAO writes there")
	}
	var advice CQAAdvice
	for _, list := range cqaLists {
		for _, item := range report.Get("AVG", list.name).Items {
			advice.add(entryOf(item), list.severity)
		}
	}
	isAnalysed := len(report.Get("AVG", "hint").Items) > 0
	if countCalls && isAnalysed {
		advice.Calls = schema.Of(meanCalls(report.Get("paths").Items))
	}
	return advice, nil
}

func entryOf(item literal.Value) cqaEntry {
	return cqaEntry{
		title:      item.Get("title").Text,
		finding:    item.Get("txt").Text,
		details:    item.Get("details").Text,
		workaround: item.Get("workaround").Text,
	}
}

func meanCalls(paths []literal.Value) float64 {
	sum := 0.0
	for _, path := range paths {
		for _, item := range path.Get("hint").Items {
			sum += entryOf(item).calls()
		}
	}
	return sum / float64(max(1, len(paths)))
}

// calls returns how many callees the entry lists. CQA's own `CALL count` also counts each once, however
// many instructions call it.
func (e cqaEntry) calls() float64 {
	if e.title != callsTitle {
		return 0
	}
	return float64(len(e.counted()))
}

// occurrences matches an item of an entry's details that counts a callee, an instruction or a kind of access.
var occurrences = regexp.MustCompile(`^ - (.+): (\d{1,9}(?:\.\d+)?) occurrence`)

// counted returns those items, as "name (count)".
func (e cqaEntry) counted() []string {
	var items []string
	for line := range strings.Lines(e.details) {
		if item := occurrences.FindStringSubmatch(line); item != nil {
			items = append(items, item[1]+" ("+item[2]+")")
		}
	}
	return items
}

// add keeps an entry if it is a problem. Of the details it keeps what they count: the
// rest is the same explanation for every loop.
func (a *CQAAdvice) add(e cqaEntry, severity string) {
	if !e.isProblem() {
		return
	}
	text := joinLines(e.finding, "; ")
	if counted := e.counted(); len(counted) > 0 {
		text = strings.TrimSuffix(text, ".") + ": " + strings.Join(counted, ", ") + "."
	}
	remedy := e.workaround
	if remedy == "" {
		remedy = suggestion.FindString(e.details)
	}
	a.Rows = append(a.Rows, schema.Advice{
		Source:   schema.StaticAdvice,
		Severity: severity,
		Title:    strings.Clone(e.title),
		Text:     text,
		Remedy:   joinLines(remedy, "\n"),
	})
}

// suggestion matches a remedy among the details, which is where the entry on calls has it.
var suggestion = regexp.MustCompile(`Consider [^.\n]+\.`)

// descriptions has the titles of the entries that only say what a loop consists of.
var descriptions = []string{
	"Type of elements and instruction set",
	"Matching between your loop (in the source code) and the binary loop",
	"Arithmetic intensity",
}

// success matches the start of an entry that finds nothing wrong, unless it goes on to name a shortfall.
var success = regexp.MustCompile(`^(Found no |Your loop is (fully |highly )?vectorized|Detected [\d.]+ FMA )`)

var shortfall = regexp.MustCompile(`you can lower the cost|but using only|Presence of both`)

func (e cqaEntry) isProblem() bool {
	finding := strings.TrimSpace(e.finding)
	if e.title == "" || finding == "" || slices.Contains(descriptions, e.title) {
		return false
	}
	return strings.TrimSpace(e.workaround) != "" || !success.MatchString(finding) || shortfall.MatchString(finding)
}

var (
	// reference matches the name of a picture or of a list of places in the source.
	reference = regexp.MustCompile(`<<\w+>>`)
	subItem   = regexp.MustCompile(`^(\*|\d+\)) `)
)

// joinLines turns CQA's notation into running text, with between before each item of an outer list.
func joinLines(text, between string) string {
	if strings.Contains(text, "<<") {
		text = reference.ReplaceAllString(text, "")
	}
	var joined strings.Builder
	joined.Grow(len(text))
	for line := range strings.Lines(text) {
		isIndented := strings.HasPrefix(line, " ")
		line = singleSpaced(line)
		separator := ". "
		if item, isItem := strings.CutPrefix(line, "- "); isItem {
			line = item
			separator = between
		} else if isIndented && subItem.MatchString(line) {
			_, line, _ = strings.Cut(line, " ")
			separator = "; "
		}
		if line == "" {
			continue
		}
		if before := joined.String(); before != "" {
			isPunctuated := strings.ContainsAny(before[len(before)-1:], ".:;,")
			if isPunctuated && separator != "\n" {
				separator = " "
			}
			joined.WriteString(separator)
		}
		joined.WriteString(line)
	}
	return joined.String()
}
