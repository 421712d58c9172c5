package script

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
)

// Format is a file format that DuckDB writes.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	TSV     Format = "tsv"
	JSON    Format = "json"
	JSONL   Format = "jsonl"
	Parquet Format = "parquet"
)

// WriteOptions says how to write rows.
type WriteOptions struct {
	Format Format
	// Raw leaves out the ' before CSV and TSV text that a spreadsheet would run as a formula.
	Raw bool
	// NoHeader and Null are for CSV and TSV: no line of names, and the text for NULL.
	NoHeader bool
	Null     string

	// Reversible also guards text that looks guarded, and writes maps as JSON.
	Reversible bool
}

// FormulaStart matches text that a spreadsheet would take for a formula.
const FormulaStart = `[=+@\t\r-]`

// Write writes the result to w. DuckDB does the writing, so the rows never
// gather in Go's memory, however many there are.
func (r *Result) Write(ctx context.Context, w io.Writer, o WriteOptions) error {
	settings, ok := map[Format]string{
		CSV: "FORMAT csv", TSV: "FORMAT csv, DELIMITER '\t'", JSON: "FORMAT json, ARRAY true", JSONL: "FORMAT json", Parquet: "FORMAT parquet",
	}[o.Format]
	if !ok {
		return fmt.Errorf("no format %q", o.Format)
	}
	if o.Format == CSV || o.Format == TSV {
		settings += fmt.Sprintf(", HEADER %t, NULL %s", !o.NoHeader, sqltext.Quote(o.Null))
	}
	columns, err := r.Columns(ctx)
	if err != nil {
		return err
	}
	var selection []string
	for i, c := range columns {
		selection = append(selection, o.expression(fmt.Sprint("#", i+1), c))
	}
	return throughFile(ctx, w, func(ctx context.Context, path string) error {
		return r.with(ctx, "COPY (SELECT "+strings.Join(selection, ", ")+" FROM ",
			fmt.Sprintf(") TO '%s' (%s, USE_TMP_FILE false)", path, settings), func(rows *sql.Rows) error {
				r.counted = true
				return rows.Scan(&r.count)
			})
	})
}

// expression returns what to select so that a column keeps its values in the format.
func (o WriteOptions) expression(value string, c Column) string {
	text := o.Format == CSV || o.Format == TSV
	switch {
	case text && o.Reversible && strings.HasPrefix(c.Type, "MAP"):
		value = "to_json(" + value + ")"
	case text && !o.Raw && (c.Type == "VARCHAR" || c.Type == "BLOB" || strings.HasPrefix(c.Type, "ENUM(") || strings.HasPrefix(c.Type, "UNION(") || c.Type == "VARIANT"):
		pattern := "^" + FormulaStart
		if o.Reversible {
			pattern = "^''*" + FormulaStart
		}
		// The comparison spares nearly all text the regular expression.
		value = fmt.Sprintf(`CASE WHEN %[1]s::VARCHAR >= 'A' THEN %[1]s::VARCHAR WHEN regexp_matches(%[1]s::VARCHAR, '%[2]s') THEN '''' || %[1]s::VARCHAR ELSE %[1]s::VARCHAR END`, value, pattern)
	case o.Format == Parquet && withoutHugeInts(c.Type) != c.Type: // they would become DOUBLE
		value += "::" + withoutHugeInts(c.Type)
	case (o.Format == JSON || o.Format == JSONL) && c.IsFloat(): // JSON has no NaN or infinity
		value = fmt.Sprintf("CASE WHEN isfinite(%[1]s) THEN to_json(%[1]s) ELSE to_json(%[1]s::VARCHAR) END", value)
	case (o.Format == JSON || o.Format == JSONL) && (strings.Contains(c.Type, "DOUBLE") || strings.Contains(c.Type, "FLOAT")):
		// Within lists and structs. Strings are matched too, so that the words are only found outside them.
		value = fmt.Sprintf(`regexp_replace(to_json(%s)::VARCHAR, '"((?:[^"\\]|\\.)*)"|(-?Infinity|NaN)', '"\1\2"', 'g')::JSON`, value)
	}
	if text && !o.Raw && strings.ContainsAny(c.Name[:min(1, len(c.Name))], "=+@-\t\r") {
		c.Name = "'" + c.Name
	}
	return value + " AS " + sqltext.QuoteName(c.Name)
}

// withoutHugeInts returns a type with DECIMAL for each HUGEINT in it, at any depth.
func withoutHugeInts(kind string) string {
	var b strings.Builder
	for t := range sqltext.Tokens(kind) {
		isFieldName := strings.HasPrefix(kind[t.Offset+len(t.Text):], " ")
		if (t.Is("HUGEINT") || t.Is("UHUGEINT")) && !isFieldName {
			t.Text = "DECIMAL(38, 0)"
		}
		b.WriteString(t.Text)
	}
	return b.String()
}
