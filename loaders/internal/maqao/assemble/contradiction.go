package assemble

import (
	"fmt"
	"math"

	"github.com/perfql/perfql/schema"
)

// contradiction says why two runs cannot be one, if they cannot.
func contradiction(a, b *schema.Run) string {
	// OpenMP regions are measured in an execution of their own, so times may differ a little. A short
	// time that is implied by rounded figures may be off by more than that share.
	const toleratedRatio, toleratedSeconds = 1.25, 0.25
	wallA := a.Wall.Or(impliedWall(a))
	wallB := b.Wall.Or(impliedWall(b))
	shorter := min(wallA.V, wallB.V)
	if shorter > 0 && max(wallA.V, wallB.V) > max(toleratedRatio*shorter, shorter+toleratedSeconds) {
		return fmt.Sprintf("its wall time is about %.4g s, and that of the table before it %.4g s", wallB.V, wallA.V)
	}
	disagree := func(x, y schema.Int) bool { return x.Valid && y.Valid && x != y }
	if disagree(a.Threads, b.Threads) || disagree(a.Processes, b.Processes) {
		return "its processes or threads differ from those of the table before it"
	}

	functions := compare(a.Functions, b.Functions, functionKey, func(x, y *schema.Function) bool {
		return sameCost(&x.Cost, &y.Cost)
	})
	regions := compare(a.Regions, b.Regions, regionKey, func(x, y *schema.Region) bool {
		return within(x.Time, y.Time, threeDecimals) && within(x.Sync, y.Sync, threeDecimals)
	})
	// The tree of functions and the table of loops of one run work their figures out in different ways.
	onlyLoops := len(a.Functions)+len(b.Functions) == 0
	loopsA := withModules(a.Loops, b.Loops)
	loopsB := withModules(b.Loops, a.Loops)
	loops := compare(loopsA, loopsB, loopKey, func(x, y *schema.Loop) bool {
		if onlyLoops {
			return sameCost(&x.Cost, &y.Cost) && within(x.Inclusive, y.Inclusive, twoDecimals)
		}
		return near(x.Coverage, y.Coverage) && near(x.Time, y.Time)
	})
	switch {
	case functions == otherFigures, regions == otherFigures, loops == otherFigures:
		return "it gives other figures for the same code than the table before it"
	case functions == otherCode, regions == otherCode, loops == otherCode && onlyLoops:
		return "it is a second table of the same kind, and no copy of the one before it"
	}
	return ""
}

// An overlap is how the rows of one kind in two runs relate.
type overlap uint8

const (
	agreeing     overlap = iota // One run has no such rows, or its rows are all among the other's.
	otherFigures                // Some code has different figures.
	otherCode                   // Each run has code that the other lacks.
)

func compare[Row any](a, b []Row, keyOf func(*Row) key, agree func(x, y *Row) bool) overlap {
	shared := 0
	for i, at := range pair(a, b, keyOf) {
		if at < 0 {
			continue
		}
		if !agree(&a[at], &b[i]) {
			return otherFigures
		}
		shared++
	}
	if shared < min(len(a), len(b)) {
		return otherCode
	}
	return agreeing
}

// Two copies of a figure differ by no more than a page's rounding.
const (
	twoDecimals   = 0.0051
	threeDecimals = 0.00051
)

func sameCost(x, y *schema.Cost) bool {
	return within(x.Coverage, y.Coverage, twoDecimals) &&
		within(x.Time, y.Time, twoDecimals) &&
		within(x.MaxThread, y.MaxThread, twoDecimals)
}

// near allows for two roundings, and for half a percent.
func near(x, y schema.Float) bool { return within(x, y, 0.011+x.V/200) }

// within reports whether two figures differ by at most tolerance. An unknown one agrees with any.
func within(x, y schema.Float, tolerance float64) bool {
	return !x.Valid || !y.Valid || math.Abs(x.V-y.V) <= tolerance
}
