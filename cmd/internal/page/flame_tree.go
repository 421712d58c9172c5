package page

import (
	"cmp"
	"container/heap"
	"encoding/json"
	"slices"
)

const (
	// mostDepth is how many frames may be under each other.
	mostDepth = 120
	// leastFrames are kept however long their names are.
	leastFrames = 20
	// frameBytes is about what a frame's figures take in the page, with its part of a merged frame.
	frameBytes = 24
)

// node is a frame of a flame graph.
type node struct {
	code  codeID
	depth int
	// share and oldShare include all that is under the frame. The second is that of the run that it is compared with.
	share, oldShare share
	// merged counts the branches that the frame stands for, if it is of mergedCode.
	merged   int
	children []*node
	// lost has the children that only the old run has.
	lost []*node

	// stacks and oldStacks are those that pass through the frame, until it is opened.
	stacks, oldStacks []stack
	isKept            bool
	order             int
}

// grow returns the tree of some stacks, with the widest frames that fit into so many bytes. It opens only those, so
// that the many narrow branches of a large profile never become nodes.
func grow(codes []code, stacks, oldStacks []stack, room int) *node {
	root := &node{code: rootCode, share: wholeRun, oldShare: wholeRun, stacks: stacks, oldStacks: oldStacks}
	waiting := &widestFirst{root}
	isPaid := map[codeID]bool{}
	seen := 0
	for kept := 0; waiting.Len() > 0; kept++ {
		n := heap.Pop(waiting).(*node)
		room -= frameBytes
		if !isPaid[n.code] {
			texts, _ := json.Marshal(codes[n.code].texts()) // Text always has a JSON form.
			room -= len(texts)
			isPaid[n.code] = true
		}
		if room < 0 && kept >= leastFrames {
			break
		}
		n.open()
		for _, child := range n.children {
			seen++
			child.order = seen
			if child.depth <= mostDepth && child.share.millionths() > 0 {
				heap.Push(waiting, child)
			}
		}
	}
	root.each((*node).mergeRest)
	return root
}

// open keeps the frame, and parts its stacks among its children.
func (n *node) open() {
	n.isKept = true
	byCode := map[codeID]*node{}
	childOf := func(s stack) *node {
		id := s.steps[n.depth]
		if byCode[id] == nil {
			byCode[id] = &node{code: id, depth: n.depth + 1}
		}
		return byCode[id]
	}
	for _, s := range n.stacks {
		if len(s.steps) > n.depth {
			child := childOf(s)
			child.share += s.share
			child.stacks = append(child.stacks, s)
		}
	}
	for _, s := range n.oldStacks {
		if len(s.steps) > n.depth {
			child := childOf(s)
			child.oldShare += s.share
			child.oldStacks = append(child.oldStacks, s)
		}
	}
	n.stacks = nil
	n.oldStacks = nil
	for _, child := range byCode {
		if child.share > 0 {
			n.children = append(n.children, child)
		} else if child.oldShare > 0 {
			n.lost = append(n.lost, child)
		}
	}
	slices.SortFunc(n.children, inOrder)
	slices.SortFunc(n.lost, inOrder)
}

// inOrder puts the widest first, but what is unexplained last.
func inOrder(a, b *node) int {
	lateness := func(n *node) codeID {
		if n.code == unknownCallersCode || n.code == notListedCode {
			return n.code
		}
		return 0
	}
	return cmp.Or(cmp.Compare(lateness(a), lateness(b)), cmp.Compare(b.share, a.share), cmp.Compare(a.code, b.code))
}

// mergeRest puts one frame in the place of the children that were not kept.
func (n *node) mergeRest() {
	rest := &node{code: mergedCode, depth: n.depth + 1}
	var kept []*node
	for _, child := range n.children {
		if child.isKept {
			kept = append(kept, child)
			continue
		}
		rest.share += child.share
		rest.oldShare += child.oldShare
		rest.merged++
	}
	if rest.merged > 0 {
		kept = append(kept, rest)
	}
	n.children = kept
}

// programShare returns how much of the frame is the program's own frames, or is under them.
func (n *node) programShare(codes []code) (sum share) {
	if codes[n.code].kind == "program" {
		return n.share
	}
	for _, child := range n.children {
		sum += child.programShare(codes)
	}
	return sum
}

// each visits the frame, and then all that are under it.
func (n *node) each(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

// widestFirst is a heap of frames.
type widestFirst []*node

func (h widestFirst) Len() int      { return len(h) }
func (h widestFirst) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *widestFirst) Push(n any)   { *h = append(*h, n.(*node)) }

func (h widestFirst) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[j].share, h[i].share), cmp.Compare(h[i].order, h[j].order)) < 0
}

func (h *widestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
