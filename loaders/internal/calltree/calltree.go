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
	"encoding/binary"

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

// functionID is a position in Tree.functions.
type functionID int32

// Tree gathers the stacks of one run.
type Tree struct {
	// Rooted is set if every stack reaches the root, as with instrumented code. A stack of one
	// frame is then the root's own time. Otherwise it is a sample whose callers are unknown.
	Rooted bool

	frames     []Frame
	frameIDs   map[Frame]FrameID
	functionOf []functionID // For each frame.

	functions   []schema.Names
	functionIDs map[schema.Names]functionID

	paths     []path
	pathIndex map[string]int
	key       []byte

	threads
}

// path is the cost of one distinct stack, over all threads.
type path struct {
	frames []FrameID
	loop   schema.Int
	cost   float64
}

func (p path) last() FrameID { return p.frames[len(p.frames)-1] }

// New returns a tree without stacks.
func New() *Tree {
	return &Tree{
		frameIDs:    map[Frame]FrameID{},
		functionIDs: map[schema.Names]functionID{},
		pathIndex:   map[string]int{},
	}
}

// Frame returns the same id for equal frames.
func (t *Tree) Frame(f Frame) FrameID {
	id, known := t.frameIDs[f]
	if !known {
		id = FrameID(len(t.frames))
		t.frameIDs[f] = id
		t.frames = append(t.frames, f)
		t.functionOf = append(t.functionOf, t.function(f.Names))
	}
	return id
}

func (t *Tree) function(names schema.Names) functionID {
	id, known := t.functionIDs[names]
	if !known {
		id = functionID(len(t.functions))
		t.functionIDs[names] = id
		t.functions = append(t.functions, names)
	}
	return id
}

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
	t.addPath(frames, loop, cost)
	if thread != NoThread {
		t.threadCosts[threadFunction{thread, t.functionOf[frames[len(frames)-1]]}] += cost
	}
}

// AddShare counts a percentage of the run for a stack, with the outermost frame first and the sampled function last.
func (t *Tree) AddShare(frames []FrameID, loop schema.Int, percent float64) {
	t.AddInLoop(NoThread, frames, loop, percent)
}

func (t *Tree) addPath(frames []FrameID, loop schema.Int, cost float64) {
	t.key = t.key[:0]
	for _, id := range frames {
		t.key = binary.LittleEndian.AppendUint32(t.key, uint32(id))
	}
	if loop.Valid { // The odd length keeps this key from any without a loop.
		t.key = append(binary.LittleEndian.AppendUint64(t.key, uint64(loop.V)), 0)
	}
	at, known := t.pathIndex[string(t.key)]
	if !known {
		at = len(t.paths)
		t.pathIndex[string(t.key)] = at
		t.paths = append(t.paths, path{frames: append([]FrameID(nil), frames...), loop: loop})
	}
	t.paths[at].cost += cost
}

// ownCosts returns the cost of the paths that end in each function.
func (t *Tree) ownCosts() []float64 {
	own := make([]float64, len(t.functions))
	for _, p := range t.paths {
		own[t.functionOf[p.last()]] += p.cost
	}
	return own
}
