package script

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// The values of queries.VersionsParam that name no version.
const (
	latestVersions = "latest"
	allVersions    = "all"
)

// versionsAskedFor returns the value of a script's parameter versions.
func versionsAskedFor(script Script) string {
	value, isGiven := script.given(queries.VersionsParam)
	// A query that sees all versions has no such parameter, and the macros that it calls see the latest.
	if !isGiven || script.Query.Versions == queries.AllVersions {
		return latestVersions
	}
	return strings.Trim(value, "'")
}

// seeNamedVersions asks the statement, and the macros that it calls, for the versions that the filter report names.
func (r *Result) seeNamedVersions() {
	i := r.args.index(queries.VersionsParam)
	if i >= 0 && r.Query.Versions != queries.AllVersions {
		r.args[i].Value = r.filters.versions
	}
	r.source = withVersions(r.source, r.filters.versions)
}

// withVersions gives a value of versions to each call of a macro that has none.
func withVersions(statement, versions string) string {
	for _, call := range slices.Backward(queries.LatestCalls(statement)) {
		if call.Versions != "" {
			continue
		}
		argument := queries.VersionsParam + " := " + sqltext.Quote(versions)
		if call.HasArguments {
			argument = ", " + argument
		}
		statement = statement[:call.End] + argument + statement[call.End:]
	}
	return statement
}

// seenBy returns SQL for all runs, with a column that says whether a query sees them.
func seenBy(q *queries.Query, versions string) string {
	if q.Versions == queries.AllVersions {
		return "(SELECT runs.*, family, version, true AS seen FROM runs JOIN reports USING (report))"
	}
	return fmt.Sprintf("_seen(%s, %t)", sqltext.Quote(versions), q.Versions == queries.LatestPerWorkers)
}

// olderRemark says that a query, which the user called name, left out n reports, and how to get them.
func olderRemark(q *queries.Query, name string, n int, remedy string) string {
	what := fmt.Sprintf("%d older versions", n)
	if n == 1 {
		what = "1 older version"
	}
	if q.Versions == queries.LatestPerWorkers {
		what += " where a later one has as many workers"
	}
	return fmt.Sprintf("%s left out %s; %s gives every version", name, what, remedy)
}

// olderInMacros says how many reports each macro in a statement leaves out, of those that the filters leave.
func (s *Session) olderInMacros(ctx context.Context, statement string, f filters) (remarks []string, err error) {
	where, args := f.where(f.columns())
	told := map[string]bool{}
	for _, call := range queries.LatestCalls(statement) {
		versions := f.versions
		if call.Versions != "" {
			versions = strings.Trim(call.Versions, "'")
		}
		if versions != latestVersions || told[call.Query.Name] {
			continue
		}
		told[call.Query.Name] = true
		var older int
		count := "SELECT count(DISTINCT report) FROM " + seenBy(call.Query, versions) + " WHERE NOT seen AND " + where
		scan := func(rows *sql.Rows) error { return rows.Scan(&older) }
		if err := s.Each(ctx, scan, count, args.forDriver()...); err != nil {
			return nil, err
		}
		if older > 0 {
			name := queries.MacroName(call.Query.Name) + "()"
			remarks = append(remarks, olderRemark(call.Query, name, older, "versions := 'all'"))
		}
	}
	return remarks, nil
}

// announceOlder says what macros leave out in the statements that have no result to explain, such as COPY.
func (s *Session) announceOlder(ctx context.Context, script Script) {
	if script.Query.IsCanned() {
		return
	}
	statements, _ := sqltext.Split(script.Query.Text)
	for _, statement := range statements {
		if sqltext.IsQuery(statement.Text) {
			continue
		}
		// If the reports cannot be counted, the statement fails too, and its error has a place.
		remarks, _ := s.olderInMacros(ctx, statement.Text, filters{versions: latestVersions})
		for _, remark := range remarks {
			s.store.Notify(remark)
		}
	}
}
