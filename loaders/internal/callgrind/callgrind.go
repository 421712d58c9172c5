// Package callgrind reads the format of Valgrind's Callgrind, which Cachegrind and other profilers write too.
//
// A file has each function's own cost, and the count and cost of each call. It has no call paths, and
// none are made up. The first event is the run's cost, and the others become counters.
package callgrind

import (
	"context"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Limits on a profile.
const (
	// MaxLine is the length of a line, in bytes.
	MaxLine = 1 << 20
	// MaxEvents is the number of events.
	MaxEvents = 64
	// MaxNames is the number of functions, and that of the numbered names of each kind in a file.
	MaxNames = 1 << 20
	// MaxCallSites is the number of distinct calls.
	MaxCallSites = 1 << 23
)

// Format is the Callgrind format.
type Format struct{}

// Name returns the value of reports.tool.
func (Format) Name() string { return "callgrind" }

// Claim takes a file by its header, or the files of one process in a folder.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	if c.IsFolder() {
		return claimDumps(c)
	}
	if !startsLikeHeader(c.Head) {
		return format.Claim{}, false
	}
	_, ok := sniff(c.Start(headerSize))
	return format.Claim{Streams: true}, ok
}

// Read adds up all the parts of all the claimed files, as one run.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	paths, err := claimedFiles(input)
	if err != nil {
		return nil, err
	}
	p := newProfile()
	p.tree.WithoutCalls = input.WithoutCalls
	for _, path := range paths {
		if err := readFile(ctx, input, path, p); err != nil {
			return nil, err
		}
	}
	run := p.run()
	if !run.Cost.Valid {
		return nil, &format.AbortedError{Path: paths[0].String(), Reason: "the profile has no cost"}
	}
	if input.Claim.Kind != severalFiles && len(p.threads) == 1 {
		run.Notices = append(run.Notices, schema.Notice{
			Origin:  schema.At(input.Root.String(), 0),
			Message: "this file has one thread alone; load its folder to get all the threads as one run",
			Warning: true,
		})
	}
	info := schema.Info{Format: "text", ToolVersion: p.first.valgrindVersion()}
	return &schema.Report{Info: info, Runs: []*schema.Run{run}}, nil
}

func claimedFiles(input *format.Input) ([]files.Path, error) {
	if input.Claim.Kind != severalFiles {
		return []files.Path{input.Root}, nil
	}
	names, err := input.Select(input.Claim.Reads)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, format.ErrNoReport
	}
	paths := make([]files.Path, len(names))
	for i, name := range names {
		paths[i] = input.Root.Join(name)
	}
	return paths, nil
}

func readFile(ctx context.Context, input *format.Input, path files.Path, p *profile) error {
	file, err := input.Open(ctx, path)
	if err != nil {
		return err
	}
	defer file.Close()
	return parse(file, path.String(), p)
}
