package assemble

import (
	"cmp"
	"math"
	"slices"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

// slope fits y = k·x by least squares. The large rows decide, which is right
// for figures that are all rounded to the same decimal place.
type slope struct{ xy, xx float64 }

func (s *slope) add(x, y schema.Float) {
	if x.Valid && y.Valid {
		s.xy += x.V * y.V
		s.xx += x.V * x.V
	}
}

func (s slope) times(factor float64) schema.Float {
	if k := s.xy / s.xx * factor; k > 0 && !math.IsInf(k, 0) {
		return schema.Of(k)
	}
	return schema.Float{}
}

// impliedProfiled returns the time of which coverage is the share.
func impliedProfiled(run *schema.Run) schema.Float {
	var fit slope
	for c := range derive.Costs(run) {
		fit.add(c.Coverage, c.Time)
	}
	for i := range run.Loops {
		fit.add(run.Loops[i].InclusivePct, run.Loops[i].Inclusive)
	}
	return fit.times(100)
}

// impliedWall returns the wall time that a run's rows imply, or NULL.
func impliedWall(run *schema.Run) schema.Float {
	// Coverage is a share of the profiled time. Where the slowest thread's share
	// of the wall time shows that to be clearly shorter, that gives the better estimate.
	profiled := impliedProfiled(run)
	var fit slope
	for c := range derive.Costs(run) {
		fit.add(c.MaxThreadPct, c.MaxThread)
	}
	if wall := fit.times(100); wall.V > 1.01*profiled.V {
		return wall
	}
	if profiled.Valid {
		return profiled
	}
	return wallOfRegions(run.Regions)
}

// wallOfRegions inverts a region's global speed-up, wall / (wall - sync). That
// has three decimals, so each region only bounds the wall time. The estimate is
// the middle of the range that most regions agree on.
func wallOfRegions(regions []schema.Region) schema.Float {
	type edge struct {
		inverse float64 // of the wall time
		step    int
	}
	var edges []edge
	for i := range regions {
		if r := &regions[i]; r.GlobalSpeedup.V > 1 && r.Sync.V > 0 && r.Level.V == 0 {
			const speedupError, syncError = 0.0005, 0.0005
			edges = append(edges,
				edge{(1 - 1/(r.GlobalSpeedup.V-speedupError)) / (r.Sync.V + min(syncError, r.Sync.V/200)), 1},
				edge{(1 - 1/(r.GlobalSpeedup.V+speedupError)) / (r.Sync.V - min(syncError, r.Sync.V/200)), -1})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.inverse, b.inverse), b.step-a.step) })
	var wall schema.Float
	agreeing, most := 0, 0
	for i, e := range edges {
		agreeing += e.step
		if agreeing > most {
			most = agreeing
			wall = schema.Of(2 / (e.inverse + edges[i+1].inverse))
		}
	}
	return wall
}

// settleTime decides what the header "Time (s)" meant. If every row's time is
// its coverage of one total, it is time_s; if not, it is the mean over threads.
func settleTime(run *schema.Run, profiled schema.Float) {
	total := profiled.Or(impliedProfiled(run))
	isShare := true
	for c := range derive.Costs(run) {
		const rounding = 0.0101
		tolerance := rounding + total.V/10000 + c.Time.V/200
		if c.Time.Valid && c.Coverage.Valid && math.Abs(c.Time.V-c.Coverage.V*total.V/100) > tolerance {
			isShare = false
		}
	}
	if isShare {
		return
	}
	for c := range derive.Costs(run) {
		c.AvgThread = c.Time
		c.Time = schema.Float{}
	}
}

// completeCosts works out the figures that follow from others.
func completeCosts(run *schema.Run) {
	total := run.Profiled.Or(run.Wall)
	if run.WallEstimated {
		total = run.Profiled.Or(impliedProfiled(run))
	}
	for c := range derive.Costs(run) {
		if !c.Time.Valid && c.Coverage.Valid && total.Valid {
			c.Time = schema.Of(c.Coverage.V * total.V / 100)
		}
		if run.ObservedThreads.V == 1 {
			c.MaxThread = c.MaxThread.Or(c.Time)
		}
		switch {
		case c.AvgThread.Valid && c.ActiveThreads.Valid:
			c.ThreadSum = schema.Of(c.AvgThread.V * float64(c.ActiveThreads.V))
			if c.ActiveThreads.V <= 1 {
				c.MaxThread = c.MaxThread.Or(c.AvgThread)
			}
		case c.ActiveThreads.Valid && c.ActiveThreads.V <= 1:
			c.ThreadSum = c.MaxThread
		}
		if !c.MaxThreadPct.Valid && c.MaxThread.Valid && run.Wall.V > 0 && !run.WallEstimated {
			c.MaxThreadPct = schema.Of(100 * c.MaxThread.V / run.Wall.V)
		}
	}
	for i := range run.Loops {
		if l := &run.Loops[i]; !l.SpeedupBalanced.Valid && l.AvgThread.V > 0 && l.MaxThread.V > 0 {
			l.SpeedupBalanced = schema.Of(l.MaxThread.V / l.AvgThread.V)
		}
	}
	// PrOMPT's file lacks the speed-ups that the pages print.
	for i := range run.Regions {
		r := &run.Regions[i]
		if r.Overhead.Valid && r.Overhead.V < 100 && !r.LocalSpeedup.Valid {
			r.LocalSpeedup = schema.Of(100 / (100 - r.Overhead.V))
		}
		if r.Sync.Valid && !run.WallEstimated && run.Wall.V > r.Sync.V && !r.GlobalSpeedup.Valid {
			r.GlobalSpeedup = schema.Of(run.Wall.V / (run.Wall.V - r.Sync.V))
		}
	}
}

// completeThreadSum finds the time of all threads together, from the most exact figures at hand.
func completeThreadSum(run *schema.Run) {
	sum := 0.0
	for i := range run.ThreadCategories {
		sum += run.ThreadCategories[i].Time.V
	}
	average := slices.IndexFunc(run.Metrics, func(m schema.Metric) bool { return m.Metric == "average_active_time" })
	if average >= 0 && sum == 0 {
		sum = run.Metrics[average].Value.V * float64(run.ObservedThreads.V)
	}
	if sum > 0 {
		run.ThreadSum = schema.Of(sum)
		return
	}
	// No code took more than its slowest thread's time on each of its threads, so
	// each row bounds the total. Evenly shared code gives the tightest bound.
	var measured slope
	bound := math.Inf(1)
	threads := run.ObservedThreads.Or(run.Workers)
	if longest := run.Profiled.Or(run.Wall); longest.Valid && threads.Valid {
		bound = longest.V * float64(threads.V)
	}
	for c := range derive.Costs(run) {
		if c.AvgThread.Valid {
			measured.add(c.Coverage, c.ThreadSum)
		}
		if c.Coverage.V >= 1 && c.MaxThread.V >= 0.1 && c.ActiveThreads.V > 0 {
			bound = min(bound, 100*c.MaxThread.V*float64(c.ActiveThreads.V)/c.Coverage.V)
		}
	}
	run.ThreadSum = measured.times(100)
	hasRows := len(run.Functions)+len(run.Loops) > 0
	if !run.ThreadSum.Valid && hasRows && bound > 0 && !math.IsInf(bound, 0) {
		run.ThreadSum = schema.Of(significant(bound))
		run.ThreadSumEstimated = true
	}
}
