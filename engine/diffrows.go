package engine

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/engine/internal/match"
	"github.com/perfql/perfql/engine/internal/stats"
)

// alpha is the level of significance.
const alpha = 0.05

// samplePeriod is lprof's default time between samples, in seconds.
const samplePeriod = 0.005

// itemsQuery gives each thing in a report twice over: by its slowest thread, and
// by its share of the samples, which is compared if a side lacks the former.
const itemsQuery = `
	SELECT 'category', run, '', category, '', '', 0, 0, false, slowest, coverage_pct / 100 * coalesce(profiled_s, wall_s)
	FROM (FROM categories WHERE report = $1 AND coverage_pct > 0)
	JOIN (FROM runs WHERE report = $1) USING (run)
	LEFT JOIN (SELECT run, category, max(time_s) AS slowest FROM thread_categories WHERE report = $1 GROUP BY ALL) USING (run, category)
	UNION ALL
	SELECT 'module', run, coalesce(module, ''), '', '', '', 0, 0, false, coalesce(slowest, total_slowest), total
	FROM (SELECT run, module, _sum(max_thread_s) AS total_slowest, _sum(time_s) AS total FROM functions WHERE report = $1 GROUP BY ALL)
	LEFT JOIN (
		SELECT run, module, max(time_s) AS slowest
		FROM (SELECT run, module, host, process, thread, _sum(time_s) AS time_s FROM thread_functions WHERE report = $1 GROUP BY ALL) GROUP BY ALL
	) USING (run, module)
	UNION ALL
	SELECT 'function', run, coalesce(module, ''), coalesce(function, ''), '', '', 0, 0, false, max_thread_s, coalesce(time_s, avg_thread_s)
	FROM functions WHERE report = $1 AND active_threads IS DISTINCT FROM 0
	UNION ALL
	SELECT 'loop', run, coalesce(module, ''), coalesce(function, ''), coalesce(loop_id::VARCHAR, ''), coalesce(file, ''), coalesce(line_first, 0),
	       coalesce(line_last, 0), coalesce(level IN ('Outermost', 'InBetween'), false), max_thread_s, coalesce(time_s, avg_thread_s)
	FROM loops WHERE report = $1 AND active_threads IS DISTINCT FROM 0
	UNION ALL
	SELECT 'region', run, coalesce(module, ''), coalesce(function, ''), coalesce(address, origin_line::VARCHAR), coalesce(file, ''),
	       coalesce(line, 0), coalesce(line, 0), false, time_s, time_s
	FROM regions WHERE report = $1
	ORDER BY 1, 3, 4, 5, 2, 6, 7, 8, 9, 10, 11`

// measured is an item with both its times.
type measured struct {
	match.Item
	slowest, share sql.NullFloat64
}

// profile is a report's items by run and kind.
type profile map[[2]string][]measured

func (db *DB) profile(ctx context.Context, report string) (profile, error) {
	p := profile{}
	err := db.session.Each(ctx, func(rows *sql.Rows) error {
		var kind, run string
		var m measured
		err := rows.Scan(&kind, &run, &m.Module, &m.Name, &m.ID, &m.File, &m.First, &m.Last, &m.Outer, &m.slowest, &m.share)
		if m.slowest.Valid || m.share.Valid {
			p[[2]string{run, kind}] = append(p[[2]string{run, kind}], m)
		}
		return err
	}, itemsQuery, report)
	return p, err
}

// hasSlowest reports whether a configuration's items have their slowest thread's time.
func (p profile) hasSlowest(c *config, kind string) bool {
	items := p[[2]string{c.runs[0], kind}]
	return len(items) == 0 || slices.ContainsFunc(items, func(m measured) bool { return m.slowest.Valid })
}

func (p profile) side(c *config, kind string, bySlowest bool) match.Side {
	side := match.Side{Repeats: len(c.runs)}
	for i, run := range c.runs {
		for _, m := range p[[2]string{run, kind}] {
			if m.Repeat, m.Seconds = i, m.share.Float64; m.slowest.Valid && (bySlowest || !m.share.Valid) {
				m.Seconds = m.slowest.Float64
			}
			side.Items = append(side.Items, m.Item)
		}
	}
	return side
}

var matchers = map[string]func(old, next match.Side) []match.Pair{
	"category": match.Categories, "module": match.Modules, "function": match.Functions, "loop": match.Loops, "region": match.Regions,
}

