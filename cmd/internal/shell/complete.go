package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// More candidates than this would scroll the prompt away.
const maxCandidates = 60

// complete returns the ways in which the text before the cursor can go on, and
// how many of its last characters they start with.
func (sh *Shell) complete(ctx context.Context, before, after string) (endings []string, typed int) {
	// Tab must not hang on a locked database, nor leave it locked.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	defer func() { _ = sh.DB.Release() }()

	var word string
	var candidates []string
	if strings.HasPrefix(strings.TrimSpace(before), ".") {
		word, candidates = sh.completeCommand(ctx, before)
	} else {
		word, candidates = sh.completeSQL(ctx, before, after)
	}
	for _, c := range candidates {
		if ending, ok := strings.CutPrefix(c, word); ok {
			endings = append(endings, ending)
		}
	}
	slices.Sort(endings)
	if endings = slices.Compact(endings); len(endings) > maxCandidates {
		// The last one stays, so that what they all start with is still right.
		endings = append(endings[:maxCandidates-1], endings[len(endings)-1])
	}
	return endings, utf8.RuneCountInString(word)
}

func (sh *Shell) completeCommand(ctx context.Context, line string) (word string, candidates []string) {
	words := strings.Fields(line)
	if !strings.HasSuffix(line, " ") {
		words, word = words[:len(words)-1], words[len(words)-1]
	}
	if len(words) == 0 {
		for _, c := range commands() {
			candidates = append(candidates, c.name+" ")
		}
		return word, candidates
	}
	if c, err := findCommand(words[0]); err == nil && c.complete != nil {
		word = strings.TrimLeft(word, `'"`)
		return word, c.complete(sh, ctx, words[1:], word)
	}
	return word, nil
}

// values runs a query for completion, where a failure just offers nothing.
func (sh *Shell) values(ctx context.Context, query string, args ...any) []string {
	values, _ := sh.DB.Strings(ctx, query, args...)
	return values
}

func (sh *Shell) tableNames(ctx context.Context) []string {
	return sh.values(ctx, "SELECT name FROM (SHOW TABLES) WHERE NOT starts_with(name, '_') AND name <> '"+schema.FormatTable+"'")
}

func (sh *Shell) completeSQL(ctx context.Context, before, after string) (word string, candidates []string) {
	tokens := slices.Collect(sqltext.Code(before))
	for i := len(tokens) - 1; i >= 0; i-- {
		if tokens[i].Is(";") {
			tokens = tokens[i+1:]
			break
		}
	}
	var current sqltext.Token
	if n := len(tokens) - 1; n >= 0 && tokens[n].Offset+len(tokens[n].Text) == len(before) && tokens[n].Kind != sqltext.Symbol {
		tokens, current = tokens[:n], tokens[n]
	}
	rest := slices.Collect(sqltext.Code(strings.TrimPrefix(after, "'")))
	sources := sh.sources(ctx, slices.Concat(tokens, rest))
	switch word = current.Text; {
	case current.Kind == sqltext.String && current.Open:
		return word[1:], sh.completeString(ctx, tokens, sources, word[1:], strings.HasPrefix(after, "'"))
	case current.Kind == sqltext.Param:
		for name := range sh.Params {
			candidates = append(candidates, "$"+name)
		}
		return word, candidates
	case current.Kind != sqltext.Word && word != "":
		return word, nil
	}
	back := func(n int) sqltext.Token {
		if n > len(tokens) {
			return sqltext.Token{}
		}
		return tokens[len(tokens)-n]
	}
	var names, keys []string
	switch previous := back(1); {
	case slices.Contains([]string{"from", "join", "describe", "summarize", "into", "update", "table"}, previous.Identifier()):
		names = sh.tableNames(ctx)
		for _, name := range queries.CannedNames() {
			names = append(names, queries.MacroName(name)+"()")
		}
	case previous.Is(".") && sources[back(2).Identifier()] != "":
		names = sh.columns(ctx, sources[back(2).Identifier()])
	case len(tokens) == 0:
		keys = keywords
	default:
		for _, source := range sources {
			names = append(names, sh.columns(ctx, source)...)
		}
		for _, t := range schema.Tables {
			for _, c := range t.Columns() {
				if len(sources) == 0 && word != "" { // FROM is yet to come
					names = append(names, c.Name)
				}
			}
		}
		if word != "" {
			keys = keywords
		}
	}
	lower := strings.ToLower(word)
	matches := func(name string) bool { return strings.HasPrefix(strings.ToLower(name), lower) }
	if !slices.ContainsFunc(slices.Concat(names, keys), matches) && len(word) > 1 {
		names = sh.values(ctx, "SELECT DISTINCT function_name || '(' FROM system.main.duckdb_functions() WHERE starts_with(function_name, ?)", lower)
	}
	// After a word in capitals, a keyword is meant if there is one.
	capitals := word != "" && word != lower && word == strings.ToUpper(word)
	if capitals && slices.ContainsFunc(keys, matches) {
		names = nil
	}
	for _, key := range keys {
		if names = append(names, key+" "); capitals {
			names[len(names)-1] = strings.ToUpper(key) + " "
		}
	}
	for _, name := range names {
		if matches(name) && len(name) >= len(word) {
			candidates = append(candidates, word+name[len(word):])
		}
	}
	return word, candidates
}

