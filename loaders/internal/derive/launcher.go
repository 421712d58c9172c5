package derive

import (
	"path"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// launchedProgram returns the program that a launcher started, or "". Each launcher has options of its
// own, so the sampled modules tell which word of the command it is.
func launchedProgram(run *schema.Run) string {
	costs := costByModule(run)
	words := strings.Fields(run.Command)
	for _, word := range words {
		name := path.Base(strings.Trim(word, `"'`))
		if _, sampled := costs[name]; sampled && !symbol.IsLauncher(name) {
			return name
		}
	}
	costliest := ""
	for module, cost := range costs {
		_, isLibrary := symbol.Library(module)
		if isLibrary || AppOfModule(module) == "" || module == UnnamedProgram {
			continue
		}
		if costliest == "" || cost > costs[costliest] || cost == costs[costliest] && module < costliest {
			costliest = module
		}
	}
	if costliest != "" && !symbol.IsLauncher(costliest) {
		return costliest
	}
	return firstPathArgument(words)
}

// firstPathArgument returns the first path in a command that cannot be the value of an option.
func firstPathArgument(words []string) string {
	for i, word := range words {
		followsOption := i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "=")
		isPath := strings.Contains(word, "/") && !strings.Contains(word, "=")
		if isPath && !followsOption && !symbol.IsLauncher(word) {
			return strings.Trim(word, `"'`)
		}
	}
	return ""
}
