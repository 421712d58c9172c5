package ingest

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// decision is what becomes of a report that was read.
type decision struct {
	outcome Outcome
	// entry is the report as the database is to have it.
	entry *catalog.Entry
	// old is the stored report that it is or replaces, if any.
	old *catalog.Entry
}

// decide applies the policy on versions to a report that was read. It changes no entry.
func (l *load) decide(p parsed) decision {
	s := p.source
	line := l.known.lineageOf(s, l.givenNames[s])
	same := l.known.sameReport(s, line, p.report.Info.ContentHash, p.format1Hash)
	switch {
	case same != nil && l.written[same.Name]:
		return decision{Unchanged, l.seenAgain(same, p), same}
	case same != nil && l.options.Replace:
		return decision{Replaced, l.readAgain(same, p), same}
	case same != nil && hasMoreToGive(same, loaders.Version, p.report.Info.FilesRead.V) && l.mayRefresh(same):
		return decision{Refreshed, l.readAgain(same, p), same}
	case same != nil:
		return decision{Unchanged, l.seenAgain(same, p), same}
	case l.options.Replace && line.replaced != nil && !l.written[line.replaced.Name]:
		return decision{Replaced, l.inPlaceOf(line.replaced, p), line.replaced}
	}
	e := l.newEntry(p)
	latest := catalog.Last(l.known.ByFamily[line.family])
	switch {
	case latest != nil:
		e.SetVersion(line.family, l.known.FreeVersion(line.family, latest.Version+1))
	case line.family != "":
		e.SetVersion(schema.SplitVersion(line.family)) // The user may name a version that is not stored yet.
	default:
		e.SetVersion(l.known.FreeName(s.Names), 1) // A folder called gcc@12 is no version of one called gcc.
	}
	if relative := catalog.Last(l.known.ByFamily[e.Family]); relative != nil {
		e.FamilyID = relative.FamilyID
		return decision{outcome: Versioned, entry: e}
	}
	return decision{outcome: Added, entry: e}
}

// isOutdated reports whether today's loaders would read more, or better, from a stored report's files.
func isOutdated(e *catalog.Entry) bool { return e.LoaderVersion < loaders.Version }

// hasMoreToGive reports whether another reading of a stored measurement is the better one. A folder may
// have been loaded while it was still being copied. One that has lost files leaves the rows alone.
func hasMoreToGive(stored *catalog.Entry, loaderVersion int, filesRead int64) bool {
	if loaderVersion == stored.LoaderVersion {
		return filesRead > stored.FilesRead
	}
	return loaderVersion > stored.LoaderVersion
}

// mayRefresh reports whether a report's rows can be written anew without loss, and tells the user if not.
func (l *load) mayRefresh(e *catalog.Entry) bool {
	if e.HasOwnValues {
		l.db.Notify(e.Name + " is not refreshed, since its rows have values in columns of your own;" +
			" replacing it reads it again, and drops those")
	}
	return !e.HasOwnValues
}

// newEntry describes a report as the first of a new family, still without a name.
func (l *load) newEntry(p parsed) *catalog.Entry {
	info := p.report.Info
	return &catalog.Entry{
		FamilyID:      strings.ToLower(rand.Text()[:16]),
		Place:         info.Path,
		Hash:          info.ContentHash,
		Stamp:         info.FileStamp,
		LoaderVersion: loaders.Version,
		FilesRead:     info.FilesRead.V,
		LoadedAt:      time.Now().UTC().Truncate(time.Microsecond),
		Tags:          l.reading.Tags,
		GivenApp:      l.options.App,
	}
}

// seenAgain returns a stored report with where its files are now and their
// times, so that the next load need not read them. If neither has changed, it is old itself.
func (l *load) seenAgain(old *catalog.Entry, p parsed) *catalog.Entry {
	info := p.report.Info
	touched := old.Place == info.Path && old.Stamp != info.FileStamp
	moved := old.Place != info.Path && !p.source.IsStream() && l.known.IsGone(old.Place)
	if !touched && !moved {
		return old
	}
	e := *old
	e.Place = info.Path
	e.Stamp = info.FileStamp
	return &e
}

// readAgain returns the entry for the same measurement as old, with the rows of this load.
func (l *load) readAgain(old *catalog.Entry, p parsed) *catalog.Entry {
	e := l.inPlaceOf(old, p)
	e.LoadedAt = old.LoadedAt
	if old.Place != e.Place && slices.Contains(l.known.UnpackedAlike(e.Place), old) && !l.known.IsGone(old.Place) {
		// An archive does not take over the history of its folder.
		e.Place = old.Place
		e.Stamp = ""
	}
	return e
}

// inPlaceOf returns the entry for new content that takes the name, tags and application of old.
// Only a replacement applies the tags and the application of this load: a refresh was not asked for.
func (l *load) inPlaceOf(old *catalog.Entry, p parsed) *catalog.Entry {
	e := l.newEntry(p)
	e.SetVersion(old.Family, old.Version)
	e.FamilyID = old.FamilyID
	e.Tags = old.Tags
	e.GivenApp = old.GivenApp
	if l.options.Replace {
		e.Tags = mergeTags(old.Tags, l.options.Tags)
		e.GivenApp = cmp.Or(l.options.App, old.GivenApp)
	}
	if old != catalog.Last(l.known.ByFamily[old.Family]) {
		// Exports order their versions by this time, so a corrected older version must stay the older one.
		e.LoadedAt = old.LoadedAt.Add(time.Microsecond)
	}
	return e
}
