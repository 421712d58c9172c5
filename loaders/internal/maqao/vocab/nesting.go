package vocab

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// MaxLoopDepth limits how deep loops nest.
const MaxLoopDepth = 1000

// nest finds which nodes are loops, and the place of each in its function.
func (r *record) nest(nodes []node) error {
	// Only a browser shows expanded rows. In a paste from one, a branch hides its children.
	pasted := slices.ContainsFunc(nodes, func(n node) bool { return n.mark == expanded })
	var enclosing []int // the function, and then the loops that the next row may be in
	for i := range nodes {
		n := &nodes[i]
		id, source, isLoop := cutLoopName(n.name)
		if !isLoop {
			n.function = i
			enclosing = append(enclosing[:0], i)
			continue
		}
		if len(enclosing) == 0 {
			return r.orderError(*n.row, "a loop comes before any function")
		}
		r.row = *n.row
		loopID, err := r.integer(fName, id)
		if err != nil {
			return err
		}
		n.function = enclosing[0]
		if nodes[n.function].mark == leaf {
			return r.orderError(*n.row, "a loop follows a function that has none")
		}
		n.loop = &treeLoop{id: loopID, Source: ParseSource(source)}

		var certain bool
		enclosing, certain = closeEndedLoops(nodes, i, enclosing)
		if certain {
			setParent(nodes, i, enclosing[len(enclosing)-1])
		} else {
			n.parent = noParent
			r.rowNotice(*n.row, "the source lines do not tell which loop %s is in; its nesting is unknown", n.name)
		}

		childrenFollow := n.mark == expanded || n.mark == branch && (!pasted || n.row.ID != "")
		if childrenFollow {
			enclosing = append(enclosing, i)
		}
		if len(enclosing) > MaxLoopDepth {
			return grid.Errorf(r.file, n.row.Line, "loops are nested deeper than the limit of %d", MaxLoopDepth)
		}
	}
	return nil
}

func (r *record) orderError(row grid.Row, fault string) error {
	return grid.Errorf(r.file, row.Line, "%s; keep the rows in the page's order", fault)
}

// closeEndedLoops returns enclosing without the loops that loop i is not in.
// A page's row ids spell out the tree (_tr_84_1_1). Without them, the row after
// a branch is its child, and a later one is in the innermost loop that has its lines.
func closeEndedLoops(nodes []node, i int, enclosing []int) (remaining []int, certain bool) {
	n := &nodes[i]
	hasID := n.row.ID != ""
	certain = hasID || n.mark != noMark
	for len(enclosing) > 1 {
		innermost := enclosing[len(enclosing)-1]
		outer := &nodes[innermost]
		if hasID {
			if strings.HasPrefix(n.row.ID, outer.row.ID+"_") {
				break
			}
		} else {
			if innermost == i-1 || outer.loop.Contains(n.loop.Source) {
				break
			}
			// A loop that was inlined from another file may be inside, whatever its lines are.
			certain = certain && n.loop.LineFirst.Valid && outer.loop.File == n.loop.File
		}
		enclosing = enclosing[:len(enclosing)-1]
	}
	return enclosing, certain
}

// setParent makes loop i a child of a loop or of its function.
func setParent(nodes []node, i, parent int) {
	n := &nodes[i]
	n.parent = parent
	nodes[parent].children++
	isTop := parent == n.function
	if isTop {
		n.loop.depth = schema.Of[int64](1)
	} else {
		n.loop.parent = nodes[parent].loop.id
	}
	switch {
	case n.mark == noMark: // Nothing tells whether it has children.
	case isTop && n.mark == leaf:
		n.loop.level = schema.Single
	case isTop:
		n.loop.level = schema.Outermost
	case n.mark == leaf:
		n.loop.level = schema.Innermost
	default:
		n.loop.level = schema.InBetween
	}
}
