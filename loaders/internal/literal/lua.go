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
	if err := checkSize(file, text); err != nil {
		return Value{}, err
	}
	if line := tooDeepAt(file, text); line > 0 {
		return Value{}, tooDeep(file, line)
	}
	chunk, err := parse.Parse(strings.NewReader(text), file)
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		if syntax.Pos.Line == parse.EOF {
			return Value{}, grid.Errorf(file, 1+strings.Count(text, "\n"), "the file is cut short")
		}
		return Value{}, grid.Errorf(file, syntax.Pos.Line, "%s", syntax.Message)
	} else if err != nil {
		return Value{}, grid.Errorf(file, 0, "%v", err)
	}
	var root Value
	for _, statement := range chunk {
		assign, ok := statement.(*ast.AssignStmt)
		if !ok {
			continue
		}
		for i := range min(len(assign.Lhs), len(assign.Rhs)) {
			value, ok := luaValue(assign.Rhs[i], 0)
			if !ok {
				return Value{}, tooDeep(file, assign.Line())
			}
			value.Key = luaKey(assign.Lhs[i])
			root.Items = append(root.Items, value)
		}
	}
	return root, nil
}

// tooDeepAt returns the line on which brackets nest beyond the limit, or 0. The
// parser would need a kilobyte for each level. A small file is spared this pass.
func tooDeepAt(file, text string) (line int) {
	if len(text) < 1<<16 {
		return 0
	}
	scanner, lexer := parse.NewScanner(strings.NewReader(text), file), &parse.Lexer{}
	for depth := 0; ; {
		switch token, err := scanner.Scan(lexer); {
		case err != nil || token.Type == parse.EOF:
			return 0 // the parser will tell
		case token.Type == '{' || token.Type == '(' || token.Type == '[':
			if depth++; depth > MaxDepth {
				return token.Pos.Line
			}
		case token.Type == '}' || token.Type == ')' || token.Type == ']':
			depth--
		}
	}
}

func luaKey(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.StringExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return key.Value
		}
	}
	return ""
}

func luaValue(e ast.Expr, depth int) (v Value, ok bool) {
	switch e := e.(type) {
	case *ast.StringExpr:
		v.Text = strings.ToValidUTF8(e.Value, "\ufffd") // escapes can spell any byte
	case *ast.NumberExpr:
		v.Text = e.Value
	case *ast.TrueExpr:
		v.Text = "true"
	case *ast.FalseExpr:
		v.Text = "false"
	case *ast.UnaryMinusOpExpr:
		if n, ok := e.Expr.(*ast.NumberExpr); ok {
			v.Text = "-" + n.Value
		}
	case *ast.TableExpr:
		if depth == MaxDepth {
			return v, false
		}
		for _, field := range e.Fields {
			item, ok := luaValue(field.Value, depth+1)
			if !ok {
				return v, false
			}
			item.Key = strings.ToValidUTF8(luaKey(field.Key), "\ufffd")
			v.Items = append(v.Items, item)
		}
	}
	return v, true
}
