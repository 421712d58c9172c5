package script

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/internal/sqltext"
)

// arguments returns the values of the parameters that one statement uses, with the statement's traits.
// The driver would bind a misspelt name by position, so each is passed as it is spelt.
func (db *Session) arguments(ctx context.Context, statement string, values Params, canned bool) ([]any, traits) {
	var args []any
	var names []string
	for t := range sqltext.Code(statement) {
		name := strings.ToLower(t.Text[1:])
		if t.Kind == sqltext.Param && !slices.Contains(names, name) {
			names = append(names, name)
			args = append(args, sql.Named(t.Text[1:], parameterValue(values[name])))
		}
	}
	if canned { // its numbers are numbers, and it reads only tables
		return args, traits{}
	}
	found := db.traitsOf(statement, args)
	var types map[string]duckdb.Type
	for i, name := range names {
		if _, isNumber := number(values[name]); !isNumber {
			continue
		}
		if types == nil && !found.bindsOnce() {
			types = db.parameterTypes(ctx, statement)
		}
		if wantsText(values[name], types[name], sqltext.UsesOf(statement, name)) {
			named, _ := args[i].(sql.NamedArg)
			args[i] = sql.Named(named.Name, values[name])
		}
	}
	return args, found
}

func parameterValue(text string) any {
	value, isNumber := number(text)
	switch {
	case isNumber:
		return value
	case text == "NULL":
		return nil
	case len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'':
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	return text
}

// wantsText decides on a value that looks like a number, from the type that DuckDB
// expects if it has told one, and from what stands beside the parameter.
func wantsText(value string, expected duckdb.Type, uses sqltext.Uses) bool {
	switch {
	case expected == duckdb.TYPE_VARCHAR:
		return true
	case uses.InArithmetic:
		return false
	case uses.AsText:
		return true
	case expected != duckdb.TYPE_INVALID || uses.InOrdering:
		return false
	}
	if strings.Trim(value, "0123456789") != "" {
		return false
	}
	// Digits that a number would not keep, as in 00123, are a code.
	// And DuckDB reads digits in quotes as whatever type they are to equal.
	n, err := strconv.ParseInt(value, 10, 64)
	return err != nil || strconv.FormatInt(n, 10) != value || uses.InEquality
}

// parameterTypes asks DuckDB what it expects of each parameter, as text in report = $name.
func (db *Session) parameterTypes(ctx context.Context, statement string) map[string]duckdb.Type {
	types := map[string]duckdb.Type{}
	// A statement that cannot be prepared fails again when it is run, with its place.
	if db.prepareStored(ctx, statement, traits{}) != nil {
		return types
	}
	_ = db.store.WithDriver(func(c *duckdb.Conn) error {
		prepared, err := c.Prepare(statement) // PrepareContext would run parts of one that DuckDB expands
		if err != nil {
			return err
		}
		s, _ := prepared.(*duckdb.Stmt)
		for i := 1; i <= s.NumInput(); i++ {
			name, _ := s.ParamName(i)
			types[strings.ToLower(name)], _ = s.ParamType(i)
		}
		return s.Close()
	})
	return types
}

// bound returns SQL that has the result's source in it, with its arguments. DuckDB binds
// a statement with parameters twice and allows none in a PIVOT, so there they become constants.
func (r *Result) bound(statement string) (string, []any) {
	if r.traits.bindsOnce() {
		return withConstants(statement, r.args), nil
	}
	return statement, r.args
}

func withConstants(statement string, args []any) string {
	constants := map[string]string{}
	for _, arg := range args {
		named, _ := arg.(sql.NamedArg)
		constants["$"+strings.ToLower(named.Name)] = "(" + constant(named.Value) + ")"
	}
	var b strings.Builder
	for t := range sqltext.Tokens(statement) {
		if text, ok := constants[strings.ToLower(t.Text)]; ok && t.Kind == sqltext.Param {
			t.Text = text
		}
		b.WriteString(t.Text)
	}
	return b.String()
}

func constant(value any) string {
	switch v := value.(type) {
	case nil:
		return "NULL"
	case int64:
		return fmt.Sprintf("'%d'::BIGINT", v)
	case float64:
		return fmt.Sprintf("'%v'::DOUBLE", v)
	}
	return sqltext.Quote(fmt.Sprint(value))
}
