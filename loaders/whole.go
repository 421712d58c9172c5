package loaders

import (
	"slices"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// code is a function or a loop.
type code struct {
	schema.Names
	loop schema.Int
}

// checkWhole finds a list of functions or loops that was cut at the end of a
// line. The lists are sorted by coverage, so such a cut loses the tail: code
// that the threads' files have, well above the threshold for leaving code out.
func checkWhole(run *schema.Run, f folder, threshold float64) error {
	floor := max(0.1, 2*threshold)
	if n := len(run.Functions); n == 0 || run.Functions[n-1].Coverage.V >= floor {
		missing, coldest := map[code]float64{}, 100.0
		for _, t := range run.ThreadFunctions {
			missing[code{Names: t.Names}] += t.Time.V
		}
		for i := range run.Functions {
			delete(missing, code{Names: run.Functions[i].Names})
			coldest = run.Functions[i].Coverage.V
		}
		if err := checkTail(run, f.Join(functionsFile), missing, floor, coldest); err != nil {
			return err
		}
	}
	if n := len(run.Loops); run.AllLoops && (n == 0 || run.Loops[n-1].Coverage.V >= floor) {
		missing, coldest := map[code]float64{}, 100.0
		for _, t := range run.ThreadLoops {
			missing[code{t.Names, t.LoopID}] += t.Time.V
		}
		for i := range run.Loops {
			delete(missing, code{run.Loops[i].Names, run.Loops[i].LoopID})
			coldest = run.Loops[i].Coverage.V
		}
		return checkTail(run, f.Join(loopsFile), missing, floor, coldest)
	}
	return nil
}

func checkTail(run *schema.Run, file files.Path, missing map[code]float64, floor, coldest float64) error {
	var worst code
	for c, time := range missing {
		if time > missing[worst] {
			worst = c
		}
	}
	total := 0.0
	for i := range run.ThreadFunctions {
		total += run.ThreadFunctions[i].Time.V
	}
	// Old files round each thread's time to 0.01 s, which says little of a short run.
	if share := 100 * missing[worst] / total; missing[worst] > 0.05 && share > floor && share < 1.1*coldest+floor {
		return grid.Errorf(file.String(), 0, "the file is cut short: it lacks code in %s that has %.1f%% in the threads' files", worst.ShortName, share)
	}
	return nil
}

// common is the code that each thread's files must have.
type common struct{ functions, loops []code }

// codeOfAllThreads returns the code in which even the least busy thread spent a clear share of the run.
func codeOfAllThreads(run *schema.Run, threshold float64) (c common) {
	inAll := func(cost *schema.Cost) bool {
		return run.ObservedThreads.Valid && cost.ActiveThreads == run.ObservedThreads && run.Profiled.V > 0 &&
			cost.MinThread.V > max(0.05, run.Profiled.V*max(0.5, 2*threshold)/100)
	}
	for i := range run.Functions {
		if f := &run.Functions[i]; inAll(&f.Cost) {
			c.functions = append(c.functions, code{Names: f.Names})
		}
	}
	for i := range run.Loops {
		if l := &run.Loops[i]; inAll(&l.Cost) {
			c.loops = append(c.loops, code{l.Names, l.LoopID})
		}
	}
	return c
}

// lacking names a function with common code that a thread's file of functions, or of loops, does not have.
func (c common) lacking(ofLoops bool, functions []schema.ThreadFunction, loops []schema.ThreadLoop) string {
	for _, want := range c.functions {
		if !ofLoops && !slices.ContainsFunc(functions, func(f schema.ThreadFunction) bool { return f.ShortName == want.ShortName }) {
			return want.ShortName
		}
	}
	for _, want := range c.loops {
		if ofLoops && !slices.ContainsFunc(loops, func(l schema.ThreadLoop) bool { return l.LoopID == want.loop }) {
			return want.ShortName
		}
	}
	return ""
}
