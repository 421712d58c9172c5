package maqao

import (
	"slices"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// A file that was cut at the end of a line looks whole. Only the other files can show that it lacks
// something, and since MAQAO leaves out cold code and rounds its times, that is a guess. So it is a
// warning, and no refusal.

// roundingError is the time in seconds that says little: old files round each thread's time to 0.01 s.
const roundingError = 0.05

func warn(run *schema.Run, file files.Path, format string, args ...any) {
	run.Notices = append(run.Notices, vocab.Warningf(schema.At(file.String(), 0), format, args...))
}

// code is a function or a loop.
type code struct {
	schema.Names
	loop schema.Int
}

// warnOfTruncatedLists checks the lists of functions and loops. They are sorted by coverage, so a cut
// loses the tail: code that the threads' files have, well above the threshold for leaving code out.
func warnOfTruncatedLists(run *schema.Run, f folder, threshold float64) {
	floor := max(0.1, 2*threshold)
	coldest := 100.0
	if len(run.Functions) > 0 {
		coldest = run.Functions[len(run.Functions)-1].Coverage.V
	}
	if coldest >= floor {
		warnOfLostTail(run, f.Join(functionsFile), unlistedFunctions(run), floor, coldest)
	}
	coldest = 100.0
	if len(run.Loops) > 0 {
		coldest = run.Loops[len(run.Loops)-1].Coverage.V
	}
	if coldest >= floor && run.AllLoops {
		warnOfLostTail(run, f.Join(loopsFile), unlistedLoops(run), floor, coldest)
	}
}

// unlistedFunctions returns the time of each function that only the threads' files have.
func unlistedFunctions(run *schema.Run) map[code]float64 {
	times := map[code]float64{}
	for _, t := range run.ThreadFunctions {
		times[code{Names: t.Names}] += t.Time.V
	}
	for i := range run.Functions {
		delete(times, code{Names: run.Functions[i].Names})
	}
	return times
}

// unlistedLoops returns the time of each loop that only the threads' files have.
func unlistedLoops(run *schema.Run) map[code]float64 {
	times := map[code]float64{}
	for _, t := range run.ThreadLoops {
		times[code{t.Names, t.LoopID}] += t.Time.V
	}
	for i := range run.Loops {
		delete(times, code{run.Loops[i].Names, run.Loops[i].LoopID})
	}
	return times
}

// warnOfLostTail warns if the hottest unlisted code has a share between the floor and the last row's.
func warnOfLostTail(run *schema.Run, file files.Path, unlisted map[code]float64, floor, coldest float64) {
	var name string
	var longest float64
	for c, time := range unlisted {
		if time > longest || time == longest && c.ShortName < name {
			name = c.ShortName
			longest = time
		}
	}
	total := 0.0
	for i := range run.ThreadFunctions {
		total += run.ThreadFunctions[i].Time.V
	}
	share := 100 * longest / total
	if longest > roundingError && share > floor && share < 1.1*coldest+floor {
		warn(run, file, "the file may be cut short: it lacks code in %s that has %.1f%% in the threads' files",
			name, share)
	}
}

// commonCode is the code that each thread's files must have.
type commonCode struct{ functions, loops []code }

// codeOfAllThreads returns the code in which even the least busy thread spent a clear share of the run.
func codeOfAllThreads(run *schema.Run, threshold float64) (common commonCode) {
	if !run.ObservedThreads.Valid || run.Profiled.V <= 0 {
		return common
	}
	clearTime := max(roundingError, run.Profiled.V*max(0.5, 2*threshold)/100)
	isCommon := func(cost *schema.Cost) bool {
		return cost.ActiveThreads == run.ObservedThreads && cost.MinThread.V > clearTime
	}
	for i := range run.Functions {
		if f := &run.Functions[i]; isCommon(&f.Cost) {
			common.functions = append(common.functions, code{Names: f.Names})
		}
	}
	for i := range run.Loops {
		if l := &run.Loops[i]; isCommon(&l.Cost) {
			common.loops = append(common.loops, code{l.Names, l.LoopID})
		}
	}
	return common
}

// missingFunction names a common function that one thread's rows lack, or returns "".
func (c commonCode) missingFunction(rows []schema.ThreadFunction) string {
	for _, want := range c.functions {
		if !slices.ContainsFunc(rows, func(f schema.ThreadFunction) bool { return f.ShortName == want.ShortName }) {
			return want.ShortName
		}
	}
	return ""
}

// missingLoop names the function of a common loop that one thread's rows lack, or returns "".
func (c commonCode) missingLoop(rows []schema.ThreadLoop) string {
	for _, want := range c.loops {
		if !slices.ContainsFunc(rows, func(l schema.ThreadLoop) bool { return l.LoopID == want.loop }) {
			return want.ShortName
		}
	}
	return ""
}
