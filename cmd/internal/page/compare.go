package page

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/perfql/perfql/cmd/internal/matrix"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/secret"
)

const (
	// mostSideFlames sides have a flame graph: half are the closest to the best, and half the furthest.
	mostSideFlames = 8
	// The more sides there are, the fewer rows of code share so many figures.
	usualFigures   = 360
	fewestCodeRows = 10
	mostCodeRows   = 50
)

// comparePage is the page of perfql compare. Each flame graph has a view of its own.
type comparePage struct {
	matrix.Outline
	// Ranked has the best side first. The flame graphs are drawn against it.
	Ranked []*rankedSide
	Rows   []matrixRow
	// WithoutFlame counts the sides that the limit leaves without a flame graph.
	WithoutFlame int
}

type rankedSide struct {
	matrix.Rank
	ID, Name string
	// Width is that of its bar, in percent of the longest.
	Width string
	Flame *flame
	// Repeat is the label of the run that stands for the side, if it has several.
	Repeat string
}

type matrixRow struct {
	Name     name
	IsNested bool
	Cells    []matrixCell
}

type matrixCell struct {
	Side, Figure, Mark string
	IsBest             bool
	// Value has all digits, and Bar is in percent of the row's largest. Both are empty if there is no value.
	Value, Bar string
}

// Compare returns the page of a comparison of several builds in db.
func Compare(ctx context.Context, db *engine.DB, m *engine.Matrix, limit RowLimit) ([]byte, error) {
	usualRows := min(max(usualFigures/len(m.Sides), fewestCodeRows), mostCodeRows)
	page := &comparePage{Outline: matrix.NewOutline(m, matrix.Style{MaxRows: limit.or(usualRows), Hint: limit.Hint})}
	page.rank(m.Sides)
	for _, line := range page.Lines {
		page.Rows = append(page.Rows, newMatrixRow(line, page.Sides))
	}
	b := &builder{ctx: ctx, db: db}
	page.addFlames(b, m)
	if b.err != nil {
		return nil, b.err
	}
	return write(fmt.Sprintf("%d builds compared", len(m.Sides)), "compare", page)
}

func (p *comparePage) rank(sides []engine.Side) {
	longest := 0.0
	for _, rank := range p.Ranking {
		longest = max(longest, rank.Cell.Value.Float64)
	}
	for _, rank := range p.Ranking {
		side := sides[rank.Side]
		ranked := &rankedSide{
			Rank: rank, ID: fmt.Sprint("side-", rank.Side+1), Name: side.Name,
			Width: percentOf(rank.Cell.Value.Float64, longest),
		}
		if len(side.Runs) > 1 {
			ranked.Repeat = secret.Label(side.MedianRun)
		}
		p.Ranked = append(p.Ranked, ranked)
	}
}

func (p *comparePage) addFlames(b *builder, m *engine.Matrix) {
	sides := m.Sides
	runOf := func(ranked *rankedSide) key { return key{sides[ranked.Side].Report, sides[ranked.Side].MedianRun} }
	others := p.Ranked[1:]
	if len(others) > mostSideFlames {
		p.WithoutFlame = len(others) - mostSideFlames
		others = slices.Concat(others[:mostSideFlames/2], others[len(others)-mostSideFlames/2:])
	}
	for _, other := range others {
		other.Flame = b.flameOfChange(runOf(p.Base()), runOf(other), m.Joined...)
	}
}

func newMatrixRow(line matrix.Line, sides []string) matrixRow {
	row := matrixRow{Name: newName(line.Label, ""), IsNested: line.IsNested}
	for side, name := range sides {
		row.Cells = append(row.Cells, matrixCell{Side: name, Figure: line.Figures[side], Mark: line.Marks[side]})
	}
	if line.Row == nil {
		return row
	}
	row.Name = codeName(line.Row.Kind, line.Label, line.Row.Name)
	largest := 0.0
	for _, cell := range line.Row.Cells {
		largest = max(largest, cell.Value.Float64)
	}
	for side, cell := range line.Row.Cells {
		if cell.Value.Valid {
			row.Cells[side].IsBest = cell.Best
			row.Cells[side].Value = figureOf(cell.Value.Float64, true).String
			row.Cells[side].Bar = percentOf(cell.Value.Float64, largest)
		}
	}
	return row
}

// Base returns the side against which the others are drawn.
func (p *comparePage) Base() *rankedSide { return p.Ranked[0] }

// Drawn returns the sides that have a flame graph.
func (p *comparePage) Drawn() []*rankedSide {
	return slices.DeleteFunc(slices.Clone(p.Ranked), func(side *rankedSide) bool { return side.Flame == nil })
}

// Headline names the best side, unless others are within noise of it.
func (p *comparePage) Headline() string {
	best := 0
	for _, side := range p.Ranked {
		if side.Cell.Best {
			best++
		}
	}
	switch best {
	case 0:
		return "No side is called the best"
	case 1:
		return "The best is " + p.Base().Name
	}
	return fmt.Sprintf("%d of %d sides share the first place", best, len(p.Ranked))
}

// HasLongSetup reports whether the set-up would push the matrix far down. It then follows the matrix.
func (p *comparePage) HasLongSetup() bool {
	const mostLines = 12
	lines := len(p.Setup)
	for _, entry := range p.Setup {
		lines += len(entry.Within)
	}
	return lines > mostLines
}

// Digits returns how many characters the longest figure of the matrix takes, with its mark and a gap.
func (p *comparePage) Digits() int {
	longest := 0
	for _, line := range p.Lines {
		for _, figure := range line.Figures {
			longest = max(longest, len(figure))
		}
	}
	return longest + 2
}

// Letters returns how many characters of a side's name a cell has room for. A longer name takes more lines.
func (p *comparePage) Letters() int {
	const most = 22
	longest := 0
	for _, name := range p.Sides {
		longest = max(longest, utf8.RuneCountInString(name))
	}
	return min(longest, most)
}

// Layout is the class of the matrix, which tells from what width on its sides stand in a line.
func (p *comparePage) Layout() string {
	// So many digits fit across a telephone, beside the names on a sheet of paper, and across a monitor.
	const telephone, paper, monitor = 32, 72, 120
	switch digits := len(p.Sides) * p.Digits(); {
	case digits <= telephone:
		return "few"
	case digits <= paper:
		return "several"
	case digits <= monitor:
		return "dozen"
	}
	return "many"
}
