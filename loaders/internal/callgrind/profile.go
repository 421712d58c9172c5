package callgrind

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// profile is the sum of all parts.
type profile struct {
	first     header
	tree      *calltree.Tree
	thread    calltree.ThreadID // That of the part that is being read.
	threads   map[calltree.ThreadID]bool
	processes map[int64]bool

	functions []*function // By id. Each is one frame of the tree.
	instances map[printedName]*instance
	// marksRecursion is set once a name shows that the writer tells inner calls from the outermost.
	marksRecursion bool

	edges []*edge
}

type printedName struct{ object, name string }

type place struct {
	file string
	line int64
}

type function struct {
	id       calltree.FrameID
	names    schema.Names
	source   schema.Source
	own      []float64    // For each event.
	byThread []threadCost // In the order of the parts, so a thread may be there again.
	calls    schema.Int
	bySite   map[site]*edge // The calls that it makes.
	// outermost is the cost of the function's outermost calls, which includes the inner ones.
	outermost float64
	cycle     cycle
}

type threadCost struct {
	thread calltree.ThreadID
	cost   float64
}

// instance is a function under one of its printed names: f'2 is f within a call of f.
type instance struct {
	*function
	isInner bool
}

// site is where a function calls another.
type site struct {
	callee *function
	place
}

type edge struct {
	caller *function
	site
	calls int64
	cost  schema.Float // It leaves out the calls that may be within another call from the same site.
}

func newProfile() *profile {
	return &profile{
		tree:      calltree.New(),
		threads:   map[calltree.ThreadID]bool{},
		processes: map[int64]bool{},
		instances: map[printedName]*instance{},
	}
}

func (p *profile) startPart(h header) error {
	if p.first.events == nil {
		p.first = h
	}
	if !slices.Equal(h.events, p.first.events) {
		return errors.New("this part of the profile has other events than the first")
	}
	if h.pid.Valid {
		p.processes[h.pid.V] = true
	}
	p.thread = calltree.NoThread
	if h.thread.Valid {
		p.thread = p.tree.Thread(schema.Thread{Process: h.pid, Thread: h.thread})
		p.threads[p.thread] = true
	}
	return nil
}

var (
	// withDepth matches a name with its depth of recursion.
	withDepth = regexp.MustCompile(`^(.+)'(\d+)$`)
	// withCallers also matches the callers that --separate-callers adds, and not a lifetime in a Rust type.
	withCallers = regexp.MustCompile(`^(.*?[^<& ])'(?:(\d+)(?:'.+)?|.+)$`)
)

func (p *profile) instance(object, name string) (*instance, error) {
	printed := printedName{object, name}
	if known := p.instances[printed]; known != nil {
		return known, nil
	}
	if len(p.instances) >= MaxNames {
		return nil, fmt.Errorf("there are more functions than the limit of %d", MaxNames)
	}
	c := &instance{}
	name, c.isInner = p.withoutSuffix(name)
	p.marksRecursion = p.marksRecursion || c.isInner
	c.function = p.function(calltree.Names(baseName(object), name))
	p.instances[printed] = c
	return c, nil
}

// withoutSuffix returns a function's own name, and whether the printed one is that of a call within another.
func (p *profile) withoutSuffix(printed string) (name string, isInner bool) {
	if !strings.Contains(printed, "'") {
		return printed, false
	}
	suffixed := withDepth
	if p.first.valgrindVersion() != "" {
		suffixed = withCallers
	}
	match := suffixed.FindStringSubmatch(printed)
	if match == nil {
		return printed, false
	}
	return match[1], match[2] != ""
}

func (p *profile) function(names schema.Names) *function {
	id := p.tree.Frame(calltree.Frame{Names: names})
	if int(id) == len(p.functions) {
		f := &function{id: id, names: names, own: make([]float64, len(p.first.events)), bySite: map[site]*edge{}}
		p.functions = append(p.functions, f)
	}
	return p.functions[id]
}

func (c *instance) addOwn(thread calltree.ThreadID, costs []float64) {
	for i, cost := range costs {
		c.own[i] += cost
	}
	if len(c.byThread) == 0 || c.byThread[len(c.byThread)-1].thread != thread {
		c.byThread = append(c.byThread, threadCost{thread: thread})
	}
	c.byThread[len(c.byThread)-1].cost += costs[0]
	if !c.isInner {
		c.outermost += costs[0]
	}
}

// addSource widens the function's lines, unless the place is in code from another file.
func (f *function) addSource(functionFile string, at place) {
	if f.source.File == "" {
		f.source.File = functionFile
	}
	if at.file == "" || at.file != f.source.File || at.line <= 0 {
		return
	}
	if !f.source.LineFirst.Valid || at.line < f.source.LineFirst.V {
		f.source.LineFirst = schema.Of(at.line)
	}
	f.source.LineLast = schema.Of(max(at.line, f.source.LineLast.V))
}

func (p *profile) addCall(caller, callee *instance, at place, calls int64, cost float64) error {
	if p.tree.WithoutCalls {
		return nil
	}
	key := site{callee.function, at}
	e := caller.bySite[key]
	if e == nil {
		if len(p.edges) >= MaxCallSites {
			return fmt.Errorf("there are more call sites than the limit of %d", MaxCallSites)
		}
		e = &edge{caller: caller.function, site: key}
		caller.bySite[key] = e
		p.edges = append(p.edges, e)
	}
	e.calls += calls
	callee.calls = schema.Of(callee.calls.V + calls)
	if callee.calls.V < 0 {
		return errors.New("the calls of one function are too many to count")
	}
	// Where a function calls itself with no mark, its other lines have that cost already.
	if caller.function == callee.function && !callee.isInner {
		return nil
	}
	if !caller.isInner {
		caller.outermost += cost
	}
	if !caller.isInner || !callee.isInner {
		e.cost = schema.Of(e.cost.V + cost)
	}
	return nil
}
