package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// values returns the first column of a query whose failure only means that there is nothing to offer.
func (sh *Shell) values(ctx context.Context, query string, args ...any) []string {
	values, _ := sh.DB.Strings(ctx, query, args...)
	return values
}

// userTables lists the tables and views, without those that perfql keeps for itself.
var userTables = "SELECT name FROM (SHOW TABLES) WHERE NOT starts_with(name, '_') AND name <> " +
	sqltext.Quote(schema.FormatTable)

func (sh *Shell) tableNames(ctx context.Context) []string { return sh.values(ctx, userTables) }

// tablesLike returns the tables and views whose names match the pattern in args, if there is one.
// It is a pattern of LIKE, in which * is as good as %.
func (sh *Shell) tablesLike(ctx context.Context, args []string) ([]string, error) {
	pattern := "%"
	if len(args) > 0 && args[0] != "" {
		pattern = strings.ReplaceAll(args[0], "*", "%")
	}
	names, err := sh.DB.Strings(ctx, userTables+" AND name ILIKE ?", pattern)
	if err == nil && len(names) == 0 {
		return nil, fmt.Errorf("no table %q%s", pattern, suggest.Near(pattern, sh.tableNames(ctx)))
	}
	return names, err
}

// columnsOf describes a relation, which is whatever can follow FROM.
func (sh *Shell) columnsOf(ctx context.Context, relation string) ([]engine.Column, error) {
	pairs, err := sh.DB.Strings(ctx, "SELECT column_name || chr(0) || column_type FROM (DESCRIBE FROM "+relation+")")
	if err != nil {
		return nil, err
	}
	columns := make([]engine.Column, len(pairs))
	for i, pair := range pairs {
		columns[i].Name, columns[i].Type, _ = strings.Cut(pair, "\x00")
	}
	return columns, nil
}

func (sh *Shell) tables(ctx context.Context, args []string) error {
	names, err := sh.tablesLike(ctx, args)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, name := range names {
		about := ""
		if table := schema.Lookup(name); table != nil {
			about = table.Doc
		}
		rows = append(rows, []string{name, about})
	}
	return sh.ShowList(rows)
}

func (sh *Shell) schema(ctx context.Context, args []string) error {
	names, err := sh.tablesLike(ctx, args)
	if err != nil {
		return err
	}
	for _, name := range names {
		statement, err := sh.createStatement(ctx, name)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(sh.Writer(), statement); err != nil {
			return err
		}
	}
	return nil
}

// createStatement shows perfql's own tables as tables, even where a view stands in for one.
func (sh *Shell) createStatement(ctx context.Context, name string) (string, error) {
	views := sh.values(ctx, "SELECT sql FROM duckdb_views() WHERE view_name = ?", name)
	if len(views) > 0 && schema.Lookup(name) == nil {
		return views[0], nil
	}
	columns, err := sh.columnsOf(ctx, sqltext.QuoteName(name))
	if err != nil {
		return "", err
	}
	var lines []string
	for _, c := range columns {
		lines = append(lines, "    "+quoteIfNeeded(c.Name)+" "+c.Type)
	}
	return fmt.Sprintf("CREATE TABLE %s (\n%s\n);", quoteIfNeeded(name), strings.Join(lines, ",\n")), nil
}

func quoteIfNeeded(name string) string {
	tokens := slices.Collect(sqltext.Tokens(name))
	if len(tokens) == 1 && tokens[0].Kind == sqltext.Word && !isKeyword(name) {
		return name
	}
	return sqltext.QuoteName(name)
}

func (sh *Shell) describe(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return sh.tables(ctx, nil)
	}
	name := strings.TrimSuffix(args[0], "()")
	tables := sh.tableNames(ctx)
	// As in SQL, the case of a table's name does not matter.
	if i := slices.IndexFunc(tables, func(table string) bool { return strings.EqualFold(table, name) }); i >= 0 {
		name = tables[i]
	}
	if table := schema.Lookup(name); table != nil {
		meanings := map[string]string{}
		for _, c := range table.Columns() {
			meanings[c.Name] = c.Doc
		}
		return sh.explainColumns(ctx, sqltext.QuoteName(name), table.Doc+"\n\n", meanings)
	}
	if slices.Contains(tables, name) {
		return sh.explainColumns(ctx, sqltext.QuoteName(name), "", nil)
	}
	q, err := queries.Find(name)
	if err != nil {
		return fmt.Errorf("no table or query %q%s", name, suggest.Near(name, append(tables, queries.Names()...)))
	}
	if !q.IsCanned() {
		// A saved query is no macro, so only running it would tell its columns.
		return sh.Queries(name)
	}
	introduction := strings.TrimSpace(q.Question+"\n\n"+q.Doc) + "\n"
	for _, p := range q.Params {
		introduction += fmt.Sprintf("%s=%s: %s\n", p.Name, p.Default, p.Doc)
	}
	return sh.explainColumns(ctx, queries.MacroName(q.Name)+"()", introduction+"\n", q.Meanings())
}

// explainColumns lists the name, type and meaning of each column of a relation.
func (sh *Shell) explainColumns(ctx context.Context, relation, introduction string, meanings map[string]string) error {
	columns, err := sh.columnsOf(ctx, relation)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, c := range columns {
		baseType, _, _ := strings.Cut(c.Type, "(")
		rows = append(rows, []string{c.Name, strings.ToLower(baseType), meanings[c.Name]})
	}
	if _, err := fmt.Fprint(sh.Writer(), introduction); err != nil {
		return err
	}
	return sh.ShowList(rows)
}

const reportsQuery = `-- optional: path, loaded_at
SELECT report, string_agg(DISTINCT app, ', ' ORDER BY app) AS app, count(*) AS runs, format, tool_version AS maqao,
       date_trunc('second', loaded_at) AS loaded_at, path
FROM reports JOIN runs USING (report)
GROUP BY ALL
ORDER BY report`

func (sh *Shell) reports(ctx context.Context, _ []string) error {
	q, err := queries.Parse("", "", reportsQuery)
	if err != nil {
		return err
	}
	return sh.Execute(ctx, engine.Script{Query: q})
}

func (sh *Shell) queries(_ context.Context, args []string) error {
	return sh.Queries(strings.Join(args, ""))
}
