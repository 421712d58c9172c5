package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/internal/lists"
)

// name is the whole values of the columns that name something. It is shortened only when it is drawn.
type name []string

const nameSeparator = ", "

func (n name) String() string {
	values := slices.DeleteFunc(slices.Clone(n), func(value string) bool { return value == "" })
	return strings.Join(values, nameSeparator)
}

// key is equal only for names with equal values, none of which holds a control character.
func (n name) key() string { return strings.Join(n, "\x00") }

// telling returns the names without the columns in which all agree.
func telling(names []name) []name {
	told := make([]name, len(names))
	for column, first := range names[0] {
		if !slices.ContainsFunc(names, func(n name) bool { return n[column] != first }) {
			continue
		}
		for i, n := range names {
			told[i] = append(told[i], n[column])
		}
	}
	return told
}

// explainRare puts its column's words before a value that only some names have, which is a riddle without them.
func explainRare(names []name, columns []string) {
	for column := 1; column < len(columns); column++ {
		if !slices.ContainsFunc(names, func(n name) bool { return n[column] == "" }) {
			continue
		}
		for _, n := range names {
			if n[column] != "" {
				n[column] = heading(columns[column]) + " " + n[column]
			}
		}
	}
}

// wholeNames writes names so that no two are the same.
func wholeNames(names []name) []string {
	texts := lists.Map(names, func(n name) string { return cmp.Or(n.String(), "NULL") })
	taken := map[string]bool{}
	for i, text := range texts {
		for n := 2; taken[texts[i]]; n++ {
			texts[i] = fmt.Sprintf("%s #%d", text, n)
		}
		taken[texts[i]] = true
	}
	return texts
}

// shortNames fits names into so many columns of a terminal, so that no two are the same.
// Each value is shortened by itself, since a function is best cut in another way than a path.
func shortNames(names []name, room int) []string {
	const leastValueRoom = 8
	texts := wholeNames(names)
	for valueRoom := room; valueRoom >= leastValueRoom && widest(texts, runewidth.StringWidth) > room; valueRoom-- {
		short := lists.Map(names, slices.Clone)
		for column := range names[0] {
			values := lists.Map(names, func(n name) string { return n[column] })
			for i, value := range render.ShortenApart(values, valueRoom) {
				short[i][column] = value
			}
		}
		texts = wholeNames(short)
	}
	return render.ShortenApart(texts, room)
}

// fitNames is shortNames for a room in pixels.
func fitNames(names []name, room float64) []string {
	const leastColumns = 6
	columns := max(int(room/narrowLetter), leastColumns)
	for {
		texts := shortNames(names, columns)
		need := widest(texts, textWidth)
		if need <= room || columns <= leastColumns {
			return texts
		}
		columns = min(columns-1, int(float64(widest(texts, runewidth.StringWidth))*room/need))
	}
}

func fitText(text string, room float64) string { return fitNames([]name{{text}}, room)[0] }

func widest[W int | float64](texts []string, measure func(string) W) (width W) {
	for _, text := range texts {
		width = max(width, measure(text))
	}
	return width
}

// spellings has the words for the columns whose names, without a unit, do not read well.
var spellings = map[string]string{
	"wall": "wall time", "clock": "time", "lost": "time lost", "from": "time", "speedup": "speed-up",
	"mpi": "MPI", "openmp": "waiting threads", "serial": "idle workers", "nth": "place in the series",
}

// words returns a column's name as words, and the unit that it ends in.
func words(column string) (text, unit string) {
	for suffix, meaning := range map[string]string{"_s": "s", "_pct": "%"} {
		if strings.HasSuffix(column, suffix) {
			text = strings.TrimSuffix(column, suffix)
			unit = meaning
		}
	}
	text = cmp.Or(text, column)
	return render.Visible(cmp.Or(spellings[text], strings.ReplaceAll(text, "_", " "))), unit
}

func heading(column string) string {
	text, unit := words(column)
	if unit == "" {
		return text
	}
	return text + " (" + unit + ")"
}
