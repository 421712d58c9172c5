package maqao

import (
	"encoding/binary"
	"path"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// A stack is one way to a sampled function, with its share of the run in percent.
type stack struct {
	frames  []calltree.FrameID
	percent float64
	loops   []loopPart // They are within percent, since a function's samples include its loops'.
}

type loopPart struct {
	id      schema.Int
	percent float64
}

// pathBuilder turns a run's chains, which overlap, into paths, which do not.
type pathBuilder struct {
	vocab   *vocab.Reader
	run     *schema.Run
	tree    *calltree.Tree
	names   map[printedName]schema.Names // Of the functions that have a row.
	callers map[caller]calltree.FrameID
	stacks  []*stack
	byKey   map[string]*stack
}

type printedName struct{ module, name string }

// unnamed stands for all of MAQAO's spellings of code without a name, which differ between rows and chains.
const unnamed = "\x00"

// explain gives a run its paths.
func (r *reader) explain(run *schema.Run, chains *runChains) {
	b := pathBuilder{
		vocab:   &r.vocab,
		run:     run,
		tree:    calltree.New(),
		names:   printedNames(run),
		callers: make(map[caller]calltree.FrameID, len(run.Functions)),
		byKey:   make(map[string]*stack, len(run.Functions)),
	}
	for i, ofFunction := range chains.functions {
		b.addFunction(&run.Functions[i], ofFunction)
	}
	for i, ofLoop := range chains.loops {
		b.addLoop(&run.Loops[i], ofLoop)
	}
	for _, s := range b.stacks {
		s.addTo(b.tree)
	}
	b.tree.Explain(run)
}

func printedNames(run *schema.Run) map[printedName]schema.Names {
	names := make(map[printedName]schema.Names, len(run.Functions))
	for i := range run.Functions {
		f := &run.Functions[i]
		names[printedName{f.Module, f.Function}] = f.Names
		if f.Symbol != "" {
			names[printedName{f.Module, f.Symbol}] = f.Names
		}
		if symbol.IsUnknown(f.Function) {
			names[printedName{f.Module, unnamed}] = f.Names
		}
	}
	return names
}

// namesOf returns the names in a caller's row, or those that its row would have.
func (b *pathBuilder) namesOf(module, printed string) schema.Names {
	if module == derive.UnnamedProgram && b.run.Executable != "" {
		module = path.Base(b.run.Executable)
	}
	names, hasRow := b.names[printedName{module, printed}]
	if !hasRow && symbol.IsUnknown(printed) {
		names, hasRow = b.names[printedName{module, unnamed}]
	}
	if hasRow {
		return names
	}
	return b.vocab.FrameNames(module, printed)
}

// framesOf returns a chain with the outermost caller first and the sampled function last, and a key for it.
func (b *pathBuilder) framesOf(c chain, sampled schema.Names) (frames []calltree.FrameID, key string) {
	frames = make([]calltree.FrameID, len(c.callers)+1)
	for i, printed := range c.callers {
		id, known := b.callers[printed]
		if !known {
			names := b.namesOf(printed.module, printed.name)
			id = b.tree.Frame(calltree.Frame{Names: names, File: printed.file, Line: printed.line})
			b.callers[printed] = id
		}
		frames[len(c.callers)-1-i] = id
	}
	frames[len(c.callers)] = b.tree.Frame(calltree.Frame{Names: sampled})
	encoded := make([]byte, 0, 2*len(frames))
	for _, id := range frames {
		encoded = binary.AppendVarint(encoded, int64(id))
	}
	return frames, string(encoded)
}

func (b *pathBuilder) addFunction(f *schema.Function, chains []chain) {
	sum := 0.0
	for _, c := range chains {
		sum += c.share
	}
	whole := max(1, sum) // Rounded shares may add up to a little more than all.
	for _, c := range chains {
		if len(c.callers) == 0 {
			continue
		}
		frames, key := b.framesOf(c, f.Names)
		s := b.byKey[key]
		if s == nil {
			s = &stack{frames: frames}
			b.byKey[key] = s
			b.stacks = append(b.stacks, s)
		}
		s.percent += f.Coverage.V * c.share / whole
	}
}

// addLoop passes over a chain that the loop's function lacks, as it does where that is under 1% of the function.
func (b *pathBuilder) addLoop(l *schema.Loop, chains []chain) {
	for _, c := range chains {
		_, key := b.framesOf(c, b.namesOf(l.Module, l.Function))
		s := b.byKey[key]
		if s != nil && l.Coverage.V*c.share > 0 {
			s.loops = append(s.loops, loopPart{l.LoopID, l.Coverage.V * c.share})
		}
	}
}

// addTo adds the parts of a stack that are in loops, and the rest. Together they are the function's own figure.
func (s *stack) addTo(tree *calltree.Tree) {
	inLoops := 0.0
	for _, part := range s.loops {
		inLoops += part.percent
	}
	// MAQAO computes in single precision, and a difference this small is no time outside the loops.
	const noise = 1e-5
	scale := 1.0
	if inLoops > s.percent*(1-noise) {
		scale = s.percent / inLoops
	} else {
		tree.AddShare(s.frames, schema.Int{}, s.percent-inLoops)
	}
	for _, part := range s.loops {
		tree.AddShare(s.frames, part.id, part.percent*scale)
	}
}
