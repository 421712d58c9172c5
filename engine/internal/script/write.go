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
	// Reversible lets an export be read back: it also guards text that looks guarded, and writes maps as JSON.
	Reversible bool
}

// formulaMarks are the characters with which a spreadsheet's formula may start.
const formulaMarks = "=+@\t\r-"

// FormulaStart is a regular expression for one of those characters.
const FormulaStart = `[=+@\t\r-]`

// Write writes the result to w. DuckDB does the writing, so the rows never
// gather in Go's memory, however many there are.
func (r *Result) Write(ctx context.Context, w io.Writer, o WriteOptions) error {
	settings, err := o.copySettings()
	if err != nil {
		return err
	}
	columns, err := r.Columns(ctx)
	if err != nil {
		return err
	}
	var selection []string
	for i, c := range columns {
		// Columns go by position, since two may have one name.
		value := o.expression(fmt.Sprint("#", i+1), c)
		selection = append(selection, value+" AS "+sqltext.QuoteName(o.heading(c.Name)))
	}
	scanCount := func(rows *sql.Rows) error {
		r.isCounted = true
		return rows.Scan(&r.count)
	}
	return throughFile(ctx, w, func(ctx context.Context, path string) error {
		before := "COPY (SELECT " + strings.Join(selection, ", ") + " FROM "
		after := fmt.Sprintf(") TO '%s' (%s, USE_TMP_FILE false)", path, settings)
		return r.scanEnclosed(ctx, before, after, scanCount)
	})
}

// copySettings returns the options of DuckDB's COPY.
func (o WriteOptions) copySettings() (string, error) {
	delimited := fmt.Sprintf("FORMAT csv, HEADER %t, NULL %s", !o.NoHeader, sqltext.Quote(o.Null))
	switch o.Format {
	case CSV:
		return delimited, nil
	case TSV:
		return delimited + ", DELIMITER '\t'", nil
	case JSON:
		return "FORMAT json, ARRAY true", nil
	case JSONL:
		return "FORMAT json", nil
	case Parquet:
		return "FORMAT parquet", nil
	}
	return "", fmt.Errorf("no format %q", o.Format)
}

// heading returns the name to write for a column.
func (o WriteOptions) heading(name string) string {
	isGuarded := (o.Format == CSV || o.Format == TSV) && !o.Raw
	if isGuarded && strings.IndexAny(name, formulaMarks) == 0 {
		return "'" + name
	}
	return name
}

// expression returns what to select so that a column keeps its values in the format.
func (o WriteOptions) expression(value string, c Column) string {
	switch o.Format {
	case CSV, TSV:
		return o.delimitedExpression(value, c)
	case JSON, JSONL:
		return jsonExpression(value, c)
	}
	return parquetExpression(value, c)
}

func (o WriteOptions) delimitedExpression(value string, c Column) string {
	if o.Reversible && (strings.HasPrefix(c.Type, "MAP") || strings.HasSuffix(c.Type, "[]")) {
		return "to_json(" + value + ")"
	}
	if o.Raw || !c.mayHoldText() {
		return value
	}
	pattern := "^" + FormulaStart
	if o.Reversible {
		pattern = "^'*" + FormulaStart
	}
	// The first character spares nearly all text the regular expression. It is tested once for a text that repeats.
	// This stays on one line, since the lines before the user's statement are counted.
	const guard = "CASE WHEN list_contains([%[3]s], unicode(%[1]s)) " +
		"THEN if(regexp_matches(%[1]s, %[2]s), '''' || %[1]s, %[1]s) ELSE %[1]s END"
	return fmt.Sprintf(guard, value+"::VARCHAR", sqltext.Quote(pattern), codePoints(formulaMarks+"'"))
}

// codePoints returns the numbers of a text's characters, with commas between them.
func codePoints(text string) string {
	var numbers []string
	for _, character := range text {
		numbers = append(numbers, fmt.Sprint(character))
	}
	return strings.Join(numbers, ", ")
}

// mayHoldText reports whether a value of the column can print as any text at all.
func (c Column) mayHoldText() bool {
	isChoice := strings.HasPrefix(c.Type, "ENUM(") || strings.HasPrefix(c.Type, "UNION(")
	return isChoice || c.Type == "VARCHAR" || c.Type == "BLOB" || c.Type == "VARIANT"
}

// jsonExpression writes NaN and infinity as strings, since JSON has no such numbers.
func jsonExpression(value string, c Column) string {
	if c.IsFloat() {
		return fmt.Sprintf("CASE WHEN isfinite(%[1]s) THEN to_json(%[1]s) ELSE to_json(%[1]s::VARCHAR) END", value)
	}
	if strings.Contains(c.Type, "DOUBLE") || strings.Contains(c.Type, "FLOAT") {
		// These are in a list or a struct. Strings are matched too, so that the words are only found outside them.
		const stringOrWord = `"((?:[^"\\]|\\.)*)"|(-?Infinity|NaN)`
		return fmt.Sprintf(`regexp_replace(to_json(%s)::VARCHAR, '%s', '"\1\2"', 'g')::JSON`, value, stringOrWord)
	}
	return value
}

// parquetExpression casts each HUGEINT, at any depth, to DECIMAL. DuckDB would write it as a DOUBLE.
func parquetExpression(value string, c Column) string {
	var exact strings.Builder
	for token := range sqltext.Tokens(c.Type) {
		isFieldName := strings.HasPrefix(c.Type[token.Offset+len(token.Text):], " ")
		if (token.Is("HUGEINT") || token.Is("UHUGEINT")) && !isFieldName {
			exact.WriteString("DECIMAL(38, 0)")
		} else {
			exact.WriteString(token.Text)
		}
	}
	if exact.String() == c.Type {
		return value
	}
	return value + "::" + exact.String()
}
