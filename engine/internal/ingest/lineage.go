package ingest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/loaders"
)

// lineage is the stored reports that a source continues.
type lineage struct {
	// family is where new content goes. It is empty for a source that continues nothing and has no NAME.
	family string
	// relatives are the reports that count as this one if they have its content.
	relatives []*catalog.Entry
	// replaced is the version that new content replaces, if the user asks for that.
	replaced *catalog.Entry
}

// lineageOf finds the reports under the source's NAME, or else those from its place.
func (c knownReports) lineageOf(s *loaders.Source, givenName string) lineage {
	if givenName != "" {
		return c.lineageOfName(givenName)
	}
	neighbours := c.ByPlace[s.Place()]
	if len(neighbours) == 0 {
		// An archive continues the folder that it has taken the place of, and the reverse.
		stillThere := func(e *catalog.Entry) bool { return !c.IsGone(e.Place) }
		neighbours = slices.DeleteFunc(c.UnpackedAlike(s.Place()), stillThere)
	}
	if s.IsStream() || len(neighbours) == 0 {
		// All that is piped in has one place, which says nothing of how two reports relate.
		return lineage{relatives: slices.Clone(neighbours)}
	}
	newest := catalog.Last(neighbours)
	line := lineage{family: newest.Family, replaced: newest}
	seen := map[string]bool{}
	for _, e := range neighbours {
		if !seen[e.Family] {
			seen[e.Family] = true
			line.relatives = append(line.relatives, c.ByFamily[e.Family]...)
		}
	}
	return line
}

// lineageOfName takes the name of a family, or of one of its versions.
func (c knownReports) lineageOfName(name string) lineage {
	line := lineage{family: name, replaced: catalog.Last(c.ByFamily[name])}
	if line.replaced == nil && strings.Contains(name, "@") {
		if resolved, err := c.Resolve(name); err == nil {
			line.replaced = c.ByName[resolved]
			line.family = line.replaced.Family
		}
	}
	line.relatives = slices.Clone(c.ByFamily[line.family])
	return line
}

// givenNames returns the name that the user means for each source that has one.
//
// With NAME=FOLDER, a lone report is NAME and each of several is NAME/PATH. The number of reports
// in the folder may change from one night to the next, and each must still continue its own versions.
func (c knownReports) givenNames(sources []*loaders.Source) map[*loaders.Source]string {
	names := map[*loaders.Source]string{}
	heirs := map[string]*loaders.Source{} // For each NAME, the one source that takes it as it is.
	for _, s := range sources {
		switch {
		case s.Below != "":
			names[s] = c.nameBelowFolder(s)
		case s.Named:
			names[s] = s.Names[0]
		}
		if s.Below == "" || len(c.ByFamily[names[s]]) > 0 || !c.suitsFolderName(s) {
			continue
		}
		if rival := heirs[s.FolderName]; rival == nil || len(s.Below) > len(rival.Below) {
			heirs[s.FolderName] = s
		}
	}
	for name, s := range heirs {
		names[s] = name
	}
	return names
}

// nameBelowFolder returns NAME/PATH, unless the report at the source's place is stored with PATH spelt otherwise.
func (c knownReports) nameBelowFolder(s *loaders.Source) string {
	name := s.FolderName + "/" + s.Below
	if len(c.ByFamily[name]) > 0 {
		return name
	}
	for _, e := range slices.Backward(c.ByPlace[s.Place()]) {
		if strings.HasPrefix(e.Family, s.FolderName+"/") {
			return e.Family
		}
	}
	return name
}

// suitsFolderName reports whether a report below NAME=FOLDER may be called NAME alone.
func (c knownReports) suitsFolderName(s *loaders.Source) bool {
	alone := s.Names[0] == s.FolderName
	if earlier := catalog.Last(c.ByFamily[s.FolderName]); earlier != nil {
		return alone || catalog.EndsInPath(earlier.Place, s.Below)
	}
	wasOneOfSeveral := func(name string) bool { return strings.HasPrefix(name, s.FolderName+"/") }
	return alone && !slices.ContainsFunc(c.Names, wasOneOfSeveral)
}

// isUnderName reports whether a report was loaded as NAME=…, alone or among others.
func isUnderName(e *catalog.Entry, name string) bool {
	return e.Family == name || strings.HasPrefix(e.Family, name+"/")
}

// sameReport returns the stored report that a source with this content is, or nil.
// Equal content alone is not enough: a copy is a report of its own.
func (c knownReports) sameReport(s *loaders.Source, line lineage, hash, format1Hash string) *catalog.Entry {
	place := s.Place()
	alike := c.UnpackedAlike(place)
	var relative, moved *catalog.Entry
	for _, e := range slices.Concat(c.ByHash[hash], c.ByHash[format1Hash]) {
		switch {
		case slices.Contains(line.relatives, e):
			if relative == nil || e.Place == place {
				relative = e
			}
		case s.IsStream(), s.Named && (s.Below == "" || !isUnderName(e, s.FolderName)):
			// A new NAME asks for a report of its own.
		case slices.Contains(alike, e) && !c.IsGone(e.Place):
			return e
		case c.IsGone(e.Place):
			// Of twins that moved together, each keeps the name that fits its path best.
			if moved == nil || catalog.SharedEnd(e.Place, place) > catalog.SharedEnd(moved.Place, place) {
				moved = e
			}
		}
	}
	return cmp.Or(relative, moved)
}

// twinOf returns the name of another report with the content of e, or "".
func (c knownReports) twinOf(e *catalog.Entry) string {
	for _, other := range c.ByHash[e.Hash] {
		if other.Name != e.Name {
			return other.Name
		}
	}
	return ""
}

// knownReports is the catalog, with the rules by which a load places reports in it.
type knownReports struct{ *catalog.Catalog }
