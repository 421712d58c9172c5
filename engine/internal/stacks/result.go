package stacks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
)

// WriteResult writes the rows of a statement, which must have stacks and their costs, and be of one run.
func WriteResult(ctx context.Context, r *script.Result, w io.Writer, format script.Format) error {
	columns, err := r.Columns(ctx)
	if err != nil {
		return err
	}
	query, err := selectStacks(columns, format)
	if err != nil {
		return err
	}
	if err := r.Keep(ctx); err != nil {
		return err
	}
	db := r.Session()
	var found callPaths
	var run runKey
	frames := map[string]*frame{}
	scan := func(rows *sql.Rows) error {
		var p path
		var key runKey
		var names []any // The driver gives a list in this form.
		if err := rows.Scan(&names, &p.cost, &p.coverage, &key.report, &key.run); err != nil {
			return err
		}
		if len(found.paths) > 0 && key != run {
			return errors.New("the rows are of several runs, which a viewer would add together; " +
				"choose one with WHERE report = '...' AND run = '...', or use export for a file of each")
		}
		run = key
		p.frames = make([]*frame, len(names))
		for depth, item := range names {
			name, _ := item.(string)
			if frames[name] == nil {
				frames[name] = &frame{function: name}
			}
			p.frames[depth] = frames[name]
		}
		found.paths = append(found.paths, p)
		return nil
	}
	if err := db.Each(ctx, scan, query); err != nil {
		return err
	}
	if len(found.paths) > 0 {
		if err := found.takeUnit(ctx, db, run); err != nil {
			return err
		}
	}
	return found.write(w, format)
}

// selectStacks returns a query of the kept result's stack, cost, coverage_pct, report and run.
func selectStacks(columns []script.Column, format script.Format) (string, error) {
	byName := map[string]script.Column{}
	for _, c := range columns {
		byName[strings.ToLower(c.Name)] = c
	}
	hasFigure := byName["cost"].IsNumber() || byName["coverage_pct"].IsNumber()
	if !strings.HasSuffix(byName["stack"].Type, "[]") || !hasFigure {
		return "", fmt.Errorf(
			"%s needs the columns stack (a list of names) and cost or coverage_pct, as FROM call_paths gives", format)
	}
	selected := []string{"CASE WHEN len(stack) > 0 THEN [coalesce(name::VARCHAR, '') FOR name IN stack] ELSE [''] END"}
	for _, name := range []string{"cost", "coverage_pct"} {
		if !byName[name].IsNumber() {
			name = "NULL"
		}
		selected = append(selected, name+"::DOUBLE")
	}
	for _, name := range []string{"report", "run"} {
		if byName[name].Name == "" {
			name = "NULL"
		}
		selected = append(selected, "coalesce("+name+"::VARCHAR, '')")
	}
	return "SELECT " + strings.Join(selected, ", ") + " FROM _", nil
}

// takeUnit finds the event and unit of the one run that the rows can be from. Either part of the key may be empty.
func (c *callPaths) takeUnit(ctx context.Context, db *script.Session, key runKey) error {
	const query = `SELECT count(*), coalesce(min(event), ''), coalesce(min(unit), '')
		FROM runs WHERE $1 IN ('', report) AND $2 IN ('', run)`
	var runs int
	scan := func(rows *sql.Rows) error { return rows.Scan(&runs, &c.event, &c.unit) }
	if err := db.Each(ctx, scan, query, key.report, key.run); err != nil {
		return err
	}
	if runs > 1 {
		return fmt.Errorf("the rows may be of any of %d runs, which a viewer would add together; "+
			"select the columns report and run too", runs)
	}
	return nil
}
