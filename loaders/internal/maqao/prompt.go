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
	if file, ok := f.first(regionsFile); ok || err != nil {
		return []files.Path{file}, err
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
		r.Info.Format, r.Runs = "csv", []*schema.Run{run}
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
				index[k], run.Regions = len(run.Regions), append(run.Regions, region)
			}
		}
	}
	run.Wall = run.Wall.Or(wall)
	if n := float64(len(found)); n > 1 {
		run.ObservedProcesses = run.ObservedProcesses.Or(schema.Of(int64(n)))
		run.Notices = append(run.Notices, vocab.Noticef(schema.At(dir.String(), 0), "the regions are means over %d processes", len(found)))
		for i := range run.Regions {
			g := &run.Regions[i]
			g.Time.V, g.Sync.V, g.Wait.V = g.Time.V/n, g.Sync.V/n, g.Wait.V/n
			g.Instances.V = int64(math.Ceil(float64(g.Instances.V) / n))
			g.Overhead = schema.Float{V: 100 * g.Sync.V / g.Time.V, Valid: g.Sync.Valid && g.Time.V > 0}
		}
	}
	return nil
}

func addRegion(sum, g *schema.Region) {
	sum.Time.V += g.Time.V
	sum.Sync.V += g.Sync.V
	sum.Wait.V += g.Wait.V
	sum.Instances.V += g.Instances.V
	sum.Extra = nil // one process's figures would pass for those of all
}
