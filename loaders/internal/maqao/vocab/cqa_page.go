package vocab

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/html"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// ReadLoopPage returns the static analysis and the advice on the page of one loop. The page has a part
// with figures and a part with advice for the mean path, and then for each path. Most of it is source and
// disassembly, so the parts are found by their ids and nothing else is parsed.
func ReadLoopPage(file, text string) (schema.Loop, []schema.Advice, error) {
	if !strings.Contains(text[max(0, len(text)-1024):], "</html>") {
		return schema.Loop{}, nil, grid.Errorf(file, 1+strings.Count(text, "\n"), "the page is cut short")
	}
	var tables []pathTable
	cells := &figureReader{file: file}
	for _, part := range pathParts(text, "loop_static_path_") {
		table, err := readPathTable(part, cells)
		if err != nil {
			return schema.Loop{}, nil, err
		}
		tables = append(tables, table)
	}
	if len(tables) == 0 {
		return schema.Loop{}, nil, nil
	}
	loop := tables[0].loop()
	loop.LimitedBy = meanBounds(tables).limit()

	var advice CQAAdvice
	parts := pathParts(text, "loop_cqa_path_")
	if len(parts) > 0 && loop.Cycles.Valid {
		for i, list := range cqaLists {
			for _, entry := range pageEntries(tab(parts[0].text, i+1)) {
				advice.add(entry, list.severity)
			}
		}
		heading, _, _ := strings.Cut(parts[0].text, `class="_tab_box"`)
		loop.Paths = pathsIn(heading)
		loop.Calls = pageCalls(parts[1:])
	}
	return loop, advice.Rows, cells.fault
}

// pagePart is a part of a page, with the number of the line on which it starts.
type pagePart struct {
	text string
	line int
}

// pathParts returns the elements whose ids start with prefix, each up to the next. The mean path is first.
func pathParts(text, prefix string) []pagePart {
	opening := `<div id="` + prefix
	starts := append(Offsets(text, opening), len(text))
	var parts []pagePart
	line := 1
	counted := 0
	for i, start := range starts[:len(starts)-1] {
		line += strings.Count(text[counted:start], "\n")
		counted = start
		parts = append(parts, pagePart{text[start+len(opening) : starts[i+1]], line})
	}
	return parts
}

// pathTable is the figures of one path: rows of a label and a value.
type pathTable struct {
	rows      []grid.Row
	firstLine int
	cells     *figureReader
}

func readPathTable(part pagePart, cells *figureReader) (pathTable, error) {
	table := pathTable{firstLine: part.line, cells: cells}
	markup := UpToTableEnd(part.text)
	if !strings.Contains(markup, "<table") {
		return table, nil
	}
	page, err := grid.HTML(cells.file, markup, "")
	if err != nil || len(page.Tables) == 0 {
		return table, grid.Errorf(cells.file, part.line, "the table of a path's figures is damaged")
	}
	table.rows = page.Tables[0].Rows
	return table, nil
}

func (t pathTable) index(label string) int {
	return slices.IndexFunc(t.rows, func(row grid.Row) bool { return row.Cell(0) == label })
}

func (t pathTable) numberAt(i int) schema.Float {
	if i < 0 {
		return schema.Float{}
	}
	row := t.rows[i]
	return t.cells.read(row.Cell(0), row.Cell(1), t.firstLine+row.Line-1)
}

func (t pathTable) number(label string) schema.Float { return t.numberAt(t.index(label)) }

func (t pathTable) loop() schema.Loop {
	loop := schema.Loop{
		Vectorization:          t.number("Vectorization ratio all"),
		VectorLength:           t.number("Vector-efficiency ratio all"),
		SpeedupNoScalarInt:     t.number("CQA speedup if no scalar integer"),
		SpeedupFPVectorized:    t.number("CQA speedup if FP arith vectorized"),
		SpeedupFullyVectorized: t.number("CQA speedup if fully vectorized"),
		Stride0:                t.number("Stride 0"),
		Stride1:                t.number("Stride 1"),
		StrideN:                t.number("Stride n"),
		StrideUnknown:          t.number("Stride unknown"),
		StrideIndirect:         t.number("Stride indirect"),
		Analysis: schema.Analysis{
			Cycles:       t.number("CQA cycles"),
			Flops:        t.flops(),
			BytesLoaded:  t.number("Bytes loaded"),
			BytesStored:  t.number("Bytes stored"),
			UnrollFactor: positiveCount(t.number("Unroll factor")),
		},
	}
	if i := t.index("Unroll/vectorization loop type"); i >= 0 {
		loop.UnrollRole = unrollRole(t.rows[i].Cell(1))
	}
	return loop
}

// flops adds up the kinds of operation. A fused multiply-add is two.
func (t pathTable) flops() schema.Float {
	var total schema.Float
	for i, row := range t.rows {
		kind, isOperation := strings.CutPrefix(row.Cell(0), "Nb FLOP ")
		if !isOperation {
			continue
		}
		count := t.numberAt(i)
		if kind == "fma" {
			count.V *= 2
		}
		if count.Valid {
			total = schema.Of(total.V + count.V)
		}
	}
	return total
}

