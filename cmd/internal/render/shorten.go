package render

import (
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/internal/symbol"
)

const ellipsis = "…"

// width returns how many columns of a terminal text takes.
func width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return runewidth.StringWidth(text)
		}
	}
	return len(text)
}

// Shorten fits text into so many columns, and marks the cut. A function keeps
// its own name, and loses its arguments and then its outer scopes. Other text
// keeps both ends, since a path or a location tells most by its last part.
func Shorten(text string, room int) string {
	if width(text) <= room {
		return text
	}
	if isSignature(text) {
		lambda := symbol.LambdaOwner(text)
		text = symbol.Short(text)
		// Libraries run every kernel through one template, which only its lambda tells apart.
		own := text[strings.LastIndex(text, "::")+1:]
		for _, outer := range []string{text, ellipsis + strings.TrimPrefix(own, ":"), ellipsis} {
			if both := outer + "<" + ellipsis + lambda + ">"; lambda != "" && width(both) <= room {
				return both
			}
		}
		for _, mark := range []string{"(…)", ellipsis} {
			if width(text+mark) <= room {
				return text + mark
			}
		}
	}
	if strings.Contains(text, "::") && !strings.Contains(text, " ") {
		for rest, more := text, true; more; {
			if _, rest, more = strings.Cut(rest, "::"); more && width(rest)+1 <= room && !strings.HasPrefix(rest, "operator") {
				return ellipsis + rest
			}
		}
		if last := text[strings.LastIndex(text, "::")+2:]; !strings.HasPrefix(last, "operator") {
			text = ellipsis + last
		}
	}
	tail := (room - 1) / 2
	if end := text[strings.LastIndexAny(text, "/:")+1:]; width(end) < room-3 {
		tail = max(tail, width(end)+1)
	}
	for cut := width(text) - tail; ; cut++ {
		if end := runewidth.TruncateLeft(text, cut, ""); !strings.HasPrefix(end, " ") || cut >= width(text) {
			return runewidth.Truncate(text, room-1-width(end), "") + ellipsis + end
		}
	}
}

func isSignature(text string) bool {
	open := strings.IndexAny(strings.ReplaceAll(text, "(anonymous namespace)", "_"), "(<")
	return open > 0 && text[open-1] != ' ' && !strings.ContainsAny(text[:1], "[{") && symbol.Short(text) != text &&
		(strings.ContainsAny(text[len(text)-1:], ")]>.") || strings.HasSuffix(text, " const"))
}

// Round rounds a column of floats for the eye: all to the same decimals, which
// show four digits of the largest and at least two. A value that would vanish
// keeps two digits. Other text, such as nan, stays.
func Round(cells []string) {
	values, largest := make([]float64, len(cells)), 0.0
	for i, cell := range cells {
		var err error
		if values[i], err = strconv.ParseFloat(cell, 64); err != nil || math.IsInf(values[i], 0) || math.Abs(values[i]) >= 1e15 {
			values[i] = math.NaN()
		} else if !math.IsNaN(values[i]) {
			largest = max(largest, math.Abs(values[i]))
		}
	}
	decimals := 2
	if largest > 0 {
		decimals = min(max(3-int(math.Floor(math.Log10(largest))), 2), 6)
	}
	spare, unit := decimals, math.Pow(10, -float64(decimals)) // spare: zeros that all values end in
	for i, v := range values {
		switch {
		case math.IsNaN(v):
		case v != 0 && math.Abs(v) < unit/2 && math.Abs(v) > largest/1e12:
			cells[i], values[i] = strconv.FormatFloat(v, 'g', 2, 64), math.NaN()
		default:
			if math.Abs(v) < unit/2 {
				v = 0 // not -0.00
			}
			cells[i] = strconv.FormatFloat(v, 'f', decimals, 64)
			spare = min(spare, len(cells[i])-len(strings.TrimRight(cells[i], "0")))
		}
	}
	for i, v := range values {
		if !math.IsNaN(v) {
			cells[i] = strings.TrimSuffix(cells[i][:len(cells[i])-spare], ".")
		}
	}
}

// Bar draws a share from 0 to 1 in so many columns.
func Bar(share float64, room int) string {
	if !(share > 0) { // or NaN
		return ""
	}
	eighths := int(math.Round(min(share, 1) * float64(room) * 8))
	bar := strings.Repeat("█", eighths/8)
	if eighths%8 > 0 {
		bar += string([]rune("▏▎▍▌▋▊▉")[eighths%8-1])
	}
	return bar
}
