package ingest

import (
	"fmt"
	"path"
	"slices"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// Outcome is what a load did with one report.
type Outcome uint8

// The outcomes, in the order of those in package engine, which explains them.
const (
	Added Outcome = iota
	Versioned
	Replaced
	Unchanged
	Refreshed
)

// Loaded is one report that a load came to.
type Loaded struct {
	Name    string
	Outcome Outcome
	Args    []int // the positions of the paths that led to it
	// Twin names another report with the same content, if this one is newly stored as a copy of it.
	Twin string
}

// loaded describes what became of a source.
func (l *load) loaded(e *catalog.Entry, outcome Outcome, s *loaders.Source) Loaded {
	if outcome == Refreshed && l.db.HasFile() && l.target == store.Local {
		outcome = Unchanged // The fresh rows hide the stored ones until the database is closed.
	}
	loaded := Loaded{Name: e.Name, Outcome: outcome, Args: s.Args}
	if outcome == Added || outcome == Versioned {
		loaded.Twin = l.known.twinOf(e)
	}
	return loaded
}

// Summary tells what a load did. The counts are of the rows that it added.
type Summary struct {
	Reports                                  []Loaded
	Runs, Functions, Loops, Regions, Notices int
	Warnings                                 []string
}

// count adds the rows of a report, and a line on its warnings.
func (s *Summary) count(report *schema.Report) {
	notices := slices.Clone(report.Notices)
	for _, run := range report.Runs {
		s.Runs++
		s.Functions += countSampled(run.Functions)
		s.Loops += len(run.Loops)
		s.Regions += len(run.Regions)
		notices = append(notices, run.Notices...)
	}
	s.Notices += len(notices)
	warnings := slices.DeleteFunc(notices, func(n schema.Notice) bool { return !n.Warning })
	if len(warnings) == 0 {
		return
	}
	line := report.Info.Name + ": " + warnings[0].Message
	if file := warnings[0].OriginFile; file != "" {
		line += " (" + path.Base(file) + ")"
	}
	if len(warnings) > 1 {
		line += fmt.Sprintf("; the table notices has %d more", len(warnings)-1)
	}
	s.Warnings = append(s.Warnings, line)
}

// countSampled leaves out the functions that are there only as callers, as the macro _sampled does.
func countSampled(functions []schema.Function) int {
	count := 0
	for i := range functions {
		f := &functions[i]
		if !f.ActiveThreads.Valid || f.ActiveThreads.V != 0 || f.Coverage.V > 0 {
			count++
		}
	}
	return count
}

func (s *Summary) merge(other Summary) {
	s.Reports = append(s.Reports, other.Reports...)
	s.Runs += other.Runs
	s.Functions += other.Functions
	s.Loops += other.Loops
	s.Regions += other.Regions
	s.Notices += other.Notices
	s.Warnings = append(s.Warnings, other.Warnings...)
}
