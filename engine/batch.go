package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/perfql/perfql/engine/internal/bulk"
	"github.com/perfql/perfql/internal/sqltext"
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
	writers map[*schema.Table]*bulk.Writer
	rows    int
	added   Summary // counts once it is committed
}

// store writes the parsed reports, in order.
func (l *load) store(ctx context.Context, parsers *pipeline, total int) error {
	allCores := func() {}
	if total > runtime.GOMAXPROCS(0) {
		restore, err := l.db.shareCores(ctx)
		if err != nil {
			return err
		}
		allCores = sync.OnceFunc(restore)
		defer allCores()
	}
	dropCache := l.db.cacheDropper(ctx)
	for done := 0; done < total; {
		b := batch{load: l, writers: map[*schema.Table]*bulk.Writer{}}
		err := l.db.transact(ctx, func() error {
			defer b.close()
			for start := time.Now(); done < total && b.rows < batchRows && time.Since(start) < batchTime; {
				result, ok := parsers.next()
				if !ok || ctx.Err() != nil {
					return ctx.Err()
				}
				if err := b.add(ctx, result); err != nil {
					return err
				}
				if done++; l.options.Progress != nil {
					l.options.Progress(done, total)
				}
			}
			if done == total {
				allCores()
			}
			return b.flush()
		})
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("cannot store the reports: %w", err)
		}
		if err != nil {
			return err
		}
		if l.summary.merge(b.added); done < total && l.target == stored {
			if err := dropCache(); err != nil {
				return err
			}
		}
	}
	return nil
}

// shareCores leaves half the cores to the parsers: DuckDB's threads spin while they wait for each other.
func (db *DB) shareCores(ctx context.Context) (restore func(), err error) {
	var threads int
	if err := db.conn.QueryRowContext(ctx, "SELECT current_setting('threads')").Scan(&threads); err != nil {
		return nil, err
	}
	set := func(n int) error { return db.exec(context.WithoutCancel(ctx), fmt.Sprint("SET threads = ", n)) }
	return func() { _ = set(threads) }, set(max(1, threads/2)) // it fails only if the database has
}

// cacheDropper returns a function that frees the blocks that have been written, which
// DuckDB would keep until it runs out of memory. Lowering its limit for a moment does that.
func (db *DB) cacheDropper(ctx context.Context) func() error {
	var limit string // read once: DuckDB prints it rounded down, so each reading would lower it
	return func() error {
		if limit == "" {
			if err := db.conn.QueryRowContext(ctx, "SELECT current_setting('memory_limit')").Scan(&limit); err != nil {
				return err
			}
		}
		_ = db.exec(ctx, "SET memory_limit = '32MiB'") // if it cannot get that low, it frees what it can
		return db.exec(context.WithoutCancel(ctx), "SET memory_limit = "+sqltext.Quote(limit))
	}
}

func (s *Summary) merge(other Summary) {
	s.Reports = append(s.Reports, other.Reports...)
	s.Runs += other.Runs
	s.Functions += other.Functions
	s.Loops += other.Loops
	s.Regions += other.Regions
	s.Notices += other.Notices
}

// add decides a report's name and outcome, and appends its rows.
func (b *batch) add(ctx context.Context, p parsed) error {
	s := p.source
	if p.err != nil {
		b.fail(s, p.err)
		return nil //nolint:nilerr // the other reports still load
	}
	b.answer(s)
	related := b.known.related(s.Place(), givenName(s))
	if p.same == nil && !b.options.Replace {
		if i := slices.IndexFunc(related, func(e *entry) bool { return e.hash == p.report.Info.ContentHash }); i >= 0 {
			p.same = related[i]
		}
	}
	if p.same != nil {
		b.added.Reports = append(b.added.Reports, Loaded{p.same.name, Unchanged, s.Args})
		return nil
	}
	loaded := Loaded{b.known.free(s.Names), Added, s.Args}
	if len(related) > 0 {
		latest := related[len(related)-1]
		loaded.Name, loaded.Outcome = b.known.next(latest.family), Versioned
		if b.options.Replace {
			loaded.Name, loaded.Outcome = latest.name, Replaced
			if err := b.flush(); err != nil {
				return err
			}
			if err := b.db.delete(ctx, b.target, []string{latest.name}); err != nil {
				return err
			}
		}
	}
	info := &p.report.Info
	info.Name, info.LoadedAt = loaded.Name, time.Now().UTC()
	e := newEntry(info.Name, info.Path, info.ContentHash, info.FileStamp)
	b.known.add(e)
	b.added.Reports = append(b.added.Reports, loaded)
	return b.write(p.report, e.family)
}

func (b *batch) write(report *schema.Report, defaultApp string) error {
	for _, run := range report.Runs {
		run.App = cmp.Or(run.App, defaultApp)
		b.added.merge(Summary{Runs: 1, Functions: len(run.Functions), Loops: len(run.Loops), Regions: len(run.Regions), Notices: len(run.Notices)})
	}
	b.added.Notices += len(report.Notices)
	for _, table := range schema.Tables {
		for _, run := range append([]*schema.Run{nil}, report.Runs...) {
			rows := table.Rows(report, run)
			if rows.Len() == 0 {
				continue
			}
			key := [3]string{report.Runs[0].App, report.Info.Name, ""}
			if run != nil {
				key[0], key[2] = run.App, run.Label
			}
			if b.writers[table] == nil {
				w, err := bulk.New(b.db.conn, b.target, table)
				if err != nil {
					return err
				}
				b.writers[table] = w
			}
			if err := b.writers[table].Append(key, rows); err != nil {
				return err
			}
			b.rows += rows.Len()
		}
	}
	return nil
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
