package script

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/internal/sqltext"
)

// arguments are the values of one statement's parameters. Each is nil, an int64, a float64 or a string.
type arguments []sql.NamedArg

// argumentsOf returns the values of the parameters that a statement uses. The driver
// would bind a name that is spelt in another case by its position, so each is named as it is spelt.
func argumentsOf(statement string, values Params) arguments {
	var args arguments
	for token := range sqltext.Code(statement) {
		name := token.Text[1:]
		if token.Kind == sqltext.Param && args.index(name) < 0 {
			args = append(args, sql.Named(name, typedValue(values[strings.ToLower(name)])))
		}
	}
	return args
}

// index returns the position of the argument with a name, or -1.
func (args arguments) index(name string) int {
	return slices.IndexFunc(args, func(arg sql.NamedArg) bool { return strings.EqualFold(arg.Name, name) })
}

// forDriver returns the arguments as database/sql takes them.
func (args arguments) forDriver() []any {
	var list []any
	for _, arg := range args {
		list = append(list, arg)
	}
	return list
}

// inline returns a statement with a constant in the place of each parameter.
func (args arguments) inline(statement string) string {
	var inlined strings.Builder
	for token := range sqltext.Tokens(statement) {
		text := token.Text
		if token.Kind == sqltext.Param {
			if i := args.index(text[1:]); i >= 0 {
				text = "(" + constant(args[i].Value) + ")"
			}
		}
		inlined.WriteString(text)
	}
	return inlined.String()
}

func constant(value driver.Value) string {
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

// typedValue reads a parameter's text as a number, as NULL, as text in quotes, or else as it stands.
func typedValue(text string) driver.Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	// Go also takes inf, nan and hexadecimal for numbers, which are more likely names here.
	if v, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789.eE+-") == "" {
		return v
	}
	if text == "NULL" {
		return nil
	}
	if len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	return text
}

func isNumber(text string) bool {
	switch typedValue(text).(type) {
	case int64, float64:
		return true
	}
	return false
}

// keepCodesAsText gives back its text to each argument that looks like a number where the statement wants text.
func (r *Result) keepCodesAsText(ctx context.Context, values Params) {
	var types map[string]duckdb.Type
	for i, arg := range r.args {
		name := strings.ToLower(arg.Name)
		if !isNumber(values[name]) {
			continue
		}
		if types == nil && !r.traits.bindsOnce() {
			types = r.session.parameterTypes(ctx, r.source)
		}
		if wantsText(values[name], types[name], sqltext.UsesOf(r.source, name)) {
			r.args[i].Value = values[name]
		}
	}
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
	case strings.Trim(value, "0123456789") != "":
		return false
	case uses.InEquality:
		// DuckDB reads digits in quotes as whatever type they are to equal.
		return true
	}
	// Digits that a number would not keep, as in 00123, are a code.
	n, err := strconv.ParseInt(value, 10, 64)
	return err != nil || strconv.FormatInt(n, 10) != value
}

// parameterTypes asks DuckDB what it expects of each parameter, such as text in report = $name.
// It returns no error: a statement that cannot be prepared fails again when it is run, with its place.
func (s *Session) parameterTypes(ctx context.Context, statement string) map[string]duckdb.Type {
	types := map[string]duckdb.Type{}
	if err := s.prepareWithViews(ctx, statement, traits{}); err != nil {
		return types
	}
	_ = s.store.WithDriver(func(conn *duckdb.Conn) error {
		// PrepareContext would run the first parts of a statement that DuckDB expands.
		generic, err := conn.Prepare(statement)
		if err != nil {
			return err
		}
		prepared, _ := generic.(*duckdb.Stmt)
		for i := 1; i <= prepared.NumInput(); i++ {
			name, _ := prepared.ParamName(i)
			types[strings.ToLower(name)], _ = prepared.ParamType(i)
		}
		return prepared.Close()
	})
	return types
}
