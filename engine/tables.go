package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// The catalogs that hold perfql's tables.
const (
	local  = "memory"
	stored = "store"
)

func columnList(t *schema.Table, each func(schema.Column) string) string {
	var parts []string
	for _, c := range t.Columns() {
		parts = append(parts, each(c))
	}
	return strings.Join(parts, ", ")
}

func columnName(c schema.Column) string { return sqltext.QuoteName(c.Name) }

// tableDefinitions has no keys: an index would halve the speed of loading, and
// foreign keys would forbid removing a report in one transaction.
func tableDefinitions(catalog string) string {
	var b strings.Builder
	for _, t := range schema.Tables {
		fmt.Fprintf(&b, "CREATE TABLE %s.main.%s (%s);\n", catalog, t.Name, columnList(t, func(c schema.Column) string {
			if c.Required {
				return columnName(c) + " " + string(c.Type) + " NOT NULL"
			}
			return columnName(c) + " " + string(c.Type)
		}))
	}
	return b.String()
}

func tableComments(catalog string) string {
	var b strings.Builder
	for _, t := range schema.Tables {
		fmt.Fprintf(&b, "COMMENT ON TABLE %s.main.%s IS %s;\n", catalog, t.Name, sqltext.Quote(t.Doc))
		for _, c := range t.Columns() {
			fmt.Fprintf(&b, "COMMENT ON COLUMN %s.main.%s.%s IS %s;\n", catalog, t.Name, columnName(c), sqltext.Quote(c.Doc))
		}
	}
	return b.String()
}

// createLocal makes the tables in memory. Beside a file, views then show both.
func (db *DB) createLocal(ctx context.Context) error {
	if db.hasLocal {
		return nil
	}
	statements := tableDefinitions(local)
	for _, t := range schema.Tables {
		if db.file != nil {
			// Another process may store a report under a name that is in use here.
			statements += fmt.Sprintf(`CREATE TEMP VIEW %[1]s AS
				FROM %[2]s.main.%[1]s WHERE report NOT IN (SELECT report FROM %[3]s.main.reports)
				UNION ALL BY NAME FROM %[3]s.main.%[1]s;`, t.Name, stored, local)
		}
	}
	err := db.exec(ctx, statements)
	db.hasLocal = err == nil
	return err
}

// catalogReaders are the words by which a statement can come to see comments.
var catalogReaders = []string{"duckdb_columns", "duckdb_tables", "information_schema", "pg_description", "database"}

// prepare makes ready what a statement may need. Macros and comments take
// longer to define than most queries take to run, so each waits until it is named.
// Macros are temporary: they follow the program, and never go into a file.
func (db *DB) prepare(ctx context.Context, statement string) error {
	if err := db.attach(ctx); err != nil {
		return err
	}
	previous := ""
	for t := range sqltext.Code(statement) {
		name := t.Identifier()
		switch {
		case t.Is("(") && previous != "":
			if err := db.define(ctx, previous); err != nil {
				return err
			}
		case name == "duckdb_functions":
			if err := db.defineAll(ctx); err != nil {
				return err
			}
		case db.hasLocal && !db.commented && slices.Contains(catalogReaders, name):
			// It fails if the user has dropped a table, and the statement may well not care.
			db.commented = db.exec(ctx, tableComments(local)) == nil
		}
		previous = name
	}
	return nil
}

func (db *DB) define(ctx context.Context, macro string) error {
	if db.macros[macro] {
		return nil
	}
	db.macros[macro] = true
	q := queries.ForMacro(macro)
	if q == nil {
		return nil
	}
	definition := q.Macro()
	err := db.prepare(ctx, definition)
	if err == nil {
		err = db.exec(ctx, definition)
	}
	db.macros[macro] = err == nil
	return err
}

func (db *DB) defineAll(ctx context.Context) error {
	for _, name := range queries.CannedNames() {
		if err := db.define(ctx, queries.MacroName(name)); err != nil {
			return err
		}
	}
	return nil
}

// withMacros runs a statement. If a macro is missing, as when a user's view
// calls one or a rollback took it, it defines them all and tries once more.
func (db *DB) withMacros(ctx context.Context, statement string, run func() error) error {
	if err := db.prepare(ctx, statement); err != nil {
		return err
	}
	err := run()
	if err == nil || !strings.HasPrefix(err.Error(), "Catalog Error") || !strings.Contains(err.Error(), "Function with name") {
		return err
	}
	if clear(db.macros); db.defineAll(ctx) != nil {
		return err
	}
	return run()
}
