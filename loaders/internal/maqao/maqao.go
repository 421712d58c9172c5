// Package maqao reads the reports of MAQAO ONE View: an experiment's directory, its pages, and any of
// its tables by itself.
//
// This package knows where MAQAO puts its files (layout.go) and in which order they are read. Each file
// becomes grids of cells (package grid), the cells get their meaning from their headers (package vocab),
// and the tables are joined into one report (package assemble).
package maqao

import (
	"context"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// SamplePeriod is the time between two of lprof's samples of a thread, in seconds.
const SamplePeriod = 0.005

// Format is MAQAO's entry in the list of formats.
type Format struct{}

// Name returns the value of reports.tool.
func (Format) Name() string { return "maqao" }

// Read returns what the files of a claim state.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	r := &reader{ctx: ctx, input: input}
	var err error
	switch input.Claim.Kind {
	case experimentKind:
		err = r.experiment()
	case flatKind:
		err = r.flatExperiment()
	case profileKind:
		err = r.loneProfile()
	case pagesKind:
		err = r.pages(input.Root)
	case promptKind:
		err = r.lonePrompt()
	default:
		err = r.loneFile(input.Root)
	}
	if err != nil {
		return nil, err
	}
	for _, run := range r.Runs {
		threadsFromRegions(run)
	}
	r.Info.ToolVersion = r.vocab.Version
	return &r.Report, nil
}

// Join adds the runs of part to those of report that they describe too, and keeps the others apart.
func (Format) Join(report, part *schema.Report) {
	builder := assemble.Builder{Report: *report}
	builder.AddByLabel(vocab.Table{Origin: schema.At(part.Info.Path, 0), Runs: part.Runs, Notices: part.Notices})
	*report = builder.Report
}

// Complete works out the figures that no table states.
func (Format) Complete(report *schema.Report) {
	builder := assemble.Builder{Report: *report}
	builder.Complete()
	*report = builder.Report
	for _, run := range report.Runs {
		run.Unit = schema.Seconds
		// Functions, loops and categories come from lprof's samples, whereas PrOMPT times its regions.
		if len(run.Functions)+len(run.Loops)+len(run.Categories)+len(run.ThreadCategories) > 0 {
			run.SamplePeriod = schema.Of(SamplePeriod)
		}
	}
}
