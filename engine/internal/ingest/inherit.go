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

// inherit returns a report as it is with the tags and the application of the one that it replaces.
func (l *load) inherit(ctx context.Context, d decision, p parsed) (report *schema.Report, err error) {
	report = p.report
	if options := (loaders.Options{Tags: d.entry.Tags}); !options.ReadsLike(l.reading) {
		// Other figures follow from the workers and the unit, so the report is read again.
		again := readUnlessCancelled(ctx, p.source, func() (again parsed) {
			again.report, again.err = p.source.Load(ctx, options)
			return again
		})
		if again.err != nil {
			return nil, again.err
		}
		report = again.report
	}
	if d.entry.GivenApp == "" && d.old.LoaderVersion == 1 {
		d.entry.GivenApp, err = format1App(ctx, l.db, d.old, report, d.old.Hash == p.format1Hash)
	}
	return report, err
}

// format1App returns the application that a report of format 1 must keep, or "" if it can follow from the new rows.
// That format does not record whether the user gave it, so it stays unless the old rows explain it and are replaced.
func format1App(
	ctx context.Context, db *store.DB, old *catalog.Entry, next *schema.Report, sameFiles bool,
) (string, error) {
	app, err := onlyApp(ctx, db, old.Name)
	differs := func(run *schema.Run) bool { return cmp.Or(run.App, old.Family) != app }
	if err != nil || !slices.ContainsFunc(next.Runs, differs) {
		return "", err
	}
	if sameFiles {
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
