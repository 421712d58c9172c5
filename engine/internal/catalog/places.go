package catalog

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/perfql/perfql/loaders"
)

// A place is where a report was read: a path on the disk, perhaps going on inside
// an archive. A report made of several files has a line for each.

// unpackedPlaces returns where a report would be with its archive unpacked where it lies:
// directly, or into a folder named after the archive. A place in no archive is its own answer.
func unpackedPlaces(place string) []string {
	segments := strings.Split(place, "/")
	for i, segment := range segments {
		stem, isArchive := loaders.ArchiveStem(segment)
		if !isArchive {
			continue
		}
		folder, inside := segments[:i], segments[i+1:]
		places := []string{strings.Join(slices.Concat(folder, []string{stem}, inside), "/")}
		if len(inside) > 0 {
			places = append(places, strings.Join(slices.Concat(folder, inside), "/"))
		}
		return places
	}
	return []string{place}
}

// absences remembers which places are gone, since many reports may be copies of each other.
type absences map[string]bool

// IsGone reports whether a place is known not to exist. That is never known of
// standard input, of an fs.FS, or behind a folder that cannot be read.
func (known absences) IsGone(place string) bool {
	gone, ok := known[place]
	if !ok {
		gone = !slices.ContainsFunc(strings.Split(place, "\n"), mayExist)
		known[place] = gone
	}
	return gone
}

func mayExist(path string) bool {
	if !filepath.IsAbs(path) {
		return true
	}
	// A byte that is not UTF-8 is stored as %E9.
	if raw, err := url.PathUnescape(path); err == nil && !utf8.ValidString(raw) {
		path = raw
	}
	// If the path goes on below a file, that file is an archive.
	existing, info := longestExisting(path)
	return existing == path || info == nil || !info.IsDir()
}

// longestExisting returns the longest start of a path that exists. The description is nil if that cannot be told.
func longestExisting(path string) (string, fs.FileInfo) {
	for ; ; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		isMissing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		if !isMissing || path == filepath.Dir(path) {
			return path, info
		}
	}
}

// EndsInPath reports whether a place ends in the given folders and name, with or without an extension.
func EndsInPath(place, below string) bool {
	stem := strings.TrimSuffix(place, filepath.Ext(place))
	return strings.HasSuffix(place, "/"+below) || strings.HasSuffix(stem, "/"+below)
}

// SharedEnd returns how many bytes two places have in common at their ends.
func SharedEnd(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
