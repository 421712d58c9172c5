package perf

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// unknownFunction stands for all the code of one module that has no symbol.
const unknownFunction = "Unknown function"

var (
	errCut = errors.New("the file ends in the middle of a line; it was cut short")
	// sourceLine is what `-F +srcline` adds below a frame.
	sourceLine = regexp.MustCompile(`^  \S.*(:\d+|:\?|\[[0-9a-f]+\])( \(.*\))?$`)
)

// printedName is a function as the text spells it.
type printedName struct{ module, symbol string }

// reader gathers the samples of one text.
type reader struct {
	header  map[string]string
	events  []*event
	byName  map[string]*event
	threads map[schema.Thread]origin
	names   map[printedName]schema.Names
	parsed  frameCache
	// withoutCalls is as in format.Input.
	withoutCalls bool
	// first and last are the times of the earliest and the latest sample.
	first, last schema.Float

	// The sample that is being read has no event between samples. Its frames have the innermost first.
	sample   head
	event    *event
	frames   []*sharedFrame
	hasStack bool
	stack    []calltree.FrameID
}

func readScript(text io.Reader, file string, withoutCalls bool) (*schema.Report, error) {
	r := &reader{
		header:  map[string]string{},
		byName:  map[string]*event{},
		threads: map[schema.Thread]origin{},
		names:   map[printedName]schema.Names{},

		withoutCalls: withoutCalls,
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	lines.Split(wholeLines)
	number := 1
	for ; lines.Scan(); number++ {
		if err := r.readLine(lines.Bytes()); err != nil {
			return nil, grid.Errorf(file, number, "%v", err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, grid.Errorf(file, number, "the line is longer than the limit of %d bytes", MaxLine)
	case errors.Is(err, errCut):
		return nil, grid.Errorf(file, number, "%v", err)
	case err != nil:
		return nil, fmt.Errorf("%s:%d: %w", file, number, err)
	}
	r.endSample()
	return r.report(file)
}

// wholeLines refuses a last line without its end, which perf always writes.
func wholeLines(data []byte, atEnd bool) (int, []byte, error) {
	if atEnd && bytes.IndexByte(data, '\n') < 0 && len(data) > 0 {
		return 0, nil, errCut
	}
	return bufio.ScanLines(data, atEnd)
}

func (r *reader) readLine(text []byte) error {
	if len(text) > 0 && text[0] == '\t' && r.event != nil { // Only a frame starts so.
		if f, ok := r.parsed.frame(text); ok {
			return r.addFrame(f)
		}
	}
	line := trimEnd(string(text))
	switch {
	case line == "":
		r.endSample()
		return nil
	case line[0] == '#' && len(r.events) == 0:
		key, value, _ := strings.Cut(line[1:], " : ")
		if key = strings.TrimSpace(key); slices.Contains(headerKeys, key) {
			r.header[key] = validText(strings.TrimSpace(value))
		}
		return nil
	}
	if line[0] != '\t' {
		if h, ok := parseHead(line); ok {
			return r.startSample(h)
		}
	}
	if len(r.frames) > 0 && line[0] == ' ' && sourceLine.MatchString(line) {
		if strings.HasSuffix(line, "("+inlinedMark+")") {
			last := len(r.frames) - 1
			r.frames[last] = r.frames[last].inFile(inlinedMark)
		}
		return nil
	}
	if f, ok := r.parsed.frame(text); ok && r.event != nil && isIndented(line) {
		return r.addFrame(f)
	}
	if strings.HasPrefix(line, "PERF_RECORD_") {
		return nil
	}
	return errors.New("this is neither a sample nor a frame of `perf script --header -F +pid`")
}

func (r *reader) startSample(h head) error {
	r.endSample()
	if word, _ := nextWord(h.rest); strings.HasPrefix(h.event+word, "PERF_RECORD_") {
		return nil // It tells of a new task or mapping, and is no sample.
	}
	e, known := r.byName[h.event]
	if !known {
		if len(r.events) == MaxEvents {
			return fmt.Errorf("there are more than the limit of %d events", MaxEvents)
		}
		e = newEvent(h)
		e.tree.WithoutCalls = r.withoutCalls
		r.byName[h.event] = e
		r.events = append(r.events, e)
	}
	if e.hasPeriods != h.period.Valid {
		return errors.New("only some samples of this event have a period, so they cannot be added")
	}
	r.sample = h
	r.event = e
	if f, ok := r.parsed.frame([]byte(h.rest)); ok && h.endsIn(f.frame) {
		r.frames = append(r.frames, f)
	}
	if h.time.Valid {
		r.first = schema.Of(min(r.first.Or(h.time).V, h.time.V))
		r.last = schema.Of(max(r.last.V, h.time.V))
	}
	return nil
}

func (r *reader) addFrame(f *sharedFrame) error {
	if !r.hasStack {
		r.frames = r.frames[:0] // With a stack, an address on the head line is that of the data.
		r.hasStack = true
	}
	if len(r.frames) == MaxDepth {
		return fmt.Errorf("the stack is deeper than the limit of %d frames", MaxDepth)
	}
	r.frames = append(r.frames, f)
	return nil
}

func (r *reader) endSample() {
	if r.event == nil {
		return
	}
	if thread := r.sample.thread; thread.Thread.Valid && r.threads[thread] == unknownOrigin {
		r.threads[thread] = originOf(r.frames)
	}
	tree := r.event.tree
	r.stack = r.stack[:0]
	for _, f := range slices.Backward(tidyStack(r.frames)) {
		r.stack = append(r.stack, r.idOf(f, tree))
	}
	r.sample.thread.Host = r.header[hostKey]
	tree.Add(tree.Thread(r.sample.thread), r.stack, r.event.cost(r.sample))
	r.event.samples++
	r.event = nil
	r.frames = r.frames[:0]
	r.hasStack = false
}

// tidyStack returns at least one frame. The innermost is the function that holds the sampled
// instruction, as in `perf report`, and not one that was inlined into it.
func tidyStack(frames []*sharedFrame) []*sharedFrame {
	if len(frames) == 0 {
		return []*sharedFrame{{}}
	}
	isInlinedIntoNext := func(i int) bool {
		return i+1 < len(frames) && frames[i].file == inlinedMark && frames[i].address == frames[i+1].address
	}
	for isInlinedIntoNext(0) {
		frames = frames[1:]
	}
	for i := len(frames) - 1; i > 0; i-- {
		if isInlinedIntoNext(i) {
			frames[i] = frames[i].inFile(frames[i+1].file)
		}
	}
	// Where unwinding goes astray, it ends in addresses that lie in no module. They are no callers.
	for len(frames) > 1 {
		outermost := frames[len(frames)-1]
		if outermost.isNamed() || outermost.file != unknownMark {
			break
		}
		frames = frames[:len(frames)-1]
	}
	return frames
}

func (r *reader) idOf(f *sharedFrame, tree *calltree.Tree) calltree.FrameID {
	if f.tree != tree {
		f.tree = tree
		f.id = tree.Frame(calltree.Frame{Names: r.namesOf(f.frame)})
	}
	return f.id
}

func (r *reader) namesOf(f frame) schema.Names {
	printed := printedName{f.module(), f.symbol}
	if !f.isNamed() {
		printed.symbol = unknownFunction
	}
	names, known := r.names[printed]
	if !known {
		names = calltree.Names(validText(printed.module), validText(printed.symbol))
		r.names[printed] = names
	}
	return names
}
