// Package calltree turns stacks into the rows that say who calls what. It knows no profiler.
//
// A reader interns each frame with [Tree.Frame], and then hands over stacks of them. There are two ways:
//
//   - A profiler whose whole profile is stacks calls [Tree.Add] with a thread and a cost, and then
//     [Tree.Fill], which makes the run's functions and threads as well as its paths.
//   - One that has its own table of functions calls [Tree.AddShare] for what it knows of their callers,
//     and then [Tree.Explain]. What those stacks do not explain stays unknown, and is never scaled up.
//
// Either way the paths partition the run: no sample is in two of them.
package calltree

import (
	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// Frame is a place in a function: where it makes the next call or, at the end of a stack, takes the time.
type Frame struct {
	schema.Names
	File string
	Line int64 // It is 0 where it is unknown.
}

// Names returns the names of a function, given the name that a profile prints, which may be mangled.
func Names(module, printed string) schema.Names {
	readable := symbol.Readable(printed)
	return schema.Names{Module: module, Function: readable, ShortName: symbol.Short(readable)}
}

// FrameID stands for a frame in one Tree.
type FrameID int32

// FunctionID stands for a function in one Tree. They are numbered from 0, as they appear.
type FunctionID int32

// site is a Frame whose names are kept once, with its function.
type site struct {
	function FunctionID
	file     string
	line     int64
}

// Tree gathers the stacks of one run.
type Tree struct {
	// Rooted is set if every stack reaches the root, as with instrumented code. A stack of one
	// frame is then the root's own time. Otherwise it is a sample whose callers are unknown.
	Rooted bool
	// WithoutCalls keeps only the last frame of each stack, so that the run gets no paths and no edges.
	WithoutCalls bool

	frames     []site
	frameIDs   map[site]FrameID
	functionOf []FunctionID // For each frame. It repeats the sites' field, since so it fits the processor's cache.

	functions   []schema.Names
	functionIDs map[schema.Names]FunctionID

	pathSet
	threads
}

// New returns a tree without stacks.
func New() *Tree { return NewSized(0, 0) }

// NewSized is New for a reader that knows about how many functions and frames there will be.
func NewSized(functions, frames int) *Tree {
	return &Tree{
		frames:      make([]site, 0, frames),
		frameIDs:    make(map[site]FrameID, frames),
		functions:   make([]schema.Names, 0, functions),
		functionIDs: make(map[schema.Names]FunctionID, functions),
		pathSet:     pathSet{byHash: map[uint64]int{}},
	}
}

// Frame returns the same id for equal frames.
func (t *Tree) Frame(f Frame) FrameID {
	at := site{function: t.Function(f.Names), file: f.File, line: f.Line}
	id, known := t.frameIDs[at]
	if !known {
		id = FrameID(len(t.frames))
		t.frameIDs[at] = id
		t.frames = append(t.frames, at)
		t.functionOf = append(t.functionOf, at.function)
	}
	return id
}

// Function returns the same id for equal names.
func (t *Tree) Function(names schema.Names) FunctionID {
	id, known := t.functionIDs[names]
	if !known {
		id = FunctionID(len(t.functions))
		t.functionIDs[names] = id
		t.functions = append(t.functions, names)
	}
	return id
}

// FunctionOf returns the function that a frame is in.
func (t *Tree) FunctionOf(frame FrameID) FunctionID { return t.functionOf[frame] }

// NamesOf returns a function's names.
func (t *Tree) NamesOf(function FunctionID) schema.Names { return t.functions[function] }

// Add counts a cost, in the run's unit, for a stack with the outermost frame first. The thread is
// from [Tree.Thread], or NoThread. The slice may be used again.
func (t *Tree) Add(thread ThreadID, frames []FrameID, cost float64) {
	t.AddInLoop(thread, frames, schema.Int{}, cost)
}

// AddInLoop is Add for a cost in a loop of the last frame's function.
func (t *Tree) AddInLoop(thread ThreadID, frames []FrameID, loop schema.Int, cost float64) {
	if len(frames) == 0 || !(cost > 0) {
		return
	}
	if t.WithoutCalls {
		frames = frames[len(frames)-1:]
	}
	t.addPath(frames, loop, cost)
	if thread != NoThread {
		t.threadCosts[threadFunction{thread, t.functionOf[frames[len(frames)-1]]}] += cost
	}
}

// AddShare counts a percentage of the run for a stack, with the outermost frame first and the sampled function last.
func (t *Tree) AddShare(frames []FrameID, loop schema.Int, percent float64) {
	t.AddInLoop(NoThread, frames, loop, percent)
}

// ownCosts returns the cost of the paths that end in each function.
func (t *Tree) ownCosts() []float64 {
	own := make([]float64, len(t.functions))
	for _, p := range t.paths {
		own[t.functionOf[p.last()]] += p.cost
	}
	return own
}
