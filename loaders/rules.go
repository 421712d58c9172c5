package loaders

import (
	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/maqao"
)

// These are the rules that fill columns at load, for the rows that were stored before those columns existed.

// Role returns what a function's time is spent on: one of the roles in package schema.
func Role(module, function, category string) string { return derive.Role(module, function, category) }

// CategoryRole returns what the time in a category is spent on.
func CategoryRole(category string) string { return derive.CategoryRole(category) }

// SetupKey is equal for runs of one application with the same command and dataset on the same kind of processor.
func SetupKey(app, command, dataset, cpu string) string {
	return derive.SetupKey(app, command, dataset, cpu)
}

// AppOfModule returns the application that a module suggests, or "" for a runtime library.
func AppOfModule(module string) string { return derive.AppOfModule(module) }

// Format1SamplePeriod is the time between two samples, in seconds, of every sampled run in database format 1.
const Format1SamplePeriod = maqao.SamplePeriod
