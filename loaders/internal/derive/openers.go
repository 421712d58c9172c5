package derive

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// openersOfBodies returns, for each OpenMP body that names no function, the one that the stacks show opening it.
func openersOfBodies(run *schema.Run) map[schema.Names]string {
	if !slices.ContainsFunc(run.CallFrames, func(f schema.CallFrame) bool { return symbol.IsOwnerless(f.Function) }) {
		return nil
	}
	frames := make(map[int64]schema.Names, len(run.CallFrames))
	for _, frame := range run.CallFrames {
		frames[frame.Frame.V] = frame.Names
	}
	openers := map[schema.Names]string{}
	for _, path := range run.CallPaths {
		var caller schema.Names
		hasForked := false
		for _, id := range path.Frames {
			frame := frames[id]
			switch {
			case isTaskRunner(frame.Function) || strings.HasPrefix(frame.Function, ".omp_task"):
				// A task runs under whichever code waits.
				caller = schema.Names{}
			case symbol.IsOwnerless(frame.Function):
				if hasForked && caller.Module == frame.Module && caller.Function != "" {
					noteOpener(openers, frame, caller.Function)
				}
			case frame.Function == "__kmpc_fork_call" || frame.Function == "__kmpc_fork_teams":
				hasForked = true
			case !strings.HasPrefix(frame.Function, "__kmp"):
				caller = frame
				hasForked = false
			}
		}
	}
	return openers
}

func isTaskRunner(function string) bool {
	return strings.HasPrefix(function, "__kmp") && strings.Contains(function, "_task") &&
		function != "__kmp_invoke_task_func" // In spite of its name, it starts a parallel region's body.
}

// noteOpener leaves no opener to a body that has two.
func noteOpener(openers map[schema.Names]string, body schema.Names, opener string) {
	if known, ok := openers[body]; ok && known != opener {
		opener = ""
	}
	openers[body] = opener
}
