package vocab

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// Separators are the characters that may stand between the cells of a text file.
const Separators = "|\t;,"

// Every header that makes a table has one of these clues in some cell.
var clues = []string{
	"coverage", "wall", "thread", "time_", "speedup", "instances", "parallelism", "stride", "vector",
	"efficiency", "gflops", "experiment summary",
}

func hasClue(lowerCase string) bool {
	return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lowerCase, clue) })
}

// mayBeHeader is a cheap test that nearly every data row and line of prose fails.
func mayBeHeader(row grid.Row) bool {
	if len(row.Cells) < 2 || slices.ContainsFunc(row.Cells, isFigure) {
		return false
	}
	const searched = 50 // a clue stands near the start of a header
	return slices.ContainsFunc(row.Cells, func(cell string) bool {
		return hasClue(strings.ToLower(cell[:min(len(cell), searched)]))
	})
}

// Separated returns those of Separators that make some line of text a header.
// It is much cheaper than reading the text, and most files are no reports.
func Separated(text string) (found []rune) {
	var lowerCase []byte // It serves all lines, so that those of a long log make no garbage.
	for line := range strings.Lines(text) {
		if !mayBeHeaderLine(line) {
			continue
		}
		lowerCase = parse.ToLower(append(lowerCase[:0], line...))
		if !slices.ContainsFunc(clues, func(clue string) bool { return bytes.Contains(lowerCase, []byte(clue)) }) {
			continue
		}
		line = strings.ToLower(line)
		for _, separator := range Separators {
			if !slices.Contains(found, separator) && isHeaderLine(line, separator) {
				found = append(found, separator)
			}
		}
	}
	return found
}

// mayBeHeaderLine reports whether a line has a separator, or the sign that frames a banner.
func mayBeHeaderLine(line string) bool { return strings.ContainsAny(line, Separators+"+") }

// isHeaderLine reports whether a line names both code and a figure. The upper
// header row of OpenMP regions names no code, so a region's figure is enough.
func isHeaderLine(line string, separator rune) bool {
	if separator == '|' && strings.Contains(line, "+") && summaryBanner.MatchString(line) {
		return true
	}
	if !strings.ContainsRune(line, separator) {
		return false
	}
	const longestHeader = 1000
	var hasIdentity, hasFigure bool
	for cell := range strings.SplitSeq(line, string(separator)) {
		if len(cell) >= longestHeader {
			continue
		}
		f := parseHeader(strings.Trim(cell, " \t\n\"*`")).field
		if f.isRegion() {
			return true
		}
		hasIdentity = hasIdentity || f.isIdentity()
		hasFigure = hasFigure || f.isStatic() || f.isMeasured()
	}
	return hasIdentity && hasFigure
}

// pageClue matches a header from the end of the tag before it to the start of the tag after it.
var pageClue = regexp.MustCompile(
	`(?i)^>\s*(loop id|start addr|asm loop id|walltime sum.*|binary ?\(%\)|[a-z ]*coverage[^<>]*\(%[^<>]*\))\s*<`)

// MayBePage reports whether HTML has the headers of any table that Read knows.
func MayBePage(text string) bool {
	if strings.Contains(text, globalMetricsID) {
		return true
	}
	// The pattern is tried only where text follows a tag, since a search of the whole page is slow.
	const longestHeader = 300
	for {
		tagEnd := strings.IndexByte(text, '>')
		if tagEnd < 0 {
			return false
		}
		candidate := text[tagEnd:min(len(text), tagEnd+longestHeader)]
		if !strings.HasPrefix(candidate, "><") && pageClue.MatchString(candidate) {
			return true
		}
		text = text[tagEnd+1:]
	}
}
