package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/schema"
)

// Entry is what is known of a report without reading it.
type Entry struct {
	Name    string
	Family  string // The name that all its versions share.
	Version int    // From 1.

	// These are as in the table reports, where Place is path.
	FamilyID      string
	Place         string
	Hash          string
	Stamp         string
	LoaderVersion int
	FilesRead     int64
	LoadedAt      time.Time
	Tags          map[string]string
	GivenApp      string

	// HasOwnValues is set, by a load, if the user has filled columns of their own in the report's rows.
	HasOwnValues bool
}

// SetVersion gives the entry its place in a family, and the name that follows from that.
func (e *Entry) SetVersion(family string, version int) {
	e.Family = family
	e.Version = version
	e.Name = schema.VersionName(family, version)
}

// Catalog is the reports in the database. Every list of entries is sorted from old to new.
type Catalog struct {
	Names    []string
	ByName   map[string]*Entry
	ByFamily map[string][]*Entry
	ByPlace  map[string][]*Entry
	ByHash   map[string][]*Entry
	// byUnpacked has the entries of a folder together with those of the archives that unpack to it.
	byUnpacked map[string][]*Entry
	absences
}

// New returns a catalog without reports.
func New() *Catalog {
	return &Catalog{
		ByName:     map[string]*Entry{},
		ByFamily:   map[string][]*Entry{},
		ByPlace:    map[string][]*Entry{},
		ByHash:     map[string][]*Entry{},
		byUnpacked: map[string][]*Entry{},
		absences:   absences{},
	}
}

// Read returns the reports that a database holds.
func Read(ctx context.Context, db *store.DB) (*Catalog, error) {
	if !db.HasFile() && db.IsUnmade() {
		return New(), db.Attach(ctx)
	}
	return ReadFrom(ctx, db, "reports")
}

// ReadFrom reads a table or subquery that has the columns of reports.
func ReadFrom(ctx context.Context, db *store.DB, reports string) (*Catalog, error) {
	c := New()
	query := `SELECT report, coalesce(family, report), coalesce(version, 1), coalesce(family_id, ''),
		coalesce(path, ''), coalesce(content_hash, ''), coalesce(file_stamp, ''), coalesce(loader_version, 1),
		coalesce(files_read, 0), coalesce(given_app, ''), loaded_at,
		CASE WHEN cardinality(tags) > 0 THEN to_json(tags)::VARCHAR ELSE '' END
		FROM ` + reports + ` ORDER BY loaded_at, report`
	err := db.Each(ctx, func(rows *sql.Rows) error {
		e := &Entry{}
		var loadedAt sql.NullTime
		var tags string
		err := rows.Scan(&e.Name, &e.Family, &e.Version, &e.FamilyID, &e.Place,
			&e.Hash, &e.Stamp, &e.LoaderVersion, &e.FilesRead, &e.GivenApp, &loadedAt, &tags)
		if err != nil {
			return err
		}
		e.LoadedAt = loadedAt.Time
		c.Add(e)
		if tags == "" {
			return nil
		}
		return json.Unmarshal([]byte(tags), &e.Tags)
	}, query)
	return c, err
}

// Add enters a report, in place of the one with its name if there is one.
func (c *Catalog) Add(e *Entry) {
	if old := c.ByName[e.Name]; old != nil {
		c.unindex(old)
	} else {
		c.Names = append(c.Names, e.Name)
	}
	c.ByName[e.Name] = e
	c.ByFamily[e.Family] = insertSorted(c.ByFamily[e.Family], e, ByVersion)
	c.ByPlace[e.Place] = insertSorted(c.ByPlace[e.Place], e, byLoadTime)
	for _, place := range unpackedPlaces(e.Place) {
		c.byUnpacked[place] = insertSorted(c.byUnpacked[place], e, byLoadTime)
	}
	if e.Hash != "" {
		c.ByHash[e.Hash] = insertSorted(c.ByHash[e.Hash], e, byLoadTime)
	}
}

func (c *Catalog) unindex(e *Entry) {
	isIt := func(other *Entry) bool { return other == e }
	c.ByFamily[e.Family] = slices.DeleteFunc(c.ByFamily[e.Family], isIt)
	c.ByPlace[e.Place] = slices.DeleteFunc(c.ByPlace[e.Place], isIt)
	c.ByHash[e.Hash] = slices.DeleteFunc(c.ByHash[e.Hash], isIt)
	for _, place := range unpackedPlaces(e.Place) {
		c.byUnpacked[place] = slices.DeleteFunc(c.byUnpacked[place], isIt)
	}
}

// Drop takes a report out.
func (c *Catalog) Drop(e *Entry) {
	c.unindex(e)
	delete(c.ByName, e.Name)
	c.Names = slices.DeleteFunc(c.Names, func(name string) bool { return name == e.Name })
}

// UnpackedAlike returns the reports at a place, or in the same folder once all archives are unpacked.
func (c *Catalog) UnpackedAlike(place string) (entries []*Entry) {
	for _, unpacked := range unpackedPlaces(place) {
		entries = append(entries, c.byUnpacked[unpacked]...)
	}
	return entries
}

// ByVersion orders entries by their version numbers.
func ByVersion(a, b *Entry) int { return cmp.Compare(a.Version, b.Version) }

func byLoadTime(a, b *Entry) int { return cmp.Or(a.LoadedAt.Compare(b.LoadedAt), ByVersion(a, b)) }

func insertSorted(entries []*Entry, e *Entry, order func(a, b *Entry) int) []*Entry {
	at, _ := slices.BinarySearchFunc(entries, e, order)
	return slices.Insert(entries, at, e)
}

// Last returns the newest of a list of entries, or nil.
func Last(entries []*Entry) *Entry {
	if len(entries) == 0 {
		return nil
	}
	return entries[len(entries)-1]
}

// IsFree reports whether a name would start a family of its own.
func (c *Catalog) IsFree(name string) bool {
	return len(c.ByFamily[name]) == 0 && c.ByName[name] == nil
}

// FreeName returns the first of names that is free. If none is, it numbers the
// first in a way that is no version: the reports that hold these names are unrelated.
func (c *Catalog) FreeName(names []string) string {
	if i := slices.IndexFunc(names, c.IsFree); i >= 0 {
		return names[i]
	}
	for n := 2; ; n++ {
		if name := names[0] + "-" + strconv.Itoa(n); c.IsFree(name) {
			return name
		}
	}
}

// FreeVersion returns the first version from least on whose name no report of another family has.
func (c *Catalog) FreeVersion(family string, least int) int {
	for version := least; ; version++ {
		if holder := c.ByName[schema.VersionName(family, version)]; holder == nil || holder.Family == family {
			return version
		}
	}
}
