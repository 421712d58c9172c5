package main

import (
	"fmt"
	"path/filepath"
)

// startLimit is how many times DuckDB's start a profile of a usual size may take.
const startLimit = 10

func (b *bench) formatLines() []line {
	return []line{
		{"`run hotspots` on 50 MB of Callgrind", b.timeCallgrind},
		// The seconds of the real profiles are what their profilers' own readers give.
		{"`run hotspots` on cube/hwcounters.cubex", b.timeRealProfile("cube/hwcounters.cubex", 140703)},
		{"`run hotspots` on hpctoolkit/gamess-gpu", b.timeRealProfile("hpctoolkit/gamess-gpu", 4008)},
		{"`run hotspots` on 250 Caliper files", b.timeCaliper},
	}
}

const sumOfOwnCosts = "SELECT sum(cost) FROM functions"

func (b *bench) timeRealProfile(name string, seconds int64) func(title string) error {
	return func(title string) error {
		path := filepath.Join(b.shared, "profiles", name)
		if err := b.wantAnswer(sumOfOwnCosts, seconds, path); err != nil {
			return err
		}
		return b.compare(title, 10*b.rounds, startLimit, b.perfql("run", "hotspots", path), b.start())
	}
}

func (b *bench) timeCallgrind(title string) error {
	const functions = 40_000
	full, err := b.hotspotsOfMadeUp("callgrind", functions, writeCallgrind)
	if err != nil {
		return err
	}
	tenth, err := b.hotspotsOfMadeUp("callgrind", functions/10, writeCallgrind)
	if err != nil {
		return err
	}
	file := full.args[len(full.args)-1]
	annotate := job{name: "`callgrind_annotate`", args: []string{"callgrind_annotate", "--auto=no", file}}
	if err := b.compare(title, min(b.rounds, 2), 0.1, full, annotate); err != nil {
		return err
	}
	tenth.name = "a tenth of it"
	return b.compare(title, b.rounds, 11, full, tenth)
}

func (b *bench) timeCaliper(title string) error {
	const files = 250
	full, err := b.hotspotsOfMadeUp("caliper", files, writeCaliperFiles)
	if err != nil {
		return err
	}
	if err := b.compare(title, 10*b.rounds, startLimit, full, b.start()); err != nil {
		return err
	}
	tenfold, err := b.hotspotsOfMadeUp("caliper", 10*files, writeCaliperFiles)
	if err != nil {
		return err
	}
	full.name = "a tenth of it"
	return b.compare("`run hotspots` on 2,500 Caliper files", b.rounds, 11, tenfold, full)
}

// profileWriter makes up a profile of some size, and returns the sum of its functions' own costs.
// It is always the same for a size. Without a path it only counts.
type profileWriter func(path string, size int) (cost int64, err error)

// hotspotsOfMadeUp returns the job for a made-up profile, once it has checked that all of that loads.
func (b *bench) hotspotsOfMadeUp(kind string, size int, write profileWriter) (job, error) {
	path, err := b.input(fmt.Sprint(kind, "-", size), func(path string) error {
		_, err := write(path, size)
		return err
	})
	if err != nil {
		return job{}, err
	}
	cost, err := write("", size)
	if err != nil {
		return job{}, err
	}
	return b.perfql("run", "hotspots", path), b.wantAnswer(sumOfOwnCosts, cost, path)
}
