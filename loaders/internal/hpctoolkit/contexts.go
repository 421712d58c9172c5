package hpctoolkit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// The values of a context's fields.
const (
	hasFunction = 1 << 0
	hasSource   = 1 << 1
	hasPoint    = 1 << 2

	enclosed    = 0 // The relation to a parent that made no call.
	inlinedCall = 2

	functionContext = 0
	loopContext     = 1

	unknownEntry = 0
)

var openMPRuntime = regexp.MustCompile(`^lib(gomp|i?omp5?|nvomp|craymp|xlsmp)[.-]`)

// node is a context: a call, a loop, a line or an instruction, with the whole way to it.
type node struct {
	parent *node
	// caller is the context that called this one's function, and nil in the outermost function.
	caller *node
	// order is the position in the tree, with a parent before its children.
	order int
	frame calltree.Frame
	// loop is the innermost loop around it in its own function.
	loop *loop
	// isFrame is unset above the outermost function.
	isFrame bool
	// isPartial is set where the stack could not be unwound to its start.
	isPartial bool
	inOpenMP  bool
}

func (n *node) isEntry() bool { return n.parent != nil && n.parent.parent == nil }

// contexts is the tree, and the code that it names.
type contexts struct {
	nodes   map[uint64]*node
	sources map[schema.Names]schema.Source
	loops   []*loop
}

// place is what a context says of itself, as pointers into the file.
type place struct {
	function, file, line, module, offset uint64
}

type contextReader struct {
	*block
	*contexts
	ctx       context.Context
	functions map[place]schema.Names
	baseNames map[uint64]string
	loopOf    map[loopKey]*loop
}

func readContexts(ctx context.Context, b *block, section uint64) *contexts {
	root := &node{frame: calltree.Frame{Names: placeholder("<no context>")}}
	r := contextReader{
		block:     b,
		contexts:  &contexts{nodes: map[uint64]*node{0: root}, sources: map[schema.Names]schema.Source{}},
		ctx:       ctx,
		functions: map[place]schema.Names{},
		baseNames: map[uint64]string{},
		loopOf:    map[loopKey]*loop{},
	}
	for at := range b.array(b.u64(section), b.u16(section+8), b.u8(section+0x0a), 0x20) {
		entry := &node{parent: root, isPartial: b.u16(at+0x14) == unknownEntry}
		entry.isFrame = entry.isPartial // It stands for the callers that are missing.
		entry.frame.Names = placeholder("<" + b.text(b.u64(at+0x18)) + ">")
		r.add(at, entry, 1)
	}
	return r.contexts
}

// placeholder names what is no symbol, and so is not to be demangled or shortened.
func placeholder(name string) schema.Names { return schema.Names{Function: name, ShortName: name} }

// add enters the context or entry point at an offset, and all below it. Since no id may come twice, a
// tree that points back into itself is refused.
func (r *contextReader) add(at uint64, n *node, depth int) {
	id := r.u32(at + 0x10)
	if r.nodes[id] != nil {
		r.fail(at, "context %d occurs twice", id)
	}
	if depth > MaxDepth {
		r.fail(at, "contexts are nested deeper than the limit of %d", MaxDepth)
	}
	n.order = len(r.nodes)
	r.nodes[id] = n
	size := r.u64(at)
	child := r.u64(at + 8)
	if size == 0 || !r.holds(child, size) {
		return
	}
	r.err = r.ctx.Err()
	for end := child + size; child < end && r.err == nil; {
		next := child + 0x20 + 8*r.u8(child+0x17)
		if next > end {
			r.fail(child, "a context runs past the end of its list")
		}
		r.add(child, r.node(child, n), depth+1)
		child = next
	}
}

