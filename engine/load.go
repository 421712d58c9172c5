package engine

import (
	"context"
	"io"
	"io/fs"

	"github.com/perfql/perfql/engine/internal/ingest"
)

// LoadOptions adjusts a load. The zero value is the usual one.
type LoadOptions struct {
	// App names the application of every run.
	App string
	// Tags are stored with each report. The tags processes and threads override it.
	Tags map[string]string
	// Replace reads every report again. Content that is stored updates its own version, and new
	// content takes the place of the latest. Either keeps the stored application and tags, unless
	// App or Tags has others; a tag with an empty value is dropped.
	Replace bool
	// Temporary keeps the reports out of the database file: they are seen until Close.
	Temporary bool
	// WithoutCalls saves most of the time on a large profile of stacks, where only the code's own costs are wanted.
	// Call paths, edges and all that follows from them may then be missing. It has no effect without Temporary.
	WithoutCalls bool
	// Stdin is what the path - reads.
	Stdin io.Reader
	// Progress, if set, is called after each report.
	Progress func(done, total int)
}

// Outcome is what a load did with one report.
type Outcome uint8

// The outcomes.
const (
	// Added is a report that continues no stored one.
	Added Outcome = iota
	// Versioned is new content, stored beside the old as NAME@N.
	Versioned
	// Replaced has taken the place of a stored report.
	Replaced
	// Unchanged was stored already.
	Unchanged
	// Refreshed was read again in its place, since an older perfql stored it or it has gained files.
	Refreshed
)

// Loaded is one report that a load came to.
type Loaded struct {
	Name    string
	Outcome Outcome
	// Args has the positions of the paths that led to the report.
	Args []int
	// Twin names another report with the same content, if this one is newly stored as a copy of it.
	Twin string
}

// Summary tells what a load did. The counts are of the rows that it added.
type Summary struct {
	Reports                                  []Loaded
	Runs, Functions, Loops, Regions, Notices int
	// Warnings has a line for each report with a doubt that can change an answer.
	Warnings []string
}

// Load finds the reports at or below paths and loads each whole or not at all.
// A path is a file, a folder, an archive or -, perhaps after NAME=.
//
// If some cannot be read, the rest are loaded and the error is a *LoadError.
// With any error, the Summary has what was stored before it.
//
// It returns soon after ctx is done, even if a read of Stdin or of a file is still waiting.
func (db *DB) Load(ctx context.Context, options LoadOptions, paths ...string) (Summary, error) {
	return db.LoadFS(ctx, nil, options, paths...)
}

// LoadFS is Load for paths in fsys; "." is all of it.
func (db *DB) LoadFS(ctx context.Context, fsys fs.FS, options LoadOptions, paths ...string) (Summary, error) {
	summary, err := ingest.Load(ctx, db.store, fsys, ingest.Options(options), paths...)
	return publicSummary(summary), publicError(err)
}

func publicSummary(s ingest.Summary) Summary {
	summary := Summary{Runs: s.Runs, Functions: s.Functions, Loops: s.Loops, Regions: s.Regions, Notices: s.Notices}
	summary.Warnings = s.Warnings
	for _, r := range s.Reports {
		loaded := Loaded{Name: r.Name, Outcome: Outcome(r.Outcome), Args: r.Args, Twin: r.Twin}
		summary.Reports = append(summary.Reports, loaded)
	}
	return summary
}

// Remove deletes reports from every table: all of them, or none if one is
// unknown, or is a bare name with several versions. It returns the names that they were stored under.
func (db *DB) Remove(ctx context.Context, names ...string) ([]string, error) {
	return ingest.Remove(ctx, db.store, names...)
}
