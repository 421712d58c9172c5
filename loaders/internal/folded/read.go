package folded

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// unknownFunction stands for all the code of one module that has no symbol.
const unknownFunction = "Unknown function"

var (
	// threadRoot is `comm-pid/tid`, where the process may be unknown.
	threadRoot = regexp.MustCompile(`^(.+)-(\d{1,10}|\?)/(\d{1,10})$`)
	// mark tells kernel, JIT, inlined and waking frames, and Java's interpreted and quickly compiled ones.
	mark = regexp.MustCompile(`_\[[kjiw01]\]$`)
	// withSource is py-spy's `name (file:line)`.
	withSource = regexp.MustCompile(`^(.+?) \((.+):(\d{1,9})\)$`)
	// loneModule stands where a symbol is missing.
	loneModule = regexp.MustCompile(`^\[(\S+)\]$`)
)

// reader gathers the stacks of one file.
type reader struct {
	tree   *calltree.Tree
	frames map[string]calltree.FrameID
	roots  map[string]calltree.ThreadID // NoThread is for a root that is a function.
	stack  []calltree.FrameID

	threads  map[schema.Thread]bool
	programs map[string]bool // The names of the processes' first threads.

	stacks, withThread, withTwoWeights int
}

// Read implements format.Format.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file, err := input.Open(ctx, input.Root)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	name := input.Root.String()
	r := &reader{
		tree:     calltree.New(),
		frames:   map[string]calltree.FrameID{},
		roots:    map[string]calltree.ThreadID{},
		threads:  map[schema.Thread]bool{},
		programs: map[string]bool{},
	}
	r.tree.WithoutCalls = input.WithoutCalls
	lines := bufio.NewScanner(decoded(file))
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	endsInLine := false
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if atEnd && len(data) > 0 && bytes.IndexByte(data, '\n') < 0 {
			endsInLine = true
		}
		return bufio.ScanLines(data, atEnd)
	})
	number := 1
	for ; lines.Scan() && lines.Err() == nil; number++ {
		if err := r.readLine(strings.TrimRight(lines.Text(), " ")); err != nil {
			return nil, grid.Errorf(name, number, "%v", err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, grid.Errorf(name, number, "the line is longer than the limit of %d bytes", MaxLine)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, number, err)
	}
	run, err := r.run()
	if err != nil {
		return nil, grid.Errorf(name, 0, "%v", err)
	}
	if endsInLine { // Many scripts write no last line end, so this is no proof of a cut.
		const message = "the last line has no end; if the file was cut there, stacks are missing"
		notice := schema.Notice{Origin: schema.At(name, number-1), Message: message, Warning: true}
		run.Notices = append(run.Notices, notice)
	}
	return &schema.Report{Info: schema.Info{Format: "text"}, Runs: []*schema.Run{run}}, nil
}

func (r *reader) readLine(line string) error {
	if isBlankOrComment(line) {
		return nil
	}
	if strings.Contains(line, "\r") {
		return errors.New("the lines end in a carriage return alone; save the file with line feeds")
	}
	stack, weight, ok := cutWeight(line)
	if !ok {
		return errors.New("the line does not end in a weight; the file is damaged or was cut short")
	}
	if strings.Count(stack, ";") >= MaxDepth {
		return fmt.Errorf("the stack is deeper than the limit of %d frames", MaxDepth)
	}
	r.stacks++
	if _, _, hasSecond := cutWeight(stack); hasSecond {
		r.withTwoWeights++
	}
	root, rest, _ := strings.Cut(stack, ";")
	thread := r.thread(root)
	if thread != calltree.NoThread {
		r.withThread++
		stack = rest
	}
	if r.withThread > 0 && r.withThread < r.stacks {
		return errors.New("only some stacks start with their thread, so the threads' costs would be wrong")
	}
	r.stack = r.stack[:0]
	for printed := range strings.SplitSeq(stack, ";") {
		id, known := r.frames[printed]
		if !known {
			printed = strings.Clone(printed) // A part of a line would keep all of it in memory.
			id = r.tree.Frame(parseFrame(validText(printed)))
			r.frames[printed] = id
		}
		r.stack = append(r.stack, id)
	}
	r.tree.Add(thread, r.stack, weight)
	return nil
}

// thread returns the thread that a stack's first frame names, or NoThread.
func (r *reader) thread(root string) calltree.ThreadID {
	if id, known := r.roots[root]; known {
		return id
	}
	root = strings.Clone(root)
	id := calltree.NoThread
	if match := threadRoot.FindStringSubmatch(validText(root)); match != nil {
		thread := schema.Thread{Process: parseID(match[2]), Thread: parseID(match[3])}
		id = r.tree.Thread(thread)
		r.threads[thread] = true
		if thread.Process == thread.Thread {
			r.programs[match[1]] = true
		}
	}
	r.roots[root] = id
	return id
}

func parseID(text string) schema.Int {
	id, err := strconv.ParseInt(text, 10, 64)
	return schema.Int{V: id, Valid: err == nil}
}

func parseFrame(printed string) calltree.Frame {
	var frame calltree.Frame
	name := mark.ReplaceAllString(printed, "")
	module := ""
	if match := withSource.FindStringSubmatch(name); match != nil {
		name = match[1]
		module = match[2] // It keeps apart the many functions with names like __init__.
		frame.File = module[strings.LastIndexAny(module, `/\`)+1:]
		frame.Line = parseID(match[3]).V
	} else if name == "" || name == "[unknown]" {
		name = unknownFunction
	} else if match := loneModule.FindStringSubmatch(name); match != nil {
		name = unknownFunction
		module = match[1]
	}
	if strings.HasSuffix(printed, "_[k]") || module == "[kernel.kallsyms]" {
		module = "kernel"
	}
	frame.Names = calltree.Names(module, name)
	return frame
}

func (r *reader) run() (*schema.Run, error) {
	if r.stacks > 1 && r.withTwoWeights == r.stacks {
		return nil, errors.New("each stack has two weights, as in a difference; load the two profiles instead")
	}
	run := &schema.Run{}
	r.tree.Fill(run)
	if !run.Cost.Valid {
		return nil, errors.New("no stack has a weight above 0")
	}
	processes := map[int64]bool{}
	for thread := range r.threads {
		if thread.Process.Valid {
			processes[thread.Process.V] = true
		}
	}
	run.ObservedThreads = schema.Int{V: int64(len(r.threads)), Valid: len(r.threads) > 0}
	run.ObservedProcesses = schema.Int{V: int64(len(processes)), Valid: len(processes) > 0}
	if len(processes) > 0 && len(r.threads) > len(processes) {
		run.Parallelism = "Pthread" // Otherwise each process would count as one worker.
	}
	if len(r.programs) == 1 {
		for program := range r.programs {
			run.Executable = program
		}
	}
	return run, nil
}
