package cube

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// runtimeRoles are the OpenMP constructs whose own time is the runtime's. That of a loop, a parallel
// region or the body ("sblock") of a critical section is the program's. A wrapper is a call for a lock.
var runtimeRoles = []string{
	"barrier", "implicit barrier", "critical", "ordered", "atomic", "flush", "task wait", "taskwait",
	"task create", "wrapper",
}

func (r *region) isOpenMP() bool { return r.Paradigm == "openmp" }

// plays allows for releases that join a role's words with an underscore.
func (r *region) plays(roles ...string) bool {
	return slices.Contains(roles, strings.ReplaceAll(r.Role, "_", " "))
}

func (r *region) isParallel() bool { return r.isOpenMP() && r.plays("parallel") }

func (r *region) isBarrier() bool { return r.isOpenMP() && r.plays("barrier", "implicit barrier") }

// category is empty where the file does not put the region into a runtime.
func (r *region) category() string {
	switch {
	case r.plays("artificial"): // It stands for code that was not instrumented.
		return ""
	case r.Paradigm == "mpi":
		return "MPI"
	case r.Paradigm == "pthread":
		return "Pthread"
	case r.isOpenMP() && r.plays(runtimeRoles...):
		return "OMP"
	}
	return ""
}

func (r *region) makeNames() schema.Names {
	name := cmp.Or(strings.TrimSpace(r.Name), fmt.Sprint("region ", r.ID))
	if r.isOpenMP() || r.plays("artificial") { // Such a name is no signature, and has nothing to cut off.
		return schema.Names{Function: name, ShortName: name}
	}
	return calltree.Names("", name)
}

// source is empty for a wrapper, which has the name of its library, such as MPI, in place of a file.
func (r *region) source() schema.Source {
	if r.File == "" || r.Begin <= 0 && path.Ext(r.File) == "" {
		return schema.Source{}
	}
	source := schema.Source{File: path.Base(r.File)}
	if r.Begin > 0 {
		source.LineFirst = schema.Of(r.Begin)
	}
	if r.Begin > 0 && r.End >= r.Begin {
		source.LineLast = schema.Of(r.End)
	}
	return source
}

// describeFunctions adds what the regions and the visits say. Regions of one name are one function.
func (p *profile) describeFunctions(run *schema.Run) {
	regions := map[schema.Names]*region{}
	inSeveralPlaces := map[schema.Names]bool{}
	calls := map[schema.Names]float64{}
	edgeCalls := map[[2]string]float64{}
	visits := p.metric(visitsMetric)
	for _, n := range p.anchor.nodes {
		names := n.region.names
		if other := regions[names]; other != nil && other.source() != n.region.source() {
			inSeveralPlaces[names] = true
		}
		regions[names] = n.region
		if visits == nil {
			continue
		}
		calls[names] += visits.totals[n.position]
		if n.parent != nil {
			edgeCalls[[2]string{n.parent.region.names.Function, names.Function}] += visits.totals[n.position]
		}
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		r := regions[f.Names]
		f.Category = r.category()
		f.Calls = count(calls[f.Names])
		if inSeveralPlaces[f.Names] {
			continue
		}
		f.Source = r.source()
		if r.Mangled != f.Function {
			f.Symbol = r.Mangled
		}
	}
	for i := range run.CallEdges {
		edge := &run.CallEdges[i]
		edge.Calls = count(edgeCalls[[2]string{edge.Caller, edge.Callee}])
	}
}

// count is unknown for code that took time without a visit, as sampled code does.
func count(visits float64) schema.Int {
	if !(visits >= 1 && visits < 1<<63) {
		return schema.Int{}
	}
	return schema.Of(int64(visits))
}

// addCounters gives each function its part of an event, from the own values of the call paths.
func (p *profile) addCounters(run *schema.Run, event, unit string, own []float64) {
	var order []schema.Names
	sums := map[schema.Names]float64{}
	for _, n := range p.anchor.nodes {
		if _, known := sums[n.region.names]; !known {
			order = append(order, n.region.names)
		}
		sums[n.region.names] += own[n.position]
	}
	for _, names := range order {
		// Hardware counters are read with some error, so callees can seem to count more than their caller.
		if sum := sums[names]; sum > 0 && !isNoNumber(sum) {
			counter := schema.Counter{Function: names.Function, Event: event, Unit: unit, Value: schema.Of(sum)}
			run.Counters = append(run.Counters, counter)
		}
	}
}
