// Package gpu reads the times of GPU kernels from the CSV files of Nsight Systems and rocprof.
//
// Kernels overlap, so their sum is work and no time on the clock. A run has no wall time and no threads.
package gpu

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Limits on one file.
const (
	// MaxLine is the length of a line. The names of template kernels are long.
	MaxLine = 4 << 20
	// MaxKernels is the number of distinct kernels.
	MaxKernels = 1 << 20
	// MaxPreamble is how far into the output of nsys the table is looked for.
	MaxPreamble = 64 << 10
)

// tool is what tells one profiler's files from the other's.
type tool struct {
	// layoutOf returns the meaning of a header's columns, if it is that of a table of kernels.
	layoutOf func(header []string) (layout, bool)
	// startsReport knows the line that the tool prints above each table. It is nil if there is none.
	startsReport func(line string) bool
	// pairs has the ends of the names of files that describe the same launches.
	pairs []pair
}

// pair is a list of launches and the tool's summary of it. Only the list is read.
type pair struct{ trace, summary string }

// claimPair takes the two files of one measurement in a folder. Lone files are claimed as files.
func (t tool) claimPair(c format.Candidate) (format.Claim, bool) {
	for _, entry := range c.Entries {
		for _, p := range t.pairs {
			stem, isSummary := strings.CutSuffix(entry.Name, p.summary)
			trace := stem + p.trace
			if !isSummary || !isFile(c.Entries, trace) || !t.holdsKernels(c.Folder.Join(trace)) {
				continue
			}
			isPart := func(name string) bool { return name == trace || name == entry.Name }
			isTrace := func(name string, _ bool) bool { return name == trace }
			return format.Claim{Main: trace, Owns: isPart, Covers: isPart, Reads: isTrace, Streams: true}, true
		}
	}
	return format.Claim{}, false
}

// isFile keeps the search from opening a pipe, which could block.
func isFile(entries []files.Entry, name string) bool {
	return slices.ContainsFunc(entries, func(e files.Entry) bool { return e.Name == name && e.Type.IsRegular() })
}

func (t tool) holdsKernels(file files.Path) bool {
	opened, err := file.Open()
	if err != nil {
		return false // The search comes to the file again, and says what is wrong.
	}
	defer opened.Close()
	return t.startsTable(opened)
}

func (t tool) startsTable(content io.Reader) bool {
	_, found := t.findHeader(newLines(io.LimitReader(content, MaxPreamble), bufio.ScanLines))
	return found
}

func (t tool) read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file := input.Root
	if input.Claim.Main != "" {
		file = file.Join(input.Claim.Main)
	}
	content, err := input.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	sums, err := t.readTable(content, file.String())
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if sums.seconds == 0 {
		return nil, &format.AbortedError{Path: file.String(), Reason: "it has no time of any kernel"}
	}
	return &schema.Report{Info: schema.Info{Format: "csv"}, Runs: []*schema.Run{sums.run()}}, nil
}
