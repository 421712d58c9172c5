package calltree

import "github.com/perfql/perfql/schema"

// Times fills the columns of seconds from the costs of a run, its functions and their threads.
// It does nothing unless the run's unit is seconds.
func Times(run *schema.Run) {
	if run.Unit != schema.Seconds {
		return
	}
	run.ThreadSum = run.Cost
	type spread struct{ least, most, threads float64 }
	spreads := map[schema.Names]spread{}
	totals := map[schema.Thread]float64{}
	longest := 0.0
	for i := range run.ThreadFunctions {
		row := &run.ThreadFunctions[i]
		row.Time = row.OwnCost
		totals[row.Thread] += row.Time.V
		longest = max(longest, totals[row.Thread])
		s, known := spreads[row.Names]
		if !known {
			s.least = row.Time.V
		}
		spreads[row.Names] = spread{min(s.least, row.Time.V), max(s.most, row.Time.V), s.threads + 1}
	}
	if len(totals) > 0 {
		run.Profiled = schema.Of(longest)
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		if f.OwnCost.V == 0 { // It is a caller that was never sampled.
			continue
		}
		f.ThreadSum = f.OwnCost
		if s, known := spreads[f.Names]; known {
			f.MinThread = schema.Of(s.least)
			f.MaxThread = schema.Of(s.most)
			f.AvgThread = schema.Of(f.OwnCost.V / s.threads)
			f.Time = schema.Of(f.Coverage.V / 100 * longest)
		}
	}
}
