package ingest

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/perfql/perfql/engine/internal/bulk"
	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// A transaction holds whole reports, and ends after this many rows or this long.
// Large ones go straight to the file and not through the log; the limits bound
// memory, and what a kill can undo.
const (
	batchRows = 1_000_000
	batchTime = 5 * time.Second
)

// batch is the reports of one transaction.
type batch struct {
	*load
	writers   map[*schema.Table]*bulk.Writer
	rows      int
	relocated map[string]bool // The reports whose files have moved or were touched.
	added     Summary         // It counts once the transaction is committed.
}

// store writes the parsed reports, in order.
func (l *load) store(ctx context.Context, parsers *pipeline, total int) error {
	useAllCores := func() {}
	if total > runtime.GOMAXPROCS(0) {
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

func (s *Summary) merge(other Summary) {
	s.Reports = append(s.Reports, other.Reports...)
	s.Runs += other.Runs
	s.Functions += other.Functions
	s.Loops += other.Loops
	s.Regions += other.Regions
	s.Notices += other.Notices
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
	line := b.known.lineageOf(s, b.givenNames[s])
	same := b.known.sameReport(s, line, p.report.Info.ContentHash)
	switch {
	case same != nil && (!b.options.Replace || b.written[same.Name]):
		b.keep(same, p)
		return nil
	case same != nil:
		return b.replace(ctx, same, p)
	case b.options.Replace && line.replaced != nil && !b.written[line.replaced.Name]:
		return b.replace(ctx, line.replaced, p)
	case len(b.known.ByFamily[line.family]) > 0:
		return b.write(b.known.NextVersion(line.family), time.Now(), Versioned, p)
	case line.family != "":
		return b.write(line.family, time.Now(), Added, p)
	}
	return b.write(b.known.FreeName(s.Names), time.Now(), Added, p)
}

// keep leaves a stored report's rows as they are. It notes where its files are now
// and their times, so that the next load need not read them.
func (b *batch) keep(e *catalog.Entry, p parsed) {
	b.record(e, Unchanged, p.source)
	info := p.report.Info
	touched := e.Place == info.Path && e.Stamp != info.FileStamp
	moved := e.Place != info.Path && !p.source.IsStream() && b.known.IsGone(e.Place)
	if touched || moved {
		now := *e
		now.Place = info.Path
		now.Stamp = info.FileStamp
		b.known.Add(&now)
		b.relocated[e.Name] = true
	}
}

// replace stores a report in the place of old. Only new content for the latest version gets a new
// time of loading: exports order their versions by that time.
func (b *batch) replace(ctx context.Context, old *catalog.Entry, p parsed) (err error) {
	if err := b.flush(); err != nil {
		return err
	}
	if p.report, err = b.inherit(ctx, old, p); err != nil {
		return err
	}
	if err := b.db.Delete(ctx, b.target, []string{old.Name}); err != nil {
		return err
	}
	info := &p.report.Info
	loadedAt := old.LoadedAt
	if old.Hash != info.ContentHash && old == catalog.Last(b.known.ByFamily[old.Family]) {
		loadedAt = time.Now()
	}
	if old.Place != info.Path && slices.Contains(b.known.UnpackedAlike(info.Path), old) && !b.known.IsGone(old.Place) {
		info.Path, info.FileStamp = old.Place, "" // An archive does not take over its folder's history.
	}
	return b.write(old.Name, loadedAt, Replaced, p)
}

func (b *batch) record(e *catalog.Entry, outcome Outcome, s *loaders.Source) {
	b.added.Reports = append(b.added.Reports, b.known.loaded(e, outcome, s))
}

// write appends a report's rows under a name.
func (b *batch) write(name string, loadedAt time.Time, outcome Outcome, p parsed) error {
	report, info := p.report, &p.report.Info
	info.Name = name
	info.LoadedAt = loadedAt.UTC().Truncate(time.Microsecond)
	e := &catalog.Entry{Name: name, Place: info.Path, Hash: info.ContentHash, Stamp: info.FileStamp, LoadedAt: info.LoadedAt}
	e.Family, e.Version = catalog.SplitVersion(name)
	info.Family, info.Version = e.Family, schema.Of(int64(e.Version))
	b.known.Add(e)
	b.written[name] = true
	b.record(e, outcome, p.source)

	b.added.Notices += len(report.Notices)
	for _, run := range report.Runs {
		run.App = cmp.Or(run.App, e.Family)
		run.SetupKey = loaders.SetupKey(run.App, run.Command, run.Dataset, run.CPU)
		b.added.merge(Summary{
			Runs: 1, Functions: len(run.Functions), Loops: len(run.Loops), Regions: len(run.Regions), Notices: len(run.Notices),
		})
	}
	for _, table := range schema.Tables {
		if err := b.append(table, [3]string{report.Runs[0].App, name, ""}, table.Rows(report, nil)); err != nil {
			return err
		}
		for _, run := range report.Runs {
			if err := b.append(table, [3]string{run.App, name, run.Label}, table.Rows(report, run)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) append(table *schema.Table, key [3]string, rows reflect.Value) error {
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
	return b.writers[table].Append(key, rows)
}

// finish puts all that the batch holds into the tables.
func (b *batch) finish(ctx context.Context) error {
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
