package script

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// filters narrow a result from outside.
type filters struct {
	values map[string][]string // by column
	top    int                 // -1 for all
	// versions is what a query that sees the latest versions is asked for: latest, all, or one such as n@1.
	versions string
	// named is set if the filter report names versions, and so has chosen the value of versions.
	named bool
}

// chooseReports sets the filter report. A version that it names is seen, however old it is.
func (db *Session) chooseReports(ctx context.Context, f *filters, pattern string) error {
	c, err := catalog.Read(ctx, db.store)
	if err != nil {
		return err
	}
	chosen, err := c.Matching(pattern)
	if err != nil {
		return err
	}
	for _, e := range chosen.Reports {
		f.values["report"] = append(f.values["report"], e.Name)
	}
	if !chosen.Exact || f.versions != latestVersions {
		return nil
	}
	f.named = true
	f.versions = allVersions
	if len(chosen.Reports) == 1 {
		f.versions = catalog.Numbered(chosen.Reports[0])
	}
	return nil
}

// filterValues checks that there is such an app or run.
func (db *Session) filterValues(ctx context.Context, column, value string) ([]string, error) {
	known, err := db.Strings(ctx, "SELECT DISTINCT "+column+" FROM runs ORDER BY 1")
	if err == nil && !slices.Contains(known, value) {
		err = fmt.Errorf("no %s %q%s", column, value, cmp.Or(suggest.Near(value, known), "; there are "+cmp.Or(suggest.List(known), "none")))
	}
	return []string{value}, err
}

// where returns the conditions on those of the filters' columns that has accepts, with their arguments.
func (f filters) where(has func(column string) bool) (clause string, args []any) {
	clause = "true"
	for _, column := range slices.Sorted(maps.Keys(f.values)) {
		if !has(column) {
			continue
		}
		var marks []string
		for i, value := range f.values[column] {
			name := fmt.Sprint("perfql_", column, i)
			marks, args = append(marks, "$"+name), append(args, sql.Named(name, value))
		}
		clause += fmt.Sprintf(" AND %s IN (%s)", column, strings.Join(marks, ", "))
	}
	return clause, args
}

// filter applies report, app, run and top. A result without such a column is
// left alone, unless it is the script's last.
func (r *Result) filter(ctx context.Context, last bool) error {
	if len(r.filters.values) == 0 && r.filters.top < 0 {
		return nil
	}
	if r.filters.named {
		r.seeNamedVersions()
	}
	has := func(string) bool { return true }
	if _, byRun := r.filters.values["run"]; !r.Query.IsCanned() || byRun {
		columns, err := r.Columns(ctx)
		if err != nil {
			return err
		}
		has = func(name string) bool {
			return slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name })
		}
	}
	for column := range r.filters.values {
		if last && !has(column) {
			return &ParamError{fmt.Sprintf("the result has no column %s to filter by", column)}
		}
	}
	where, args := r.filters.where(has)
	r.source, r.args, r.wrapped = r.narrowTables()+"FROM (\n"+r.source+"\n) WHERE "+where, append(r.args, args...), r.wrapped+1
	if r.filters.top >= 0 {
		r.source += fmt.Sprint(" LIMIT ", r.filters.top)
	}
	return nil
}

// narrowTables returns a WITH clause that hides the other reports from a query
// which treats each on its own. DuckDB pushes no filter into a shared subquery.
func (r *Result) narrowTables() string {
	if !r.Query.PerReport || r.filters.values["report"] == nil {
		return ""
	}
	where, _ := r.filters.where(func(column string) bool { return column == "report" })
	var tables []string
	for _, t := range schema.Tables {
		tables = append(tables, fmt.Sprintf("%s AS NOT MATERIALIZED (FROM %[1]s WHERE %s)", t.Name, where))
	}
	return "WITH " + strings.Join(tables, ", ") + " "
}

// readFilters takes the filters from the values that are no parameters of the query itself.
func (db *Session) readFilters(ctx context.Context, script Script, given Params) (filters, error) {
	f := filters{values: map[string][]string{}, top: -1, versions: versionsAskedFor(script)}
	for _, p := range queries.Filters {
		value, ok := given[p.Name]
		if _, explicit := script.Params[p.Name]; !ok || !explicit && script.Query.Name == "" {
			continue // defaults filter named queries, and not plain SQL
		}
		switch p.Name {
		case "top":
			var err error
			if f.top, err = strconv.Atoi(value); err != nil || f.top < 0 {
				return f, &ParamError{fmt.Sprintf("the parameter top must be a whole number, not %q", value)}
			}
		case "report":
			if err := db.chooseReports(ctx, &f, value); err != nil {
				return f, err
			}
		default:
			var err error
			if f.values[p.Name], err = db.filterValues(ctx, p.Name, value); err != nil {
				return f, err
			}
		}
	}
	db.announceOlder(ctx, script)
	return f, nil
}
