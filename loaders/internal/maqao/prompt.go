package maqao

import (
	"math"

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
	type key struct {
		module, address string
		ancestor        schema.Int
	}
	index := map[key]int{}
	var wall schema.Float
	for _, file := range found {
		tables, _, err := r.tables(file)
		if err != nil {
			return err
		}
		if len(tables) != 1 || tables[0].Kind != vocab.Regions {
			return grid.Errorf(file.String(), 1, "this is not the header that PrOMPT writes")
		}
		process := tables[0].Runs[0]
		r.Notices = append(r.Notices, tables[0].Notices...)
		if process.Wall.V > wall.V {
			wall = process.Wall
		}
		for _, region := range process.Regions {
			k := key{region.Module, region.Address, region.AncestorThread}
			if i, ok := index[k]; ok && len(found) > 1 {
				addRegion(&run.Regions[i], &region)
			} else {
				index[k] = len(run.Regions)
				run.Regions = append(run.Regions, region)
			}
		}
	}
	run.Wall = run.Wall.Or(wall)
	if len(found) > 1 {
		run.ObservedProcesses = run.ObservedProcesses.Or(schema.Of(int64(len(found))))
		notice := vocab.Noticef(schema.At(dir.String(), 0), "the regions are means over %d processes", len(found))
		run.Notices = append(run.Notices, notice)
		for i := range run.Regions {
			averageRegion(&run.Regions[i], float64(len(found)))
		}
	}
	return nil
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
	sum.Time.V += g.Time.V
	sum.Sync.V += g.Sync.V
	sum.Wait.V += g.Wait.V
	sum.Instances.V += g.Instances.V
	sum.Extra = nil // One process's figures would pass for those of all.
}
