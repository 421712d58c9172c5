package derive

import (
	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// keepExecutablesApart gives the functions of all but a run's costliest executable keys of their own.
// A key leaves out the executable's name, which builds change, and so would join the main of two programs.
func keepExecutablesApart(run *schema.Run) {
	costs := costByModule(run)
	isExecutable := map[string]bool{}
	costliest := ""
	for module, cost := range costs {
		if _, shared := symbol.Library(module); shared || symbol.IsPseudo(module) {
			continue
		}
		isExecutable[module] = true
		if costliest == "" || cost > costs[costliest] || cost == costs[costliest] && module < costliest {
			costliest = module
		}
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		if isExecutable[f.Module] && f.Module != costliest {
			f.CodeKey = symbol.CodeKeyIn(f.Module, f.Function)
		}
	}
}
