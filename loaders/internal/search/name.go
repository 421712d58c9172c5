package search

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
)

// unnamed is the name of a folder that has none: the root of the disk or of an fs.FS.
const unnamed = "report"

// An extension starts with a letter: run.2026-01-05 has none.
var extensionPattern = regexp.MustCompile(`^\.[A-Za-z][A-Za-z0-9]{0,7}$`)

var archiveExtensions = []string{".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst", ".gz", ".bz2", ".xz", ".zst"}

func extension(name string) string {
	if ext := path.Ext(name); ext != name && extensionPattern.MatchString(ext) {
		return ext
	}
	return ""
}

// ArchiveStem returns the name of the folder that an archive unpacks to, or of the file in a compressed one.
// It also tells whether the name has an extension that archives have.
func ArchiveStem(name string) (stem string, ok bool) {
	ext := extension(name)
	stem = strings.TrimSuffix(strings.TrimSuffix(name, ext), ".tar")
	return stem, slices.Contains(archiveExtensions, strings.ToLower(ext))
}

// add records a match at a location, with the segments that its name is made of.
func (w *walker) add(match Match, at Location) {
	at.segments = slices.Clone(at.segments)
	at.spelt = slices.Clone(at.spelt)
	if len(at.segments) == 0 {
		at.segments = []string{unnamed}
		at.spelt = []string{unnamed}
	}
	last := len(at.segments) - 1
	if !match.IsFolder || match.Claim.Main != "" {
		at.segments[last] = strings.TrimSuffix(at.segments[last], extension(at.segments[last]))
	}
	if levels := min(match.Claim.NamedAbove, last); levels > 0 {
		last -= levels
		at.below -= levels
		at.segments = at.segments[:last+1]
		at.spelt[last] = path.Join(at.spelt[last:]...)
		at.spelt = at.spelt[:last+1]
	}
	match.Location = at
	w.matches = append(w.matches, match)
}

func (l Location) lastSegment() string { return l.segments[len(l.segments)-1] }

// fewestSegments returns how many of the last segments a name has at least.
func (l Location) fewestSegments() int { return min(max(l.below, 1), len(l.segments)) }

// name returns the name that is made of the last n segments.
func (l Location) name(n int) string {
	return files.ValidName(strings.Join(l.segments[len(l.segments)-n:], "/"))
}

func (l Location) longestName() string { return l.name(len(l.segments)) }

// spellOutNamesakes gives extensions back where no parent folder tells two matches apart, as with a.md
// and a.csv, or a folder and its archive.
func spellOutNamesakes(matches []Match) {
	count := map[string]int{}
	for _, match := range matches {
		count[match.longestName()]++
	}
	for i, match := range matches {
		if count[match.longestName()] > 1 {
			matches[i].segments = match.spelt
		}
	}
}

// giveName applies the NAME of NAME=PATH. Each of several reports there also gets its path.
func (g *Group) giveName(name string, amongOthers bool) {
	name = files.ValidName(name)
	match := g.Matches[0]
	below := match.name(match.fewestSegments())
	g.Named = true
	g.Names = []string{name}
	if amongOthers {
		g.Names[0] += "/" + below
	}
	if amongOthers || match.below > 0 {
		g.FolderName = name
		g.Below = below
	}
}

// nameGroups gives Names to the groups that the user has not named.
func nameGroups(groups []*Group) {
	taken := map[string]bool{}
	var nameless []*Group
	var matches []Match
	for _, group := range groups {
		if group.Named {
			taken[group.Names[0]] = true
			continue
		}
		nameless = append(nameless, group)
		matches = append(matches, group.Matches[0])
	}
	spellOutNamesakes(matches)
	for i, match := range matches {
		for n := match.fewestSegments(); n <= len(match.segments); n++ {
			nameless[i].Names = append(nameless[i].Names, match.name(n))
		}
	}
	for changed := true; changed; {
		changed = lengthenSharedNames(nameless, taken)
	}
}

// lengthenSharedNames adds a parent folder to each name that is not unique, and reports whether it found any.
func lengthenSharedNames(groups []*Group, taken map[string]bool) (changed bool) {
	count := map[string]int{}
	for _, group := range groups {
		count[group.Names[0]]++
	}
	for _, group := range groups {
		isShared := count[group.Names[0]] > 1 || taken[group.Names[0]]
		if isShared && len(group.Names) > 1 && !group.Matches[0].Claim.Collection {
			group.Names = group.Names[1:]
			changed = true
		}
	}
	return changed
}
