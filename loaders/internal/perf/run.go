package perf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// The lines of the header that are used.
const (
	hostKey     = "hostname"
	archKey     = "arch"
	cpuKey      = "cpudesc"
	versionKey  = "perf version"
	commandKey  = "cmdline"
	durationKey = "sample duration"
	systemKey   = "os release"
	coresKey    = "nrcpus online"
)

var headerKeys = []string{hostKey, archKey, cpuKey, versionKey, commandKey, durationKey, systemKey, coresKey}

func (r *reader) report(file string) (*schema.Report, error) {
	if len(r.events) == 0 {
		return nil, grid.Errorf(file, 0, "there are no samples")
	}
	main := slices.MaxFunc(r.events, func(a, b *event) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.samples, b.samples))
	})
	run := &schema.Run{}
	run.Event = main.name
	run.Unit = main.unit()
	main.tree.Fill(run)
	if !run.Cost.Valid {
		return nil, grid.Errorf(file, 0, "every sample has a period of 0")
	}
	if run.Unit == schema.Seconds {
		run.SamplePeriod = schema.Of(run.Cost.V / float64(main.samples))
	}
	for _, other := range r.events {
		if other == main {
			continue
		}
		run.Counters = append(run.Counters, other.counters()...)
		if other.kind() == main.kind() {
			warn(run, file, fmt.Sprintf("the costs are those of %s alone; %d samples of %s are in counters",
				main.name, other.samples, other.name))
		}
	}
	r.describe(run)
	r.countThreads(run)
	r.setWall(run, file)
	// The span leaves out the period before the first sample, so a busy thread can exceed it.
	if run.Wall.Valid && run.Profiled.V > run.Wall.V {
		run.Wall = run.Profiled
		run.WallEstimated = true
	}
	info := schema.Info{Format: textKind, ToolVersion: r.header[versionKey]}
	return &schema.Report{Info: info, Runs: []*schema.Run{run}}, nil
}

func warn(run *schema.Run, file, message string) {
	run.Notices = append(run.Notices, schema.Notice{Origin: schema.At(file, 0), Message: message, Warning: true})
}

// describe copies the header. Its "captured on" is when the file was last changed, and so is no start.
func (r *reader) describe(run *schema.Run) {
	run.Host = r.header[hostKey]
	run.Arch = r.header[archKey]
	run.CPU = r.header[cpuKey]
	if words := recordedCommand(r.header[commandKey]); len(words) > 0 {
		run.Executable = words[0]
		run.Command = strings.Join(words, " ")
	}
	if release := r.header[systemKey]; release != "" {
		run.Metrics = append(run.Metrics, schema.Metric{Metric: "os_release", Text: release})
	}
	if cores := r.headerNumber(coresKey); cores > 0 {
		run.Metrics = append(run.Metrics, schema.Metric{Metric: "cpus_online", Value: schema.Of(cores)})
	}
}

// headerNumber returns the number that a value starts with, or 0.
func (r *reader) headerNumber(key string) float64 {
	word, _ := nextWord(r.header[key])
	number, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0
	}
	return number
}

// setWall believes the header, unless the samples cover less than it says.
func (r *reader) setWall(run *schema.Run, file string) {
	const rounding = 1e-4
	stated := r.headerNumber(durationKey) / 1000
	span := r.last.V - r.first.V
	if stated > 0 && (!r.first.Valid || span >= stated-rounding) {
		run.Wall = schema.Of(stated)
		return
	}
	if stated > 0 {
		warn(run, file, fmt.Sprintf("the samples span %.4g s of the %.4g s that were recorded; "+
			"the text was cut short or filtered", span, stated))
	}
	if span > 0 {
		run.Wall = schema.Of(span)
		run.WallEstimated = true
	}
}
