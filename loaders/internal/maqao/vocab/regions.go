package vocab

import (
	"cmp"
	"path"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// readRegions reads a table of OpenMP regions, from a page or from PrOMPT.
func (r *record) readRegions(rows []grid.Row) error {
	for _, row := range rows {
		err := r.eachRun(row, r.addRegion)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *record) addRegion(run *schema.Run) error {
	// PrOMPT's first row stands for the whole run.
	if r.peek(fAddress) == "ALL" {
		run.Wall = r.number(fRegionTime)
		return nil
	}
	level, err := r.integer(fLevel, r.text(fLevel))
	if err != nil {
		return err
	}
	source := ParseSource(r.text(fSource))
	region := schema.Region{
		Address:          r.text(fAddress),
		Level:            level,
		Invoker:          strings.ToLower(r.text(fInvoker)),
		Kind:             strings.ToLower(r.text(fKind)),
		AncestorThread:   r.count(fAncestor),
		RequestedThreads: r.count(fRequested),
		Instances:        r.count(fInstances),
		Time:             r.number(fRegionTime),
		Overhead:         r.number(fOverhead),
		LocalSpeedup:     r.speedup(fLocalSpeedup),
		GlobalSpeedup:    r.speedup(fGlobalSpeedup),
	}
	region.File = source.File
	region.Line = source.LineFirst
	region.Sync = r.meanOverThreads(fSync, fSyncSum, region.RequestedThreads)
	region.Wait = r.meanOverThreads(fWait, fWaitSum, region.RequestedThreads)

	// An address may be written "path/of/module:offset".
	module := r.text(fModule)
	colon := strings.LastIndexByte(region.Address, ':')
	if colon > 0 {
		module = path.Base(region.Address[:colon])
		region.Address = region.Address[colon+1:]
	}
	if !r.fromPage {
		module, region.Address = promptPlace(module, region.Address)
	}
	printed := cmp.Or(r.text(fName), r.text(fSourceFunction))
	region.Names = r.namesOf(module, printed)
	if region.Function != printed {
		region.Symbol = printed
	}
	region.Provenance = r.provenance()
	run.Regions = append(run.Regions, region)
	return nil
}

// meanOverThreads takes a time that the pages give as a mean and PrOMPT as a sum over threads.
func (r *record) meanOverThreads(mean, sum field, threads schema.Int) schema.Float {
	printed := r.number(mean)
	if threads.V <= 0 {
		return printed
	}
	total := r.number(sum)
	if !total.Valid {
		return printed
	}
	return schema.Of(total.V / float64(threads.V))
}
