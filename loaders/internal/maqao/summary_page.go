package maqao

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// maxSummaryRuns keeps a damaged page from claiming memory for runs that it does not have.
const maxSummaryRuns = 10_000

// summaryPatterns are compiled on first use, to keep the program's start short.
var summaryPatterns = sync.OnceValue(func() (p struct{ tab, colour, score, loop *regexp.Regexp }) {
	p.tab = regexp.MustCompile(`^tab\d+-\d+$`)
	p.colour = regexp.MustCompile(`background(?:-color)?: *#([[:xdigit:]]{2})([[:xdigit:]]{2})[[:xdigit:]]{2}`)
	p.score = regexp.MustCompile(`^\[ *([\d.]+) */ *([\d.]+) *\] *`)
	p.loop = regexp.MustCompile(`^[►▼○ ]*(?:Loop )?(\d{1,18})(?: - (.+))?$`)
	return p
})

// summaryPageReader follows summary.html tag by tag. The page has a tab for each run, or no tabs for a
// single one. A comparison has a column for each run instead, and no issues of single loops.
//
// A check is two paragraphs in a coloured box. The loops are a tree in a table, whose hidden rows are
// groups and issues.
type summaryPageReader struct {
	tokens    *html.Tokenizer
	summaries []summary
	tabs      int
	isWhole   bool // The page's last tag has come.

	text     strings.Builder // since the paragraph or cell began
	skipText bool            // The next text is a script, or the button that opens a row.

	verdict        string // by the colour of the last box
	paragraphClass string

	cells       []string // of the row so far
	inCell      bool
	isHiddenRow bool
	inLoop      bool // The last visible row was a loop's.
}

