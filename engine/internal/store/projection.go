package store

import (
	"fmt"
	"strings"

	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// This file is the one way from an older format to today's. A reader's views, a writer's
// migration and the import of an export all take their expressions from here.

// derivations says how a column follows from the row as an older format has it.
// A newer column that is not listed is NULL there. The functions are those of rules.go.
var derivations = map[string]string{
	"reports.tool":           "'maqao'",
	"reports.family":         "_family_of(report, path)",
	"reports.version":        "_version_of(report, path)",
	"reports.family_id":      "left(md5(concat(content_hash, epoch_us(loaded_at))), 16)",
	"runs.unit":              "'" + schema.Seconds + "'",
	"runs.cost":              "thread_sum_s",
	"runs.sample_period_s":   fmt.Sprintf("CASE WHEN %s THEN %v END", wasSampled, loaders.Format1SamplePeriod),
	"runs.setup_key":         SetupKeyOf("app"),
	"functions.cost":         "thread_sum_s",
	"functions.role":         "_role_of(module, function, category)",
	"functions.code_key":     codeKeyInRun,
	"thread_functions.cost":  "time_s",
	"categories.role":        "_category_role_of(category)",
	"thread_categories.role": "_category_role_of(category)",
}

// allRows stands in a derivation for the table that the row is from.
const allRows = "{rows}"

// codeKeyInRun gives all the functions of a run to the rule at once, since a key depends on the others.
const codeKeyInRun = `SELECT any_value(its_key) FROM (
	SELECT its_report, its_run, unnest(facts) AS its_facts,
	       unnest(from_json(_code_keys_of('[' || array_to_string(facts, ',') || ']'), '["VARCHAR"]')) AS its_key
	FROM (SELECT report AS its_report, run AS its_run, list(` + functionFacts + `) AS facts
	      FROM ` + allRows + ` GROUP BY report, run)
) WHERE its_report = report AND its_run = run AND its_facts = ` + functionFacts

// functionFacts is a row of functions as the JSON of a symbol.Function.
const functionFacts = `json_object('Module', module, 'Name', function, 'Symbol', symbol, 'File', file,
	'First', line_first, 'Last', line_last,
	'Cost', CASE WHEN isfinite(coverage_pct) AND coverage_pct <> 0 THEN coverage_pct
	             WHEN isfinite(time_s) THEN time_s END)::VARCHAR`

// wasSampled tells a sampled run from one whose OpenMP regions were timed.
const wasSampled = "coalesce(profiled_s, thread_sum_s) IS NOT NULL"

// SetupKeyOf returns SQL for the setup_key of a row of runs with the given application.
func SetupKeyOf(app string) string { return "_setup_key_of(" + app + ", command, dataset, cpu)" }

// newColumns returns the columns of a table that a format lacks.
func newColumns(t *schema.Table, format int) (columns []schema.Column) {
	for _, c := range t.Columns() {
		if !t.Has(c, format) {
			columns = append(columns, c)
		}
	}
	return columns
}

func derivation(t *schema.Table, c schema.Column, from string) string {
	expression, ok := derivations[t.Name+"."+c.Name]
	if !ok {
		expression = "NULL"
	}
	return fmt.Sprintf("(%s)::%s", strings.ReplaceAll(expression, allRows, from), c.Type)
}

// Project returns a subquery with all columns of from, which is a table in an older format, and with
// those that have come since. A table that the format lacks has no rows. It needs DefineRules.
func Project(t *schema.Table, format int, from string) string {
	var added []string
	for _, c := range newColumns(t, format) {
		added = append(added, derivation(t, c, from)+" AS "+ColumnName(c))
	}
	switch {
	case t.Since > format:
		return "(SELECT " + strings.Join(added, ", ") + " WHERE false)"
	case len(added) == 0:
		return from
	}
	return "(SELECT *, " + strings.Join(added, ", ") + " FROM " + from + ")"
}
