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

// nsysStarts is how the output can start, with what nsys prints while it works.
var nsysStarts = []string{"Generating SQLite", "Processing [", "Running [", "Using ", "NOTICE:"}

// Name implements format.Format.
func (Nsys) Name() string { return "nsys" }

// Claim implements format.Format.
func (Nsys) Claim(c format.Candidate) (format.Claim, bool) {
	if c.IsFolder() {
		return nsys.claimPair(c)
	}
	head := bytes.TrimLeft(c.Head, byteOrderMark+"\r\n\"")
	mayBe := slices.ContainsFunc(nsysStarts, func(start string) bool { return bytes.HasPrefix(head, []byte(start)) })
	if !mayBe {
		titles := headKey(c)
		mayBe = strings.Contains(titles, "instances") || strings.Contains(titles, "grdx")
		// Only the tool's own output may have a table further down.
		mayBe = mayBe && !bytes.Contains(c.Head, []byte("\nProcessing [")) && !bytes.Contains(c.Head, []byte("\nRunning ["))
	}
	return format.Claim{Streams: true}, mayBe && nsys.isTable(c)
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

// otherSummaries has the columns that mark a summary of ranges, of copies or of calls to MPI or CUDA.
// Those start like the summary of kernels.
var otherSummaries = []string{"Style", "Range", "Source", "Category", "Operation", "Num Calls", "Count"}

func nsysLayout(header []string) (layout, bool) {
	titles := make([]string, len(header))
	units := make([]string, len(header))
	for i, cell := range header {
		title, unit, _ := strings.Cut(cell, "(")
		titles[i] = title
		units[i] = strings.TrimSuffix(unit, ")")
	}
	l := layout{name: find(titles, "Name")}
	switch {
	case find(titles, "GrdX").exists && find(titles, "Strm").exists:
		l.duration = find(titles, "Duration")
		l.grid = find(titles, "GrdX")
	case find(titles, "Instances").exists && find(titles, "Time").exists && !find(titles, otherSummaries...).exists:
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
