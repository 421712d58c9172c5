package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
)

// flame is functions side by side, each over its loops.
type flame struct {
	Frames []frame
	Depth  int
}

type frame struct {
	Label, Title string
	Depth        int
	Left, Width  float64 // in percent
}

type node struct {
	label, title string
	own          float64 // a function's counts its loops, a loop's does not
	total        float64
	children     []*node
}

// newFlame lays out the rows that queries/page/flame.sql gives for one run.
func newFlame(r result) *flame {
	root := &node{}
	var function *node
	var paths map[string]*node
	for _, row := range r.rows {
		owner, path := row[0].String, row[2].String
		name, loop, _ := strings.Cut(row[1].String, "\n")
		if function == nil || function.title != owner {
			function = &node{label: name, title: owner}
			root.children, paths = append(root.children, function), map[string]*node{}
		}
		if path == "" {
			function.own = number(row[3].String)
			continue
		}
		parent := cmp.Or(paths[path[:max(0, strings.LastIndexByte(path, '.'))]], function)
		paths[path] = &node{label: loop, title: loop, own: number(row[3].String)}
		parent.children = append(parent.children, paths[path])
	}
	for _, f := range root.children {
		own := f.own
		f.own = 0
		f.total = cmp.Or(own, f.sum()) // a report may have loops alone
		root.total += f.total
	}
	if !(root.total > 0) {
		return nil
	}
	f := &flame{}
	f.place(root, 0, 0, 100)
	return f
}

func (n *node) sum() float64 {
	n.total = n.own
	for _, c := range n.children {
		n.total += c.sum()
	}
	return n.total
}

// place lays out n's children. The slowest threads of loops can add up to more
// than their function's, and are then drawn narrower.
func (f *flame) place(n *node, depth int, left, width float64) {
	const narrowest = 0.2
	slices.SortStableFunc(n.children, func(a, b *node) int { return cmp.Compare(b.total, a.total) })
	inside := 0.0
	for _, c := range n.children {
		inside += c.total
	}
	for _, c := range n.children {
		w := width * c.total / max(n.total, inside)
		if !(w >= narrowest) {
			break
		}
		title := fmt.Sprintf("%s\n%.3g s", render.Shorten(render.Visible(c.title), 300), c.total)
		f.Frames, f.Depth = append(f.Frames, frame{render.Visible(c.label), title, depth, left, w}), max(f.Depth, depth+1)
		f.place(c, depth+1, left, w)
		left += w
	}
}
