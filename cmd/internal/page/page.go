// Package page writes HTML pages that work offline: the findings in some reports, and how builds differ.
// It has no analysis of its own. Every figure is from the engine or a canned query, by way of the SQL in queries/page.
//
// A page is a frame (frame.go) around views, of which the script shows one at a time. The page of findings has a view
// of all applications, and one of each run (findings.go, run.go). Every file in templates and assets is part of every
// page. Report text reaches a page only through html/template, and its security policy forbids any request and any
// script but its own.
package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/suggest"
)

// A page must stay small enough to mail, and to open within a second.
// Every application keeps its line, and what else is left out is counted.
const (
	mostBytes = 6_500_000
	// mostDetailed runs have tables and a flame graph, and mostDiagnosed have a view at all.
	mostDetailed  = 100
	mostDiagnosed = 1200
)

// Options say what a page of findings is about.
type Options struct {
	// Params are the filters report, app, run and versions, and the parameters of the query scaling.
	Params engine.Params
	// Failures has a message for each input that could not be loaded.
	Failures []string
}

// Findings returns the page of findings for the reports in db.
func Findings(ctx context.Context, db *engine.DB, options Options) ([]byte, error) {
	filters, ofScaling, err := splitParams(options.Params)
	if err != nil {
		return nil, err
	}
	diagnoses, err := db.Why(ctx, filters)
	if err != nil {
		return nil, err
	}
	page := newFindings(diagnoses, options.Failures)
	b := &builder{ctx: ctx, db: db}
	ranked := page.ranked()
	b.choose(filters, ranked[:min(len(ranked), mostDetailed)])
	b.addChecks(page)
	b.addDetails(page, ofScaling)
	if b.err != nil {
		return nil, b.err
	}
	return page.fitted(mostBytes)
}

// fitted writes the page with fewer and fewer details and views, until it is small enough.
func (f *findings) fitted(size int) ([]byte, error) {
	detailed := mostDetailed
	diagnosed := mostDiagnosed
	for {
		f.limit(detailed, diagnosed)
		html, err := write(f.title(), "findings", f)
		if err != nil || len(html) <= size || diagnosed == 0 {
			return html, err
		}
		const fewDetailed = 25
		if detailed <= fewDetailed {
			diagnosed = min(diagnosed, len(f.ranked())) * 2 / 3
		}
		detailed = detailed * 2 / 3
	}
}

// splitParams parts the filters from the parameters that only the query scaling takes.
func splitParams(params engine.Params) (filters, ofScaling engine.Params, err error) {
	filters = engine.Params{}
	ofScaling = engine.Params{}
	filterNames := []string{"report", "app", "run", "versions", "top"}
	scalingNames := []string{"mode", "pool"}
	for _, given := range slices.Sorted(maps.Keys(params)) {
		name := strings.ToLower(given)
		switch {
		case slices.Contains(filterNames, name):
			filters[name] = params[given]
		case slices.Contains(scalingNames, name):
			ofScaling[name] = params[given]
		default:
			known := slices.Concat(filterNames, scalingNames)
			hint := cmp.Or(suggest.Near(given, known), ";")
			message := fmt.Sprintf("no parameter %q%s the parameters are %s", given, hint, strings.Join(known, ", "))
			return nil, nil, &engine.ParamError{Message: message}
		}
	}
	// A curve needs all its runs, whichever of them is diagnosed.
	for _, name := range []string{"report", "app", "versions"} {
		if value, given := filters[name]; given {
			ofScaling[name] = value
		}
	}
	return filters, ofScaling, nil
}
