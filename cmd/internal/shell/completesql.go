package shell

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// cursor is a place in a statement that is being typed.
type cursor struct {
	earlier []sqltext.Token // the statement's tokens before the current one
	current sqltext.Token   // the token that ends at the cursor, if any
	// relations has what follows FROM for each table or query of the statement, by name and by alias.
	relations map[string]string
}

// back returns the nth token before the current one, or an empty token.
func (c cursor) back(n int) sqltext.Token {
	if n > len(c.earlier) {
		return sqltext.Token{}
	}
	return c.earlier[len(c.earlier)-n]
}

func isAny(token sqltext.Token, words ...string) bool { return slices.ContainsFunc(words, token.Is) }

func (sh *Shell) cursorBetween(ctx context.Context, before, after string) cursor {
	var c cursor
	for token := range sqltext.Code(before) {
		switch {
		case token.Is(";"):
			c.earlier = nil
		case token.Offset+len(token.Text) == len(before) && token.Kind != sqltext.Symbol:
			c.current = token
		default:
			c.earlier = append(c.earlier, token)
		}
	}
	// A quote after the cursor closes the string that is being typed, and opens no other.
	later := slices.Collect(sqltext.Code(strings.TrimPrefix(after, "'")))
	c.relations = sh.relationsIn(ctx, slices.Concat(c.earlier, later))
	return c
}

// completeSQL returns the word before the cursor, and what may stand in its place.
func (sh *Shell) completeSQL(ctx context.Context, before, after string) (word string, candidates []string) {
	c := sh.cursorBetween(ctx, before, after)
	word = c.current.Text
	switch {
	case c.current.Kind == sqltext.String && c.current.Open:
		return word[1:], sh.completeString(ctx, c, word[1:], strings.HasPrefix(after, "'"))
	case c.current.Kind == sqltext.Param:
		for name := range sh.Params {
			candidates = append(candidates, "$"+name)
		}
		return word, candidates
	case c.current.Kind == sqltext.Word || word == "":
		return word, sh.completeWord(ctx, c)
	}
	return word, nil
}

// completeWord offers names and keywords, and DuckDB's functions if neither fits.
func (sh *Shell) completeWord(ctx context.Context, c cursor) []string {
	word := c.current.Text
	names, keywordFits := sh.namesAt(ctx, c)
	names = continuations(word, names)

	inCapitals := word != strings.ToLower(word) && word == strings.ToUpper(word)
	var matchingKeywords []string
	if keywordFits {
		for _, keyword := range continuations(word, keywords) {
			if inCapitals {
				keyword = strings.ToUpper(keyword)
			}
			matchingKeywords = append(matchingKeywords, keyword+" ")
		}
	}
	switch {
	case inCapitals && len(matchingKeywords) > 0:
		return matchingKeywords
	case len(names)+len(matchingKeywords) == 0 && len(word) > 1:
		const functions = `SELECT DISTINCT function_name || '(' FROM system.main.duckdb_functions()
			WHERE starts_with(function_name, ?)`
		return continuations(word, sh.values(ctx, functions, strings.ToLower(word)))
	}
	return append(names, matchingKeywords...)
}

// continuations returns the names that start with word in any case, with that start as it was typed.
func continuations(word string, names []string) []string {
	var matches []string
	for _, name := range names {
		if len(name) >= len(word) && strings.EqualFold(name[:len(word)], word) {
			matches = append(matches, word+name[len(word):])
		}
	}
	return matches
}

