package vocab

import (
	"cmp"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// noParent is the parent of a loop whose nesting is unknown.
const noParent = -1

// A node is a row of the tree of functions and their loops. Nodes refer to each other by index.
type node struct {
	row      *grid.Row
	name     string
	mark     mark
	function int // the node of its function, which for a function is itself
	parent   int // the node that a loop is directly in, or noParent
	children int
	loop     *treeLoop // nil for a function
}

// A treeLoop is what its place in the tree says of a loop. A schema.Loop for each would take ten times the memory.
type treeLoop struct {
	schema.Source
	id, parent, depth schema.Int
	level             string
}

func (l *treeLoop) identity(names schema.Names) schema.Loop {
	return schema.Loop{Names: names, LoopID: l.id, Parent: l.parent, Depth: l.depth, Level: l.level, Source: l.Source}
}

// readTree reads a table of functions, each of which may be followed by its loops.
func (r *record) readTree(rows []grid.Row) error {
	nodes := r.treeNodes(rows)
	err := r.nest(nodes)
	if err != nil {
		return err
	}
	loops := 0
	for i := range nodes {
		if nodes[i].loop != nil {
			loops++
		}
	}
	plainCountsNested := loops > 0 && r.plainCountsNested(nodes)
	allLoops := listsAllLoops(nodes)
	for _, run := range r.table.Runs {
		run.Functions = make([]schema.Function, 0, len(nodes)-loops)
		run.Loops = make([]schema.Loop, 0, loops)
		run.AllLoops = allLoops
	}
	for i := range nodes {
		n := &nodes[i]
		function := &nodes[n.function]
		names := r.namesOf(function.row.Cell(r.columnOf[0][fModule]), function.name)
		err := r.eachRun(*n.row, func(run *schema.Run) error {
			r.taken[fName] = true
			r.taken[fModule] = true
			if n.loop == nil {
				run.Functions = append(run.Functions, r.function(names, n.name))
				return nil
			}
			run.Loops = append(run.Loops, r.loop(n.loop.identity(names), plainCountsNested))
			return nil
		})
		if err != nil {
			return err
		}
	}
	// A stability page has medians for functions, but its loops are those of one repeat.
	if loops > 0 && r.labels[0] == medianLabel {
		r.table.noticef(r.table.Origin, "this page has no medians for loops: only those in loops.html have figures")
	}
	return nil
}

func (r *record) treeNodes(rows []grid.Row) []node {
	nodes := make([]node, len(rows))
	r.run = 0
	for i, row := range rows {
		r.row = row
		name, m := stripMark(cmp.Or(r.text(fName), r.text(fSourceFunction)))
		nodes[i] = node{row: &rows[i], name: name, mark: m}
	}
	return nodes
}

// listsAllLoops reports whether the table is a tree in which no branch hides its children.
func listsAllLoops(nodes []node) bool {
	isTree := false
	for i := range nodes {
		if nodes[i].mark == branch && nodes[i].children == 0 {
			return false
		}
		isTree = isTree || nodes[i].mark != noMark
	}
	return isTree
}

// plainCountsNested tells what a loop's plain Coverage means in this tree. It
// counts nested loops since MAQAO has had inclusive and exclusive columns; but
// the page hides some of those, and a paste may have none. Then the sums decide.
func (r *record) plainCountsNested(nodes []node) bool {
	for _, newer := range []field{fCoverageExc, fTimeInc, fTimeExc, fMaxInc, fMaxExc, fMaxPct} {
		if r.has[newer] {
			return true
		}
	}
	coverageColumn := r.columnOf[0][fCoverage]
	if coverageColumn == noColumn {
		return false
	}
	const rounding = 0.011 // Coverage is printed with two decimals.
	type coverages struct{ own, children, allLoops float64 }
	sums := make([]coverages, len(nodes))
	for i := range nodes {
		n := &nodes[i]
		// A faulty cell is reported when its row is read.
		coverage, _ := parseNumber(n.row.Cell(coverageColumn), r.notation, false)
		sums[i].own = coverage.V
		if n.loop != nil && n.parent != noParent {
			sums[n.parent].children += coverage.V - rounding
			sums[n.function].allLoops += coverage.V - rounding
		}
	}
	exceedsFunction := false
	for _, sum := range sums {
		if sum.children > sum.own+rounding {
			return false // A figure that counted its children could not be less than they are.
		}
		exceedsFunction = exceedsFunction || sum.allLoops > sum.own+rounding
	}
	if exceedsFunction {
		r.table.noticef(r.table.Origin,
			"a loop's Coverage is read as counting its nested loops: otherwise loops would exceed their function")
	}
	return exceedsFunction
}
