package derive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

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

// Classify gives a run's rows their roles, and their costs if those are seconds.
func Classify(run *schema.Run) {
	moduleRoles := map[string]string{}
	for i := range run.Functions {
		f := &run.Functions[i]
		ofModule, known := moduleRoles[f.Module]
		if !known {
			ofModule = moduleRole(f.Module)
			moduleRoles[f.Module] = ofModule
		}
		f.Role = roleIn(ofModule, f.Function, f.Category, f.File != "")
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
	classifyCalls(run)
}

// classifyCalls gives each frame the role of its function, and each path its cost.
func classifyCalls(run *schema.Run) {
	if len(run.CallPaths) == 0 {
		return
	}
	roles := make(map[schema.Names]string, len(run.Functions))
	for i := range slices.Backward(run.Functions) { // Of several rows with one name, the first decides.
		roles[run.Functions[i].Names] = run.Functions[i].Role
	}
	for i := range run.CallFrames {
		run.CallFrames[i].Role = roles[run.CallFrames[i].Names]
	}
	for i := range run.CallPaths {
		path := &run.CallPaths[i]
		path.Cost = schema.Float{V: path.Coverage.V / 100 * run.Cost.V, Valid: run.Cost.Valid}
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
