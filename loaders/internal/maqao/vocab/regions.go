package vocab

import (
	"cmp"
	"path"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

func (r *record) readRegions(rows []grid.Row) error {
	for _, row := range rows {
		err := r.eachRun(row, func(run *schema.Run) error {
			if r.peek(fAddress) == "ALL" { // PrOMPT's row for the whole run
				run.Wall = r.number(fRegionTime)
				return nil
			}
			region, err := r.region()
			run.Regions = append(run.Regions, region)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *record) region() (schema.Region, error) {
	g := schema.Region{
		Address: r.text(fAddress), Invoker: strings.ToLower(r.text(fInvoker)), Kind: strings.ToLower(r.text(fKind)),
		AncestorThread: r.count(fAncestor), RequestedThreads: r.count(fRequested), Instances: r.count(fInstances),
		Time: r.number(fRegionTime), Sync: r.number(fSync), Wait: r.number(fWait), Overhead: r.number(fOverhead),
		LocalSpeedup: r.speedup(fLocalSpeedup), GlobalSpeedup: r.speedup(fGlobalSpeedup),
	}
	module := r.text(fModule)
	if i := strings.LastIndexByte(g.Address, ':'); i > 0 {
		module, g.Address = path.Base(g.Address[:i]), g.Address[i+1:]
	}
	printed := cmp.Or(r.text(fName), r.text(fSourceFunction))
	if g.Names = r.namesOf(module, printed); g.Function != printed {
		g.Symbol = printed
	}
	source := ParseSource(r.text(fSource))
	g.File, g.Line = source.File, source.LineFirst

	// PrOMPT sums over threads what the pages give as a mean.
	if threads := float64(g.RequestedThreads.V); threads > 0 {
		if sum := r.number(fSyncSum); sum.Valid {
			g.Sync = schema.Of(sum.V / threads)
		}
		if sum := r.number(fWaitSum); sum.Valid {
			g.Wait = schema.Of(sum.V / threads)
		}
	}
	var err error
	g.Level, err = r.integer(fLevel, r.text(fLevel))
	g.Provenance = r.provenance()
	return g, err
}
