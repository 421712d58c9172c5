package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// The catalogs that hold perfql's tables.
const (
	Local  = "memory"
	Stored = "store"
)

// ColumnList joins what each makes of every column of a table, with commas.
func ColumnList(t *schema.Table, each func(schema.Column) string) string {
	var parts []string
	for _, c := range t.Columns() {
		parts = append(parts, each(c))
	}
	return strings.Join(parts, ", ")
}

// ColumnName returns a column's name in quotes.
func ColumnName(c schema.Column) string { return sqltext.QuoteName(c.Name) }

// tableDefinition has no keys: an index would halve the speed of loading, and
// foreign keys would forbid removing a report in one transaction.
func tableDefinition(catalog string, t *schema.Table) string {
	columns := ColumnList(t, func(c schema.Column) string {
		if c.Required {
			return ColumnName(c) + " " + string(c.Type) + " NOT NULL"
		}
		return ColumnName(c) + " " + string(c.Type)
	})
	return fmt.Sprintf("CREATE TABLE %s.main.%s (%s);\n", catalog, t.Name, columns)
}

func tableComment(catalog string, t *schema.Table) string {
	statements := fmt.Sprintf("COMMENT ON TABLE %s.main.%s IS %s;\n", catalog, t.Name, sqltext.Quote(t.Doc))
	for _, c := range t.Columns() {
		statements += columnComment(catalog, t, c)
	}
	return statements
}

func columnComment(catalog string, t *schema.Table, c schema.Column) string {
	return fmt.Sprintf("COMMENT ON COLUMN %s.main.%s.%s IS %s;\n", catalog, t.Name, ColumnName(c), sqltext.Quote(c.Doc))
}

func forAllTables(catalog string, statement func(catalog string, t *schema.Table) string) string {
	var b strings.Builder
	for _, t := range schema.Tables {
		b.WriteString(statement(catalog, t))
	}
	return b.String()
}

func tableDefinitions(catalog string) string { return forAllTables(catalog, tableDefinition) }
func tableComments(catalog string) string    { return forAllTables(catalog, tableComment) }

// CreateLocal makes the tables in memory. Beside a file, views then show both.
func (db *DB) CreateLocal(ctx context.Context) error {
	if db.hasLocal {
		return nil
	}
	if err := db.execAll(ctx, tableDefinitions(Local)); err != nil {
		return err
	}
	db.hasLocal = true
	if db.file == nil {
		return nil
	}
	return db.defineViews(ctx)
}

// CommentLocal gives the tables in memory their comments, if they have none yet.
// That takes longer than most queries, so it waits for a statement that can see them.
func (db *DB) CommentLocal(ctx context.Context) {
	if db.hasLocal && !db.commented {
		// It fails if the user has dropped a table, and the statement may well not care.
		db.commented = db.execAll(ctx, tableComments(Local)) == nil
	}
}
