package engine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// entry is what is known of a report without reading it.
type entry struct {
	name    string
	family  string // The name that all its versions share.
	version int    // From 1.

	place    string
	hash     string
	stamp    string
	loadedAt time.Time
	tags     map[string]string
}

// splitVersion returns the family and version that a name of the form FAMILY@N spells.
// Any other name is the first version of its own family.
func splitVersion(name string) (family string, version int) {
	at := strings.LastIndexByte(name, '@')
	if at <= 0 {
		return name, 1
	}
	digits := name[at+1:]
	version, err := strconv.Atoi(digits)
	if err != nil || version < 2 || strconv.Itoa(version) != digits {
		return name, 1
	}
	return name[:at], version
}

// versionName is the inverse of splitVersion.
func versionName(family string, version int) string {
	if version == 1 {
		return family
	}
	return family + "@" + strconv.Itoa(version)
}

// catalog is the reports in the database. Every list of entries is sorted from old to new.
type catalog struct {
	names    []string
	byName   map[string]*entry
	byFamily map[string][]*entry
	byPlace  map[string][]*entry
	byHash   map[string][]*entry
	// byUnpacked has the entries of a folder together with those of the archives that unpack to it.
	byUnpacked map[string][]*entry
	absences
}

func newCatalog() *catalog {
	return &catalog{
		byName:     map[string]*entry{},
		byFamily:   map[string][]*entry{},
		byPlace:    map[string][]*entry{},
		byHash:     map[string][]*entry{},
		byUnpacked: map[string][]*entry{},
		absences:   absences{},
	}
}

func (db *DB) catalog(ctx context.Context) (*catalog, error) { return db.catalogOf(ctx, "reports") }

// catalogOf reads a table or subquery that has the columns of reports.
func (db *DB) catalogOf(ctx context.Context, reports string) (*catalog, error) {
	c := newCatalog()
	query := `SELECT report, coalesce(path, ''), coalesce(content_hash, ''), coalesce(file_stamp, ''), loaded_at,
		CASE WHEN cardinality(tags) > 0 THEN to_json(tags)::VARCHAR ELSE '' END
		FROM ` + reports + ` ORDER BY loaded_at, report`
	err := db.each(ctx, func(rows *sql.Rows) error {
		e := &entry{}
		var loadedAt sql.NullTime
		var tags string
		if err := rows.Scan(&e.name, &e.place, &e.hash, &e.stamp, &loadedAt, &tags); err != nil {
			return err
		}
		e.family, e.version = splitVersion(e.name)
		e.loadedAt = loadedAt.Time
		c.add(e)
		if tags == "" {
			return nil
		}
		return json.Unmarshal([]byte(tags), &e.tags)
	}, query)
	return c, err
}

// add enters a report, in place of the one with its name if there is one.
func (c *catalog) add(e *entry) {
	if old := c.byName[e.name]; old != nil {
		c.unindex(old)
	} else {
		c.names = append(c.names, e.name)
	}
	c.byName[e.name] = e
	c.byFamily[e.family] = insertSorted(c.byFamily[e.family], e, byVersion)
	c.byPlace[e.place] = insertSorted(c.byPlace[e.place], e, byLoadTime)
	for _, place := range unpackedPlaces(e.place) {
		c.byUnpacked[place] = insertSorted(c.byUnpacked[place], e, byLoadTime)
	}
	if e.hash != "" {
		c.byHash[e.hash] = insertSorted(c.byHash[e.hash], e, byLoadTime)
	}
}

func (c *catalog) unindex(e *entry) {
	isIt := func(other *entry) bool { return other == e }
	c.byFamily[e.family] = slices.DeleteFunc(c.byFamily[e.family], isIt)
	c.byPlace[e.place] = slices.DeleteFunc(c.byPlace[e.place], isIt)
	c.byHash[e.hash] = slices.DeleteFunc(c.byHash[e.hash], isIt)
	for _, place := range unpackedPlaces(e.place) {
		c.byUnpacked[place] = slices.DeleteFunc(c.byUnpacked[place], isIt)
	}
}

// drop takes a report out.
func (c *catalog) drop(e *entry) {
	c.unindex(e)
	delete(c.byName, e.name)
	c.names = slices.DeleteFunc(c.names, func(name string) bool { return name == e.name })
}

// unpackedAlike returns the reports at a place, or in the same folder once all archives are unpacked.
func (c *catalog) unpackedAlike(place string) (entries []*entry) {
	for _, unpacked := range unpackedPlaces(place) {
		entries = append(entries, c.byUnpacked[unpacked]...)
	}
	return entries
}

func byVersion(a, b *entry) int { return cmp.Compare(a.version, b.version) }

func byLoadTime(a, b *entry) int { return cmp.Or(a.loadedAt.Compare(b.loadedAt), byVersion(a, b)) }

func insertSorted(entries []*entry, e *entry, order func(a, b *entry) int) []*entry {
	at, _ := slices.BinarySearchFunc(entries, e, order)
	return slices.Insert(entries, at, e)
}

// last returns the newest of a list of entries, or nil.
func last(entries []*entry) *entry {
	if len(entries) == 0 {
		return nil
	}
	return entries[len(entries)-1]
}

// isFree reports whether a name would start a family of its own.
func (c *catalog) isFree(name string) bool {
	return len(c.byFamily[name]) == 0 && c.byName[name] == nil
}

// freeName returns the first of names that is free. If none is, it numbers the
// first in a way that is no version: the reports that hold these names are unrelated.
func (c *catalog) freeName(names []string) string {
	if i := slices.IndexFunc(names, c.isFree); i >= 0 {
		return names[i]
	}
	for n := 2; ; n++ {
		if name := names[0] + "-" + strconv.Itoa(n); c.isFree(name) {
			return name
		}
	}
}

// nextVersion returns the name for new content in a family, which may be empty yet.
func (c *catalog) nextVersion(family string) string {
	latest := last(c.byFamily[family])
	if latest == nil {
		return family
	}
	return versionName(family, latest.version+1)
}
