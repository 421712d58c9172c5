package literal

import (
	"errors"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// Lua reads the assignments at the top level of a Lua file, as a table. The key
// of `a.b.c = 1` is c. Whatever would need running has an empty value.
func Lua(file, text string) (Value, error) {
	err := checkSize(file, text)
	if err != nil {
		return Value{}, err
	}
	err = checkLuaDepth(file, text)
	if err != nil {
		return Value{}, err
	}
	statements, err := parse.Parse(strings.NewReader(text), file)
	if err != nil {
		return Value{}, luaError(file, text, err)
	}
	var root Value
	for _, statement := range statements {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok {
			continue
		}
		for i := range min(len(assignment.Lhs), len(assignment.Rhs)) {
			root.Items = append(root.Items, luaValue(assignment.Lhs[i], assignment.Rhs[i]))
		}
	}
	return root, nil
}

func luaError(file, text string, err error) error {
	syntax, isSyntax := errors.AsType[*parse.Error](err)
	switch {
	case !isSyntax:
		return grid.Errorf(file, 0, "%v", err)
	case syntax.Pos.Line == parse.EOF:
		return grid.Errorf(file, lastLine(text), "the file is cut short")
	}
	return grid.Errorf(file, syntax.Pos.Line, "%s", syntax.Message)
}

// checkLuaDepth refuses brackets that nest beyond the limit. It comes before
// the parser, which needs a kilobyte for each level and has no limit of its own.
func checkLuaDepth(file, text string) error {
	// Most files are too small to strain the parser and have too few tables to pass the limit.
	const small = 64 << 10
	if len(text) < small && strings.Count(text, "{") <= MaxDepth {
		return nil
	}
	scanner := parse.NewScanner(strings.NewReader(text), file)
	lexer := &parse.Lexer{}
	depth := 0
	for {
		token, err := scanner.Scan(lexer)
		if err != nil {
			return luaError(file, text, err)
		}
		switch token.Type {
		case parse.EOF:
			return nil
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			depth--
		}
		if depth > MaxDepth {
			return tooDeep(file, token.Pos.Line)
		}
	}
}

func luaValue(key, expression ast.Expr) Value {
	value := Value{Key: luaKey(key)}
	switch e := expression.(type) {
	case *ast.StringExpr:
		value.Text = luaString(e)
	case *ast.NumberExpr:
		value.Text = e.Value
	case *ast.TrueExpr:
		value.Text = "true"
	case *ast.FalseExpr:
		value.Text = "false"
	case *ast.UnaryMinusOpExpr:
		number, ok := e.Expr.(*ast.NumberExpr)
		if ok {
			value.Text = "-" + number.Value
		}
	case *ast.TableExpr:
		for _, field := range e.Fields {
			value.Items = append(value.Items, luaValue(field.Key, field.Value))
		}
	}
	return value
}

// luaKey returns the name that is assigned to, or "" for a position in a list.
func luaKey(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.StringExpr:
		return luaString(e)
	case *ast.AttrGetExpr:
		key, ok := e.Key.(*ast.StringExpr)
		if ok {
			return luaString(key)
		}
	}
	return ""
}

// luaString returns a string as valid UTF-8, since Lua's escapes can spell any byte.
func luaString(e *ast.StringExpr) string { return strings.ToValidUTF8(e.Value, "\ufffd") }
