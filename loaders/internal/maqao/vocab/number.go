package vocab

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/schema"
)

// notation is how a table writes its numbers.
type notation uint8

const (
	undecided    notation = iota // 1,234 is ambiguous
	decimalPoint                 // 1,234.5
	decimalComma                 // 1.234,5
)

var (
	errNotNumber = errors.New("is not a number")
	errAmbiguous = errors.New("may have a decimal mark or a thousands separator; save the table without thousands separators")
	errNotFinite = errors.New("is not a finite number")
	errRange     = errors.New("is a range")

	groupedByComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	groupedBySpace = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([ '’]\d{3})+([.,]\d*)?$`)
	exponent       = regexp.MustCompile(` ?[eE][-+]?\d+$`)
)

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

// isNumeric reports whether a cell is a number in any notation, or stands for a missing one.
func isNumeric(cell string) bool {
	if isMissing(cell) {
		return true
	}
	if !isDigit(cell[0]) && !strings.ContainsRune("-+.,", rune(cell[0])) {
		return false
	}
	if _, ok := plainNumber(cell); ok {
		return true
	}
	if strings.ContainsFunc(cell, func(r rune) bool { return r > 'A' && r < 0x80 && r|0x20 != 'e' }) {
		return false // a name that starts with a digit or a dot
	}
	_, err := parseNumber(cell, undecided, false)
	return !errors.Is(err, errNotNumber)
}

// plainNumber is the fast path: a number as a program writes it.
func plainNumber(cell string) (float64, bool) {
	if len(cell) == 1 && isDigit(cell[0]) {
		return float64(cell[0] - '0'), true
	}
	if cell == "" || !isDigit(cell[len(cell)-1]) || len(cell) > 2 && (cell[1]|0x20 == 'x' || cell[2]|0x20 == 'x') {
		return 0, false
	}
	v, err := strconv.ParseFloat(cell, 64)
	return v, err == nil && strings.IndexByte(cell, '_') < 0
}

// parseNumber reads a cell. A count has no decimals, which settles 1,234.
// With errRange comes the range's lower end; with errNotFinite, NULL.
func parseNumber(cell string, n notation, count bool) (schema.Float, error) {
	if isMissing(cell) {
		return schema.Float{}, nil
	}
	if n != decimalComma {
		if v, ok := plainNumber(cell); ok {
			return schema.Of(v), nil
		}
	}
	switch strings.TrimLeft(strings.ToLower(cell), "+-") {
	case "nan", "inf", "infinity", "nan(ind)":
		return schema.Float{}, errNotFinite
	}
	if left, right, ok := strings.Cut(cell, " - "); ok && !strings.Contains(right, " - ") {
		a, errA := parseNumber(left, n, count)
		b, errB := parseNumber(right, n, count)
		if errA != nil || errB != nil || !a.Valid || !b.Valid {
			return schema.Float{}, errNotNumber
		}
		return schema.Of(math.Min(a.V, b.V)), errRange
	}
	text := strings.TrimSpace(strings.TrimSuffix(strings.Replace(cell, "−", "-", 1), "%"))
	power := exponent.FindString(text)
	digits, err := withDecimalPoint(strings.TrimSuffix(text, power), n, count && power == "", power != "")
	if err != nil {
		return schema.Float{}, err
	}
	if v, ok := plainNumber(strings.TrimSuffix(digits, ".") + strings.TrimSpace(power)); ok {
		return schema.Of(v), nil
	}
	return schema.Float{}, errNotNumber
}

// withDecimalPoint removes thousands separators and makes the decimal mark a point.
func withDecimalPoint(s string, n notation, count, scaled bool) (string, error) {
	if groupedBySpace.MatchString(s) {
		return strings.NewReplacer(" ", "", "'", "", "’", "", ",", ".").Replace(s), nil
	}
	commas, points := strings.Count(s, ","), strings.Count(s, ".")
	certain := commas+points > 1
	switch {
	case scaled:
	case groupedByComma.MatchString(s):
		if certain || n == decimalPoint || count && !strings.HasSuffix(s, ",000") || count && n == undecided {
			return strings.ReplaceAll(s, ",", ""), nil
		}
		if n == undecided {
			return "", errAmbiguous
		}
	case groupedByPoint.MatchString(s) && (certain || n == decimalComma):
		if !certain && !count {
			return "", errAmbiguous
		}
		s = strings.ReplaceAll(s, ".", "")
	}
	return strings.Replace(s, ",", ".", 1), nil
}

// evidence returns the notation that a cell proves, if any.
func evidence(cell string) notation {
	if cell == "" || !isDigit(cell[0]) && cell[0] != '-' {
		return undecided
	}
	comma, point := strings.LastIndexByte(cell, ','), strings.LastIndexByte(cell, '.')
	switch {
	case comma < 0 && point > 0 && len(cell)-point != 4 && len(cell) < 7: // the usual case, without a pattern
		return decimalPoint
	case comma > point && !groupedByComma.MatchString(cell):
		return decimalComma
	case point > comma && !groupedByPoint.MatchString(cell) && !strings.ContainsAny(cell, "eE"):
		return decimalPoint
	}
	return undecided
}
