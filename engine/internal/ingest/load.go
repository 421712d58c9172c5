package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/loaders"
)

// Options adjusts a load. The zero value is the usual one.
type Options struct {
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

// LoadError lists the reports and paths that could not be loaded. All others were.
type LoadError struct{ Errors []error }

func (e *LoadError) Error() string   { return errors.Join(e.Errors...).Error() }
func (e *LoadError) Unwrap() []error { return e.Errors }

// Load stores the reports at or below paths, which are in fsys unless that is nil.
func Load(ctx context.Context, db *store.DB, fsys fs.FS, options Options, paths ...string) (Summary, error) {
	l := load{db: db, options: options, reading: loaders.Options{Tags: mergeTags(nil, options.Tags)}}
	l.reading.WithoutCalls = options.WithoutCalls && options.Temporary
	l.written = map[string]bool{}
	if err := l.reading.Check(); err != nil {
		return Summary{}, err
	}
	found, err := l.find(ctx, fsys, paths)
	if err != nil {
		return Summary{}, err
	}
	defer found.Close()
	for _, note := range found.Notes {
		db.Notify(note)
	}
	l.failures = slices.Concat(found.Errors...)
	l.answered = make([]bool, len(paths))
	if err := ctx.Err(); err != nil {
		return Summary{}, err
	}
	if err := l.run(ctx, found.Sources); err != nil {
		return l.summary, err
	}
	reclaimAfter(int64(l.summary.Functions + l.summary.Loops))
	for i, path := range paths {
		if !l.answered[i] && len(found.Errors[i]) == 0 {
			l.failures = append(l.failures, fmt.Errorf("%s: %w", path, loaders.ErrNoReport))
		}
	}
	if len(l.failures) > 0 {
		return l.summary, &LoadError{l.failures}
	}
	return l.summary, nil
}

// load is one call of Load.
type load struct {
	db      *store.DB
	options Options
	reading loaders.Options
	target  string
	known   knownReports
	// givenNames has the name of each source that the user has named.
	givenNames map[*loaders.Source]string
	done       int             // How many sources are dealt with.
	written    map[string]bool // The reports that this load has stored. It replaces none of them.
	// hasOwnRowRules asks the database once, and only if a report is replaced.
	hasOwnRowRules func() (bool, error)

	summary  Summary
	failures []error
	answered []bool // by argument: it gave a report, or an error of its own
}

func (l *load) run(ctx context.Context, all []*loaders.Source) (err error) {
	if len(all) == 0 {
		return nil
	}
	var sources, exports []*loaders.Source
	for _, s := range all {
		l.db.Protect(s.Places()...)
		if s.IsExport() {
			exports = append(exports, s)
		} else {
			sources = append(sources, s)
		}
	}
	// An archive comes after the folder that it was unpacked to, which then gives the report its name.
	slices.SortStableFunc(sources, func(a, b *loaders.Source) int { return a.ArchiveDepth() - b.ArchiveDepth() })
	// While a new database is being made, the parsers can already work.
	early := l.db.IsUnmade()
	l.known = knownReports{catalog.New()}
	if !early {
		if err := l.open(ctx, sources); err != nil {
			return err
		}
	}
	parsers := l.startParsing(ctx, sources)
	defer parsers.stop()
	if early {
		if err := l.open(ctx, sources); err != nil {
			return err
		}
	}
	if err := l.store(ctx, parsers, len(sources)); err != nil {
		return err
	}
	for _, s := range exports {
		err := l.importExport(ctx, s)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			l.fail(s, fmt.Errorf("%s: %w", s.Place(), err))
		}
	}
	return nil
}

// open learns what the database holds, and readies the tables to write to.
func (l *load) open(ctx context.Context, sources []*loaders.Source) (err error) {
	if l.known.Catalog, err = catalog.Read(ctx, l.db); err != nil {
		return err
	}
	l.givenNames = l.known.givenNames(sources)
	l.target = l.db.Target(l.options.Temporary)
	l.hasOwnRowRules = sync.OnceValues(func() (bool, error) { return l.db.HasOwnRowRules(ctx, l.target) })
	if l.target == store.Local {
		return l.db.CreateLocal(ctx)
	}
	return l.markOwnValues(ctx)
}

// markOwnValues notes which stored reports hold values of the user's, which a refresh would lose.
func (l *load) markOwnValues(ctx context.Context) error {
	if len(l.known.Names) == 0 || l.options.Replace {
		return nil
	}
	names, err := l.db.ReportsWithOwnValues(ctx)
	for _, name := range names {
		if e := l.known.ByName[name]; e != nil {
			e.HasOwnValues = true
		}
	}
	return err
}

func (l *load) answer(s *loaders.Source) {
	for _, i := range s.Args {
		l.answered[i] = true
	}
}

func (l *load) fail(s *loaders.Source, err error) {
	if _, aborted := errors.AsType[*loaders.AbortedError](err); aborted {
		l.db.Notify(err.Error())
	} else if s.Given() || !errors.Is(err, loaders.ErrNoReport) {
		l.answer(s)
		l.failures = append(l.failures, err)
	}
}
