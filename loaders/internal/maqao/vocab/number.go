package vocab

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/perfql/perfql/schema"
)

var (
	errNotNumber = errors.New("is not a number")
	errNotWhole  = errors.New("is not a whole number")
	errNegative  = errors.New("is negative")
	errNotFinite = errors.New("is not a finite number")
	errRange     = errors.New("is a range")
	errAmbiguous = errors.New(
		"may have a decimal mark or a thousands separator; save the table without thousands separators")
)

// exponent allows a space before the E, because pages write "44.0 E-3".
var exponent = regexp.MustCompile(` ?[eE][-+]?\d+$`)

// isMissing reports whether a cell says that its value is unknown.
func isMissing(cell string) bool {
	if cell == "" || cell == "NA" {
		return true
	}
	if isDigit(cell[0]) || len(cell) > len("not implemented yet") {
		return false
	}
	switch strings.ToLower(cell) {
	case "na", "n/a", "#n/a", "not available", "not implemented yet", "-", "–", "—", "nil", "null", "none":
		return true
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isFigure reports whether a cell is numeric and not empty.
func isFigure(cell string) bool { return cell != "" && isNumeric(cell) }

// isNumeric reports whether a cell is a number in any notation, or stands for a missing one.
func isNumeric(cell string) bool {
	if isMissing(cell) {
		return true
	}
	if !isDigit(cell[0]) && !strings.ContainsRune("-+.,", rune(cell[0])) {
		return false
	}
	_, isPlain := plainNumber(cell)
	if isPlain {
		return true
	}
	// A name may start with a digit or a dot, and this spares it the patterns.
	if strings.ContainsFunc(cell, isOnlyInNames) {
		return false
	}
	_, err := parseNumber(cell, undecided, false)
	return !errors.Is(err, errNotNumber)
}

func isOnlyInNames(r rune) bool { return 'A' < r && r < utf8.RuneSelf && r != 'e' && r != 'E' }

// plainNumber reads a number as a program writes it, which nearly every cell is.
func plainNumber(cell string) (float64, bool) {
	// ParseFloat also takes "inf", "nan", hexadecimal numbers and underscores. None of them is a figure.
	if cell == "" || !isDigit(cell[len(cell)-1]) {
		return 0, false
	}
	if len(cell) == 1 {
		return float64(cell[0] - '0'), true
	}
	if len(cell) > 2 && (isHexMark(cell[1]) || isHexMark(cell[2])) {
		return 0, false
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && strings.IndexByte(cell, '_') < 0
}

func isHexMark(c byte) bool { return c == 'x' || c == 'X' }

// parseNumber reads a cell. A count has no decimals, which settles "1,234".
// With errRange comes the range's lower end, and with errNotFinite comes NULL.
func parseNumber(cell string, n notation, isCount bool) (schema.Float, error) {
	if isMissing(cell) {
		return schema.Float{}, nil
	}
	if n != decimalComma {
		value, ok := plainNumber(cell)
		if ok {
			return schema.Of(value), nil
		}
	}
	switch strings.TrimLeft(strings.ToLower(cell), "+-") {
	case "nan", "inf", "infinity", "nan(ind)":
		return schema.Float{}, errNotFinite
	}
	from, to, isRange := strings.Cut(cell, " - ")
	if isRange && !strings.Contains(to, " - ") {
		return lowerEnd(from, to, n, isCount)
	}

	text := strings.Replace(cell, "−", "-", 1)
	text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
	power := exponent.FindString(text)
	digits, err := withDecimalPoint(strings.TrimSuffix(text, power), n, isCount, power != "")
	if err != nil {
		return schema.Float{}, err
	}
	value, ok := plainNumber(strings.TrimSuffix(digits, ".") + strings.TrimSpace(power))
	if !ok {
		return schema.Float{}, errNotNumber
	}
	return schema.Of(value), nil
}

// lowerEnd reads the two ends of a range such as "13.99 - 28.17".
func lowerEnd(from, to string, n notation, isCount bool) (schema.Float, error) {
	first, errFirst := parseNumber(from, n, isCount)
	last, errLast := parseNumber(to, n, isCount)
	if errFirst != nil || errLast != nil || !first.Valid || !last.Valid {
		return schema.Float{}, errNotNumber
	}
	return schema.Of(min(first.V, last.V)), errRange
}

// isWhole reports whether a value is within tolerance of an integer that a float64 holds exactly.
func isWhole(value, tolerance float64) bool {
	return math.Abs(value) <= 1<<53 && math.Abs(value-math.Round(value)) <= tolerance
}
