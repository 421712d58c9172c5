package script

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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
func (db *Session) bindings(ctx context.Context, script Script) (Params, filters, error) {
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
