package exchange

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/schema"
)

// A maskingRule masks a value. Its name is the key in a map, or that of a metric.
type maskingRule func(name, value string) string

func maskText(_, value string) string    { return secret.Text(value) }
func maskCommand(_, value string) string { return secret.Command(value) }
func maskLabel(_, value string) string   { return secret.Label(value) }

// maskingRules has the columns of free text, as table.column or, for any table, column.
var maskingRules = map[string]maskingRule{
	"app":                        maskText,
	"module":                     maskText,
	"run":                        maskLabel,
	"extra":                      secret.Cell,
	"reports.tags":               secret.Field,
	"runs.config":                maskLabel,
	"runs.experiment":            maskText,
	"runs.executable":            maskText,
	"runs.command":               maskCommand,
	"runs.mpi_command":           maskCommand,
	"runs.dataset":               maskText,
	"runs.comments":              maskText,
	"runs.env":                   secret.Variable,
	"functions.compiler_options": maskText,
	"run_metrics.text":           secret.Field,
	"advice.title":               maskText,
	"advice.text":                maskText,
	"advice.remedy":              maskText,
	"caller_module":              maskText,
	"callee_module":              maskText,
	"notices.message":            maskText,
}

// RuleFor returns the rule that masks a column of a table, or nil if the column holds no free text.
func RuleFor(table, column string) func(name, value string) string {
	if rule := maskingRules[table+"."+column]; rule != nil {
		return rule
	}
	return maskingRules[column]
}

// maskedSource returns a query of a table's columns over a FROM item, with the
// secrets masked that an older perfql may have stored. The item is read now and
// again by the query. A column without secrets is selected as it is.
func maskedSource(ctx context.Context, db *store.DB, t *schema.Table, from string) (string, error) {
	var columns []string
	for _, c := range t.Columns() {
		masked, err := maskedColumn(ctx, db, t, c, from)
		if err != nil {
			return "", fmt.Errorf("%s.%s: %w", t.Name, c.Name, err)
		}
		columns = append(columns, masked)
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM " + from, nil
}

// maskedColumn returns what to select for a column.
func maskedColumn(ctx context.Context, db *store.DB, t *schema.Table, c schema.Column, from string) (string, error) {
	column := store.ColumnName(c)
	rule := RuleFor(t.Name, c.Name)
	if rule == nil {
		return column, nil
	}
	// These are SQL for the two arguments of the rule.
	name := "''"
	value := column
	switch {
	case c.Type == schema.TextMap:
		name = "entry.key"
		value = "entry.value"
		from = fmt.Sprintf("(SELECT unnest(map_entries(%s)) AS entry FROM %s)", column, from)
	case t.Name == "run_metrics" && c.Name == "text":
		name = "metric"
	}
	if c.Name == "extra" {
		// Nearly all its cells are figures, which need not be fetched.
		from += " WHERE try_cast(entry.value AS DOUBLE) IS NULL"
	}
	changes, err := maskingChanges(ctx, db, rule, name, value, from)
	if err != nil || len(changes) == 0 {
		return column, err
	}
	if c.Name == "run" {
		if err := checkLabels(changes); err != nil {
			return "", err
		}
	}
	masked := fmt.Sprintf("coalesce(%s[%s], %s)", mapLiteral(changes), fingerprint(name, value), value)
	if c.Type == schema.TextMap {
		masked = fmt.Sprintf("map_from_entries([{'key': entry.key, 'value': %s} FOR entry IN map_entries(%s)])",
			masked, column)
	}
	return masked + " AS " + column, nil
}

// maskingChange is a value to replace. It is known by a hash, so that no secret
// stands in a query, which an error message might quote.
type maskingChange struct{ fingerprint, masked string }

func fingerprint(name, value string) string {
	return fmt.Sprintf("sha256(sha256(%s) || %s)", name, value)
}

// maskingChanges applies a rule to each distinct name and value, which are given as SQL.
func maskingChanges(
	ctx context.Context, db *store.DB, rule maskingRule, name, value, from string,
) ([]maskingChange, error) {
	query := fmt.Sprintf(`SELECT n, v, %s AS hash FROM (SELECT DISTINCT %s AS n, %s AS v FROM %s)
		WHERE hash IS NOT NULL ORDER BY hash`, fingerprint("n", "v"), name, value, from)
	var changes []maskingChange
	err := db.Each(ctx, func(rows *sql.Rows) error {
		var name, value, hash string
		if err := rows.Scan(&name, &value, &hash); err != nil {
			return err
		}
		masked := rule(name, value)
		if masked != value {
			changes = append(changes, maskingChange{fingerprint: hash, masked: masked})
		}
		return nil
	}, query)
	return changes, err
}

// checkLabels refuses to join two runs whose masked labels are the same by chance.
func checkLabels(changes []maskingChange) error {
	var labels []string
	for _, c := range changes {
		if slices.Contains(labels, c.masked) {
			return fmt.Errorf("two runs would be called %q once their secrets are masked; load their reports again",
				c.masked)
		}
		labels = append(labels, c.masked)
	}
	return nil
}

// mapLiteral writes the texts in hexadecimal, since a literal cannot hold a NUL.
func mapLiteral(changes []maskingChange) string {
	entries := make([]string, len(changes))
	for i, c := range changes {
		entries[i] = fmt.Sprintf("'%s': decode(from_hex('%x'))", c.fingerprint, c.masked)
	}
	return "(MAP {" + strings.Join(entries, ", ") + "})"
}