func (c *Comparison) compare(ctx context.Context, pairs []configPair) error {
	old, err := c.db.profile(ctx, c.Old)
	if err != nil {
		return err
	}
	next, err := c.db.profile(ctx, c.New)
	if err != nil {
		return err
	}
	tests := &stats.RankTest{}
	for _, p := range pairs {
		run := runChange(p, len(pairs) > 1, tests)
		if c.Changes = append(c.Changes, run); p[0] == nil || p[1] == nil {
			continue
		}
		for _, kind := range kinds[1:] {
			bySlowest := old.hasSlowest(p[0], kind) && next.hasSlowest(p[1], kind)
			a, b := old.side(p[0], kind, bySlowest), next.side(p[1], kind, bySlowest)
			switch {
			case len(a.Items) == 0 && len(b.Items) > 0:
				c.note(fmt.Sprintf("only the new report has %s rows, so they count as added", kind))
			case len(a.Items) > 0 && len(b.Items) == 0:
				c.note(fmt.Sprintf("only the old report has %s rows, so they count as removed", kind))
			case !bySlowest:
				c.note(fmt.Sprintf("%s rows compare time_s, which hides serial code: a side lacks the slowest thread's time", kind))
			}
			for _, pair := range matchers[kind](a, b) {
				change := judge(kind, pair, run.Old.Float64, tests)
				change.Runs = run.Runs
				c.Changes = append(c.Changes, change)
			}
		}
	}
	return ctx.Err()
}

func runChange(p configPair, several bool, tests *stats.RankTest) Change {
	var names [2]string
	var walls [2][]float64
	for i, c := range p {
		if c == nil {
			continue
		}
		if names[i], walls[i] = c.report, c.walls; several || p[0] != nil && p[1] != nil && p[0].report == p[1].report {
			names[i] = c.label()
		}
	}
	name := cmp.Or(names[0], names[1])
	if names[1] != "" && names[1] != name {
		name += " -> " + names[1]
	}
	change := judge("run", match.Pair{Name: name, Old: walls[0], New: walls[1]}, 0, tests)
	if change.Runs = name; p[0] != nil && p[1] != nil && (walls[0] == nil || walls[1] == nil) {
		change.Status = "unknown"
	}
	return change
}

func median(values []float64) sql.NullFloat64 {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	if n == 0 {
		return sql.NullFloat64{}
	}
	return sql.NullFloat64{Float64: (sorted[(n-1)/2] + sorted[n/2]) / 2, Valid: true}
}

// judge gives a pair its medians, p-value and status. wall is the old run's wall time.
func judge(kind string, p match.Pair, wall float64, tests *stats.RankTest) Change {
	c := Change{Kind: kind, Name: p.Name, Old: median(p.Old), New: median(p.New)}
	if c.Status = "added"; p.New == nil {
		c.Status = "removed"
	}
	if p.Old == nil || p.New == nil {
		return c
	}
	c.P = pValue(tests, p.Old, p.New)
	// Without repeats, a change must exceed two standard errors of counting
	// samples, and the 2% by which runs commonly vary.
	size, floor := math.Abs(c.Delta()), max(0.02*c.Old.Float64, wall/1000)
	if kind != "run" && kind != "region" && !c.P.Valid {
		floor = max(floor, 2*math.Sqrt(samplePeriod*(c.Old.Float64/float64(len(p.Old))+c.New.Float64/float64(len(p.New)))))
	}
	switch {
	case size <= 1e-9*c.Old.Float64:
		c.Status, c.New = "same", c.Old
	case c.P.Valid && c.P.Float64 >= alpha, !c.P.Valid && size <= floor:
		c.Status = "noise"
	case size <= floor && kind != "run":
		c.Status = "minor"
	case c.Delta() > 0:
		c.Status = "slower"
	default:
		c.Status = "faster"
	}
	return c
}

// pValue returns the rank test's p-value, or NULL if no outcome could be significant.
func pValue(test *stats.RankTest, old, next []float64) sql.NullFloat64 {
	if stats.LeastP(len(old), len(next)) >= alpha || min(len(old), len(next)) < 2 {
		return sql.NullFloat64{}
	}
	return sql.NullFloat64{Float64: test.P(old, next), Valid: true}
}
