package store

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// This file looks after the columns and indexes that a user has added to perfql's tables.

// ReportsWithOwnValues returns the stored reports that would lose something if their rows were written anew:
// those with a value other than the default in a column of the user's.
func (db *DB) ReportsWithOwnValues(ctx context.Context) ([]string, error) {
	var searches []string
	for _, t := range schema.Tables {
		table := Stored + ".main." + t.Name
		columns := t.Columns()
		err := db.Each(ctx, func(rows *sql.Rows) error {
			var name, initial string
			if err := rows.Scan(&name, &initial); err != nil {
				return err
			}
			if !slices.ContainsFunc(columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, name) }) {
				const search = "SELECT DISTINCT report FROM %s WHERE %s IS DISTINCT FROM cast_to_type(%s, %[2]s)"
				searches = append(searches, fmt.Sprintf(search, table, sqltext.QuoteName(name), initial))
			}
			return nil
		}, "SELECT name, coalesce(dflt_value, 'NULL') FROM pragma_table_info('"+table+"')")
		if err != nil {
			return nil, err
		}
	}
	if len(searches) == 0 {
		return nil, nil
	}
	return db.Strings(ctx, strings.Join(searches, " UNION "))
}

// HasOwnRowRules reports whether the user has given one of perfql's tables an index, which may refuse
// a second row with the same values, or a column named rowid, which hides DuckDB's numbers of the rows.
func (db *DB) HasOwnRowRules(ctx context.Context, catalog string) (bool, error) {
	tables, err := db.Strings(ctx, `SELECT table_name FROM duckdb_tables()
		WHERE database_name = ? AND (index_count > 0 OR sql ILIKE '%rowid%')`, catalog)
	isOurs := func(name string) bool { return schema.Lookup(name) != nil }
	return slices.ContainsFunc(tables, isOurs), err
}

// planRenames renames the user's columns of a table. DuckDB renames no column of a table that has
// an index, so each index is dropped first, and made again on the new names.
func (db *DB) planRenames(ctx context.Context, plan *migration, t *schema.Table, names []string) error {
	if len(names) == 0 {
		return nil
	}
	err := db.Each(ctx, func(rows *sql.Rows) error {
		var index, kind, definition string
		if err := rows.Scan(&index, &kind, &definition); err != nil {
			return err
		}
		plan.alterations += "DROP INDEX " + Stored + ".main." + sqltext.QuoteName(index) + ";"
		plan.indexes += fmt.Sprintf("CREATE %s %s ON %s.main.%s %s;",
			kind, sqltext.QuoteName(index), Stored, t.Name, indexedColumns(definition, names))
		return nil
	}, `SELECT index_name, if(is_unique, 'UNIQUE INDEX', 'INDEX'), sql FROM duckdb_indexes()
		WHERE database_name = ? AND schema_name = 'main' AND table_name = ?`, Stored, t.Name)
	for _, name := range names {
		plan.alterations += fmt.Sprintf("ALTER TABLE %s.main.%s RENAME %s TO %s;",
			Stored, t.Name, sqltext.QuoteName(name), name+ownSuffix)
		plan.renamed = append(plan.renamed, t.Name+"."+name)
	}
	return err
}

// indexWord matches a text, a quoted name, a bare name, or the bracket that opens an index's columns.
var indexWord = regexp.MustCompile(`'(?:[^']|'')*'|"(?:[^"]|"")*"|[\pL\w]+|\(`)

// indexedColumns returns the definition of an index from its first bracket on, with the renamed columns' new names.
func indexedColumns(definition string, renamed []string) string {
	for _, at := range indexWord.FindAllStringIndex(definition, -1) {
		if definition[at[0]] == '(' {
			definition = definition[at[0]:]
			break
		}
	}
	return indexWord.ReplaceAllStringFunc(definition, func(word string) string {
		name := strings.ToLower(strings.Trim(word, `"`))
		if slices.Contains(renamed, name) {
			return name + ownSuffix
		}
		return word
	})
}