// namesAt returns the tables or columns that can stand at the cursor, and whether a keyword can too.
func (sh *Shell) namesAt(ctx context.Context, c cursor) (names []string, keywordFits bool) {
	if len(c.earlier) == 0 {
		return nil, true
	}
	if isAny(c.back(1), "from", "join", "describe", "summarize", "into", "update", "table") {
		names = sh.tableNames(ctx)
		for _, name := range queries.CannedNames() {
			names = append(names, queries.MacroName(name)+"()")
		}
		return names, false
	}
	if relation := c.relations[c.back(2).Identifier()]; relation != "" && c.back(1).Is(".") {
		return sh.columnNames(ctx, relation), false
	}
	for _, relation := range c.relations {
		names = append(names, sh.columnNames(ctx, relation)...)
	}
	hasStarted := c.current.Text != ""
	if len(c.relations) == 0 && hasStarted {
		// FROM is yet to come, so any table may be meant.
		for _, table := range schema.Tables {
			for _, column := range table.Columns() {
				names = append(names, column.Name)
			}
		}
	}
	return names, hasStarted
}

// relationsIn finds the tables and canned queries in a statement, for cursor.relations.
func (sh *Shell) relationsIn(ctx context.Context, tokens []sqltext.Token) map[string]string {
	tables := sh.tableNames(ctx)
	relations := map[string]string{}
	for i := 1; i < len(tokens); i++ {
		name := tokens[i].Identifier()
		if name == "" || !isAny(tokens[i-1], "from", "join", ",", "update") {
			continue
		}
		rest := tokens[i+1:]
		switch {
		case len(rest) > 0 && rest[0].Is("(") && queries.ForMacro(name) != nil:
			relations[name] = name + "()"
			closing := slices.IndexFunc(rest, func(t sqltext.Token) bool { return t.Is(")") })
			rest = rest[closing+1:]
		case slices.ContainsFunc(tables, func(table string) bool { return strings.EqualFold(table, name) }):
			relations[name] = sqltext.QuoteName(name)
		default:
			continue
		}
		if alias := leadingAlias(rest); alias != "" {
			relations[alias] = relations[name]
		}
	}
	return relations
}

// leadingAlias returns the alias with which the tokens after a relation start, or "".
func leadingAlias(tokens []sqltext.Token) string {
	if len(tokens) > 0 && tokens[0].Is("as") {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 || isKeyword(tokens[0].Identifier()) {
		return ""
	}
	return tokens[0].Identifier()
}

func (sh *Shell) columnNames(ctx context.Context, relation string) []string {
	return sh.values(ctx, "SELECT column_name FROM (DESCRIBE FROM "+relation+")")
}

// completeString offers the values of the column that a string is compared with, and otherwise files.
func (sh *Shell) completeString(ctx context.Context, c cursor, start string, isClosed bool) []string {
	column := comparedColumn(c.earlier)
	if column == "" {
		return pathsStartingWith(start)
	}
	// The smallest table that has the column answers fastest.
	relations := slices.Concat(
		[]string{"reports", "runs"}, slices.Sorted(maps.Values(c.relations)), []string{"functions", "loops", "regions"})
	at := slices.IndexFunc(relations, func(relation string) bool {
		return slices.Contains(sh.columnNames(ctx, relation), column)
	})
	if at < 0 {
		return nil
	}
	query := fmt.Sprintf("SELECT DISTINCT %s::VARCHAR FROM %s WHERE starts_with(%[1]s::VARCHAR, ?) ORDER BY 1",
		sqltext.QuoteName(column), relations[at])
	var candidates []string
	for _, value := range sh.values(ctx, query, strings.ReplaceAll(start, "''", "'")) {
		value = strings.ReplaceAll(value, "'", "''")
		if !isClosed {
			value += "'"
		}
		candidates = append(candidates, value)
	}
	return candidates
}

// comparedColumn returns the column in tokens that end like `c =` or `c NOT IN ('a',`, or "".
func comparedColumn(tokens []sqltext.Token) string {
	isComparison := false
	for _, token := range slices.Backward(tokens) {
		switch {
		case token.Kind == sqltext.String || isAny(token, ",", "("):
		case isAny(token, "=", "<", ">", "!", "in", "like", "ilike", "not"):
			isComparison = true
		case isComparison:
			return token.Identifier()
		default:
			return ""
		}
	}
	return ""
}