// parseSummaryPage returns the page's summaries in the order of their runs.
func parseSummaryPage(file, text string) ([]summary, error) {
	p := summaryPageReader{tokens: html.NewTokenizer(strings.NewReader(text))}
	for {
		kind := p.tokens.Next()
		skipText := p.skipText
		p.skipText = false
		switch kind {
		case html.ErrorToken:
			if !p.isWhole {
				return nil, grid.Errorf(file, 1+strings.Count(text, "\n"), "the page is cut short")
			}
			return p.summaries, nil
		case html.TextToken:
			if !skipText && (p.inCell || p.paragraphClass != "") {
				p.text.Write(p.tokens.Text())
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			p.startTag(writeTag(&p.text, p.tokens))
		case html.EndTagToken:
			p.endTag(writeTag(&p.text, p.tokens))
		}
	}
}

func (p *summaryPageReader) startTag(tag atom.Atom) {
	switch tag {
	case atom.Script, atom.Style:
		p.skipText = true
	case atom.Span:
		p.skipText = p.attribute("class") == "span_expand"
	case atom.Div:
		p.startBox()
	case atom.P:
		p.paragraphClass = p.attribute("class")
		if p.paragraphClass != "" {
			p.text.Reset()
		}
	case atom.Tr:
		p.endRow()
		p.isHiddenRow = strings.Contains(p.attribute("class"), "_tree_hidden")
	case atom.Td:
		p.endCell()
		p.startBox()
		p.inCell = true
		p.text.Reset()
	}
}

func (p *summaryPageReader) endTag(tag atom.Atom) {
	switch tag {
	case atom.P:
		p.endParagraph()
	case atom.Td:
		p.endCell()
	case atom.Tr, atom.Table:
		p.endRow()
	case atom.Body, atom.Html:
		p.isWhole = true
	}
}

// attribute returns an attribute of the current tag. It serves once for a tag.
func (p *summaryPageReader) attribute(name string) string {
	for more := true; more; {
		var key, value []byte
		key, value, more = p.tokens.TagAttr()
		if string(key) == name {
			return string(value)
		}
	}
	return ""
}

// startBox begins an element that may be a run's tab, or may hold a check.
func (p *summaryPageReader) startBox() {
	p.verdict = ""
	for more := true; more; {
		var key, value []byte
		key, value, more = p.tokens.TagAttr()
		switch {
		case string(key) == "style":
			p.verdict = verdictOfStyle(value)
		case string(key) == "id" && summaryPatterns().tab.Match(value):
			p.tabs++
			p.inLoop = false
			p.summaryOf(p.tabs - 1)
		}
	}
}

// verdictOfStyle reads a background of green, orange or red.
func verdictOfStyle(style []byte) string {
	colour := summaryPatterns().colour.FindSubmatch(style)
	if colour == nil {
		return ""
	}
	red, _ := strconv.ParseUint(string(colour[1]), 16, 8)
	green, _ := strconv.ParseUint(string(colour[2]), 16, 8)
	switch {
	case green == red:
		return ""
	case green > red:
		return verdictGood
	case 2*green > red:
		return verdictWarning
	}
	return verdictBad
}

func (p *summaryPageReader) summaryOf(run int) *summary {
	run = min(max(run, 0), maxSummaryRuns)
	for len(p.summaries) <= run {
		p.summaries = append(p.summaries, summary{})
	}
	return &p.summaries[run]
}

func (p *summaryPageReader) endParagraph() {
	class := p.paragraphClass
	p.paragraphClass = ""
	if class != "short" && class != "long" {
		return
	}
	run := p.tabs - 1
	if p.inCell && p.tabs == 0 {
		run = len(p.cells)
	}
	s := p.summaryOf(run)
	text := singleSpaced(p.text.String())
	if class == "long" {
		if len(s.checks) > 0 {
			s.checks[len(s.checks)-1].explanation = text
		}
		return
	}
	check := summaryCheck{verdict: p.verdict, finding: text}
	if score := summaryPatterns().score.FindStringSubmatch(text); score != nil {
		check.finding = text[len(score[0]):]
		check.score = summaryScore(score[1])
		check.maxScore = summaryScore(score[2])
	}
	if check.finding != "" {
		s.checks = append(s.checks, check)
	}
}

func summaryScore(text string) schema.Float {
	score, err := strconv.ParseFloat(text, 64)
	return schema.Float{V: score, Valid: err == nil}
}

func (p *summaryPageReader) endCell() {
	if p.inCell {
		p.cells = append(p.cells, singleSpaced(p.text.String()))
	}
	p.inCell = false
}

func (p *summaryPageReader) endRow() {
	p.endCell()
	cells := p.cells
	p.cells = nil
	if len(cells) < 2 {
		return
	}
	if !p.isHiddenRow {
		p.startLoop(cells)
		return
	}
	for _, cell := range cells {
		if p.inLoop && issueTag().MatchString(cell) {
			loops := p.summaryOf(p.tabs - 1).loops
			loop := &loops[len(loops)-1]
			loop.issues = append(loop.issues, cell)
		}
	}
}

// startLoop reads a row that begins "Loop 4 - module" or, up to version 2.20, with a cell for each of the two.
func (p *summaryPageReader) startLoop(cells []string) {
	match := summaryPatterns().loop.FindStringSubmatch(cells[0])
	p.inLoop = match != nil
	if match == nil {
		return
	}
	loop := summaryLoop{module: match[2]}
	loop.id, _ = strconv.ParseInt(match[1], 10, 64) // The pattern admits no number that is too large.
	if loop.module == "" {
		loop.module = cells[1]
	}
	s := p.summaryOf(p.tabs - 1)
	s.loops = append(s.loops, loop)
}

// summaryText returns a text of the JSON files as the page shows it.
func summaryText(markup string) string {
	if !strings.ContainsAny(markup, "<&") {
		return singleSpaced(markup)
	}
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			text.Write(tokens.Text())
		} else {
			writeTag(&text, tokens)
		}
	}
	return singleSpaced(text.String())
}

// writeTag writes what the current tag adds to the text, and returns its kind. A break parts words, and what
// HTML does not know, as in -x<processor>, is no markup.
func writeTag(text *strings.Builder, tokens *html.Tokenizer) atom.Atom {
	name, _ := tokens.TagName()
	tag := atom.Lookup(name)
	switch {
	case tag == atom.Br || tag == atom.Li || tag == atom.Ul || tag == atom.P:
		text.WriteByte(' ')
	case tag == 0 && len(name) > 0:
		text.Write(tokens.Raw())
	}
	return tag
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