// sources returns what follows FROM for each table or canned query in a statement, by its name and its alias.
func (sh *Shell) sources(ctx context.Context, tokens []sqltext.Token) map[string]string {
	tables, sources := sh.tableNames(ctx), map[string]string{}
	for i, t := range tokens {
		name, next := t.Identifier(), tokens[i+1:]
		if i == 0 || !tokens[i-1].Is("from") && !tokens[i-1].Is("join") && !tokens[i-1].Is(",") && !tokens[i-1].Is("update") {
			continue
		}
		switch isCall := len(next) > 0 && next[0].Is("("); {
		case isCall && name != "" && queries.ForMacro(name) != nil:
			sources[name] = name + "()"
			next = next[slices.IndexFunc(next, func(t sqltext.Token) bool { return t.Is(")") })+1:]
		case slices.ContainsFunc(tables, func(table string) bool { return strings.EqualFold(table, name) }):
			sources[name] = sqltext.QuoteName(name)
		default:
			continue
		}
		if len(next) > 0 && next[0].Is("as") {
			next = next[1:]
		}
		if len(next) > 0 && next[0].Identifier() != "" && !slices.Contains(keywords, next[0].Identifier()) {
			sources[next[0].Identifier()] = sources[name]
		}
	}
	return sources
}

func (sh *Shell) columns(ctx context.Context, source string) []string {
	return sh.values(ctx, "SELECT column_name FROM (DESCRIBE FROM "+source+")")
}

// completeString offers the values of the column that a string is compared with, and otherwise files.
func (sh *Shell) completeString(ctx context.Context, tokens []sqltext.Token, sources map[string]string, start string, closed bool) (candidates []string) {
	column, compared := "", false
	for _, t := range slices.Backward(tokens) {
		if t.Kind == sqltext.String || t.Is(",") || t.Is("(") {
			continue
		}
		if slices.Contains([]string{"=", "<", ">", "!", "in", "like", "ilike", "not"}, strings.ToLower(t.Text)) {
			compared = true
			continue
		}
		column = t.Identifier()
		break
	}
	if !compared || column == "" {
		return files(start)
	}
	// The smallest table that has the column answers fastest.
	tables := []string{"reports", "runs"}
	for _, source := range sources {
		tables = append(tables, source)
	}
	for _, table := range append(tables, "functions", "loops", "regions") {
		if !slices.Contains(sh.columns(ctx, table), column) {
			continue
		}
		name := sqltext.QuoteName(column) + "::VARCHAR"
		for _, value := range sh.values(ctx, "SELECT DISTINCT "+name+" FROM "+table+" WHERE starts_with("+name+", ?) ORDER BY 1", strings.ReplaceAll(start, "''", "'")) {
			if value = strings.ReplaceAll(value, "'", "''"); !closed {
				value += "'"
			}
			candidates = append(candidates, value)
		}
		break
	}
	return candidates
}

// files returns the paths that start with start.
func files(start string) (paths []string) {
	dir, name := filepath.Split(start)
	entries, _ := os.ReadDir(filepath.Join(expandHome(dir), ".")) // none if there is no such folder
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), name) || e.Name()[0] == '.' && name == "" {
			continue
		}
		path := dir + e.Name()
		if info, err := os.Stat(expandHome(path)); err == nil && info.IsDir() {
			path += "/"
		}
		paths = append(paths, path)
	}
	return paths
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}
