package render

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/perfql/perfql/engine"
)

// Style says how to draw a table.
type Style struct {
	Width    int // of the terminal; 0 cuts nothing
	Round    bool
	Color    bool
	NoHeader bool
	Null     string
	// Optional lists the columns that may be left out to make the table fit, in that order.
	Optional []string
	// Skipped rows, if any, stand before row number SkipAt of those given.
	Skipped, SkipAt int
}

// column is a column's values, ready to show.
type column struct {
	engine.Column
	cells []string
	null  []bool
	width int // that it gets
	full  int // that it needs
	isBar bool
}

// Layout is a result fitted to a Style.
type Layout struct {
	style   Style
	rows    int
	columns []*column

	caption  []string // columns with one value, shown once above the table
	remarks  *column  // a last column of prose, shown under each row
	Omitted  []string // optional columns left out
	Vertical bool     // the rows are too wide, and each value gets a line
}

// NewLayout reads all of a source.
func NewLayout(s Source, style Style) (*Layout, error) {
	l := &Layout{style: style}
	for _, c := range s.Columns {
		c.Name = Visible(c.Name)
		l.columns = append(l.columns, &column{Column: c})
	}
	err := s.Rows(func(row Row) error {
		l.rows++
		for i, c := range l.columns {
			c.cells, c.null = append(c.cells, Visible(row[i].String)), append(c.null, !row[i].Valid)
		}
		return nil
	})
	for _, c := range l.columns {
		if style.Round && c.IsFloat() {
			Round(c.cells)
		}
		if !style.NoHeader {
			c.full = width(c.Name)
		}
		for i := range c.cells {
			if c.null[i] {
				c.cells[i] = Visible(style.Null)
			}
			c.full = max(c.full, width(c.cells[i]))
		}
		c.width = c.full
	}
	if style.Width > 0 {
		l.fit()
	}
	return l, err
}

const (
	bold  = "\x1b[1m"
	faint = "\x1b[2m"
	cyan  = "\x1b[36m"
	plain = "\x1b[0m"
)

func (l *Layout) paint(color, s string) string {
	if !l.style.Color || s == "" {
		return s
	}
	return color + s + plain
}

func (l *Layout) cell(c *column, row, room int) string {
	switch s := c.cells[row]; {
	case c.null[row]:
		return l.paint(faint, s)
	case c.isBar:
		return l.paint(cyan, s)
	case l.style.Width == 0 || c.IsNumber():
		return s
	default:
		return Shorten(s, room)
	}
}

// Write draws the result.
func (l *Layout) Write(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	line := func(s string) { _, _ = out.WriteString(s + "\n") } // Flush reports an error
	if l.Vertical {
		l.writeVertical(line)
		return out.Flush()
	}
	if len(l.caption) > 0 {
		for _, s := range wrap(strings.Join(l.caption, "  "), l.style.Width) {
			line(l.paint(faint, s))
		}
	}
	for from, lines := range l.pieces {
		if from == 0 && !l.style.NoHeader {
			line(strings.TrimRight(lines[0], " "))
			line(l.paint(faint, strings.Repeat("─", l.total())))
			lines = lines[1:]
		}
		for i := 0; i < len(lines) && from+i < l.rows; i++ {
			l.writeGap(from+i, line)
			line(strings.TrimRight(lines[i], " "))
			if l.remarks != nil && !l.remarks.null[from+i] {
				for _, s := range wrap(l.remarks.cells[from+i], l.style.Width-4) {
					line("    " + l.paint(faint, s))
				}
			}
		}
	}
	return out.Flush()
}

// pieces yields the table's lines, by the row that they start at. go-pretty is
// slow and builds its output in memory, so each core gets a piece at a time.
func (l *Layout) pieces(yield func(from int, lines []string) bool) {
	const size = 250
	drawn := make([]string, runtime.GOMAXPROCS(0))
	for start := 0; start == 0 || start < l.rows; start += size * len(drawn) {
		drawn = drawn[:max(1, min(len(drawn), (l.rows-start+size-1)/size))]
		var cores sync.WaitGroup
		for i := range drawn {
			from := start + i*size
			cores.Go(func() { drawn[i] = l.draw(from, min(from+size, l.rows), from == 0 && !l.style.NoHeader) })
		}
		cores.Wait()
		for i, text := range drawn {
			if !yield(start+i*size, strings.Split(text, "\n")) {
				return
			}
		}
	}
}

func (l *Layout) writeGap(row int, line func(string)) {
	if l.style.Skipped > 0 && row == l.style.SkipAt {
		line(l.paint(faint, fmt.Sprintf("· · · %d more rows", l.style.Skipped)))
	}
}

func (l *Layout) draw(from, to int, header bool) string {
	t := table.NewWriter()
	style := table.StyleLight
	style.Options, style.Format.Header = table.OptionsNoBordersAndSeparators, text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "", strings.Repeat(" ", gap)
	t.SetStyle(style)
	var configs []table.ColumnConfig
	var names table.Row
	for i, c := range l.columns {
		config := table.ColumnConfig{Number: i + 1, WidthMin: c.width, Align: text.AlignLeft}
		if c.IsNumber() {
			config.Align = text.AlignRight
		}
		config.AlignHeader = config.Align
		configs, names = append(configs, config), append(names, l.paint(bold, Shorten(c.Name, max(c.width, 1))))
	}
	if t.SetColumnConfigs(configs); header {
		t.AppendHeader(names)
	}
	for i := from; i < to; i++ {
		row := make(table.Row, len(l.columns))
		for j, c := range l.columns {
			row[j] = l.cell(c, i, c.width)
		}
		t.AppendRow(row)
	}
	return t.Render()
}

func (l *Layout) writeVertical(line func(string)) {
	names, prose := 0, make([]bool, len(l.columns))
	for i, c := range l.columns {
		names, prose[i] = min(max(names, width(c.Name)), l.style.Width/2), isProse(c)
	}
	room := max(l.style.Width-names-gap, 8)
	for row := range l.rows {
		l.writeGap(row, line)
		number := row + 1
		if row >= l.style.SkipAt {
			number += l.style.Skipped
		}
		title := fmt.Sprintf("── row %d ", number)
		line(l.paint(faint, title+strings.Repeat("─", max(0, min(l.style.Width, 40)-width(title)))))
		for i, c := range l.columns {
			name, values := Shorten(c.Name, max(names, 2)), []string{l.cell(c, row, room)}
			if prose[i] && !c.null[row] {
				values = wrap(c.cells[row], room)
			}
			for _, value := range values {
				line(strings.TrimRight(l.paint(bold, name)+strings.Repeat(" ", max(0, names-width(name))+gap)+value, " "))
				name = ""
			}
		}
	}
}

func wrap(s string, room int) []string {
	lines := strings.Split(text.WrapSoft(s, max(room, 8)), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}

// Skipped returns how many rows are left out.
func (l *Layout) Skipped() int { return l.style.Skipped }
