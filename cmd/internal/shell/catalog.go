package shell

import (
	"cmp"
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

// tablesLike returns the tables and views whose names match the pattern of LIKE in args, if any.
func (sh *Shell) tablesLike(ctx context.Context, args []string) ([]string, error) {
	pattern := strings.ReplaceAll(cmp.Or(strings.Join(args, ""), "%"), "*", "%")
	all := sh.tableNames(ctx)
	names, err := sh.DB.Strings(ctx, "SELECT name FROM (SELECT unnest(?::VARCHAR[]) AS name) WHERE name ILIKE ?", append(all, ""), pattern)
	if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); err == nil && len(names) == 0 {
		err = fmt.Errorf("no table %q%s", pattern, suggest.Near(pattern, all))
	}
	return names, err
}

func (sh *Shell) tables(ctx context.Context, args []string) error {
	names, err := sh.tablesLike(ctx, args)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, name := range names {
		row := []string{name, ""}
		if t := schema.Lookup(name); t != nil {
			row[1] = t.Doc
		}
		rows = append(rows, row)
	}
	return sh.ShowList(rows)
}

// columnsOf returns the name and type of each column of a table or macro.
func (sh *Shell) columnsOf(ctx context.Context, source string) (columns [][]string, err error) {
	described, err := sh.DB.Strings(ctx, "SELECT column_name || chr(0) || column_type FROM (DESCRIBE FROM "+source+")")
	for _, d := range described {
		columns = append(columns, strings.SplitN(d, "\x00", 2))
	}
	return columns, err
}

func (sh *Shell) schema(ctx context.Context, args []string) error {
	names, err := sh.tablesLike(ctx, args)
	if err != nil {
		return err
	}
	var b strings.Builder
	for _, name := range names {
		if views := sh.values(ctx, "SELECT sql FROM duckdb_views() WHERE view_name = ?", name); len(views) > 0 && schema.Lookup(name) == nil {
			fmt.Fprintln(&b, views[0])
			continue
		}
		columns, err := sh.columnsOf(ctx, sqltext.QuoteName(name))
		if err != nil {
			return err
		}
		var lines []string
		for _, c := range columns {
			lines = append(lines, "    "+asName(c[0])+" "+c[1])
		}
		fmt.Fprintf(&b, "CREATE TABLE %s (\n%s\n);\n", asName(name), strings.Join(lines, ",\n"))
	}
	_, err = fmt.Fprint(sh.Writer(), b.String())
	return err
}

// asName quotes a name only if it needs that.
func asName(name string) string {
	for t := range sqltext.Tokens(name) {
		if t.Kind == sqltext.Word && t.Text == name && !slices.Contains(keywords, strings.ToLower(name)) {
			return name
		}
	}
	return sqltext.QuoteName(name)
}

func (sh *Shell) describe(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return sh.tables(ctx, nil)
	}
	name, meanings := strings.TrimSuffix(args[0], "()"), map[string]string{}
	source, tables := sqltext.QuoteName(name), sh.tableNames(ctx)
	var about, params string
	if t := schema.Lookup(name); t != nil {
		about = t.Doc
		for _, c := range t.Columns() {
			meanings[c.Name] = c.Doc
		}
	} else if !slices.Contains(tables, name) {
		q, err := queries.Find(name)
		if err != nil {
			return fmt.Errorf("no table or query %q%s", name, suggest.Near(name, append(tables, queries.Names()...)))
		}
		if !q.IsCanned() {
			return sh.Queries(name)
		}
		source, about, meanings = queries.MacroName(q.Name)+"()", strings.TrimSpace(q.Question+"\n\n"+q.Doc), q.Meanings()
		for _, p := range q.Params {
			params += fmt.Sprintf("%s=%s: %s\n", p.Name, p.Default, p.Doc)
		}
	}
	rows, err := sh.columnsOf(ctx, source)
	if err != nil {
		return err
	}
	for i, row := range rows {
		kind, _, _ := strings.Cut(row[1], "(")
		rows[i] = []string{row[0], strings.ToLower(kind), meanings[row[0]]}
	}
	if about != "" {
		if _, err := fmt.Fprintf(sh.Writer(), "%s\n%s\n", about, params); err != nil {
			return err
		}
	}
	return sh.ShowList(rows)
}

func (sh *Shell) reports(ctx context.Context, _ []string) error {
	q := queries.Plain("", `SELECT report, string_agg(DISTINCT app, ', ' ORDER BY app) AS app, count(*) AS runs, format, tool_version AS maqao,
		date_trunc('second', loaded_at) AS loaded_at, path FROM reports JOIN runs USING (report) GROUP BY ALL ORDER BY report`)
	q.Optional = []string{"path", "loaded_at"}
	return sh.Execute(ctx, engine.Script{Query: q})
}

func (sh *Shell) queries(_ context.Context, args []string) error {
	return sh.Queries(strings.Join(args, ""))
}
