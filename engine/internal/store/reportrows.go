package store

import (
	"context"
	"fmt"

	"github.com/perfql/perfql/schema"
)

// firstUncommittedRow is the rowid from which DuckDB numbers the rows that the open transaction has added.
const firstUncommittedRow = 36028797018960000

// Delete takes reports out of every table of a catalog.
func (db *DB) Delete(ctx context.Context, catalog string, names []string) error {
	return db.deleteWhere(ctx, catalog, names, "true")
}

// DeleteCommitted is Delete for the rows from before the open transaction, which may have added others under the names.
func (db *DB) DeleteCommitted(ctx context.Context, catalog string, names []string) error {
	return db.deleteWhere(ctx, catalog, names, fmt.Sprint("rowid < ", int64(firstUncommittedRow)))
}

func (db *DB) deleteWhere(ctx context.Context, catalog string, names []string, condition string) error {
	if len(names) == 0 {
		return nil
	}
	for _, t := range schema.Tables {
		table := catalog + ".main." + t.Name
		statement := "DELETE FROM " + table + " WHERE report IN (SELECT unnest(?::VARCHAR[])) AND " + condition
		if err := db.Exec(ctx, statement, names); err != nil {
			return err
		}
	}
	return nil
}

// Target returns the catalog that reports are written to.
func (db *DB) Target(temporary bool) string {
	if db.file == nil || db.options.Mode == ReadOnly || temporary {
		return Local
	}
	return Stored
}

// Rename gives a report another name. A stored report that the target cannot change is copied there.
func (db *DB) Rename(ctx context.Context, target, from, to string) error {
	for _, t := range schema.Tables {
		table := target + ".main." + t.Name
		statement := "UPDATE " + table + " SET report = $2 WHERE report = $1"
		if db.file != nil && target == Local {
			statement = fmt.Sprintf(`INSERT INTO %s SELECT * REPLACE ($2 AS report) FROM (SELECT %s FROM %s)
				WHERE report = $1`, table, ColumnList(t, ColumnName), t.Name)
		}
		if err := db.Exec(ctx, statement, from, to); err != nil {
			return err
		}
	}
	return db.Delete(ctx, target, []string{from})
}

// Location is where a report's files are, and their state.
type Location struct{ Name, Place, Stamp string }

// Relocate stores where reports are now, and the state of their files.
func (db *DB) Relocate(ctx context.Context, target string, locations []Location) error {
	if len(locations) == 0 {
		return nil
	}
	var names, places, stamps []string
	for _, location := range locations {
		names = append(names, location.Name)
		places = append(places, location.Place)
		stamps = append(stamps, location.Stamp)
	}
	return db.Exec(ctx, "UPDATE "+target+`.main.reports SET path = place, file_stamp = nullif(stamp, '')
		FROM (SELECT unnest(?::VARCHAR[]) AS name, unnest(?::VARCHAR[]) AS place, unnest(?::VARCHAR[]) AS stamp)
		WHERE report = name`, names, places, stamps)
}

// CheckWritable returns ErrReadOnly for a file that may not be changed.
func (db *DB) CheckWritable() error {
	if db.file != nil && db.options.Mode == ReadOnly {
		return ErrReadOnly
	}
	return nil
}

// Remove deletes reports from the file and from memory.
func (db *DB) Remove(ctx context.Context, names []string) error {
	err := db.Transact(ctx, func() error { return db.Delete(ctx, db.Target(false), names) })
	if err != nil || db.file == nil || !db.hasLocal {
		return err
	}
	// A transaction can write to one catalog only.
	return db.Transact(ctx, func() error { return db.Delete(ctx, Local, names) })
}
