package shell

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

// why diagnoses the reports. As for a canned query, .param gives what the arguments do not.
func (sh *Shell) why(ctx context.Context, args []string) error {
	params, err := session.ParseParams(without(args, "-p"))
	if err != nil {
		return err
	}
	all := engine.Params{}
	for name, value := range sh.Params {
		name = strings.ToLower(name)
		if slices.Contains([]string{"report", "app", "run", "top", "versions"}, name) {
			all[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		all[strings.ToLower(name)] = params[name]
	}
	return sh.Why(ctx, all)
}

func (sh *Shell) completeWhy(ctx context.Context, _ []string, word string) []string {
	name, _, hasValue := strings.Cut(word, "=")
	switch {
	case hasValue && name == "function":
		return sh.values(ctx, "SELECT DISTINCT 'function=' || short_name FROM functions")
	case hasValue && slices.Contains([]string{"report", "app", "run"}, name):
		return sh.values(ctx, fmt.Sprintf("SELECT DISTINCT '%s=' || %[1]s FROM runs", name))
	}
	var candidates []string
	for _, p := range engine.WhyParams() {
		candidates = append(candidates, p.Name+"=")
	}
	return candidates
}
