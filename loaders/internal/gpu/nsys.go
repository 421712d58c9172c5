package gpu

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Nsys is the format of the reports cuda_gpu_kern_sum and cuda_gpu_trace of `nsys stats --format csv`.
type Nsys struct{}

var nsys = tool{
	layoutOf: nsysLayout,
	startsReport: func(line string) bool {
		return strings.HasPrefix(line, "Processing [") || strings.HasPrefix(line, "Running [")
	},
	pairs: []pair{{"cuda_gpu_trace.csv", "cuda_gpu_kern_sum.csv"}, {"gputrace.csv", "gpukernsum.csv"}},
}

// nsysStarts is how a file can start: with a header, or with what nsys prints while it works.
var nsysStarts = []string{"Time", "Start", "Generating SQLite", "Processing [", "Running [", "Using ", "NOTICE:"}

// Name implements format.Format.
func (Nsys) Name() string { return "nsys" }

// Claim implements format.Format.
func (Nsys) Claim(c format.Candidate) (format.Claim, bool) {
	if c.IsFolder() {
		return nsys.claimPair(c)
	}
	head := bytes.TrimLeft(c.Head, byteOrderMark+"\r\n\"")
	mayBe := slices.ContainsFunc(nsysStarts, func(start string) bool { return bytes.HasPrefix(head, []byte(start)) })
	return format.Claim{Streams: true}, mayBe && nsys.startsTable(bytes.NewReader(c.Start(MaxPreamble)))
}

// Read implements format.Format.
func (Nsys) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	return nsys.read(ctx, input)
}

// secondsPer has the units that the option --timeunit leads to.
var secondsPer = map[string]float64{
	"ns": 1e-9, "nsec": 1e-9,
	"us": 1e-6, "usec": 1e-6, "μs": 1e-6, "µs": 1e-6,
	"ms": 1e-3, "msec": 1e-3,
	"s": 1, "sec": 1,
}

// kernelSummary has the columns of a summary of kernels. The summaries of ranges, of copies and of
// calls to MPI or CUDA start alike, and each has a column that is not here.
var kernelSummary = []string{
	"Time", "Total Time", "Instances", "Avg", "Med", "Min", "Max", "StdDev", "Name",
	"Average", "Minimum", "Maximum", "GridXYZ", "BlockXYZ",
}

func nsysLayout(header []string) (layout, bool) {
	titles := make([]string, len(header))
	units := make([]string, len(header))
	for i, cell := range header {
		title, unit, _ := strings.Cut(cell, "(")
		titles[i] = strings.TrimSpace(title)
		units[i] = strings.TrimSuffix(unit, ")")
	}
	l := layout{name: find(titles, "Name")}
	isForeign := func(title string) bool { return !slices.Contains(kernelSummary, title) }
	switch {
	case find(titles, "GrdX").exists && find(titles, "Strm").exists:
		l.duration = find(titles, "Duration")
		l.grid = find(titles, "GrdX")
	case find(titles, "Instances").exists && !slices.ContainsFunc(titles, isForeign):
		l.duration = find(titles, "Total Time")
		l.calls = find(titles, "Instances")
		l.percent = find(titles, "Time")
	}
	if !l.duration.exists {
		return layout{}, false
	}
	l.scale = secondsPer[units[l.duration.index]]
	return l, l.name.exists && l.scale > 0
}