func (r *contextReader) node(at uint64, parent *node) *node {
	p := r.place(at)
	kind := r.u8(at + 0x16)
	n := *parent
	n.parent = parent
	if r.u8(at+0x15) != enclosed || kind == functionContext {
		n.isFrame = true
		n.loop = nil
		n.frame = calltree.Frame{Names: r.names(p)}
		n.caller = nil
		if parent.isEntry() && isOpenMPState(n.frame.Names) {
			n.isPartial = false // An idle thread has no callers to miss.
		} else if parent.isFrame {
			n.caller = parent
		}
		// An inlined function may not say where its code is.
		if n.frame.Module == "" && r.u8(at+0x15) == inlinedCall {
			n.frame.Module = parent.frame.Module
		}
		r.noteSource(n.frame.Names, p.function)
		n.inOpenMP = n.inOpenMP || isOpenMPState(n.frame.Names) || openMPRuntime.MatchString(n.frame.Module)
	}
	// Without debug information the line is 0, and the file is a stand-in such as [libc.so].
	if p.line > 0 {
		n.frame.File = r.baseName(p.file)
		n.frame.Line = int64(p.line)
	} else if p.file != 0 {
		n.frame = calltree.Frame{Names: n.frame.Names}
	}
	if kind == loopContext {
		n.loop = r.loop(loopKey{n.frame, p.offset, n.loop})
	}
	n.loop.reach(n.frame)
	return &n
}

// place reads the fields that a context's flags announce. Each takes one word.
func (r *contextReader) place(at uint64) (p place) {
	flags := r.u8(at + 0x14)
	word := at + 0x20
	if flags&hasFunction != 0 {
		p.function = r.u64(word)
		word += 8
	}
	if flags&hasSource != 0 {
		p.file = r.u64(word)
		p.line = r.u32(word + 8)
		word += 16
	}
	if flags&hasPoint != 0 {
		p.module = r.u64(word)
		p.offset = r.u64(word + 8)
		word += 16
	}
	if word > at+0x20+8*r.u8(at+0x17) {
		r.fail(at, "a context is too short for its fields")
	}
	return p
}

// baseName returns the name of a module or a source file, without folders.
func (r *contextReader) baseName(at uint64) string {
	name, known := r.baseNames[at]
	if !known && at != 0 {
		_, name = path.Split(r.text(r.u64(at + 8)))
		r.baseNames[at] = name
	}
	return name
}

func (r *contextReader) names(p place) schema.Names {
	names, known := r.functions[p]
	if !known {
		names = r.newNames(p)
		r.functions[p] = names
	}
	return names
}

// newNames names code without a name by where it is.
func (r *contextReader) newNames(p place) schema.Names {
	printed := ""
	if p.function != 0 {
		printed = r.text(r.u64(p.function))
		if module := r.u64(p.function + 8); module != 0 {
			p.module = module
			p.offset = r.u64(p.function + 0x10)
		}
		p.file = cmp.Or(r.u64(p.function+0x18), p.file)
		p.line = cmp.Or(r.u32(p.function+0x20), p.line)
	}
	module := r.baseName(p.module)
	printed = strings.TrimSuffix(printed, " ["+module+"]")
	switch {
	case strings.HasPrefix(printed, "<"):
	case printed != "":
		return calltree.Names(module, printed)
	case module != "":
		printed = fmt.Sprintf("%s+%#x", module, p.offset)
	case p.file != 0:
		printed = fmt.Sprintf("<unknown procedure> %s:%d", r.baseName(p.file), p.line)
	default:
		printed = "<unknown procedure>"
	}
	names := placeholder(printed)
	names.Module = module
	return names
}

// noteSource keeps where a function is defined. The file does not say where it ends.
func (r *contextReader) noteSource(names schema.Names, function uint64) {
	if function == 0 {
		return
	}
	if line := int64(r.u32(function + 0x20)); line > 0 {
		r.sources[names] = schema.Source{File: r.baseName(r.u64(function + 0x18)), LineFirst: schema.Of(line)}
	}
}

func (r *contextReader) loop(key loopKey) *loop {
	l := r.loopOf[key]
	if l == nil {
		l = newLoop(key, int64(len(r.loops)+1))
		r.loopOf[key] = l
		r.loops = append(r.loops, l)
	}
	return l
}

// isOpenMPState tells the names that stand for time in the OpenMP runtime, such as <omp idle>.
func isOpenMPState(names schema.Names) bool { return strings.HasPrefix(names.Function, "<omp ") }
