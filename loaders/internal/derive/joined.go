package derive

import (
	"slices"

	"github.com/perfql/perfql/schema"
)

// code is a function, a loop or a category.
type code struct {
	module, name string
	loop         schema.Int
}

func functionCode(names schema.Names) code { return code{module: names.Module, name: names.Function} }

func loopCode(names schema.Names, id schema.Int) code { return code{module: names.Module, loop: id} }

// membership is a thread's place in a worker.
type membership struct {
	worker schema.Thread
	share  float64 // of the worker's cost
}

// memberships has each thread with and without its host, which not all tables spell alike.
type memberships map[schema.Thread]membership

func (m memberships) of(id schema.Thread) membership {
	key := keyOf(id)
	if member, ok := m[key]; ok {
		return member
	}
	key.Host = ""
	if member, ok := m[key]; ok {
		return member
	}
	return membership{worker: id, share: 1}
}

// rewriteForWorkers makes all that a run says of threads speak of workers.
func rewriteForWorkers(run *schema.Run, chains []chain, workers []*thread) {
	members := memberships{}
	longest := 0.0
	for i, worker := range workers {
		longest = max(longest, worker.seconds)
		for _, t := range chains[i] {
			member := membership{worker: worker.id}
			if worker.cost > 0 {
				member.share = t.cost / worker.cost
			}
			key := keyOf(t.id)
			members[key] = member
			key.Host = ""
			members[key] = member
		}
	}
	run.ThreadFunctions = joinRows(run.ThreadFunctions, members, func(f *schema.ThreadFunction) threadRow {
		return threadRow{functionCode(f.Names), &f.Thread, &f.Share, &f.OwnCost}
	})
	run.ThreadLoops = joinRows(run.ThreadLoops, members, func(l *schema.ThreadLoop) threadRow {
		return threadRow{loopCode(l.Names, l.LoopID), &l.Thread, &l.Share, new(schema.Float)}
	})
	run.ThreadCategories = joinRows(run.ThreadCategories, members, func(c *schema.ThreadCategory) threadRow {
		return threadRow{code{name: c.Category}, &c.Thread, &c.Share, new(schema.Float)}
	})
	setProfiled(run, longest)
	rewriteCosts(run, int64(len(workers)))
}

// threadRow points to the columns that the tables of threads have in common.
type threadRow struct {
	code   code
	thread *schema.Thread
	share  *schema.Share
	cost   *schema.Float
}

// joinRows adds up the rows that a worker's threads have for the same code.
func joinRows[Row any](rows []Row, members memberships, view func(*Row) threadRow) []Row {
	type key struct {
		code   code
		worker schema.Thread
	}
	index := map[key]int{}
	var joined []Row
	for i := range rows {
		row := view(&rows[i])
		member := members.of(*row.thread)
		*row.thread = member.worker
		row.share.Coverage.V *= member.share
		at, seen := index[key{row.code, member.worker}]
		if !seen {
			index[key{row.code, member.worker}] = len(joined)
			joined = append(joined, rows[i])
			continue
		}
		sum := view(&joined[at])
		addTo(&sum.share.Coverage, row.share.Coverage)
		addTo(&sum.share.Time, row.share.Time)
		addTo(sum.cost, *row.cost)
	}
	return joined
}

func addTo(sum *schema.Float, part schema.Float) {
	sum.V = Tidy(sum.V + part.V)
	sum.Valid = sum.Valid || part.Valid
}

// setProfiled changes the longest active time, and with it the times that are shares of it.
func setProfiled(run *schema.Run, seconds float64) {
	if seconds <= 0 {
		return
	}
	seconds = Tidy(seconds)
	run.Profiled = schema.Of(seconds)
	// The old times are rounded too coarsely to be multiplied.
	set := func(time *schema.Float, percent schema.Float) {
		*time = schema.Float{V: percent.V / 100 * seconds, Valid: percent.Valid}
	}
	for c := range Costs(run) {
		set(&c.Time, c.Coverage)
	}
	for i := range run.Functions {
		set(&run.Functions[i].OutsideLoops, run.Functions[i].OutsideLoopsPct)
	}
	for i := range run.Loops {
		set(&run.Loops[i].Inclusive, run.Loops[i].InclusivePct)
	}
}

// rewriteCosts works out anew how each function and loop is spread over the workers.
func rewriteCosts(run *schema.Run, workers int64) {
	times := map[code][]schema.Float{}
	for _, t := range run.ThreadFunctions {
		times[functionCode(t.Names)] = append(times[functionCode(t.Names)], t.Time)
	}
	for _, t := range run.ThreadLoops {
		times[loopCode(t.Names, t.LoopID)] = append(times[loopCode(t.Names, t.LoopID)], t.Time)
	}
	// The threads' rows do not tell apart two functions of one name.
	named := map[code]bool{}
	for i := range run.Functions {
		function := functionCode(run.Functions[i].Names)
		if named[function] {
			delete(times, function)
		}
		named[function] = true
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		rewriteCost(run, &f.Cost, times[functionCode(f.Names)], workers)
	}
	for i := range run.Loops {
		l := &run.Loops[i]
		rewriteCost(run, &l.Cost, times[loopCode(l.Names, l.LoopID)], workers)
		l.SpeedupBalanced = schema.Float{}
		if l.MinThread.Valid && l.AvgThread.V > 0 {
			l.SpeedupBalanced = schema.Of(l.MaxThread.V / l.AvgThread.V)
		}
		if l.InclusiveMaxThread.Valid {
			evenShare := l.InclusivePct.V / 100 * run.ThreadSum.V / float64(workers)
			l.InclusiveMaxThread.V = max(l.InclusiveMaxThread.V, l.MaxThread.V, evenShare)
		}
	}
}

// rewriteCost takes the times of the workers that ran some code. Without those, it shares the code evenly.
func rewriteCost(run *schema.Run, c *schema.Cost, times []schema.Float, workers int64) {
	c.CoverageDeviation = schema.Float{}
	c.TimeDeviation = schema.Float{}
	switch {
	case len(times) > 0:
		c.ActiveThreads = schema.Of(int64(len(times)))
		if !slices.Contains(times, schema.Float{}) {
			setSpread(c, times)
		}
	case c.ActiveThreads.V > 1:
		c.ActiveThreads.V = min(c.ActiveThreads.V, workers)
		sum := c.ThreadSum.Or(schema.Of(c.Coverage.V / 100 * run.ThreadSum.V))
		mean := sum.V / float64(c.ActiveThreads.V)
		c.MinThread = schema.Float{}
		if c.AvgThread.Valid {
			c.AvgThread.V = mean
		}
		if c.MaxThread.Valid {
			c.MaxThread.V = max(c.MaxThread.V, mean)
		}
	}
	if c.MaxThreadPct.Valid && run.Wall.V > 0 {
		c.MaxThreadPct.V = 100 * c.MaxThread.V / run.Wall.V
	}
}

func setSpread(c *schema.Cost, times []schema.Float) {
	c.MinThread = times[0]
	c.MaxThread = times[0]
	sum := 0.0
	for _, time := range times {
		c.MinThread.V = min(c.MinThread.V, time.V)
		c.MaxThread.V = max(c.MaxThread.V, time.V)
		sum += time.V
	}
	c.AvgThread = schema.Of(Tidy(sum / float64(len(times))))
	c.ThreadSum = schema.Of(Tidy(sum))
}
