package engine

import (
	"context"
	"database/sql"
	"maps"

	"golang.org/x/sync/errgroup"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/queries"
)

// whyReader runs the queries of a diagnosis, each once for all reports.
type whyReader struct {
	db      *DB
	filters Params
}

// runKey is the columns that say which run a row is about.
type runKey struct {
	Report string `json:"report"`
	Run    string `json:"run"`
}

func (d Diagnosis) key() runKey { return runKey{Report: d.Report, Run: d.Run} }

// whyQuery is a canned query or a file of queries/why, with its rows once they are read.
type whyQuery struct {
	name   string
	params Params
	// keep chooses among its parts. All are kept if it is nil.
	keep func(part string) bool
	rows []rawRow
}

// chosen returns the script that chooses the runs to diagnose.
func (w *whyReader) chosen() script.Script {
	q, err := queries.Parse("why", "", queries.Internal("why/chosen"))
	if err != nil {
		panic(err) // The file is part of the program, and tests run it.
	}
	defaults := script.Params{}
	maps.Copy(defaults, w.filters)
	if _, isNamed := w.filters["run"]; isNamed {
		defaults["which"] = "all"
	}
	return script.Script{Query: q, Defaults: defaults}
}

// read fills in the rows of some queries, of which the slowest should come first.
// Most of their time is planning, which DuckDB does on one core, so two connections share them where that can be.
func (w *whyReader) read(ctx context.Context, all ...*whyQuery) error {
	sessions, err := w.db.session.WithTwin(ctx)
	if err != nil {
		return err
	}
	if len(sessions) > 1 {
		restore, err := w.db.store.ShareCores(ctx)
		if err != nil {
			return err
		}
		defer restore()
	}
	waiting := make(chan *whyQuery, len(all))
	for _, q := range all {
		waiting <- q
	}
	close(waiting)
	var group errgroup.Group
	for _, session := range sessions {
		group.Go(func() error {
			return session.Execute(ctx, w.chosen(), func(chosen *script.Result) error {
				defer chosen.Discard()
				return readWaiting(ctx, chosen, waiting)
			})
		})
	}
	return publicError(group.Wait())
}

// readWaiting reads queries about the chosen runs until none is waiting.
func readWaiting(ctx context.Context, chosen *script.Result, waiting <-chan *whyQuery) error {
	table, err := chosen.Table(ctx)
	if err != nil {
		return err
	}
	for q := range waiting {
		onChosen := script.Script{Query: queries.OnRuns(q.name, table, q.keep), Params: script.Params(q.params)}
		err := chosen.Session().Execute(ctx, onChosen, func(r *script.Result) error {
			rows, err := r.Rows(ctx) //nolint:rowserrcheck // Package store reads and checks them.
			if err != nil {
				return err
			}
			return store.ScanAll(rows, func(rows *sql.Rows) error {
				row, err := scanRaw(rows)
				q.rows = append(q.rows, row)
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// noteOlder tells Options.Notify of the older versions that were left out.
func (w *whyReader) noteOlder(ctx context.Context) error {
	err := w.db.session.Execute(ctx, w.chosen(), func(r *script.Result) error {
		remark, err := r.Explain(ctx)
		if remark != "" {
			w.db.store.Notify(remark)
		}
		return err
	})
	return publicError(err)
}
