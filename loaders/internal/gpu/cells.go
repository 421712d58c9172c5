package gpu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// separators has what the tools and spreadsheets put between cells.
var separators = []string{",", ";", "\t"}

// split appends the trimmed cells of a line to cells. It stands in for encoding/csv, which allows no space
// after a closing quote, and loses empty cells between tabs if it is to allow one before an opening quote.
func split(cells []string, line, separator string) ([]string, error) {
	isPadding := func(r rune) bool { return unicode.IsSpace(r) && r != rune(separator[0]) }
	for more := true; more; {
		var cell string
		line = strings.TrimLeftFunc(line, isPadding)
		if strings.HasPrefix(line, `"`) {
			end := closingQuote(line)
			if end < 0 {
				return nil, errors.New("a quote is not closed")
			}
			cell = strings.ReplaceAll(line[1:end], `""`, `"`)
			var rest string
			rest, line, more = strings.Cut(line[end+1:], separator)
			if strings.TrimSpace(rest) != "" {
				return nil, errors.New("there is text after a closing quote")
			}
		} else {
			cell, line, more = strings.Cut(line, separator)
		}
		cells = append(cells, strings.TrimSpace(cell))
	}
	return cells, nil
}

// closingQuote returns the position of the quote that closes the one at the start, or -1.
func closingQuote(text string) int {
	for at := 1; ; at += 2 {
		skip := strings.IndexByte(text[at:], '"')
		if skip < 0 {
			return -1
		}
		at += skip
		if !strings.HasPrefix(text[at:], `""`) {
			return at
		}
	}
}

func isFilled(cell string) bool { return cell != "" }

// isBlank reports whether a line has nothing but spaces and empty cells.
func isBlank(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(`,;"`, r) })
}

// fits reports whether a row has the header's columns, and after them only empty cells.
func (l layout) fits(cells []string) bool {
	return len(cells) >= l.width && !slices.ContainsFunc(cells[l.width:], isFilled)
}

// key returns a title without what people change in it: letter case, spaces and underscores.
func key(title string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, title)
}

// whole reads a whole number, which may be written as 156.0. It refuses 156.000, which may be thousands.
func whole(cell string, bits int) (uint64, error) {
	if mark := strings.IndexAny(cell, ".,"); mark >= 0 && !mayBeThousands(cell) {
		if strings.Trim(cell[mark+1:], "0") == "" {
			cell = cell[:mark]
		}
	}
	return strconv.ParseUint(cell, 10, bits)
}

// mayBeThousands reports whether a number's point or comma could also stand between groups of digits.
func mayBeThousands(cell string) bool {
	mark := strings.IndexAny(cell, ".,")
	return mark >= 1 && mark <= 3 && len(cell) == mark+4 && cell[0] != '0'
}

// number reads a time or a share. One file has one decimal mark, so a second mark groups thousands.
func (t *totals) number(l layout, cell string) (float64, error) {
	hasComma := strings.Contains(cell, ",")
	t.sawComma = t.sawComma || hasComma
	t.sawPoint = t.sawPoint || strings.Contains(cell, ".")
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	isInRange := value >= 0 && value <= largest
	if err != nil || !isInRange {
		return 0, fmt.Errorf("%.40q is no time or share", cell)
	}
	// Only semicolons suggest a decimal comma.
	commaIsUnclear := hasComma && l.separator != ";" && mayBeThousands(cell) && !t.commaIsDecimal
	t.commaIsDecimal = t.commaIsDecimal || hasComma && !mayBeThousands(cell)
	if commaIsUnclear || t.sawComma && t.sawPoint {
		return 0, unclearMark(cell)
	}
	return value, nil
}

func unclearMark(cell string) error {
	return fmt.Errorf("%.40q may have decimals or thousands: save the numbers without thousands separators", cell)
}

// isRounded reports whether a cell is a number with an exponent, as a spreadsheet shows a long one.
func isRounded(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil && strings.ContainsAny(cell, "eE")
}
