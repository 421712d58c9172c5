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

func newPart(kind partKind, at spot) part {
	p := part{kind: kind, path: at.path, place: at.place, given: at.given, segments: slices.Clone(at.segments), keep: at.below}
	if len(p.segments) == 0 {
		p.segments = []string{"report"}
	}
	last := len(p.segments) - 1
	folder := last // the folder of pages, if that is what this is or is in
	if kind == loneFile {
		p.ext = extension(p.segments[last])
		p.segments[last], folder = strings.TrimSuffix(p.segments[last], p.ext), last-1
	}
	// Pages are named after their experiment, without RESULTS/….
	if (kind == pages || p.ext == ".html") && folder >= 2 && p.segments[folder-1] == "RESULTS" {
		p.ext = "/" + path.Join(p.segments[folder-1:]...) + p.ext
		p.keep -= len(p.segments) - (folder - 1)
		p.segments = p.segments[:folder-1]
	}
	p.keep = min(max(p.keep, 1), len(p.segments))
	return p
}

// name returns the part's name with n segments.
func (p part) name(n int) string {
	return strings.ToValidUTF8(strings.Join(p.segments[len(p.segments)-n:], "/"), "\ufffd")
}

// nameSources fills in Names, so that the first of each differs from all others.
func nameSources(sources []*Source) {
	taken, alike := map[string]bool{}, map[string]int{}
	var open []*Source
	for _, s := range sources {
		if s.Names != nil {
			taken[s.Names[0]] = true
			continue
		}
		open = append(open, s)
		alike[s.parts[0].name(len(s.parts[0].segments))]++
	}
	for _, s := range open {
		p := s.parts[0]
		ext := ""
		if alike[p.name(len(p.segments))] > 1 { // no parent folder tells a.md from a.csv
			ext = strings.ToValidUTF8(p.ext, "\ufffd")
		}
		for n := p.keep; n <= len(p.segments); n++ {
			s.Names = append(s.Names, p.name(n)+ext)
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
