package vocab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// MaxLoopDepth limits how deep loops nest.
const MaxLoopDepth = 1000

// mark is the sign before a name in a tree.
type mark uint8

const (
	noMark   mark = iota
	leaf          // ○name
	branch        // ►name+: it has children, which a converted page lists and a pasted one hides
	expanded      // ▼name–
)

func stripMark(text string) (string, mark) {
	if text == "" || text[0] < 0x80 && text[0] != '?' {
		return text, noMark
	}
	first := []rune(text[:min(len(text), 4)])[0]
	name := strings.TrimSpace(strings.TrimPrefix(text, string(first)))
	switch first {
	case '○', '◯':
		return name, leaf
	case '►', '▶':
		return strings.TrimSpace(strings.TrimSuffix(name, "+")), branch
	case '▼':
		return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(name, "–"), "-")), expanded
	case '?': // a mark that the file's encoding could not hold
		if name, ok := strings.CutSuffix(name, "+"); ok {
			return strings.TrimSpace(name), branch
		}
		return name, leaf
	}
	return text, noMark
}

func hasMark(text string) bool {
	_, m := stripMark(text)
	return m != noMark
}

// cutLoopName splits "Loop 87 - ljForce.c:191-216 - exec [...]".
func cutLoopName(name string) (id, source string, ok bool) {
	if len(name) < 6 || !strings.EqualFold(name[:5], "loop ") || !isDigit(name[5]) {
		return "", "", false
	}
	id, rest, _ := strings.Cut(name[5:], " ")
	if end := strings.LastIndex(rest, " - "); end > 0 {
		source = rest[1:end]
	}
	return id, strings.TrimSpace(source), true
}

// node is a row of the tree of functions and their loops.
type node struct {
	row      grid.Row
	name     string
	mark     mark
	function int // the node of its function
	parent   int // the node that it is directly in; -1 if unknown
	children int
	loop     *schema.Loop // nil for a function
}

