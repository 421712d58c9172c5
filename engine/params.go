package engine

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

// Params gives values to parameters, as text. A value is bound as a number where
// it is one and the statement wants no text; in single quotes it is always text.
type Params map[string]string

// ParamError is a parameter that is unknown, missing or unfit.
type ParamError struct{ Message string }

func (e *ParamError) Error() string { return e.Message }

// bindings checks a script's parameters, and parts its own from the filters.
func (db *DB) bindings(ctx context.Context, script Script) (Params, filters, error) {
	q := script.Query
	given := Params{}
	var names []string
	for _, p := range slices.Concat(q.Params, queries.Filters) {
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	fail := func(format string, args ...any) (Params, filters, error) {
		return nil, filters{}, &ParamError{fmt.Sprintf(format, args...)}
	}
	for name, value := range script.Defaults {
		given[strings.ToLower(name)] = value
	}
	for _, name := range slices.Sorted(maps.Keys(script.Params)) {
		if !slices.Contains(names, strings.ToLower(name)) {
			return fail("no parameter %q%s the parameters are %s", name, cmp.Or(suggest.Near(name, names), ";"), strings.Join(names, ", "))
		}
		given[strings.ToLower(name)] = script.Params[name]
	}
	values := Params{}
	for _, p := range q.Params {
		value, ok := given[p.Name]
		if !ok && p.Required {
			return fail("the parameter %q has no value; the parameters are %s", p.Name, strings.Join(names, ", "))
		}
		if _, isNumber := number(p.Default); ok && isNumber && q.IsCanned() {
			if _, isNumber = number(value); !isNumber {
				return fail("the parameter %s must be a number, not %q", p.Name, value)
			}
		}
		if values[p.Name] = p.Default; ok {
			values[p.Name] = value
		}
		delete(given, p.Name)
	}
	f, err := db.readFilters(ctx, script, given)
	return values, f, err
}

func number(text string) (value any, ok bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && strings.Trim(text, "0123456789.eE+-") == ""
}

// arguments returns the values of the parameters that one statement uses. The
// driver would bind a misspelt name by position, so each is passed as it is spelt.
func (db *DB) arguments(ctx context.Context, statement string, values Params, canned bool) []any {
	var args []any
	var wantsText map[string]bool
	seen := map[string]bool{}
	for t := range sqltext.Code(statement) {
		name := strings.ToLower(t.Text[1:])
		if t.Kind != sqltext.Param || seen[name] {
			continue
		}
		seen[name] = true
		text := values[name]
		value, isNumber := number(text)
		if isNumber && wantsText == nil && !canned { // a canned query's numbers are numbers
			wantsText = db.textParameters(ctx, statement)
		}
		switch {
		case len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'':
			value = strings.ReplaceAll(text[1:len(text)-1], "''", "'")
		case text == "NULL":
			value = nil
		case !isNumber || wantsText[name]:
			value = text
		}
		args = append(args, sql.Named(t.Text[1:], value))
	}
	return args
}

// textParameters asks DuckDB which parameters are compared with text, as in report = $name.
func (db *DB) textParameters(ctx context.Context, statement string) map[string]bool {
	wantsText := map[string]bool{}
	// A statement that cannot be prepared fails again when it is run, with its place.
	if db.prepare(ctx, statement) != nil {
		return wantsText
	}
	_ = db.conn.Raw(func(conn any) error {
		c, _ := conn.(*duckdb.Conn)
		prepared, err := c.PrepareContext(ctx, statement)
		if err != nil {
			return err
		}
		s, _ := prepared.(*duckdb.Stmt)
		for i := 1; i <= s.NumInput(); i++ {
			name, _ := s.ParamName(i)
			kind, _ := s.ParamType(i)
			wantsText[strings.ToLower(name)] = kind == duckdb.TYPE_VARCHAR
		}
		return s.Close()
	})
	return wantsText
}
