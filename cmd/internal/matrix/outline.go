package matrix

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// Outline is the comparison in parts, for a writer that has a layout of its own.
// Control characters are spelt out in its own text, and nothing else is escaped.
type Outline struct {
	Verdict  []string
	Warnings []string
	// Ranking has the sides with a figure for the run, from the least on, and then the others.
	Ranking []Rank
	// SetupLead leads into Setup.
	SetupLead string
	Setup     []Entry
	// Unit is that of the lines that name none, and Sides has a short name for each column.
	Unit  string
	Sides []string
	Lines []Line
	// Legend explains the marks, and Remarks say what the names and the table leave out.
	Legend  string
	Remarks []string
}

// Rank is how a side's whole run compares.
type Rank struct {
	Side int
	Cell engine.Cell
	// Amount is empty if the side has no figure. Excess is how far that is from the least.
	Amount, Excess string
}

// Entry is an entry of a list, with the list within it.
type Entry struct {
	Text   string
	Within []string
}

// Line is a line of the table.
type Line struct {
	Label    string
	IsNested bool
	// Row is nil for a line that only sets the one before it against the best.
	Row *engine.Row
	// Figures and Marks have one for each side.
	Figures, Marks []string
}

// NewOutline words a comparison. Of the style, only MaxRows and Hint count.
func NewOutline(m *engine.Matrix, style Style) Outline {
	t := newTable(m, Style{MaxRows: style.MaxRows, Hint: style.Hint})
	o := Outline{
		Verdict: verdict(m, t.names), Ranking: ranks(m),
		Unit: t.corner, Sides: t.names.short, Legend: t.legend(), Remarks: t.remarks(),
	}
	// A note that puts the whole comparison in doubt is not left among the others.
	warnings, notes := (&engine.Comparison{Notes: m.Notes}).SplitNotes()
	for _, warning := range warnings {
		o.Warnings = append(o.Warnings, difference.Caution(render.Visible(warning)))
	}
	var items []item
	o.SetupLead, items = describeSetup(&engine.Matrix{Setup: m.Setup, Notes: notes}, t.names, Style{})
	for _, item := range items {
		if item.depth == 0 {
			o.Setup = append(o.Setup, Entry{Text: item.text})
			continue
		}
		outer := &o.Setup[len(o.Setup)-1]
		outer.Within = append(outer.Within, item.text)
	}
	for _, l := range t.lines {
		line := Line{Label: l.label, IsNested: l.isNested, Row: l.row, Figures: l.figures}
		for _, mark := range l.marks {
			line.Marks = append(line.Marks, strings.TrimSpace(mark))
		}
		o.Lines = append(o.Lines, line)
	}
	return o
}

func ranks(m *engine.Matrix) (all []Rank) {
	run := engine.Row{Cells: make([]engine.Cell, len(m.Sides))}
	if i := slices.IndexFunc(m.Rows, func(row engine.Row) bool { return row.Kind == kindRun }); i >= 0 {
		run = m.Rows[i]
	}
	r := newRanking(run, sideNames{})
	for _, side := range r.sides {
		rank := Rank{Side: side, Cell: run.Cells[side], Amount: r.amount(side)}
		if least := r.value(r.sides[0]); least > 0 && side != r.sides[0] {
			rank.Excess = excess(r.value(side) / least)
		}
		all = append(all, rank)
	}
	for _, side := range r.unknown {
		all = append(all, Rank{Side: side})
	}
	return all
}
