// Package gpu reads the times of GPU kernels from the CSV files of Nsight Systems and rocprof.
//
// Kernels overlap, so their sum is work and no time on the clock. A run has no wall time and no threads.
package gpu

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"path"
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
	return t.startsTable(opened, true)
}

// startsTable reports whether content is a table of kernels. Notes and scripts may quote such a table, so prose
// above the header passes only in a file that is named as a table.
func (t tool) startsTable(content io.Reader, namedAsTable bool) bool {
	l, found := t.findHeader(newLines(io.LimitReader(content, MaxPreamble), bufio.ScanLines))
	return found && (namedAsTable || !l.underProse)
}

func (t tool) isTable(c format.Candidate) bool {
	extension := strings.ToLower(path.Ext(c.Name()))
	return t.startsTable(bytes.NewReader(c.Start(MaxPreamble)), extension == ".csv" || extension == ".tsv")
}

// headKey returns the start of a text file as a key, in which to look for a title before more is read.
func headKey(c format.Candidate) string {
	head := c.Head[:min(len(c.Head), 1024)]
	if bytes.IndexByte(head, 0) >= 0 {
		return ""
	}
	return key(string(head))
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
