package loaders

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// An extension starts with a letter: run.2026-01-05 has none.
var extensionPattern = regexp.MustCompile(`^\.[A-Za-z][A-Za-z0-9]{0,7}$`)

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
	return stem, slices.Contains(strings.Fields(".zip .tar .tgz .tbz .tbz2 .txz .tzst .gz .bz2 .xz .zst"), strings.ToLower(ext))
}

func newPart(kind partKind, at spot) part {
	p := part{
		kind: kind, path: at.path, place: at.place, given: at.given, streamed: at.streamed, archives: at.archives,
		segments: slices.Clone(at.segments), spelt: slices.Clone(at.spelt), below: at.below,
	}
	if len(p.segments) == 0 {
		p.segments = []string{"report"}
		p.spelt = p.segments
	}
	last := len(p.segments) - 1
	folder := last // The folder of pages, if that is what this is or is in.
	isPage := kind == pages
	if kind == loneFile {
		ext := extension(p.segments[last])
		p.segments[last] = strings.TrimSuffix(p.segments[last], ext)
		folder = last - 1
		isPage = ext == ".html"
	}
	// Pages are named after their experiment, without RESULTS/….
	if isPage && folder >= 2 && p.segments[folder-1] == "RESULTS" {
		experiment := folder - 2
		p.below -= last - experiment
		p.segments = p.segments[:experiment+1]
		p.spelt = append(p.spelt[:experiment:experiment], path.Join(p.spelt[experiment:]...))
	}
	return p
}

// shortest returns how many of the last segments the part's name has at least.
func (p part) shortest() int { return min(max(p.below, 1), len(p.segments)) }

// name returns the part's name with n segments.
func (p part) name(n int) string {
	return strings.ToValidUTF8(strings.Join(p.segments[len(p.segments)-n:], "/"), "\ufffd")
}

// spellOutNamesakes gives extensions back where no parent folder tells two
// parts apart, as with a.md and a.csv, or a folder and its archive.
func spellOutNamesakes(parts []part) {
	alike := map[string]int{}
	for _, p := range parts {
		alike[p.name(len(p.segments))]++
	}
	for i, p := range parts {
		if alike[p.name(len(p.segments))] > 1 {
			parts[i].segments = p.spelt
		}
	}
}

// giveName applies the NAME of NAME=PATH. Each of several reports there also gets its path.
func (s *Source) giveName(name string, several bool) {
	p := s.parts[0]
	s.Named = true
	s.Names = []string{name}
	if several {
		s.Names[0] += "/" + p.name(p.shortest())
	}
	if several || p.below > 0 {
		s.FolderName, s.Below = name, p.name(p.shortest())
	}
}

// nameSources fills in Names, so that the first of each differs from all others.
func nameSources(sources []*Source) {
	taken := map[string]bool{}
	var open []*Source
	var parts []part
	for _, s := range sources {
		if s.Names != nil {
			taken[s.Names[0]] = true
			continue
		}
		open = append(open, s)
		parts = append(parts, s.parts[0])
	}
	spellOutNamesakes(parts)
	for i, p := range parts {
		for n := p.shortest(); n <= len(p.segments); n++ {
			open[i].Names = append(open[i].Names, p.name(n))
		}
	}
	for moved := true; moved; {
		moved = false
		count := map[string]int{}
		for _, s := range open {
			count[s.Names[0]]++
		}
		for _, s := range open {
			if (count[s.Names[0]] > 1 || taken[s.Names[0]]) && len(s.Names) > 1 && !s.IsExport() {
				s.Names, moved = s.Names[1:], true
			}
		}
	}
}
