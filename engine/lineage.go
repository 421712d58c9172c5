package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders"
)

// lineage is the stored reports that a source continues.
type lineage struct {
	// family is where new content goes. It is empty for a source that continues nothing and has no NAME.
	family string
	// relatives are the reports that count as this one if they have its content.
	relatives []*entry
	// replaced is the version that new content replaces, if the user asks for that.
	replaced *entry
}

// lineageOf finds the reports under the source's NAME, or else those from its place.
func (c *catalog) lineageOf(s *loaders.Source, givenName string) lineage {
	if givenName != "" {
		return c.lineageOfName(givenName)
	}
	neighbours := c.byPlace[s.Place()]
	if len(neighbours) == 0 {
		// An archive continues the folder that it has taken the place of, and the reverse.
		stillThere := func(e *entry) bool { return !c.isGone(e.place) }
		neighbours = slices.DeleteFunc(c.unpackedAlike(s.Place()), stillThere)
	}
	if s.IsStream() || len(neighbours) == 0 {
		// All that is piped in has one place, which says nothing of how two reports relate.
		return lineage{relatives: slices.Clone(neighbours)}
	}
	newest := last(neighbours)
	line := lineage{family: newest.family, replaced: newest}
	seen := map[string]bool{}
	for _, e := range neighbours {
		if !seen[e.family] {
			seen[e.family] = true
			line.relatives = append(line.relatives, c.byFamily[e.family]...)
		}
	}
	return line
}

// lineageOfName takes the name of a family, or of one of its versions.
func (c *catalog) lineageOfName(name string) lineage {
	line := lineage{family: name, replaced: last(c.byFamily[name])}
	if line.replaced == nil && strings.Contains(name, "@") {
		if resolved, err := c.resolve(name); err == nil {
			line.replaced = c.byName[resolved]
			line.family = line.replaced.family
		}
	}
	line.relatives = slices.Clone(c.byFamily[line.family])
	return line
}

// givenNames returns the name that the user means for each source that has one.
//
// With NAME=FOLDER, a lone report is NAME and each of several is NAME/PATH. The number of reports
// in the folder may change from one night to the next, and each must still continue its own versions.
func (c *catalog) givenNames(sources []*loaders.Source) map[*loaders.Source]string {
	names := map[*loaders.Source]string{}
	heirs := map[string]*loaders.Source{} // For each NAME, the one source that takes it as it is.
	for _, s := range sources {
		switch {
		case s.Below != "":
			names[s] = c.nameBelowFolder(s)
		case s.Named:
			names[s] = s.Names[0]
		}
		if s.Below == "" || len(c.byFamily[names[s]]) > 0 || !c.suitsFolderName(s) {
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
func (c *catalog) nameBelowFolder(s *loaders.Source) string {
	name := s.FolderName + "/" + s.Below
	if len(c.byFamily[name]) > 0 {
		return name
	}
	for _, e := range slices.Backward(c.byPlace[s.Place()]) {
		if strings.HasPrefix(e.family, s.FolderName+"/") {
			return e.family
		}
	}
	return name
}

// suitsFolderName reports whether a report below NAME=FOLDER may be called NAME alone.
func (c *catalog) suitsFolderName(s *loaders.Source) bool {
	alone := s.Names[0] == s.FolderName
	if earlier := last(c.byFamily[s.FolderName]); earlier != nil {
		return alone || endsInPath(earlier.place, s.Below)
	}
	wasOneOfSeveral := func(name string) bool { return strings.HasPrefix(name, s.FolderName+"/") }
	return alone && !slices.ContainsFunc(c.names, wasOneOfSeveral)
}

// isUnderName reports whether a report was loaded as NAME=…, alone or among others.
func isUnderName(e *entry, name string) bool {
	return e.family == name || strings.HasPrefix(e.family, name+"/")
}

// sameReport returns the stored report that a source with this content is, or nil.
// Equal content alone is not enough: a copy is a report of its own.
func (c *catalog) sameReport(s *loaders.Source, line lineage, hash string) *entry {
	place := s.Place()
	alike := c.unpackedAlike(place)
	var relative, moved *entry
	for _, e := range c.byHash[hash] {
		switch {
		case slices.Contains(line.relatives, e):
			if relative == nil || e.place == place {
				relative = e
			}
		case s.IsStream(), s.Named && (s.Below == "" || !isUnderName(e, s.FolderName)):
			// A new NAME asks for a report of its own.
		case slices.Contains(alike, e) && !c.isGone(e.place):
			return e
		case c.isGone(e.place):
			// Of twins that moved together, each keeps the name that fits its path best.
			if moved == nil || sharedEnd(e.place, place) > sharedEnd(moved.place, place) {
				moved = e
			}
		}
	}
	return cmp.Or(relative, moved)
}

// twinOf returns the name of another report with the content of e, or "".
func (c *catalog) twinOf(e *entry) string {
	for _, other := range c.byHash[e.hash] {
		if other.name != e.name {
			return other.name
		}
	}
	return ""
}
