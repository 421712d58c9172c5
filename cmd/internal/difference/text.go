package difference

import (
	"cmp"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/schema"
)

const (
	// pipeWidth is where labels and the set-up are cut if there is no terminal. Sentences are then not wrapped.
	pipeWidth = 120
	// widestLabel keeps one long name from pushing all figures far to the right.
	widestLabel = 56
	indent      = "  "
)

// Text writes a comparison for a terminal or a pipe.
func Text(w io.Writer, c *engine.Comparison, o Options) error {
	a := newAnswer(c, o)
	doc := a.blocks
	rows := c.Changes
	if o.Rows != AllRows {
		rows = a.takeRest(o.Rows)
		doc.add(prose, a.leftOut(strings.ReplaceAll(o.AllRowsHint, " ", unbroken)))
	}
	doc.addGap()
	doc = append(doc, setup(c, o.Rows == AllRows)...)
	if len(rows) > 0 {
		doc.addGap()
	}
	if _, err := io.WriteString(w, o.text(doc)); err != nil || len(rows) == 0 {
		return err
	}
	style := render.Style{
		Width:    o.Width,
		Color:    o.Color,
		NoHeader: o.NoHeader,
		Null:     o.Null,
		Optional: []string{"p_value", "old_s", "old", "delta_pct"},
	}
	table, err := render.NewTable(Grid(c, rows), style)
	if err != nil {
		return err
	}
	if err := table.Write(w); err != nil || len(table.Omitted) == 0 {
		return err
	}
	_, err = io.WriteString(w, o.text(document{{role: prose, text: "(no room for " + list(table.Omitted) + ")"}}))
	return err
}

// Setup returns all that differs in the set-up, and the notes, as plain lines.
func Setup(c *engine.Comparison) string { return Options{}.text(setup(c, true)) }

func (o Options) text(doc document) string {
	var b strings.Builder
	columns := o.measure(doc)
	for _, block := range doc {
		for _, line := range o.lines(block, columns) {
			if block.role == headline && o.Color {
				line = "\x1b[1m" + line + "\x1b[0m"
			}
			b.WriteString(withSpaces(line) + "\n")
		}
	}
	return b.String()
}

func (o Options) lines(b block, columns widths) []string {
	text := render.Visible(b.text)
	switch b.role {
	case gap:
		return []string{""}
	case cause, part:
		return o.codeLines(b, columns)
	case item:
		if b.isBrief {
			text = briefly(text, o.room()-len(indent))
		}
		return o.wrap(text, indent)
	}
	return o.wrap(text, "")
}

func (o Options) room() int { return cmp.Or(o.Width, pipeWidth) }

// briefly fits a line of the set-up into so many columns, and keeps the start of both its sides.
func briefly(line string, room int) string {
	const arrow = " -> "
	old, next, found := strings.Cut(line, arrow)
	if !found {
		return runewidth.Truncate(line, room, "…")
	}
	room -= len(arrow)
	name, _, _ := strings.Cut(old, ": ")
	half := min((room+width(name))/2, room*3/4)
	old = runewidth.Truncate(old, max(half, room-width(next)), "…")
	return old + arrow + runewidth.Truncate(next, room-width(old), "…")
}

// widths are those of the columns in which causes and parts line up.
type widths struct{ label, times, delta int }

func (o Options) measure(doc document) widths {
	var w widths
	var labels []int
	for _, b := range doc {
		if b.role == cause || b.role == part {
			labels = append(labels, width(margin(b)+label(b)))
			w.times = max(w.times, width(render.Visible(bothSides(b.change))))
			w.delta = max(w.delta, width(render.Visible(delta(b.change))))
		}
	}
	room := min(widestLabel, o.room()-w.times-w.delta-2*len(indent))
	w.label = min(room, 3*len(indent))
	for _, needed := range labels {
		if needed <= room {
			w.label = max(w.label, needed)
		}
	}
	return w
}

// bothSides leaves the name of a unit other than seconds to the change beside it.
func bothSides(c engine.Change) string {
	if c.Unit == schema.Seconds {
		return oldToNew(c)
	}
	return strings.ReplaceAll(oldToNew(c), unbroken+c.Unit, "")
}

func margin(b block) string {
	if b.role == part {
		return indent + indent
	}
	return indent
}

func label(b block) string { return render.Visible(b.text) + waitingMark(b) }

func waitingMark(b block) string {
	switch {
	case b.role != cause || !b.change.IsWaiting():
		return ""
	case b.change.Role == schema.MPI:
		return " (MPI)"
	case b.change.Role == schema.Sync:
		return " (waiting)"
	}
	return ""
}

// codeLines puts the figures beside a label or, if that is long, below it.
func (o Options) codeLines(b block, w widths) []string {
	times := render.Visible(bothSides(b.change))
	change := render.Visible(delta(b.change))
	figures := indent + runewidth.FillLeft(times, w.times) + indent + runewidth.FillLeft(change, w.delta)
	if whole := margin(b) + label(b); width(whole) <= w.label {
		return []string{runewidth.FillRight(whole, w.label) + figures}
	}
	mark := waitingMark(b)
	const leastRoom = 10
	room := max(o.room()-width(margin(b)+mark), leastRoom)
	lines := []string{margin(b) + render.Shorten(render.Visible(b.text), room) + mark}
	if w.label < 0 {
		return append(lines, o.wrap(times+", "+change, margin(b)+indent)...)
	}
	return append(lines, strings.Repeat(" ", w.label)+figures)
}

// wrap fills lines with words. Later lines are indented further, and a word wider than a line is shortened.
func (o Options) wrap(text, firstMargin string) []string {
	if o.Width == 0 {
		return []string{firstMargin + text}
	}
	const leastRoom = 10
	laterMargin := firstMargin + indent
	var lines []string
	line := firstMargin
	for i, word := range strings.Split(text, " ") {
		word = render.Shorten(word, max(o.Width-len(laterMargin), leastRoom))
		switch {
		case i == 0:
			line += word
		case width(line)+1+width(word) <= o.Width:
			line += " " + word
		default:
			lines = append(lines, line)
			line = laterMargin + word
		}
	}
	return append(lines, line)
}

func width(text string) int { return runewidth.StringWidth(text) }
