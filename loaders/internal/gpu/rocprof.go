package gpu

import (
	"context"
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Rocprof is the format of the kernel traces and kernel statistics of rocprof and rocprofv3.
type Rocprof struct{}

var rocprof = tool{
	layoutOf: rocprofLayout,
	pairs:    []pair{{".csv", ".stats.csv"}, {"kernel_trace.csv", "kernel_stats.csv"}},
}

// otherStatistics matches the names of the files about calls, copies and markers. Their header is that
// of the statistics of kernels.
var otherStatistics = regexp.MustCompile(
	`(^|[._])(hip|hsa|kfd|roctx|copy|api|domain|marker|memory|allocation|migration)_stats($|\.)`)

// Name implements format.Format.
func (Rocprof) Name() string { return "rocprof" }

// Claim implements format.Format.
func (Rocprof) Claim(c format.Candidate) (format.Claim, bool) {
	if c.IsFolder() {
		return rocprof.claimPair(c)
	}
	titles := headKey(c)
	isTrace := strings.Contains(titles, "kernelname")
	isSummary := strings.Contains(titles, "totaldurationns") && !otherStatistics.MatchString(c.Name())
	mayBe := isTrace || isSummary
	return format.Claim{Streams: true}, mayBe && rocprof.isTable(c)
}

// Read implements format.Format.
func (Rocprof) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	return rocprof.read(ctx, input)
}

func rocprofLayout(header []string) (layout, bool) {
	l := layout{scale: 1e-9, duration: find(header, "TotalDurationNs")}
	if l.duration.exists {
		l.name = find(header, "Name")
		l.calls = find(header, "Calls")
		l.percent = find(header, "Percentage")
		return l, l.name.exists && l.calls.exists
	}
	l.name = find(header, "Kernel_Name")
	l.start = find(header, "BeginNs", "Start_Timestamp")
	l.end = find(header, "EndNs", "End_Timestamp")
	l.process = find(header, "pid")
	// A collection of counters repeats each launch once for each counter.
	repeats := find(header, "Counter_Name").exists
	return l, l.name.exists && l.start.exists && l.end.exists && !repeats
}