func (r *record) readTree(rows []grid.Row) error {
	nodes, whole, err := r.nest(rows)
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
	for _, run := range r.table.Runs {
		run.Functions, run.Loops = make([]schema.Function, 0, len(nodes)-loops), make([]schema.Loop, 0, loops)
		run.AllLoops = whole
	}
	for i := range nodes {
		n := &nodes[i]
		owner := &nodes[n.function]
		names := r.namesOf(owner.row.Cell(r.at[0][fModule]), owner.name)
		err := r.eachRun(n.row, func(run *schema.Run) error {
			r.taken[fName], r.taken[fModule] = true, true
			if n.loop != nil {
				n.loop.Names = names
				run.Loops = append(run.Loops, r.loop(*n.loop, plainCountsNested))
			} else {
				run.Functions = append(run.Functions, r.function(names, n.name))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if loops > 0 && r.labels[0] == "median" {
		// A stability page has medians for functions; its loops here are of one repeat.
		r.table.Notices = append(r.table.Notices, Noticef(r.table.Origin, "this page has no medians for loops: only those in loops.html have figures"))
	}
	return nil
}

// nest finds each loop's place. whole is set if no branch hides its children.
func (r *record) nest(rows []grid.Row) (nodes []node, whole bool, err error) {
	nodes = make([]node, len(rows))
	pasted := false
	for i, row := range rows {
		r.row, r.run = row, 0
		n := &nodes[i]
		n.row = row
		n.name, n.mark = stripMark(cmp.Or(r.text(fName), r.text(fSourceFunction)))
		whole, pasted = whole || n.mark != noMark, pasted || n.mark == expanded
	}
	var open []int // the function, and the loops that the last row is in
	for i := range nodes {
		n := &nodes[i]
		r.row = n.row
		id, source, isLoop := cutLoopName(n.name)
		if !isLoop {
			n.function, open = i, append(open[:0], i)
			continue
		}
		if len(open) == 0 {
			return nil, false, grid.Errorf(r.file, n.row.Line, "a loop comes before any function; keep the rows in the page's order")
		}
		n.function, n.loop = open[0], &schema.Loop{Source: ParseSource(source)}
		if n.loop.LoopID, err = r.integer(fName, id); err != nil {
			return nil, false, err
		}
		if nodes[open[0]].mark == leaf {
			return nil, false, grid.Errorf(r.file, n.row.Line, "a loop follows a function that has none; keep the rows in the page's order")
		}
		open = r.place(nodes, i, open)
		if n.mark == expanded || n.mark == branch && (!pasted || n.row.ID != "") {
			if open = append(open, i); len(open) > MaxLoopDepth {
				return nil, false, grid.Errorf(r.file, n.row.Line, "loops are nested deeper than the limit of %d", MaxLoopDepth)
			}
		}
	}
	for i := range nodes {
		n := &nodes[i]
		whole = whole && (n.mark != branch || n.children > 0)
		if n.loop != nil && n.parent >= 0 && n.mark != noMark {
			n.loop.Level = level(n.parent == n.function, n.mark == leaf)
		}
	}
	return nodes, whole, nil
}

func level(top, leaf bool) string {
	switch {
	case top && leaf:
		return schema.Single
	case top:
		return schema.Outermost
	case leaf:
		return schema.Innermost
	}
	return schema.InBetween
}

// place sets the parent of loop i, and returns open without the loops that ended.
// A page's row ids spell out the tree (_tr_84_1_1). Without them, the row after
// a branch is its child, and a later one is in the innermost loop that has its lines.
func (r *record) place(nodes []node, i int, open []int) []int {
	n := &nodes[i]
	doubt := n.mark == noMark && n.row.ID == ""
	for ; len(open) > 1; open = open[:len(open)-1] {
		last := open[len(open)-1]
		outer := &nodes[last]
		if n.row.ID != "" {
			if strings.HasPrefix(n.row.ID, outer.row.ID+"_") {
				break
			}
			continue
		}
		if last == i-1 || outer.loop.Contains(n.loop.Source) {
			break
		}
		doubt = doubt || !n.loop.LineFirst.Valid || outer.loop.File != n.loop.File
	}
	if doubt {
		n.parent = -1
		r.notice(n.row, "the source lines do not tell which loop %s is in; its nesting is unknown", n.name)
		return open
	}
	n.parent = open[len(open)-1]
	parent := &nodes[n.parent]
	if parent.children++; parent.loop == nil {
		n.loop.Depth = schema.Of[int64](1)
	} else {
		n.loop.Parent = parent.loop.LoopID
	}
	return open
}

// plainCountsNested tells what a loop's plain Coverage means in this tree. It
// counts nested loops since MAQAO has had inclusive and exclusive columns; but
// the page hides some of those, and a paste may have none. Then the sums decide.
func (r *record) plainCountsNested(nodes []node) bool {
	if slices.ContainsFunc([]field{fCoverageExc, fTimeInc, fTimeExc, fMaxInc, fMaxExc, fMaxPct}, func(f field) bool { return r.has[f] }) {
		return true
	}
	if r.at[0][fCoverage] < 0 {
		return false
	}
	own, direct, all := make([]float64, len(nodes)), make([]float64, len(nodes)), make([]float64, len(nodes))
	const rounding = 0.011
	for i := range nodes {
		n := &nodes[i]
		v, _ := parseNumber(n.row.Cell(r.at[0][fCoverage]), r.notation, false) // reported when the row is read
		if own[i] = v.V; n.loop != nil && n.parent >= 0 {
			direct[n.parent] += v.V - rounding
			all[n.function] += v.V - rounding
		}
	}
	overflows := false
	for i := range nodes {
		if direct[i] > own[i]+rounding {
			return false
		}
		overflows = overflows || all[i] > own[i]+rounding
	}
	if overflows {
		r.table.Notices = append(r.table.Notices, Noticef(r.table.Origin, "a loop's Coverage is read as counting its nested loops: otherwise loops would exceed their function"))
	}
	return overflows
}
