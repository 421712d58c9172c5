package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// ownSuffix ends the new name of a user's column or table whose name a later format takes.
const ownSuffix = "_own"

// migrate adds what the file's format lacks, and changes no stored value.
// It is one transaction, so a kill leaves the file in the old format or the new.
func (db *DB) migrate(ctx context.Context, format int) error {
	if err := db.DefineRules(); err != nil {
		return err
	}
	var plan migration
	for _, t := range schema.Tables {
		if err := db.planTable(ctx, &plan, t, format); err != nil {
			return err
		}
	}
	plan.updates += fmt.Sprintf("UPDATE %s.main.%s SET version = %d;", Stored, schema.FormatTable, schema.Format)
	// DuckDB refuses to alter or index a table that the same transaction has updated.
	err := db.Transact(ctx, func() error { return db.Exec(ctx, plan.alterations+plan.indexes+plan.updates) })
	if err != nil {
		return fmt.Errorf("cannot bring %s from format %d to %d, so it is left as it is: %w",
			db.options.Path, format, schema.Format, err)
	}
	db.Notify(fmt.Sprintf("%s now has format %d, which earlier releases do not read", db.options.Path, schema.Format))
	for _, name := range plan.renamed {
		db.Notify(fmt.Sprintf("perfql now needs the name %s, so your own is %[1]s%s", name, ownSuffix))
	}
	return nil
}

// migration is the statements that bring a file up to date.
type migration struct {
	alterations string
	indexes     string // The user's indexes that the alterations drop.
	updates     string
	renamed     []string // The user's tables and columns that make way.
}

func (db *DB) planTable(ctx context.Context, plan *migration, t *schema.Table, format int) error {
	table := Stored + ".main." + t.Name
	if t.Since > format {
		kind, err := db.kindOf(ctx, t.Name)
		if kind != "" {
			plan.alterations += fmt.Sprintf("ALTER %s %s RENAME TO %s;", kind, table, t.Name+ownSuffix)
			plan.renamed = append(plan.renamed, t.Name)
		}
		plan.alterations += tableDefinition(Stored, t) + tableComment(Stored, t)
		return err
	}
	namesakes, err := db.namesakes(ctx, t, format)
	if err != nil {
		return err
	}
	if err := db.planRenames(ctx, plan, t, namesakes); err != nil {
		return err
	}
	var assignments []string
	for _, c := range newColumns(t, format) {
		plan.alterations += fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s;", table, ColumnName(c), c.Type)
		plan.alterations += columnComment(Stored, t, c)
		if _, derived := derivations[t.Name+"."+c.Name]; derived {
			assignments = append(assignments, ColumnName(c)+" = "+derivation(t, c, table))
		}
	}
	if len(assignments) > 0 {
		plan.updates += "UPDATE " + table + " SET " + strings.Join(assignments, ", ") + ";"
	}
	return nil
}

// kindOf returns TABLE or VIEW for a name that the file has, and otherwise "".
func (db *DB) kindOf(ctx context.Context, name string) (kind string, err error) {
	err = db.conn.QueryRowContext(ctx, `SELECT coalesce(max(replace(table_type, 'BASE ', '')), '')
		FROM information_schema.tables WHERE table_catalog = ? AND table_schema = 'main' AND lower(table_name) = ?`,
		Stored, name).Scan(&kind)
	return kind, err
}

// namesakes returns the columns that the user has added to a stored table under names that a later format takes.
func (db *DB) namesakes(ctx context.Context, t *schema.Table, format int) (names []string, err error) {
	added := newColumns(t, format)
	if t.Since > format || len(added) == 0 {
		return nil, nil
	}
	rows, err := db.conn.QueryContext(ctx, "SELECT lower(column_name) FROM (DESCRIBE "+Stored+".main."+t.Name+")")
	if err != nil {
		return nil, err
	}
	present, err := ScanStrings(rows)
	for _, c := range added {
		if slices.Contains(present, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names, err
}

// withoutNamesakes returns a stored table with those columns named as a migration would name them.
func (db *DB) withoutNamesakes(ctx context.Context, t *schema.Table, format int) (string, error) {
	table := Stored + ".main." + t.Name
	names, err := db.namesakes(ctx, t, format)
	if len(names) == 0 {
		return table, err
	}
	for i, name := range names {
		names[i] = sqltext.QuoteName(name) + " AS " + name + ownSuffix
	}
	return "(SELECT * RENAME (" + strings.Join(names, ", ") + ") FROM " + table + ")", nil
}
