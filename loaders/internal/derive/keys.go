package derive

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// SetupKey is equal for runs of one application with the same command and dataset on the same
// kind of processor. What is unknown is empty, and so equals only what is unknown.
func SetupKey(app, command, dataset, cpu string) string {
	facts := []string{app, command, dataset, cpu}
	for i, fact := range facts {
		facts[i] = strings.Join(strings.Fields(fact), " ") // Pages and files space the same text differently.
	}
	return fmt.Sprintf("%016x", xxh3.HashString(strings.Join(facts, "\n")))
}

// Classify gives a run's rows their roles and keys, and their costs if those are seconds.
func Classify(run *schema.Run) {
	type moduleFacts struct{ role, key string }
	modules := map[string]moduleFacts{}
	for i := range run.Functions {
		f := &run.Functions[i]
		module, known := modules[f.Module]
		if !known {
			module = moduleFacts{moduleRole(f.Module), symbol.ModuleKey(f.Module)}
			modules[f.Module] = module
		}
		f.Role = roleIn(module.role, f.Function, f.Category)
		f.CodeKey = symbol.CodeKeyIn(module.key, f.Function)
	}
	for i := range run.Categories {
		run.Categories[i].Role = CategoryRole(run.Categories[i].Category)
	}
	for i := range run.ThreadCategories {
		run.ThreadCategories[i].Role = CategoryRole(run.ThreadCategories[i].Category)
	}
	if run.Unit == schema.Seconds {
		costsFromTimes(run)
	}
}

func costsFromTimes(run *schema.Run) {
	run.Cost = run.Cost.Or(run.ThreadSum)
	for i := range run.Functions {
		f := &run.Functions[i]
		share := schema.Float{V: f.Coverage.V / 100 * run.Cost.V, Valid: f.Coverage.Valid && run.Cost.Valid}
		if f.ThreadSum.V > 0 || !share.Valid { // A page rounds the times of cold code to 0.
			f.OwnCost = f.OwnCost.Or(f.ThreadSum)
		} else {
			f.OwnCost = f.OwnCost.Or(share)
		}
	}
	for i := range run.ThreadFunctions {
		t := &run.ThreadFunctions[i]
		t.OwnCost = t.OwnCost.Or(t.Time)
	}
}
