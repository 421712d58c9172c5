// Package gprof reads the text that GNU gprof prints: a flat profile, a call graph, or both.
// The graph has edges and counts. It has no paths, and none are made up.
package gprof

import (
	"bytes"
	"context"
	"regexp"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

const opening = `(Flat profile:\s+Each sample counts as |` +
	`(Call graph.*\s+)?(granularity: .*\s+)?index +% time +self +children)`

var (
	startsWithReport = regexp.MustCompile(`^\s*` + opening)
	holdsReport      = regexp.MustCompile(`(?m)^\s*` + opening)
)

// searchedSize is how much other text, such as the program's output, may come first in a file that the user names.
const searchedSize = 64 << 10

// Format is gprof's format.
type Format struct{}

// Name returns the value of reports.tool.
func (Format) Name() string { return "gprof" }

// Claim takes a file that starts with a report. A search passes over text that only quotes one.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	claim := format.Claim{Streams: true}
	if startsWithReport.Match(c.Head) {
		return claim, true
	}
	if c.IsFolder() || !c.Given || !grid.IsText(c.Head) {
		return claim, false
	}
	start := c.Start(searchedSize)
	mayHold := bytes.Contains(start, []byte("Flat profile:")) || bytes.Contains(start, []byte("% time"))
	return claim, mayHold && holdsReport.Match(start)
}

// Read returns one run.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file, err := input.Open(ctx, input.Root)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := newParser(input.Root.String(), file)
	if err := p.parse(); err != nil {
		return nil, err
	}
	return &schema.Report{Info: schema.Info{Format: "text"}, Runs: []*schema.Run{p.run()}}, nil
}

// function is all that has one name. Static functions may share one, as may the variants of a destructor.
type function struct {
	names       schema.Names
	file        string
	flat, graph figures
	// withCallees is what the graph gives it with its children.
	withCallees schema.Float
}

// figures is what one part of the report says of a function.
type figures struct {
	self  schema.Float
	calls schema.Int
}

type pair struct{ caller, callee *function }

// edge has no cost if it is recursive or within a cycle.
type edge struct {
	pair
	cost  schema.Float
	calls int64
}

// profile is what a report says, in the order in which it says it.
type profile struct {
	period    schema.Float
	unit      string
	functions []*function
	edges     []*edge
	hasCycles bool
}

func (p *profile) run() *schema.Run {
	run := &schema.Run{}
	run.Processes = schema.Of[int64](1)
	run.Unit = p.unit
	if p.unit == "seconds" {
		run.Unit = schema.Seconds
		run.SamplePeriod = p.period
	}
	total := 0.0
	for _, f := range p.functions {
		total += f.self().V
	}
	run.Cost = schema.Of(total)
	for _, f := range p.functions {
		row := schema.Function{Names: f.names, OwnCost: f.self(), WithCallees: share(f.withCallees, total)}
		row.File = f.file
		row.Calls = f.graph.calls.Or(f.flat.calls) // Only the graph counts recursive calls.
		row.Coverage = share(row.OwnCost, total)
		if row.WithCallees.Valid { // The two parts round apart.
			row.WithCallees.V = max(row.WithCallees.V, row.Coverage.V)
		}
		if row.OwnCost.V == 0 {
			row.ActiveThreads = schema.Of[int64](0)
		}
		run.Functions = append(run.Functions, row)
	}
	for _, e := range p.edges {
		run.CallEdges = append(run.CallEdges, schema.CallEdge{
			Caller:   e.caller.names.Function,
			Callee:   e.callee.names.Function,
			Coverage: share(e.cost, total),
			Calls:    schema.Of(e.calls),
		})
	}
	calltree.Times(run)
	p.addNotices(run)
	return run
}

func (p *profile) addNotices(run *schema.Run) {
	if run.Cost.V == 0 {
		const message = "gprof took no samples, so there are only counts of calls."
		run.Notices = append(run.Notices, schema.Notice{Message: message, Warning: true})
		return
	}
	if len(p.edges) == 0 {
		return
	}
	message := "The shares of callers and calls are estimates: gprof takes all calls of a function to cost the same."
	if p.hasCycles {
		message += " In a cycle, a function's share leaves out the cycle's other members."
	}
	run.Notices = append(run.Notices, schema.Notice{Message: message})
}

// self is unknown for a function that is only named as a callee, in a report of selected functions.
func (f *function) self() schema.Float { return f.flat.self.Or(f.graph.self) }

func share(part schema.Float, total float64) schema.Float {
	if !part.Valid || total == 0 {
		return schema.Float{}
	}
	return schema.Of(min(100, 100*part.V/total))
}
