// Package caliper reads the profiles of LLNL's Caliper: .cali streams, and JSON in the json-split layout.
//
// Both are records, each with a path of regions, perhaps a rank, and values. The two readers sum them
// into a profile, which then chooses the main value and makes the run. A region becomes a function.
package caliper

import (
	"bytes"
	"context"
	"regexp"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Limits on one file.
const (
	maxLine   = 16 << 20 // bytes in a record of a .cali file
	maxNodes  = 1 << 23  // nodes, and also distinct paths
	maxDepth  = 4096     // nodes in a chain, and regions in a path
	maxValues = 1 << 25  // distinct sums, and also cells of a JSON file
	maxAmount = 1e100    // the size of a value, so that no sum overflows
	// maxSearched is how far JSON that another program has laid out is searched for Caliper's keys.
	maxSearched = 16 << 20
)

// The values of reports.format.
const (
	kindCali = "cali"
	kindJSON = "json"
)

var (
	caliStart = regexp.MustCompile(`^__rec=(node,id=\d+|ctx|globals),`)
	jsonStart = regexp.MustCompile(`^\s*\{\s*"(data|columns|column_metadata|nodes)"\s*:\s*\[`)
	// Caliper writes its keys after all the data, so a cut or huge file is known by its layout alone.
	ownLayout = regexp.MustCompile(`^\{\r?\n  "data": \[\r?\n    \[ [^\n]*\d\.\d{6}[, ]`)
)

// Format is Caliper's format.
type Format struct{}

// Name returns the value of reports.tool.
func (Format) Name() string { return "caliper" }

// Claim knows a file by its content.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	switch {
	case c.IsFolder():
	case caliStart.Match(c.Head):
		return format.Claim{Kind: kindCali, Streams: true}, true
	case ownLayout.Match(c.Head), jsonStart.Match(c.Head) && hasSplitKeys(c.Start(maxSearched)):
		return format.Claim{Kind: kindJSON, Streams: true}, true
	}
	return format.Claim{}, false
}

func hasSplitKeys(text []byte) bool {
	return bytes.Contains(text, []byte(`"column_metadata"`)) && bytes.Contains(text, []byte(`"is_value"`))
}

// Read returns the file's one run.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file, err := input.Open(ctx, input.Root)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	read := readCali
	if input.Claim.Kind == kindJSON {
		read = readJSON
	}
	p := newProfile(input.Root.String())
	if err := read(p, file); err != nil {
		return nil, err
	}
	run, err := p.run()
	if err != nil {
		return nil, err
	}
	info := schema.Info{Format: input.Claim.Kind, ToolVersion: p.globals["cali.caliper.version"].text}
	return &schema.Report{Info: info, Runs: []*schema.Run{run}}, nil
}

// Complete adds the figures that need seconds, since the unit may have come from the user.
func (Format) Complete(report *schema.Report) {
	for _, run := range report.Runs {
		if run.Unit != schema.Seconds {
			continue
		}
		if len(run.ThreadFunctions) == 0 {
			averageOverRanks(run)
		}
		// A rank is always in some region or in none, so its times add up to the time that it was measured.
		if run.Event != sampleEvent && run.Profiled.V > run.Wall.V && (run.WallEstimated || !run.Wall.Valid) {
			run.Wall = run.Profiled
			run.WallEstimated = true
		}
	}
}

// averageOverRanks gives times on the clock to a run that has only sums over its ranks.
func averageOverRanks(run *schema.Run) {
	ranks := float64(run.ObservedProcesses.V)
	if ranks == 0 {
		return
	}
	run.Profiled = schema.Of(run.Cost.V / ranks)
	for i := range run.Functions {
		f := &run.Functions[i]
		if f.OwnCost.V > 0 {
			f.Time = schema.Of(f.OwnCost.V / ranks)
		}
	}
}
