package script

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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

func paramErrorf(format string, args ...any) error {
	return &ParamError{Message: fmt.Sprintf(format, args...)}
}

// lookup returns the value of a parameter, whose name may be given in any case.
func (p Params) lookup(name string) (value string, ok bool) {
	for _, given := range slices.Sorted(maps.Keys(p)) {
		if strings.EqualFold(given, name) {
			value = p[given]
			ok = true
		}
	}
	return value, ok
}

// given returns the value that Params or else Defaults has for a parameter.
func (s Script) given(name string) (string, bool) {
	if value, ok := s.Params.lookup(name); ok {
		return value, true
	}
	return s.Defaults.lookup(name)
}

// parameterNames lists the query's own parameters, and then the filters.
func (s Script) parameterNames() []string {
	var names []string
	for _, p := range slices.Concat(s.Query.Params, queries.Filters) {
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	return names
}

// values checks the parameters that were given, and returns a value for each of the query's own.
func (s Script) values() (Params, error) {
	names := s.parameterNames()
	listed := strings.Join(names, ", ")
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		if !slices.Contains(names, strings.ToLower(name)) {
			hint := cmp.Or(suggest.Near(name, names), ";")
			return nil, paramErrorf("no parameter %q%s the parameters are %s", name, hint, listed)
		}
	}
	values := Params{}
	for _, p := range s.Query.Params {
		value, isGiven := s.given(p.Name)
		switch {
		case !isGiven && p.Required:
			return nil, paramErrorf("the parameter %q has no value; the parameters are %s", p.Name, listed)
		case !isGiven:
			value = p.Default
		case s.Query.IsCanned() && isNumber(p.Default) && !isNumber(value):
			return nil, paramErrorf("the parameter %s must be a number, not %q", p.Name, value)
		}
		values[p.Name] = value
	}
	return values, nil
}
