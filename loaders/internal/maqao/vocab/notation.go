package vocab

import (
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// A notation is how a table writes its numbers. A spreadsheet saves them in its user's locale.
type notation uint8

const (
	undecided    notation = iota // 1,234 is ambiguous
	decimalPoint                 // 1,234.5
	decimalComma                 // 1.234,5
)

// These match numbers whose digits are grouped in thousands.
var (
	groupedByComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	groupedBySpace = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([ '’]\d{3})+([.,]\d*)?$`)

	ungroupSpaces = strings.NewReplacer(" ", "", "'", "", "’", "", ",", ".")
)

// notationOf tells from a table's figures how it writes numbers.
func notationOf(g *grid.Grid, l *layout, rows []grid.Row) notation {
	found := undecided
	if g.DecimalComma {
		found = decimalComma
	}
	for _, row := range rows {
		for i, c := range l.columns {
			if c.field == unknown || c.field.isText() {
				continue
			}
			// One decimal comma is proof, since a point beside it may be a number pasted as text.
			switch provenNotation(row.Cell(i)) {
			case decimalComma:
				return decimalComma
			case decimalPoint:
				found = decimalPoint
			case undecided:
			}
		}
		if found == decimalPoint && !l.fromPage {
			break // A program wrote the table, so every row is alike.
		}
	}
	return found
}

// provenNotation returns the notation that a cell proves, if any.
func provenNotation(cell string) notation {
	if cell == "" || !isDigit(cell[0]) && cell[0] != '-' {
		return undecided
	}
	comma := strings.LastIndexByte(cell, ',')
	point := strings.LastIndexByte(cell, '.')
	// Most cells are like "12.34", which is settled without a pattern.
	isShortDecimal := comma < 0 && point > 0 && len(cell) < 7 && len(cell[point:]) != len(".000")
	switch {
	case isShortDecimal:
		return decimalPoint
	case comma > point && !groupedByComma.MatchString(cell):
		return decimalComma
	case point > comma && !groupedByPoint.MatchString(cell) && !strings.ContainsAny(cell, "eE"):
		return decimalPoint
	}
	return undecided
}

// withDecimalPoint removes thousands separators and makes the decimal mark a point.
func withDecimalPoint(digits string, n notation, isCount, hasExponent bool) (string, error) {
	if groupedBySpace.MatchString(digits) {
		return ungroupSpaces.Replace(digits), nil
	}
	// A number has only one decimal mark, so with several marks the first separates thousands.
	severalMarks := strings.Count(digits, ",")+strings.Count(digits, ".") > 1
	switch {
	case hasExponent: // A mantissa is never grouped.
	case groupedByComma.MatchString(digits):
		// Where the comma is the decimal mark, a spreadsheet may write the count 4 as "4,000".
		isGroupedCount := isCount && (n == undecided || !strings.HasSuffix(digits, ",000"))
		if severalMarks || n == decimalPoint || isGroupedCount {
			return strings.ReplaceAll(digits, ",", ""), nil
		}
		if n == undecided {
			return "", errAmbiguous
		}
	case groupedByPoint.MatchString(digits) && (severalMarks || n == decimalComma):
		if !severalMarks && !isCount {
			return "", errAmbiguous
		}
		digits = strings.ReplaceAll(digits, ".", "")
	}
	return strings.Replace(digits, ",", ".", 1), nil
}
