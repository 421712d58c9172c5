package engine

import (
	"database/sql"
	"encoding/json"
	"math"
	"strings"

	"github.com/perfql/perfql/internal/secret"
)

// rawRow is a row as the driver gives it, by the names of its columns.
type rawRow map[string]any

func scanRaw(rows *sql.Rows) (rawRow, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	row := rawRow{}
	for i, column := range columns {
		row[column] = values[i]
	}
	return row, nil
}

// rowMask takes out the secrets that an earlier release may have stored in names, which sentences may quote.
type rowMask struct{ *strings.Replacer }

// maskOf takes the rows of queries/why/labels.sql.
func maskOf(labels *whyQuery) rowMask {
	var replacements []string
	for _, row := range labels.rows {
		name, _ := row["name"].(string)
		masked := secret.Text(name)
		if isRun, _ := row["is_run"].(bool); isRun {
			masked = secret.Label(name)
		}
		if masked != name {
			replacements = append(replacements, name, masked)
		}
	}
	return rowMask{strings.NewReplacer(replacements...)}
}

// apply cleans the rows of some queries in place.
func (m rowMask) apply(to ...*whyQuery) {
	for _, q := range to {
		for _, row := range q.rows {
			m.clean(map[string]any(row))
		}
	}
}

// decode returns the rows of some queries as structs, whose JSON names are the columns.
func decode[Row any](from ...*whyQuery) ([]Row, error) {
	var raw []rawRow
	for _, q := range from {
		raw = append(raw, q.rows...)
	}
	text, err := json.Marshal(raw)
	if err != nil {
		return nil, err
	}
	var rows []Row
	err = json.Unmarshal(text, &rows)
	return rows, err
}

// clean masks the text in a value of the driver's, and makes a number that is not finite unknown.
func (m rowMask) clean(value any) any {
	switch v := value.(type) {
	case string:
		return m.Replace(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []any:
		for i := range v {
			v[i] = m.clean(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = m.clean(v[name])
		}
	}
	return value
}
