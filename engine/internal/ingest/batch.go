package ingest

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/perfql/perfql/engine/internal/bulk"
	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// A transaction holds whole reports, and ends after this many rows or this long.
// Large ones go straight to the file and not through the log; the limits bound
// memory, and what a kill can undo. Each commit compresses the last row groups of all tables again.
const (
	batchRows = 4_000_000
	batchTime = 15 * time.Second
)

// rowsAtOnce is how many rows are appended between two looks for a cancellation.
const rowsAtOnce = 16 << 10

// batch is the reports of one transaction.
type batch struct {
	*load
	writers   map[*schema.Table]*bulk.Writer
	rows      int
	relocated map[string]bool // The reports whose files have moved or were touched.
	replaced  []string        // The reports whose old rows are yet to be deleted.
	added     Summary         // It counts once the transaction is committed.
}

// store writes the parsed reports, in order.
func (l *load) store(ctx context.Context, parsers *pipeline, total int) error {
	useAllCores := func() {}
	// The parsers are done with a few reports before DuckDB has much to do.
	if total > 4*runtime.GOMAXPROCS(0) {
		restore, err := l.db.ShareCores(ctx)
		if err != nil {
			return err
		}
		useAllCores = sync.OnceFunc(restore)
		defer useAllCores()
	}
	dropCache := l.db.CacheDropper(ctx)
	for l.done < total {
		b := batch{load: l, writers: map[*schema.Table]*bulk.Writer{}, relocated: map[string]bool{}}
		err := l.db.Transact(ctx, func() error {
			defer b.close()
			if err := b.fill(ctx, parsers, total); err != nil {
				return err
			}
			if l.done == total {
				useAllCores()
			}
			return b.finish(ctx)
		})
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("cannot store the reports: %w", err)
		}
		if err != nil {
			return err
		}
		l.summary.merge(b.added)
		if l.done < total && l.target == store.Stored {
			if err := dropCache(); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill adds reports until all are done or the batch is full.
func (b *batch) fill(ctx context.Context, parsers *pipeline, total int) error {
	start := time.Now()
	for b.done < total && b.rows < batchRows && time.Since(start) < batchTime {
		result, ok := parsers.next()
		if !ok || ctx.Err() != nil {
			return ctx.Err()
		}
		if err := b.add(ctx, result); err != nil {
			return err
		}
		b.done++
		if b.options.Progress != nil {
			b.options.Progress(b.done, total)
		}
	}
	return nil
}

// add decides what becomes of a report, and appends its rows.
func (b *batch) add(ctx context.Context, p parsed) error {
	s := p.source
	if p.err != nil {
		b.fail(s, p.err)
		return nil //nolint:nilerr // The other reports still load.
	}
	b.answer(s)
	if p.untouched != nil {
		b.record(p.untouched, Unchanged, s)
		return nil
	}
	d := b.decide(p)
	if d.outcome == Unchanged {
		if d.entry != d.old {
			b.known.Add(d.entry)
			b.relocated[d.entry.Name] = true
		}
		b.record(d.entry, Unchanged, s)
		return nil
	}
	report := p.report
	if d.old != nil {
		var err error
		if report, err = b.makeWay(ctx, d, p); err != nil {
			return err
		}
	}
	b.known.Add(d.entry)
	b.written[d.entry.Name] = true
	b.record(d.entry, d.outcome, s)
	label(report, d.entry)
	b.added.count(report)
	return b.write(ctx, report)
}

// makeWay has a stored report deleted, and returns the one that replaces it, with what that inherits.
// Deleting searches every table, so it is done for the whole batch at once, unless the old rows may be in the way.
func (b *batch) makeWay(ctx context.Context, d decision, p parsed) (*schema.Report, error) {
	report, err := b.inherit(ctx, d, p)
	if err != nil {
		return nil, err
	}
	mustGoFirst, err := b.hasOwnRowRules()
	if err != nil {
		return nil, err
	}
	if mustGoFirst {
		return report, b.db.Delete(ctx, b.target, []string{d.old.Name})
	}
	b.replaced = append(b.replaced, d.old.Name)
	return report, nil
}

func (b *batch) record(e *catalog.Entry, outcome Outcome, s *loaders.Source) {
	b.added.Reports = append(b.added.Reports, b.loaded(e, outcome, s))
}

// label puts into a report's rows what the load has decided of it.
func label(report *schema.Report, e *catalog.Entry) {
	info := &report.Info
	info.Name = e.Name
	info.Family = e.Family
	info.Version = schema.Of(int64(e.Version))
	info.FamilyID = e.FamilyID
	info.Path = e.Place
	info.FileStamp = e.Stamp
	info.LoadedAt = e.LoadedAt
	info.Tags = loaders.Options{Tags: e.Tags}.StoredTags()
	info.GivenApp = secret.Text(e.GivenApp)
	for _, run := range report.Runs {
		run.App = cmp.Or(info.GivenApp, run.App, e.Family)
		run.SetupKey = loaders.SetupKey(run.App, run.Command, run.Dataset, run.CPU)
	}
}

// write appends a report's rows.
func (b *batch) write(ctx context.Context, report *schema.Report) error {
	name := report.Info.Name
	for _, table := range schema.Tables {
		if err := b.append(ctx, table, [3]string{report.Runs[0].App, name, ""}, table.Rows(report, nil)); err != nil {
			return err
		}
		for _, run := range report.Runs {
			if err := b.append(ctx, table, [3]string{run.App, name, run.Label}, table.Rows(report, run)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) append(ctx context.Context, table *schema.Table, key [3]string, rows reflect.Value) error {
	if rows.Len() == 0 {
		return nil
	}
	if b.writers[table] == nil {
		w, err := b.db.NewWriter(b.target, table)
		if err != nil {
			return err
		}
		b.writers[table] = w
	}
	b.rows += rows.Len()
	for first := 0; first < rows.Len() && ctx.Err() == nil; first += rowsAtOnce {
		if err := b.writers[table].Append(key, rows.Slice(first, min(first+rowsAtOnce, rows.Len()))); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// finish puts all that the batch holds into the tables.
func (b *batch) finish(ctx context.Context) error {
	if err := b.db.DeleteCommitted(ctx, b.target, b.replaced); err != nil {
		return err
	}
	if err := b.flush(); err != nil {
		return err
	}
	var entries []store.Location
	for name := range b.relocated {
		e := b.known.ByName[name]
		entries = append(entries, store.Location{Name: e.Name, Place: e.Place, Stamp: e.Stamp})
	}
	return b.db.Relocate(ctx, b.target, entries)
}

func (b *batch) flush() error {
	for _, w := range b.writers {
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) close() {
	for _, w := range b.writers {
		w.Close()
	}
}
