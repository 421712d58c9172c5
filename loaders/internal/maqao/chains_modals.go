package maqao

import (
	"cmp"
	"errors"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
)

// A runSection has the chains of one run in a modal, from its start to that of the next.
type runSection struct{ start, position int }

// findRunSections finds the ids div_callchains_N, in which N counts the runs from 1.
func findRunSections(text string) (sections []runSection) {
	const opening = `id="div_callchains_`
	const mostDigits = 6
	for _, start := range vocab.Offsets(text, opening) {
		digits, _, _ := strings.Cut(text[start+len(opening):], `"`)
		number, err := strconv.ParseUint(digits, 10, 32)
		if err == nil && len(digits) <= mostDigits {
			sections = append(sections, runSection{start: start, position: int(number) - 1})
		}
	}
	return sections
}

// parseModal returns the chains in a modal by the position of their run. A run that has a section
// without chains has an entry too. With isOwnPage, the whole page is the first run's section.
func parseModal(file, text string, isOwnPage bool) (map[int][]chain, error) {
	if !strings.Contains(text[max(0, len(text)-1024):], "</html>") {
		return nil, grid.Errorf(file, 0, "the page is cut short; copy or save it again")
	}
	sections := []runSection{{}}
	if !isOwnPage {
		sections = findRunSections(text)
	}
	modal := modalReader{file: file, tooltips: tooltipEntries(text)}
	byRun := map[int][]chain{}
	for i, section := range sections {
		end := len(text)
		if i+1 < len(sections) {
			end = sections[i+1].start
		}
		chains, start, err := modal.section(text[section.start:end])
		var fault *grid.Error
		if errors.As(err, &fault) && fault.Line > 0 {
			fault.Line += strings.Count(text[:section.start+start], "\n")
		}
		if err != nil {
			return nil, err
		}
		byRun[section.position] = chains
	}
	return byRun, nil
}

// tooltipEntries returns the entries of a script's array tooltips_texts, still escaped.
// The array is not valid JavaScript in every version, but has one entry to a line.
func tooltipEntries(text string) []string {
	const opening = "tooltips_texts = ['"
	starts := vocab.Offsets(text, opening) // strings.LastIndex is ten times slower.
	if len(starts) == 0 {
		return nil
	}
	at := starts[len(starts)-1]
	array, _, _ := strings.Cut(text[at+len(opening):], "'];")
	return strings.Split(strings.ReplaceAll(array, "\r", ""), "',\n'")
}

type modalReader struct {
	file     string
	tooltips []string
}

// section reads the table in a run's section, and returns where it starts. The charts
// around it are most of a modal, and are not parsed.
func (m modalReader) section(text string) (chains []chain, start int, err error) {
	start = strings.Index(text, "<table")
	if start < 0 || strings.Contains(text[:start], "No callchains") {
		return nil, 0, nil
	}
	// Elsewhere "[...]" marks a list that goes on. Here it marks a cut text, whose tooltip is wanted.
	table := strings.ReplaceAll(vocab.UpToTableEnd(text[start:]), "[...]<", "...<")
	page, err := grid.HTML(m.file, table, tooltipAttribute)
	if err != nil || len(page.Tables) == 0 || len(page.Tables[0].Rows) == 0 {
		return nil, start, err
	}
	for _, hint := range page.Hints {
		*hint.Cell = cmp.Or(m.tooltip(hint.ID), hint.Title, *hint.Cell)
	}
	chains, err = m.chains(page.Tables[0].Rows)
	return chains, start, err
}

func (m modalReader) tooltip(id string) string {
	at, err := strconv.Atoi(id)
	if err != nil || at < 0 || at >= len(m.tooltips) {
		return ""
	}
	return html.UnescapeString(unescapeScript.Replace(m.tooltips[at]))
}

// chains reads a table in which a row with a percentage starts a chain, and each further row is a further caller.
func (m modalReader) chains(rows []grid.Row) ([]chain, error) {
	header := rows[0]
	coverage := slices.Index(header.Cells, "Coverage (%)")
	name := slices.Index(header.Cells, "Name")
	module := slices.Index(header.Cells, "Module")
	location := slices.Index(header.Cells, "Source Location") // Old versions lack it.
	if coverage < 0 || name < 0 || module < 0 {
		return nil, grid.Errorf(m.file, header.Line, "this is not the header of a table of call chains")
	}
	var chains []chain
	for _, row := range rows[1:] {
		text, startsChain := vocab.ChainShare(row.Cell(coverage))
		if startsChain {
			percent, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return nil, grid.Errorf(m.file, row.Line, "%q is not a call chain's percentage", text)
			}
			chains = append(chains, chain{share: percent / 100})
		}
		if len(chains) == 0 {
			return nil, grid.Errorf(m.file, row.Line, "the first call chain has no percentage")
		}
		if row.Cell(name) == "" {
			continue
		}
		// Without a column for it, the place may follow the name, as it does in the binary files.
		frame := parseLabel(row.Cell(name))
		frame.module = row.Cell(module)
		site := vocab.CallSite(row.Cell(location))
		if site.File != "" {
			frame.file = site.File
			frame.line = site.LineFirst.V
		}
		last := &chains[len(chains)-1]
		last.callers = append(last.callers, frame)
	}
	return chains, nil
}
