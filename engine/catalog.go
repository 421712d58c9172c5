package engine

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/schema"
)

// entry is what is known of a report without reading it.
type entry struct {
	name, place, hash, stamp string
	family                   string // the name less its @N
	version                  int
}

func newEntry(name, place, hash, stamp string) *entry {
	e := &entry{name, place, hash, stamp, name, 1}
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		if n, err := strconv.Atoi(name[at+1:]); err == nil && n > 1 && strconv.Itoa(n) == name[at+1:] {
			e.family, e.version = name[:at], n
		}
	}
	return e
}

// catalog is the reports in the database. Its lists run from old to new.
type catalog struct {
	names    []string
	byName   map[string]*entry
	byFamily map[string][]*entry
	byPlace  map[string][]*entry
}

func (db *DB) catalog(ctx context.Context) (*catalog, error) {
	c := &catalog{byName: map[string]*entry{}, byFamily: map[string][]*entry{}, byPlace: map[string][]*entry{}}
	err := db.each(ctx, func(rows *sql.Rows) error {
		var name, place, hash, stamp string
		err := rows.Scan(&name, &place, &hash, &stamp)
		c.add(newEntry(name, place, hash, stamp))
		return err
	}, "SELECT report, coalesce(path, ''), coalesce(content_hash, ''), coalesce(file_stamp, '') FROM reports ORDER BY loaded_at, report")
	return c, err
}

func (c *catalog) add(e *entry) {
	if old := c.byName[e.name]; old != nil {
		isOld := func(other *entry) bool { return other == old }
		c.byFamily[old.family] = slices.DeleteFunc(c.byFamily[old.family], isOld)
		c.byPlace[old.place] = slices.DeleteFunc(c.byPlace[old.place], isOld)
	} else {
		c.names = append(c.names, e.name)
	}
	c.byName[e.name], c.byPlace[e.place] = e, append(c.byPlace[e.place], e)
	at, _ := slices.BinarySearchFunc(c.byFamily[e.family], e, func(a, b *entry) int { return a.version - b.version })
	c.byFamily[e.family] = slices.Insert(c.byFamily[e.family], at, e)
}

// related returns the stored reports that new content would be a version of:
// those under the name that the user gave, or else those from the same place.
func (c *catalog) related(place, givenName string) []*entry {
	switch {
	case givenName == "":
		return c.byPlace[place]
	case c.byFamily[givenName] == nil && c.byName[givenName] != nil: // the name of one version
		return []*entry{c.byName[givenName]}
	}
	return c.byFamily[givenName]
}

// next returns the name of a family's next version.
func (c *catalog) next(family string) string {
	versions := c.byFamily[family]
	if len(versions) == 0 {
		return family
	}
	return family + "@" + strconv.Itoa(versions[len(versions)-1].version+1)
}

// free returns the first of names that no report has, or failing that a new version of the first.
func (c *catalog) free(names []string) string {
	for _, name := range names {
		if len(c.byFamily[name]) == 0 && c.byName[name] == nil {
			return name
		}
	}
	return c.next(newEntry(names[0], "", "", "").family)
}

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
