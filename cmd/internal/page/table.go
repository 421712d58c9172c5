package page

import (
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
)

// table is what the template of that name shows. The reader can sort it by any column.
//
// On a narrow screen each row becomes a card: the subject and the main figure side by side, and the rest below them,
// each after its heading. So a table has its subject first, and its main figure second.
type table struct {
	Head []column
	Rows [][]cell
	// Note says how to read the table.
	Note string
	// LeftOut says which rows are not shown.
	LeftOut string
}

// columnKind is also the class of a column's cells.
type columnKind string

const (
	subjectColumn columnKind = "subject" // what a row is about
	mainColumn    columnKind = "main"    // the figure by which the rows are ranked, with a bar
	numberColumn  columnKind = "number"
	textColumn    columnKind = "text"
	wordColumn    columnKind = "word"  // text of a few words, which needs less room
	proseColumn   columnKind = "prose" // sentences, which take a line of their own under the row
)

// column says how to show a column of a result.
type column struct {
	// Heading is words with the unit, such as "Time (s)".
	Heading string
	Kind    columnKind
	// source is the name of the result's column. For a name, whole is that of the column with the whole name.
	source, whole string
	// omitsZeros leaves out a column of numbers that has nothing but zeros.
	omitsZeros bool
	// decimals is how many a number shows. If it is 0, they suit the largest number of the column.
	decimals int
}

// IsNumber reports whether the column sorts by value.
func (c column) IsNumber() bool { return c.Kind == mainColumn || c.Kind == numberColumn }

func (c column) isWorthShowing(text string) bool {
	// Less than this is what floating-point arithmetic leaves of a zero.
	const noise = 1e-9
	if c.omitsZeros {
		return math.Abs(number(text)) > noise
	}
	return text != ""
}

// tracks has the width of each kind of column in a CSS grid. No number is ever cut. Prose has a line, and no track.
var tracks = map[columnKind]string{
	subjectColumn: "minmax(7em,4fr)",
	mainColumn:    "minmax(min-content,1.5fr)",
	numberColumn:  "minmax(min-content,1.2fr)",
	textColumn:    "minmax(5em,3fr)",
	wordColumn:    "minmax(5em,2fr)",
}

// Tracks returns the widths that all rows share, so that the columns line up.
func (t *table) Tracks() template.CSS {
	var widths []string
	for _, c := range t.Head {
		widths = append(widths, tracks[c.Kind])
	}
	return template.CSS(strings.Join(widths, " ")) // They are constants.
}

type cell struct {
	Column column
	Text   string
	Name   *name  // takes the place of Text
	Value  string // a number with all its digits, for sorting
	Bar    int    // the length of the bar behind it, in percent
}

// newTable returns nil for no rows. It leaves out a column that is NULL in every row.
func newTable(r result, columns ...column) *table {
	if len(r.rows) == 0 {
		return nil
	}
	t := &table{Rows: make([][]cell, len(r.rows))}
	for _, c := range columns {
		texts := r.texts(c.source)
		if !slices.ContainsFunc(texts, c.isWorthShowing) {
			continue
		}
		var cells []cell
		switch {
		case c.IsNumber():
			shown := c.rounded(texts, r.columns[r.position(c.source)].IsFloat())
			cells = numberCells(texts, shown, c.Kind == mainColumn)
		case c.whole != "":
			cells = nameCells(texts, r.texts(c.whole))
		default:
			cells = textCells(texts)
		}
		t.Head = append(t.Head, c)
		for row := range cells {
			cells[row].Column = c
			t.Rows[row] = append(t.Rows[row], cells[row])
		}
	}
	return t
}

// rounded returns the numbers as the column shows them.
func (c column) rounded(values []string, isFloat bool) []string {
	shown := slices.Clone(values)
	if !isFloat {
		return shown
	}
	render.Round(shown)
	for i, text := range values {
		value, err := strconv.ParseFloat(text, 64)
		if c.decimals == 0 || err != nil {
			continue
		}
		shown[i] = strconv.FormatFloat(value, 'f', c.decimals, 64)
		if number(shown[i]) == 0 {
			shown[i] = strings.TrimPrefix(shown[i], "-")
		}
	}
	return shown
}

// decimalsOf returns how many decimals give four digits to the largest of some numbers, and at least one.
func decimalsOf(values []string) int {
	largest := largestOf(values)
	if largest == 0 {
		return 1
	}
	return max(1, 3-int(math.Floor(math.Log10(largest))))
}

func largestOf(values []string) float64 {
	largest := 0.0
	for _, value := range values {
		largest = max(largest, math.Abs(number(value)))
	}
	return largest
}

// withCommas groups the digits of a number that has more than four before its point.
func withCommas(text string) string {
	sign := len(text) - len(strings.TrimPrefix(text, "-"))
	end := len(text) - len(strings.TrimLeft(text[sign:], "0123456789"))
	if end-sign <= 4 {
		return text
	}
	for at := end - 3; at > sign; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// numberCells draws no bar in a single row, since a bar compares rows.
func numberCells(values, shown []string, withBars bool) []cell {
	largest := largestOf(values)
	cells := make([]cell, len(values))
	for i := range cells {
		cells[i] = cell{Text: withCommas(shown[i]), Value: values[i]}
		if withBars && largest > 0 && len(values) > 1 {
			cells[i].Bar = int(math.Round(100 * math.Abs(number(values[i])) / largest))
		}
	}
	return cells
}

func textCells(texts []string) []cell {
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i] = cell{Text: render.Visible(text)}
	}
	return cells
}

// nameCells shows the whole name at once where the short ones of different functions agree.
func nameCells(shorts, wholes []string) []cell {
	names := make([]name, len(shorts))
	firstWhole := map[string]string{}
	isShared := map[string]bool{}
	for i := range names {
		names[i] = newName(shorts[i], wholes[i])
		first, known := firstWhole[names[i].Short]
		if !known {
			firstWhole[names[i].Short] = wholes[i]
		} else if first != wholes[i] {
			isShared[names[i].Short] = true
		}
	}
	cells := make([]cell, len(names))
	for i := range names {
		names[i].IsOpen = isShared[names[i].Short]
		cells[i] = cell{Name: &names[i]}
	}
	return cells
}

// number returns 0 for NULL, and for what is not finite.
func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return value
}
