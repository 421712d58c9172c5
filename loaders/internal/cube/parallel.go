package cube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// parallelRegion is an OpenMP parallel construct at one level of nesting.
type parallelRegion struct {
	region *region
	level  int64
}

// addRegions makes a row for each parallel region, over all the paths that lead to it.
func (p *profile) addRegions(run *schema.Run, times *metric) {
	var order []parallelRegion
	paths := map[parallelRegion][]*node{}
	for _, n := range p.anchor.nodes {
		if !n.region.isParallel() {
			continue
		}
		key := parallelRegion{region: n.region}
		for outer := n.parent; outer != nil; outer = outer.parent {
			if outer.region.isParallel() {
				key.level++
			}
		}
		if paths[key] == nil {
			order = append(order, key)
		}
		paths[key] = append(paths[key], n)
	}
	for _, key := range order {
		row := p.measureRegion(paths[key], times, float64(run.Processes.V))
		if row.Time.V == 0 {
			continue
		}
		source := key.region.source()
		row.Names = enclosingFunction(paths[key])
		// The file has no addresses. What tells its regions apart is the place in their names.
		_, place, _ := strings.Cut(key.region.Name, "@")
		row.Address = cmp.Or(place, key.region.Name)
		row.File = source.File
		row.Line = source.LineFirst
		row.Level = schema.Of(key.level)
		row.Kind = "parallel"
		row.Origin = schema.At(p.file, 0)
		run.Regions = append(run.Regions, row)
	}
}

// measureRegion takes the slowest thread's time in each process, and the mean time at barriers of the
// threads that took part. Both are then averaged over all processes, so that regions add up to at most the run.
func (p *profile) measureRegion(paths []*node, times *metric, processes float64) schema.Region {
	inside := make([]float64, len(p.anchor.locations))
	atBarriers := make([]float64, len(inside))
	entries := make([]float64, len(inside))
	visits := p.metric(visitsMetric)
	for _, n := range paths {
		addBelow(inside, times, n)
		addBarriers(atBarriers, times, n)
		if visits != nil {
			addRow(entries, visits.rows[n.position])
		}
	}
	type team struct{ longest, atBarriers, threads float64 }
	var teams []team
	teamOf := map[schema.Int]int{}
	for i, l := range p.anchor.locations {
		if !l.isThread || inside[i] <= 0 {
			continue
		}
		if _, known := teamOf[l.thread.Process]; !known {
			teamOf[l.thread.Process] = len(teams)
			teams = append(teams, team{})
		}
		t := &teams[teamOf[l.thread.Process]]
		t.longest = max(t.longest, inside[i])
		t.atBarriers += atBarriers[i]
		t.threads++
	}
	if len(teams) == 0 {
		return schema.Region{}
	}
	var time, sync float64
	for _, t := range teams {
		time += t.longest / processes
		sync += t.atBarriers / t.threads / processes
	}
	return schema.Region{
		Time:      schema.Of(time),
		Sync:      schema.Of(sync),
		Overhead:  schema.Of(100 * sync / time),
		Instances: count(slices.Max(entries)),
	}
}

// addBarriers leaves out the barriers of nested regions, and the tasks that run at a barrier.
func addBarriers(sums []float64, times *metric, n *node) {
	if n.region.isBarrier() {
		addRow(sums, times.rows[n.position])
	}
	for _, child := range n.Children {
		if !child.region.isParallel() {
			addBarriers(sums, times, child)
		}
	}
}

// enclosingFunction returns the caller that all paths to a region share. If that function was not
// instrumented, the callers may differ or be in another file, and the region goes by its own name.
func enclosingFunction(paths []*node) schema.Names {
	own := paths[0].region
	var shared *region
	for _, n := range paths {
		for n != nil && n.region.isOpenMP() {
			n = n.parent
		}
		if n == nil || shared != nil && n.region != shared || n.region.source().File != own.source().File {
			return own.names
		}
		shared = n.region
	}
	return shared.names
}
