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

func ColumnList(t *schema.Table, each func(schema.Column) string) string {
	var parts []string
	for _, c := range t.Columns() {
		parts = append(parts, each(c))
	}
	return strings.Join(parts, ", ")
}

func ColumnName(c schema.Column) string { return sqltext.QuoteName(c.Name) }

// tableDefinitions has no keys: an index would halve the speed of loading, and
// foreign keys would forbid removing a report in one transaction.
func tableDefinitions(catalog string) string {
	var b strings.Builder
	for _, t := range schema.Tables {
		fmt.Fprintf(&b, "CREATE TABLE %s.main.%s (%s);\n", catalog, t.Name, ColumnList(t, func(c schema.Column) string {
			if c.Required {
				return ColumnName(c) + " " + string(c.Type) + " NOT NULL"
			}
			return ColumnName(c) + " " + string(c.Type)
		}))
	}
	return b.String()
}

func tableComments(catalog string) string {
	var b strings.Builder
	for _, t := range schema.Tables {
		fmt.Fprintf(&b, "COMMENT ON TABLE %s.main.%s IS %s;\n", catalog, t.Name, sqltext.Quote(t.Doc))
		for _, c := range t.Columns() {
			fmt.Fprintf(&b, "COMMENT ON COLUMN %s.main.%s.%s IS %s;\n", catalog, t.Name, ColumnName(c), sqltext.Quote(c.Doc))
		}
	}
	return b.String()
}

// CreateLocal makes the tables in memory. Beside a file, views then show both.
func (db *DB) CreateLocal(ctx context.Context) error {
	if db.hasLocal {
		return nil
	}
	statements := tableDefinitions(Local)
	for _, t := range schema.Tables {
		if db.file != nil {
			// Another process may store a report under a name that is in use here.
			statements += fmt.Sprintf(`CREATE TEMP VIEW %[1]s AS
				FROM %[2]s.main.%[1]s WHERE report NOT IN (SELECT report FROM %[3]s.main.reports)
				UNION ALL BY NAME FROM %[3]s.main.%[1]s;`, t.Name, Stored, Local)
		}
	}
	err := db.Exec(ctx, statements)
	db.hasLocal = err == nil
	return err
}

// CommentLocal gives the tables in memory their comments, if they have none yet.
// That takes longer than most queries, so it waits for a statement that can see them.
func (db *DB) CommentLocal(ctx context.Context) {
	if db.hasLocal && !db.commented {
		// It fails if the user has dropped a table, and the statement may well not care.
		db.commented = db.Exec(ctx, tableComments(Local)) == nil
	}
}
