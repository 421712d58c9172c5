package engine

import (
	"context"
	"fmt"

	"github.com/perfql/perfql/schema"
)

func (db *DB) delete(ctx context.Context, catalog string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	for _, t := range schema.Tables {
		if err := db.exec(ctx, fmt.Sprintf("DELETE FROM %s.main.%s WHERE report IN (SELECT unnest(?::VARCHAR[]))", catalog, t.Name), names); err != nil {
			return err
		}
	}
	return nil
}

// target returns the catalog that reports are written to.
func (db *DB) target(temporary bool) string {
	if db.file == nil || db.options.Mode == ReadOnly || temporary {
		return local
	}
	return stored
}

// rename gives a report another name. A stored report that the target cannot change is copied there.
func (db *DB) rename(ctx context.Context, target, from, to string) error {
	for _, t := range schema.Tables {
		table := target + ".main." + t.Name
		statement := "UPDATE " + table + " SET report = $2 WHERE report = $1"
		if db.file != nil && target == local {
			statement = fmt.Sprintf(`INSERT INTO %s SELECT * REPLACE ($2 AS report) FROM (SELECT %s FROM %s)
				WHERE report = $1`, table, columnList(t, columnName), t.Name)
		}
		if err := db.exec(ctx, statement, from, to); err != nil {
			return err
		}
	}
	return db.delete(ctx, target, []string{from})
}

// relocate stores where reports are now, and the state of their files.
func (db *DB) relocate(ctx context.Context, target string, entries []*entry) error {
	if len(entries) == 0 {
		return nil
	}
	var names, places, stamps []string
	for _, e := range entries {
		names = append(names, e.name)
		places = append(places, e.place)
		stamps = append(stamps, e.stamp)
	}
	return db.exec(ctx, "UPDATE "+target+`.main.reports SET path = place, file_stamp = nullif(stamp, '')
		FROM (SELECT unnest(?::VARCHAR[]) AS name, unnest(?::VARCHAR[]) AS place, unnest(?::VARCHAR[]) AS stamp)
		WHERE report = name`, names, places, stamps)
}
