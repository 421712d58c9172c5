package ingest

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// mergeTags returns the stored tags with the given ones over them. One given without a value is dropped.
func mergeTags(stored, given map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, stored)
	for key, value := range given {
		if value == "" {
			delete(merged, key)
		} else {
			merged[key] = value
		}
	}
	return merged
}

// onlyApp returns the application of a stored report, or "" if its runs have several.
func onlyApp(ctx context.Context, db *store.DB, report string) (string, error) {
	apps, err := db.Strings(ctx, "SELECT DISTINCT app FROM runs WHERE report = ?", report)
	if len(apps) != 1 {
		return "", err
	}
	return apps[0], err
}

// chosenApp returns the application that the user gave a stored report, or "" if
// it followed from the report. Only the former outlasts a change of content.
func chosenApp(ctx context.Context, db *store.DB, old *catalog.Entry, next *schema.Report) (string, error) {
	app, err := onlyApp(ctx, db, old.Name)
	if err != nil || app == "" {
		return "", err // A choice would have given all runs one application.
	}
	differs := func(run *schema.Run) bool { return run.App != app }
	if old.Hash == next.Info.ContentHash || !slices.ContainsFunc(next.Runs, differs) {
		return app, nil
	}
	origins, err := db.Strings(ctx, `SELECT executable FROM runs WHERE report = $1 UNION
		SELECT module FROM (
			SELECT report, module FROM functions UNION ALL SELECT report, module FROM loops
			UNION ALL SELECT report, module FROM regions)
		WHERE report = $1 AND NOT EXISTS (FROM runs WHERE report = $1 AND executable IS NOT NULL)`, old.Name)
	suggests := func(origin string) bool { return loaders.AppOfModule(path.Base(origin)) == app }
	if err != nil || app == old.Family || slices.ContainsFunc(origins, suggests) {
		return "", err
	}
	return app, nil
}

// inherit gives a report the tags and the application of the one that it replaces, unless this load gives new ones.
func (l *load) inherit(ctx context.Context, old *catalog.Entry, p parsed) (*schema.Report, error) {
	report := p.report
	options := loaders.Options{App: l.options.App, Tags: mergeTags(old.Tags, l.options.Tags)}
	if !options.CountsWorkersLike(l.reading) {
		// Other figures follow from the number of workers, so the report is read again.
		var err error
		if report, err = p.source.Load(ctx, options); err != nil {
			return nil, err
		}
		report.Info.FileStamp = p.report.Info.FileStamp
	}
	report.Info.Tags = options.StoredTags()
	if options.App != "" {
		return report, nil
	}
	app, err := chosenApp(ctx, l.db, old, report)
	for _, run := range report.Runs {
		run.App = cmp.Or(app, run.App)
	}
	return report, err
}
