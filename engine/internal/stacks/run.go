package stacks

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/script"
)

type runKey struct{ report, run string }

// storedRun is a row of runs.
type storedRun struct {
	runKey
	event, unit string
	cost        sql.NullFloat64
}

const (
	runsQuery = `SELECT report, run, coalesce(event, ''), coalesce(unit, ''), cost FROM runs ORDER BY report, run_index`

	frameColumns = `coalesce(module, ''), coalesce(function, ''), coalesce(file, '')`
	ofRun        = ` WHERE report = $1 AND run = $2`

	framesQuery = `SELECT frame, ` + frameColumns + `, coalesce(line, 0) FROM call_frames` + ofRun
	pathsQuery  = `SELECT frames, cost, coverage_pct FROM call_paths` + ofRun + ` AND len(frames) > 0 ORDER BY ALL`

	functionsQuery = `SELECT ` + frameColumns + `, coalesce(line_first, 0), cost, coverage_pct FROM functions` +
		ofRun + ` AND (cost > 0 OR coverage_pct > 0) ORDER BY ALL`
)

func readRuns(ctx context.Context, db *script.Session) ([]storedRun, error) {
	var runs []storedRun
	err := db.Each(ctx, func(rows *sql.Rows) error {
		var r storedRun
		err := rows.Scan(&r.report, &r.run, &r.event, &r.unit, &r.cost)
		runs = append(runs, r)
		return err
	}, runsQuery)
	return runs, err
}

// read returns the run's call paths or, if it has none, its functions as stacks of one frame.
func (r storedRun) read(ctx context.Context, db *script.Session) (callPaths, error) {
	paths, err := r.readPaths(ctx, db)
	if err == nil && len(paths) == 0 {
		paths, err = r.readFunctions(ctx, db)
	}
	return callPaths{event: r.event, unit: r.unit, paths: r.withRest(paths)}, err
}

func (r storedRun) readPaths(ctx context.Context, db *script.Session) ([]path, error) {
	frames := map[int64]*frame{}
	err := db.Each(ctx, func(rows *sql.Rows) error {
		var number int64
		var f frame
		err := rows.Scan(&number, &f.module, &f.function, &f.file, &f.line)
		frames[number] = masked(f)
		return err
	}, framesQuery, r.report, r.run)
	if err != nil {
		return nil, err
	}
	var paths []path
	err = db.Each(ctx, func(rows *sql.Rows) error {
		var p path
		var numbers []any // The driver gives a list in this form.
		if err := rows.Scan(&numbers, &p.cost, &p.coverage); err != nil {
			return err
		}
		p.frames = make([]*frame, len(numbers))
		for depth, item := range numbers {
			number, isNumber := item.(int64)
			p.frames[depth] = frames[number]
			if !isNumber || p.frames[depth] == nil {
				return fmt.Errorf("call_frames lacks the frame %v", item)
			}
		}
		paths = append(paths, p)
		return nil
	}, pathsQuery, r.report, r.run)
	return paths, err
}

func (r storedRun) readFunctions(ctx context.Context, db *script.Session) ([]path, error) {
	var paths []path
	err := db.Each(ctx, func(rows *sql.Rows) error {
		var p path
		var f frame
		err := rows.Scan(&f.module, &f.function, &f.file, &f.line, &p.cost, &p.coverage)
		p.frames = []*frame{masked(f)}
		paths = append(paths, p)
		return err
	}, functionsQuery, r.report, r.run)
	return paths, err
}

// masked hides the secrets that an older perfql may have stored.
func masked(f frame) *frame {
	f.module = exchange.RuleFor("call_frames", "module")("", f.module)
	return &f
}

// withRest adds a stack for the part of the run that the report does not list.
// A viewer takes its shares of the file's sum, and would otherwise show each too large.
func (r storedRun) withRest(paths []path) []path {
	const rounding = 0.005 // in points
	rest := 100.0
	for _, p := range paths {
		if !p.coverage.Valid {
			return paths
		}
		rest -= p.coverage.Float64
	}
	if len(paths) == 0 || rest < rounding {
		return paths
	}
	return append(paths, path{
		frames:   []*frame{{function: "[not listed]"}},
		cost:     sql.NullFloat64{Float64: rest / 100 * r.cost.Float64, Valid: r.cost.Valid},
		coverage: sql.NullFloat64{Float64: rest, Valid: true},
	})
}
