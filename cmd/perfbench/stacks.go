package main

import (
	"fmt"
	"io"
	"os"
)

const (
	// perfSamples make 200 MB of text.
	perfSamples = 105_000
	// pprofSamples and pprofFunctions are those of the real large.cpu.
	pprofSamples   = 20_400
	pprofFunctions = 23_000
)

func (b *bench) stackLines() []line {
	return []line{
		{"`run hotspots` on 200 MB of `perf script` text", b.perfBesideMawk},
		{"`run hotspots` on 2 GB of `perf script` text", b.perfTenfold},
		{"`run hotspots` on a pprof file ten times large.cpu", b.pprofBesidePprof},
		{"`run hotspots` on a million folded stacks, 60 deep", b.foldedTenfold},
	}
}

// stackHotspots returns the job for a made-up profile, once it has checked that the paths hold all its cost.
func (b *bench) stackHotspots(name string, cost int, write func(io.Writer) error) (j job, path string, err error) {
	path, err = b.stackFile(name, write)
	if err == nil {
		const query = "SELECT sum(p.cost) * any_value(if(unit = 's', 1000, 1)) FROM call_paths p, runs"
		err = b.wantAnswer(query, int64(cost), path)
	}
	return b.perfql("run", "hotspots", path), path, err
}

func (b *bench) perfHotspots(samples int) (j job, path string, err error) {
	write := func(w io.Writer) error { return writePerfScript(w, samples) }
	return b.stackHotspots(fmt.Sprint("perf", samples, ".txt"), samples, write)
}

func (b *bench) perfBesideMawk(title string) error {
	ours, path, err := b.perfHotspots(perfSamples)
	if err != nil {
		return err
	}
	return b.compare(title, b.rounds, 1.5, ours, job{name: "mawk", args: []string{"mawk", "{n[$2]++}", path}})
}

func (b *bench) perfTenfold(title string) error {
	tenth, _, err := b.perfHotspots(perfSamples)
	if err != nil {
		return err
	}
	whole, path, err := b.perfHotspots(10 * perfSamples)
	defer os.Remove(path) // It is too large to keep.
	if err != nil {
		return err
	}
	measures, err := b.turns(b.rounds, whole, tenth)
	if err == nil {
		b.row(title, measures[0], "a tenth of it", measures[1], 11)
		b.memoryRow(title, measures[0], 300)
	}
	return err
}

func (b *bench) pprofHotspots(times int) (j job, path string, err error) {
	write := func(w io.Writer) error { return writePprof(w, times*pprofSamples, times*pprofFunctions) }
	return b.stackHotspots(fmt.Sprint("pprof", times, ".pb.gz"), times*pprofSamples, write)
}

func (b *bench) pprofBesidePprof(title string) error {
	pprof, err := b.output("go", "tool", "-n", "pprof")
	if err != nil {
		return err
	}
	tenth, _, err := b.pprofHotspots(1)
	if err != nil {
		return err
	}
	whole, path, err := b.pprofHotspots(10)
	if err != nil {
		return err
	}
	top := job{name: "`pprof -top`", args: []string{pprof, "-top", "-symbolize=none", path}}
	measures, err := b.turns(b.rounds, whole, top, tenth)
	if err == nil {
		b.row(title, measures[0], top.name, measures[1], 0.5)
		b.row(title, measures[0], "a tenth of it", measures[2], 11)
	}
	return err
}

func (b *bench) foldedHotspots(paths int) (j job, path string, err error) {
	write := func(w io.Writer) error { return writeFolded(w, paths) }
	return b.stackHotspots(fmt.Sprint("stacks", paths, ".folded"), 3*paths, write)
}

func (b *bench) foldedTenfold(title string) error {
	tenth, _, err := b.foldedHotspots(100_000)
	if err != nil {
		return err
	}
	whole, path, err := b.foldedHotspots(1_000_000)
	defer os.Remove(path) // It is too large to keep.
	if err != nil {
		return err
	}
	tenth.name = "a tenth of it"
	return b.compare(title, 1, 11, whole, tenth)
}
