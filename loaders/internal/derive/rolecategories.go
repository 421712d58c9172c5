package derive

import (
	"cmp"

	"github.com/perfql/perfql/schema"
)

// roleCategories names the category of each role, for a profiler that has no categories of its own.
var roleCategories = map[string]string{
	schema.Program: "Exe", schema.MPI: "MPI", schema.Sync: "OMP", schema.Atomics: "OMP",
	schema.MathLibrary: "Math", schema.System: "System",
}

// categoriesFromRoles sums the categories of a run and its threads from functions that cover the whole run.
func categoriesFromRoles(run *schema.Run) {
	categoryOf := make(map[schema.Names]string, len(run.Functions))
	rows := map[string]int{}
	for i := range run.Functions {
		f := &run.Functions[i]
		if !(f.Coverage.V > 0) {
			continue
		}
		f.Category = cmp.Or(f.Category, roleCategories[f.Role])
		categoryOf[f.Names] = f.Category
		at, known := rows[f.Category]
		if !known {
			at = len(run.Categories)
			rows[f.Category] = at
			run.Categories = append(run.Categories, schema.Category{Category: f.Category, Role: CategoryRole(f.Category)})
		}
		run.Categories[at].Coverage = schema.Of(run.Categories[at].Coverage.V + f.Coverage.V)
	}
	threadCategories(run, categoryOf)
}

func threadCategories(run *schema.Run, categoryOf map[schema.Names]string) {
	type key struct {
		thread   schema.Thread
		category string
	}
	add := func(sum *schema.Float, term schema.Float) {
		*sum = schema.Float{V: sum.V + term.V, Valid: sum.Valid || term.Valid}
	}
	rows := map[key]int{}
	for _, f := range run.ThreadFunctions {
		k := key{f.Thread, categoryOf[f.Names]}
		if k.category == "" {
			continue
		}
		at, known := rows[k]
		if !known {
			at = len(run.ThreadCategories)
			rows[k] = at
			row := schema.ThreadCategory{Category: k.category, Thread: f.Thread, Role: CategoryRole(k.category)}
			run.ThreadCategories = append(run.ThreadCategories, row)
		}
		add(&run.ThreadCategories[at].Coverage, f.Coverage)
		add(&run.ThreadCategories[at].Time, f.Time)
	}
}
