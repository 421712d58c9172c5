package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/engine"
)

const (
	gap = 2
	// Text columns shrink to comfortable before a column is left out, and to narrowest before rows go vertical.
	comfortable = 16
	narrowest   = 10
	barWidth    = 6 // at least
)

// whence lists the columns that say where a row is from, and are often the same in all that are shown.
var whence = []string{"app", "report", "run", "config", "module", "basis", "baseline", "estimated", "wall_estimated"}

// subjects has the columns that say what a row is about, with how many halves of the usual room they get.
var subjects = map[string]int{"function": 3, "target": 3, "name": 3, "hottest": 3, "short_name": 3, "tree": 5}

func (l *Layout) total() int {
	sum := gap * (len(l.columns) - 1)
	for _, c := range l.columns {
		sum += c.width
	}
	return sum
}

// limit cuts the text columns to at most so many columns, and reports whether the table then fits.
func (l *Layout) limit(most int) bool {
	for _, c := range l.columns {
		if c.width = c.full; canShrink(c) {
			room := most * max(subjects[c.Name], 2) / 2
			c.width = min(c.full, max(room, min(width(c.Name), comfortable)))
		}
	}
	return l.total() <= l.style.Width
}

func canShrink(c *column) bool {
	return !c.IsNumber() && c.Type != "BOOLEAN" && c.Type != "DATE" && !strings.HasPrefix(c.Type, "TIME")
}

// fit makes the table as wide as the terminal at most, giving up the least it can.
func (l *Layout) fit() {
	all := slices.Clone(l.columns)
	if l.total() > l.style.Width {
		l.liftConstants()
	}
	if last := len(l.columns) - 1; l.total() > l.style.Width && last > 0 && isProse(l.columns[last]) {
		l.columns, l.remarks = l.columns[:last], l.columns[last]
	}
	// A column with no value at all goes first.
	empty := slices.DeleteFunc(slices.Clone(l.style.Optional), func(name string) bool {
		return !slices.ContainsFunc(l.columns, func(c *column) bool { return c.Name == name && !slices.Contains(c.null, false) })
	})
	for _, name := range slices.Concat(empty, l.style.Optional) {
		if i := slices.IndexFunc(l.columns, func(c *column) bool { return c.Name == name }); i >= 0 && !l.limit(comfortable) {
			l.columns, l.Omitted = slices.Delete(l.columns, i, i+1), append(l.Omitted, name)
		}
	}
	most := l.style.Width
	for most >= narrowest && !l.limit(most) {
		most--
	}
	// A bar is worth a few letters of a name that is cut in any case.
	hasShare := l.shareColumn() >= 0
	for narrower := most; narrower >= comfortable+barWidth && hasShare; narrower-- {
		if l.limit(narrower); l.total()+gap+barWidth <= l.style.Width && (narrower == most || most < l.widest()) {
			most = narrower
			break
		}
	}
	l.limit(max(most, narrowest))
	if most < narrowest && l.rows > 0 {
		l.columns, l.Omitted, l.Vertical = all, nil, true
		return
	}
	for l.total() > l.style.Width && len(l.columns) > 1 { // a header alone
		last := len(l.columns) - 1
		l.columns, l.Omitted = l.columns[:last], slices.Insert(l.Omitted, 0, l.columns[last].Name)
	}
	l.addBar()
}

func (l *Layout) liftConstants() {
	rest := slices.DeleteFunc(slices.Clone(l.columns), func(c *column) bool {
		constant := l.rows > 0 && slices.Contains(whence, c.Name) && !slices.ContainsFunc(c.cells, func(s string) bool { return s != c.cells[0] })
		if constant {
			l.caption = append(l.caption, c.Name+"="+c.cells[0])
		}
		return constant
	})
	if len(rest) == 0 {
		l.caption = nil
		return
	}
	l.columns = rest
}

// isProse reports whether a column holds sentences, which are wrapped and never cut.
func isProse(c *column) bool {
	spaces, values := 0, 0
	for i, s := range c.cells {
		if !c.null[i] {
			if strings.Contains(s, "::") || isSignature(s) {
				return false
			}
			spaces, values = spaces+strings.Count(s, " "), values+1
		}
	}
	return c.Type == "VARCHAR" && values > 0 && spaces >= 4*values || slices.Contains([]string{"advice", "problem", "issues", "message"}, c.Name)
}

// addBar draws the first column of percentages beside it, if there is room.
func (l *Layout) addBar() {
	room := min(l.style.Width-l.total()-gap, 20)
	at := l.shareColumn()
	if room < barWidth || at < 0 {
		return
	}
	bar := &column{Column: engine.Column{Type: "VARCHAR"}, null: make([]bool, l.rows), width: room, isBar: true}
	for _, cell := range l.columns[at].cells {
		share, _ := strconv.ParseFloat(cell, 64) // NULL has no bar
		bar.cells = append(bar.cells, Bar(share/100, room))
	}
	l.columns = slices.Insert(l.columns, at+1, bar)
}

// shareColumn returns the first column that holds percentages of a whole, or -1.
func (l *Layout) shareColumn() int {
	return slices.IndexFunc(l.columns, func(c *column) bool {
		isChange := strings.HasPrefix(c.Name, "delta_") || strings.HasPrefix(c.Name, "change_")
		return l.rows > 1 && c.IsNumber() && strings.HasSuffix(c.Name, "_pct") && !isChange && !slices.ContainsFunc(c.cells, func(cell string) bool {
			share, _ := strconv.ParseFloat(cell, 64)
			return share < 0 || share > 110
		})
	})
}

func (l *Layout) widest() (most int) {
	for _, c := range l.columns {
		most = max(most, c.full)
	}
	return most
}