// bounds goes by the order of the rows, since the pages of 2.16 to 2.20 shift their labels by one. The
// ports follow the front end, and the divider is the last row before the dependencies.
func (t pathTable) bounds() bounds {
	frontEnd := t.index("Front-end cycles")
	dependency := t.index("Inter-iter dependencies cycles")
	divider := dependency - 1
	if frontEnd < 0 || divider <= frontEnd {
		return bounds{}
	}
	b := bounds{frontEnd: t.numberAt(frontEnd).V, divider: t.numberAt(divider).V, dependency: t.numberAt(dependency).V}
	for port := frontEnd + 1; port < divider; port++ {
		b.ports = max(b.ports, t.numberAt(port).V)
	}
	// Dispatch can take longer than the busiest port, and is the only bound that the page leaves out.
	if cycles := t.number("CQA cycles").V; cycles > b.largest()+sameCycles {
		b.ports = cycles
	}
	return b
}

// meanBounds takes the mean of the paths' own bounds, as CQA's files do. The table of the mean path
// understates the ports where the paths keep different ones busy.
func meanBounds(tables []pathTable) bounds {
	mean := tables[0].bounds()
	paths := tables[1:]
	if len(paths) > 1 {
		mean.ports = 0
		for _, path := range paths {
			mean.ports += path.bounds().ports / float64(len(paths))
		}
	}
	return mean
}

var (
	statedPaths  = regexp.MustCompile(`This loop has (\d+) execution paths`)
	pathsWarning = regexp.MustCompile(`(Ignoring|number of|Too many) paths`)
)

// pathsIn returns the number of paths from the text before a loop's advice, which states it if
// there are several, and warns if it is not known.
func pathsIn(heading string) schema.Int {
	if match := statedPaths.FindStringSubmatch(heading); match != nil {
		paths, _ := strconv.ParseFloat(match[1], 64) // The pattern admits only digits.
		return pathCount(schema.Of(paths))
	}
	if pathsWarning.MatchString(heading) {
		return schema.Int{}
	}
	return schema.Of(int64(1))
}

// pageCalls returns the mean of the calls that the advice of each path lists. No table on a page has them.
func pageCalls(paths []pagePart) schema.Float {
	if len(paths) == 0 {
		return schema.Float{}
	}
	sum := 0.0
	for _, path := range paths {
		if !strings.Contains(path.text, callsTitle) {
			continue
		}
		for _, entry := range pageEntries(tab(path.text, len(cqaLists))) {
			sum += entry.calls()
		}
	}
	return schema.Of(sum / float64(len(paths)))
}

// tab returns the markup in the nth tab of a path's advice. The tabs are in the order of cqaLists.
func tab(part string, n int) string {
	tabs := strings.SplitN(part, `<div id="tab`, n+2)
	if n >= len(tabs) {
		return ""
	}
	return tabs[n]
}

// pageEntries returns the entries in a tab. Each has a heading, and so have its details and its workaround.
func pageEntries(tab string) []cqaEntry {
	var entries []cqaEntry
	for _, box := range strings.Split(tab, `<h3 class="_header">`)[1:] {
		heading, markup, _ := strings.Cut(box, "</h3>")
		text := cqaNotation(markup)
		last := len(entries) - 1
		switch {
		case heading == "Details" && last >= 0:
			entries[last].details = text
		case heading == "Workaround" && last >= 0:
			entries[last].workaround = text
		default:
			entries = append(entries, cqaEntry{title: html.UnescapeString(heading), finding: text})
		}
	}
	return entries
}

// folded matches the places in the source that a page shows on a click, and the arrow to click on.
var folded = regexp.MustCompile(`<li class="_list_hidden">[^<]*</li>|<span onclick=[^>]*>[^<]*</span>`)

// cqaNotation turns markup back into the text from which MAQAO made it.
func cqaNotation(markup string) string {
	tokens := lexer.NewLexer(parse.NewInputString(folded.ReplaceAllString(markup, "")))
	var text strings.Builder
	var markers []string // There is one for each open list.
	for {
		kind, token := tokens.Next()
		name := string(tokens.Text())
		isList := name == "ul" || name == "ol"
		switch {
		case kind == lexer.ErrorToken:
			return text.String()
		case kind == lexer.TextToken:
			text.WriteString(html.UnescapeString(string(token)))
		case kind == lexer.StartTagToken && name == "ul" && len(markers) == 0:
			markers = append(markers, "\n - ")
		case kind == lexer.StartTagToken && isList:
			markers = append(markers, "\n  * ")
		case kind == lexer.StartTagToken && name == "li" && len(markers) > 0:
			text.WriteString(markers[len(markers)-1])
		case kind == lexer.StartTagToken && name == "br":
			text.WriteString("\n")
		case kind == lexer.EndTagToken && isList && len(markers) > 0:
			markers = markers[:len(markers)-1]
			text.WriteString("\n")
		}
	}
}
