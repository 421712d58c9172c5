package maqao

import (
	"maps"
	"math"
	"slices"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// regionFiles returns PrOMPT's files at or below dir: one, or one for each <host>/<pid>.
func (r *reader) regionFiles(dir files.Path, depth int) ([]files.Path, error) {
	f, err := r.list(dir)
	if err != nil {
		return nil, err
	}
	if file, ok := f.first(regionsFile); ok {
		return []files.Path{file}, nil
	}
	var found []files.Path
	for _, e := range f.entries {
		if e.Type.IsDir() && depth > 0 {
			below, err := r.regionFiles(dir.Join(e.Name), depth-1)
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}

func (r *reader) lonePrompt() error {
	run := &schema.Run{}
	err := r.regions(run, r.input.Root)
	if len(run.Regions) > 0 {
		r.Info.Format = "csv"
		r.Runs = []*schema.Run{run}
	}
	return err
}

func (r *reader) experimentRegions(run *schema.Run, facts, root folder, onlyRun bool) error {
	dir, ok := facts.first("prompt", promptResults)
	if !ok && onlyRun {
		dir, ok = root.first(promptResults)
	}
	if !ok {
		return nil
	}
	return r.regions(run, dir)
}

// regions reads PrOMPT's results. Those of several processes become their mean,
// in which a process that never entered a region counts as zero.
func (r *reader) regions(run *schema.Run, dir files.Path) error {
	found, err := r.regionFiles(dir, maxPromptDepth)
	if err != nil {
		return err
	}
	var processes []*schema.Run
	var wall schema.Float
	for _, file := range found {
		tables, err := r.tables(file)
		if err != nil {
			return err
		}
		if len(tables) != 1 || tables[0].Kind != vocab.Regions {
			return grid.Errorf(file.String(), 1, "this is not the header that PrOMPT writes")
		}
		process := tables[0].Runs[0]
		processes = append(processes, process)
		r.Notices = append(r.Notices, tables[0].Notices...)
		if process.Wall.V > wall.V {
			wall = process.Wall
		}
	}
	run.Wall = run.Wall.Or(wall)
	run.Regions = sumRegions(processes)
	if len(processes) > 1 {
		run.ObservedProcesses = run.ObservedProcesses.Or(schema.Of(int64(len(processes))))
		run.Notices = append(run.Notices, noticesOfMeans(schema.At(dir.String(), 0), processes)...)
		for i := range run.Regions {
			averageRegion(&run.Regions[i], float64(len(processes)))
		}
	}
	return nil
}

// sumRegions adds up each region over the processes. Regions that nothing tells apart, as in a
// position-independent executable, are matched in the order in which they are listed.
func sumRegions(processes []*schema.Run) (sums []schema.Region) {
	type key struct {
		module, address, function string
		line, level, ancestor     schema.Int
		occurrence                int
	}
	index := map[key]int{}
	for _, process := range processes {
		occurrences := map[key]int{}
		for _, region := range process.Regions {
			alike := key{
				module: region.Module, address: region.Address, function: region.Function,
				line: region.Line, level: region.Level, ancestor: region.AncestorThread,
			}
			k := alike
			k.occurrence = occurrences[alike]
			occurrences[alike]++
			if i, ok := index[k]; ok {
				addRegion(&sums[i], &region)
				continue
			}
			index[k] = len(sums)
			sums = append(sums, region)
		}
	}
	return sums
}

// noticesOfMeans says that the regions are means, and warns where the processes are too unlike for that.
func noticesOfMeans(at schema.Origin, processes []*schema.Run) []schema.Notice {
	notices := []schema.Notice{vocab.Noticef(at, "the regions are means over %d processes", len(processes))}
	differIn := func(figure func(*schema.Run) int64) bool {
		first := figure(processes[0])
		return slices.ContainsFunc(processes, func(process *schema.Run) bool { return figure(process) != first })
	}
	if differIn(func(process *schema.Run) int64 { return usualTeam(process.Regions).V }) {
		notices = append(notices, vocab.Warningf(at,
			"the processes ran with different numbers of threads, so the run's threads and workers fit only some"))
	}
	if differIn(countWithoutAddress) {
		notices = append(notices, vocab.Warningf(at,
			"regions without an address are matched by their order, but the processes entered different ones"))
	}
	return notices
}

func countWithoutAddress(process *schema.Run) (count int64) {
	for i := range process.Regions {
		if process.Regions[i].Address == "" {
			count++
		}
	}
	return count
}

// threadsFromRegions gives threads to a run of which nothing but its regions is known.
func threadsFromRegions(run *schema.Run) {
	if len(run.Functions)+len(run.Loops) == 0 {
		run.Threads = run.Threads.Or(usualTeam(run.Regions))
	}
}

// usualTeam returns the size of team in which the outermost regions spend the most time. The largest
// team would mislead, since a region with a num_threads clause ignores the run's setting.
func usualTeam(regions []schema.Region) (team schema.Int) {
	times := map[int64]float64{}
	for i := range regions {
		region := &regions[i]
		if region.Level.V == 0 && region.RequestedThreads.V > 0 {
			times[region.RequestedThreads.V] += region.Time.V
		}
	}
	for _, size := range slices.Sorted(maps.Keys(times)) {
		if times[size] >= times[team.V] {
			team = schema.Of(size)
		}
	}
	return team
}

// averageRegion turns the sums over the processes into their means.
func averageRegion(region *schema.Region, processes float64) {
	region.Time.V /= processes
	region.Sync.V /= processes
	region.Wait.V /= processes
	region.Instances.V = int64(math.Ceil(float64(region.Instances.V) / processes))
	region.Overhead = schema.Float{}
	if region.Sync.Valid && region.Time.V > 0 {
		region.Overhead = schema.Of(100 * region.Sync.V / region.Time.V)
	}
}

func addRegion(sum, g *schema.Region) {
	sum.RequestedThreads.V = max(sum.RequestedThreads.V, g.RequestedThreads.V)
	sum.Time.V += g.Time.V
	sum.Sync.V += g.Sync.V
	sum.Wait.V += g.Wait.V
	sum.Instances.V += g.Instances.V
	sum.Extra = nil // One process's figures would pass for those of all.
}
