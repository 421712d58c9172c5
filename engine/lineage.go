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
func (c *catalog) lineageOf(s *loaders.Source) lineage {
	if s.Named {
		return c.lineageOfName(c.givenName(s))
	}
	neighbours := c.byPlace[s.Place()]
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

// givenName returns the name that the user means. With NAME=FOLDER, a lone report is
// NAME and each of several is NAME/PATH. The number of reports in the folder may change
// from one night to the next, and each must still continue its own versions.
func (c *catalog) givenName(s *loaders.Source) string {
	if s.Below == "" {
		return s.Names[0]
	}
	long := s.FolderName + "/" + s.Below
	if len(c.byFamily[long]) > 0 {
		return long
	}
	for _, e := range slices.Backward(c.byPlace[s.Place()]) {
		if isUnderName(e, s.FolderName) {
			return e.family
		}
	}
	alone := s.Names[0] == s.FolderName
	earlier := last(c.byFamily[s.FolderName])
	if earlier != nil && (alone || endsInPath(earlier.place, s.Below)) {
		return s.FolderName
	}
	hadSeveral := func(name string) bool { return strings.HasPrefix(name, s.FolderName+"/") }
	if alone && !slices.ContainsFunc(c.names, hadSeveral) {
		return s.FolderName
	}
	return long
}

// isUnderName reports whether a report was loaded as NAME=…, alone or among others.
func isUnderName(e *entry, name string) bool {
	return e.family == name || strings.HasPrefix(e.family, name+"/")
}

// sameReport returns the stored report that a source with this content is, or nil.
// Equal content alone is not enough: a copy is a report of its own.
func (c *catalog) sameReport(s *loaders.Source, line lineage, hash string) *entry {
	place := s.Place()
	var relative, moved *entry
	for _, e := range c.byHash[hash] {
		switch {
		case slices.Contains(line.relatives, e):
			if relative == nil || e.place == place {
				relative = e
			}
		case s.IsStream(), s.Named && (s.Below == "" || !isUnderName(e, s.FolderName)):
			// A new NAME asks for a report of its own.
		case c.sites.areUnpacked(place, e.place):
			return e
		case c.sites.at(e.place).gone:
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
