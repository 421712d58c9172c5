package derive

import (
	"slices"

	"github.com/perfql/perfql/schema"
)

// chargeToMPI gives MPI's role to the locks and system code that mostly run within its calls.
// A rank that spins there waits for a message, and not for a thread.
func chargeToMPI(run *schema.Run) {
	if !slices.ContainsFunc(run.CallFrames, func(frame schema.CallFrame) bool { return frame.Role == schema.MPI }) {
		return
	}
	frames := make(map[int64]*schema.CallFrame, len(run.CallFrames))
	for i := range run.CallFrames {
		frames[run.CallFrames[i].Frame.V] = &run.CallFrames[i]
	}
	isMPI := func(frame int64) bool { return frames[frame].Role == schema.MPI }
	underMPI := map[schema.Names]float64{}
	for _, path := range run.CallPaths {
		if slices.ContainsFunc(path.Frames, isMPI) {
			underMPI[frames[path.Frames[len(path.Frames)-1]].Names] += path.Coverage.V
		}
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		isRuntime := f.Role == schema.Sync || f.Role == schema.System
		if isRuntime && underMPI[f.Names] > f.Coverage.V/2 {
			f.Role = schema.MPI
			f.Category = roleCategories[schema.MPI]
		}
	}
	classifyCalls(run)
}
