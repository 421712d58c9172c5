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
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// filters narrow a result from outside.
type filters struct {
	// values has, for each column that is filtered, the values to let through.
	values map[string][]string
	// function is the full or short name of the function to let through, or "" for all.
	function string
	// top is how many rows to let through, or allRows.
	top int
	// versions is what a query that sees the latest versions is asked for: latest, all, or one such as n@1.
	versions string
	// namesVersions is set if the filter report names versions, and so has chosen the value of versions.
	namesVersions bool
}

const allRows = -1

// filterValue returns the value that a script has for a filter.
func (s Script) filterValue(name string) (string, bool) {
	isOwn := slices.ContainsFunc(s.Query.Params, func(p queries.Param) bool { return p.Name == name })
	switch {
	case isOwn:
		return "", false
	case s.Query.Name == "":
		// Defaults filter named queries, and not plain SQL.
		return s.Params.lookup(name)
	}
	return s.given(name)
}

// readFilters checks the filters that a script was given against the reports.
func (s *Session) readFilters(ctx context.Context, script Script) (filters, error) {
	f := filters{values: map[string][]string{}, top: allRows, versions: versionsAskedFor(script)}
	for _, p := range queries.Filters {
		value, ok := script.filterValue(p.Name)
		if !ok {
			continue
		}
		var err error
		switch p.Name {
		case "top":
			err = f.setTop(value)
		case "report":
			err = f.setReports(ctx, s.store, value)
		case "function":
			err = f.setFunction(ctx, s, value)
		default:
			err = f.setColumn(ctx, s, p.Name, value)
		}
		if err != nil {
			return filters{}, err
		}
	}
	return f, nil
}

func (f *filters) setTop(value string) error {
	top, err := strconv.Atoi(value)
	if err != nil || top < 0 {
		return paramErrorf("the parameter top must be a whole number, not %q", value)
	}
	f.top = top
	return nil
}

// setReports sets the filter report. A version that it names is seen, however old it is.
func (f *filters) setReports(ctx context.Context, db *store.DB, pattern string) error {
	known, err := catalog.Read(ctx, db)
	if err != nil {
		return err
	}
	chosen, err := known.Matching(pattern)
	if err != nil {
		return err
	}
	for _, entry := range chosen.Reports {
		f.values["report"] = append(f.values["report"], entry.Name)
	}
	if !chosen.Exact || f.versions != latestVersions {
		return nil
	}
	f.namesVersions = true
	f.versions = allVersions
	if len(chosen.Reports) == 1 {
		f.versions = catalog.Numbered(chosen.Reports[0])
	}
	return nil
}

// setColumn sets the filter app or run, if some run has that value.
func (f *filters) setColumn(ctx context.Context, s *Session, column, value string) error {
	known, err := s.store.Strings(ctx, "SELECT DISTINCT "+column+" FROM runs ORDER BY 1")
	if err != nil {
		return err
	}
	if slices.Contains(known, value) {
		f.values[column] = []string{value}
		return nil
	}
	hint := suggest.Near(value, known)
	if hint == "" {
		hint = "; there are " + cmp.Or(suggest.List(known), "none")
	}
	return fmt.Errorf("no %s %q%s", column, value, hint)
}

// columns returns the columns that are filtered.
func (f filters) columns() []string { return slices.Sorted(maps.Keys(f.values)) }

// where returns the conditions on some of the filtered columns, with their arguments.
func (f filters) where(columns []string) (string, arguments) {
	clause := "true"
	var args arguments
	for _, column := range columns {
		var placeholders []string
		for i, value := range f.values[column] {
			name := fmt.Sprint("perfql_", column, i)
			placeholders = append(placeholders, "$"+name)
			args = append(args, sql.Named(name, value))
		}
		clause += fmt.Sprintf(" AND %s IN (%s)", column, strings.Join(placeholders, ", "))
	}
	return clause, args
}

// applyFilters wraps report, app, run, function and top around the result.
func (r *Result) applyFilters(ctx context.Context, isLast bool) error {
	if len(r.filters.values) == 0 && r.filters.function == "" && r.filters.top == allRows {
		return nil
	}
	if r.filters.namesVersions {
		r.seeNamedVersions()
	}
	columns, err := r.filteredColumns(ctx, isLast)
	if err != nil {
		return err
	}
	ofFunction, functionArgs, err := r.functionCondition(ctx, isLast)
	if err != nil {
		return err
	}
	where, args := r.filters.where(columns)
	after := " WHERE " + where + ofFunction
	if r.filters.top != allRows {
		after += fmt.Sprint(" LIMIT ", r.filters.top)
	}
	r.wrap(r.narrowTables()+"FROM ", after)
	r.args = slices.Concat(r.args, args, functionArgs)
	return nil
}

// filteredColumns returns those of the filters' columns that the result has. The script's last result must have all.
func (r *Result) filteredColumns(ctx context.Context, isLast bool) ([]string, error) {
	wanted := r.filters.columns()
	if r.Query.IsCanned() && !slices.Contains(wanted, "run") {
		// Every canned query has app and report, which saves describing it.
		return wanted, nil
	}
	columns, err := r.Columns(ctx)
	if err != nil {
		return nil, err
	}
	var present []string
	for _, name := range wanted {
		if slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name }) {
			present = append(present, name)
		} else if isLast {
			return nil, paramErrorf("the result has no column %s to filter by", name)
		}
	}
	return present, nil
}

// narrowTables returns a WITH clause that hides the other reports from a query
// which treats each on its own. DuckDB pushes no filter into a shared subquery.
func (r *Result) narrowTables() string {
	if !r.Query.PerReport || r.filters.values["report"] == nil {
		return ""
	}
	where, _ := r.filters.where([]string{"report"})
	var tables []string
	for _, t := range schema.Tables {
		tables = append(tables, fmt.Sprintf("%s AS NOT MATERIALIZED (FROM %[1]s WHERE %s)", t.Name, where))
	}
	return "WITH " + strings.Join(tables, ", ") + " "
}
