package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
)

// balance is how evenly a run's workers share its work.
type balance struct {
	Run    *table
	Levels []level
}

// level is all ranks of a run, or all its threads.
type level struct {
	Heading string
	Table   *table
	// Strip is nil if the table has all of them.
	Strip *strip
}

// timeColumns divide the time of workers. kind is that of the useful time.
func timeColumns(rows result, kind columnKind) []column {
	decimals := decimalsOf(rows.texts("useful_s"))
	return []column{
		{Heading: "Useful time (s)", Kind: kind, source: "useful_s", decimals: decimals},
		{Heading: "In MPI (s)", Kind: numberColumn, source: "mpi_s", decimals: decimals, omitsZeros: true},
		{Heading: "Threads waiting (s)", Kind: numberColumn, source: "openmp_s", decimals: decimals, omitsZeros: true},
	}
}

func newBalance(rows result) *balance {
	levels := rows.groupedBy("level")
	whole := levels[key{"run"}]
	columns := []column{
		{Heading: "Workers", Kind: subjectColumn, source: "worker"},
		{Heading: "Load balance (%)", Kind: mainColumn, source: "balance_pct", decimals: 1},
		{Heading: "Communication efficiency (%)", Kind: numberColumn, source: "communication_pct", decimals: 1},
		{Heading: "Parallel efficiency (%)", Kind: numberColumn, source: "efficiency_pct", decimals: 1},
	}
	b := &balance{Run: newTable(whole, append(columns, timeColumns(whole, numberColumn)...)...)}
	for _, subject := range []string{"Rank", "Thread"} {
		if rows, found := levels[key{strings.ToLower(subject)}]; found {
			b.Levels = append(b.Levels, newLevel(subject, rows))
		}
	}
	return b
}

func newLevel(subject string, rows result) level {
	listed := rows.where("is_listed")
	l := level{Heading: subject + "s, the slowest first"}
	l.Table = newTable(listed, slices.Concat(
		[]column{{Heading: subject, Kind: subjectColumn, source: "worker"}},
		timeColumns(listed, mainColumn),
		[]column{{Heading: "Balance of its threads (%)", Kind: numberColumn, source: "balance_pct", decimals: 1}},
	)...)
	l.Table.LeftOut = leftOut(listed, subject+"s between the slowest and the least busy", "load-balance")
	if l.Table.LeftOut != "" {
		l.Strip = newStrip(strings.ToLower(subject), rows.where("is_drawn"))
	}
	return l
}

// strip is a picture with a stacked column for each rank or thread. It is Width by stripHeight units.
type strip struct {
	Width   int
	Caption string
	// Top is the time at the upper edge, and First and Last name the workers at the sides.
	Top, First, Last string
	// Layers are in the order of painting: each reaches down to the ground, and the next covers its lower part.
	Layers []layer
	Legend []part
}

const stripHeight = 100

type layer struct{ Kind, Path string }

// stripParts are stacked from the ground up.
var stripParts = []struct {
	source string
	part   part
}{
	{"useful_s", part{Kind: "program", Meaning: "Useful time"}},
	{"mpi_s", part{Kind: "mpi", Meaning: "In MPI"}},
	{"openmp_s", part{Kind: "sync", Meaning: "Waiting for threads"}},
}

// newStrip returns nil if no worker took any time.
func newStrip(noun string, rows result) *strip {
	slices.SortFunc(rows.rows, func(a, b render.Row) int {
		return cmp.Compare(number(rows.text(a, "position")), number(rows.text(b, "position")))
	})
	workers := rows.texts("worker")
	s := &strip{Width: len(workers), First: workers[0], Last: workers[len(workers)-1]}
	s.Caption = fmt.Sprintf("All %d %ss, in their order", s.Width, noun)
	if total := int(number(rows.first("total"))); total > s.Width {
		s.Caption = fmt.Sprintf("%d of the %d %ss, at even steps from the slowest to the least busy",
			s.Width, total, noun)
	}

	var stacks [][]float64
	heights := make([]float64, s.Width)
	for _, p := range stripParts {
		below := slices.Clone(heights)
		for i, seconds := range rows.texts(p.source) {
			heights[i] += number(seconds)
		}
		if !slices.Equal(below, heights) {
			stacks = append(stacks, slices.Clone(heights))
			s.Legend = append(s.Legend, p.part)
		}
	}
	top := slices.Max(heights)
	if top <= 0 {
		return nil
	}
	s.Top = rounded(fmt.Sprint(top))
	for i, stack := range slices.Backward(stacks) {
		s.Layers = append(s.Layers, layer{Kind: s.Legend[i].Kind, Path: outline(stack, top)})
	}
	return s
}

// outline returns the SVG path around columns that stand side by side.
func outline(heights []float64, top float64) string {
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %d", stripHeight)
	for _, height := range heights {
		fmt.Fprintf(&path, "V%.0fh1", math.Round(stripHeight*(1-height/top)))
	}
	fmt.Fprintf(&path, "V%dz", stripHeight)
	return path.String()
}

// activity is how many threads are at work over time: a chart, or a sentence if that never changes.
type activity struct {
	Chart    figure
	Sentence string
}

func newActivity(phases result) *activity {
	if len(phases.rows) > 1 {
		return &activity{Chart: newFigure("phases", phases)}
	}
	return &activity{Sentence: fmt.Sprintf("The threads at work stay near their mean of %s, from %s to %s s.",
		rounded(phases.first("active_threads")), rounded(phases.first("from_s")), rounded(phases.first("to_s")))}
}

func rounded(value string) string {
	cells := []string{value}
	render.Round(cells)
	return cells[0]
}
