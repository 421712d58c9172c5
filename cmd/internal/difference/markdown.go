package difference

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

const (
	// openLines is how many lines come before the fold, with the empty one that ends them.
	openLines = 30
	// commentBytes is GitHub's limit of 65,536 characters, less room for the lines that end the fold.
	commentBytes = 65536 - 1024
	// foldedRows is how many changes the fold lists, unless Options.Rows says otherwise.
	foldedRows = 100

	// These limits, in characters, keep the open lines within a comment whatever a report holds.
	nameLength     = 120
	briefLength    = 160
	sentenceLength = 300
	foldedLength   = 2000
)

// Markdown writes a comparison as a comment on a pull request: the answer, and then the rest in a fold.
func Markdown(w io.Writer, c *engine.Comparison, o Options) error {
	a := newAnswer(c, o)
	open := slices.Clone(a.blocks)
	var folded document
	if o.Gate != nil {
		open, folded = withGate(open, *o.Gate)
	}
	wholeSetup := setup(c, true)
	briefSetup := setup(c, false)
	isCut := func(b block) bool { return b.isBrief && width(b.text) > briefLength }
	showsAllSetup := len(briefSetup) == len(wholeSetup) && !slices.ContainsFunc(briefSetup, isCut)
	if o.Rows != AllRows {
		open.add(prose, a.leftOut(o.AllRowsHint))
	}
	if len(markUp(slices.Concat(open, briefSetup), sentenceLength)) < openLines {
		open = append(open, briefSetup...)
	} else {
		showsAllSetup = false
	}
	if !showsAllSetup {
		folded = append(folded, wholeSetup...)
	}
	// What does not fit is folded, and a list is never parted from the line that leads into it.
	fitting := len(open)
	for len(markUp(open[:fitting], sentenceLength)) >= openLines || leadsIntoList(open, fitting-1) {
		fitting--
	}
	folded = slices.Concat(open[fitting:], folded)
	open = open[:fitting]

	text := strings.Join(markUp(open, sentenceLength), "\n") + "\n"
	_, err := io.WriteString(w, text+fold(c, a, folded, o, commentBytes-len(text)))
	return err
}

func leadsIntoList(doc document, i int) bool {
	return doc[i].role == prose && strings.HasSuffix(doc[i].text, ":") && i+1 < len(doc)
}

// withGate opens an answer with the gate's verdict and its worst reason. The other reasons are for the fold.
func withGate(answer document, gate engine.Verdict) (open, folded document) {
	open.add(headline, GateOutcome(gate.Passed)+" "+answer[0].text)
	if len(gate.Reasons) > 0 {
		open.add(prose, "The gate: "+gate.Reasons[0]+".")
	}
	if len(gate.Reasons) > 1 {
		folded.add(prose, "The gate also found:")
		for _, reason := range gate.Reasons[1:] {
			folded.add(item, reason)
		}
	}
	return append(open, answer[1:]...), folded
}

// fold returns the blocks and rows that the open lines had no room for, in at most so many bytes.
func fold(c *engine.Comparison, a *answer, blocks document, o Options, room int) string {
	var rows []engine.Change
	mostName := nameLength
	switch o.Rows {
	case AllRows:
		rows = c.Changes
		room = math.MaxInt
		mostName = math.MaxInt
	case FewRows:
		rows = slices.DeleteFunc(slices.Clone(a.rest), func(row engine.Change) bool { return interest(row) == 0 })
		rows = rows[:min(len(rows), foldedRows)]
	default:
		rows = a.rest[:min(len(a.rest), max(o.Rows-a.rows, 0))]
	}
	if len(rows) == 0 && len(blocks) == 0 {
		return ""
	}
	// The sentences may take half of the room, so that a long set-up leaves some for the rows.
	lines := markUp(blocks, foldedLength)
	sentences, linesKept := fitLines(lines, room/2)
	const headerLines = 2
	table, tableLines := fitLines(markUpRows(c, rows, o.Null, mostName), room-len(sentences))
	rowsKept := max(tableLines-headerLines, 0)

	summary := "More rows"
	if len(blocks) > 0 {
		summary = "More on the runs, and more rows"
	}
	parts := []string{"\n<details>\n<summary>" + summary + "</summary>\n", sentences}
	if rowsKept > 0 {
		parts = append(parts, table)
	}
	var missing []string
	if linesKept < len(lines) {
		missing = append(missing, render.Count(len(lines)-linesKept, "line")+" of text")
	}
	if o.Rows != AllRows && rowsKept < len(a.rest) {
		missing = append(missing, render.Count(len(a.rest)-rowsKept, "row"))
	}
	if len(missing) > 0 {
		parts = append(parts, sentence("Left out: "+list(missing)+"; "+o.AllRowsHint+".", sentenceLength)+"\n")
	}
	parts = append(parts, "</details>\n")
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// fitLines joins the first lines that fit into so many bytes, and counts them.
func fitLines(lines []string, room int) (text string, kept int) {
	var b strings.Builder
	for _, line := range lines {
		if b.Len()+len(line) >= room {
			break
		}
		b.WriteString(line + "\n")
		kept++
	}
	return b.String(), kept
}

// markUp returns the lines of a document, with sentences cut to a length.
func markUp(doc document, length int) []string {
	var lines []string
	isInList := false
	for _, b := range doc {
		if b.role == gap {
			continue
		}
		isItem := b.role != headline && b.role != prose
		if len(lines) > 0 && (!isItem || !isInList) {
			lines = append(lines, "")
		}
		isInList = isItem
		lines = append(lines, markUpBlock(b, length))
	}
	return lines
}

func markUpBlock(b block, length int) string {
	switch b.role {
	case headline:
		return "### " + sentence(b.text, length)
	case item:
		if b.isBrief {
			return "- " + sentence(briefly(b.text, briefLength), length)
		}
		return "- " + sentence(b.text, length)
	case cause, part:
		line := fmt.Sprintf("- %s%s: %s (%s)", codeSpan(shortName(b.text, nameLength)), waitingMark(b),
			sentence(oldToNew(b.change), nameLength), sentence(delta(b.change), nameLength))
		return strings.TrimPrefix(margin(b), indent) + line
	}
	return sentence(b.text, length)
}

// markUpRows returns the lines of a table, with text cut to a length.
func markUpRows(c *engine.Comparison, rows []engine.Change, null string, length int) []string {
	columns := columnsOf(c, rows)
	join := func(cell func(column) string) string {
		cells := make([]string, len(columns))
		for i, col := range columns {
			cells[i] = cell(col)
		}
		return "| " + strings.Join(cells, " | ") + " |"
	}
	rule := func(col column) string {
		if col.isNumber {
			return "---:"
		}
		return "---"
	}
	lines := []string{join(func(col column) string { return col.name }), join(rule)}
	for _, row := range rows {
		lines = append(lines, join(func(col column) string {
			value := col.cell(row)
			switch {
			case !value.Valid:
				return render.EscapeMarkdown(null)
			case col.isNumber || col.name == "kind" || col.name == "status":
				return render.EscapeMarkdown(value.String)
			}
			return codeCell(shortName(value.String, length))
		}))
	}
	return lines
}
