package engine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/perfql/perfql/loaders"
)

// A place is where a report was read: a path on the disk, perhaps going on inside
// an archive. A report made of several files has a line for each.

// site is what the disk tells of a place.
type site struct {
	// gone is set if the place is known not to exist. That is never known of
	// standard input, of an fs.FS, or behind a folder that cannot be read.
	gone bool
	// unpacked is set for a place in an archive. It lists where the report would be if the
	// archive were unpacked where it lies: directly, or into a folder named after it.
	unpacked []string
}

// sites remembers them by place, since many reports may be copies of each other.
type sites map[string]site

func (known sites) at(place string) site {
	s, ok := known[place]
	if !ok {
		s = lookAt(place)
		known[place] = s
	}
	return s
}

// areUnpacked reports whether one of two places is in an archive that unpacks to the other.
func (known sites) areUnpacked(a, b string) bool {
	return slices.Contains(known.at(a).unpacked, b) || slices.Contains(known.at(b).unpacked, a)
}

func lookAt(place string) site {
	if first, others, several := strings.Cut(place, "\n"); several {
		return site{gone: lookAt(first).gone && lookAt(others).gone}
	}
	if !filepath.IsAbs(place) {
		return site{}
	}
	existing, info := longestExisting(place)
	if info == nil || info.IsDir() {
		return site{gone: info != nil && existing != place}
	}
	folder, name := filepath.Split(existing)
	inside := place[len(existing):]
	var s site
	if stem, ok := loaders.ArchiveStem(name); ok {
		s.unpacked = append(s.unpacked, filepath.Join(folder, stem, inside))
	}
	if inside != "" {
		s.unpacked = append(s.unpacked, filepath.Join(folder, inside))
	}
	return s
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

// endsInPath reports whether a place ends in the given folders and name, with or without an extension.
func endsInPath(place, below string) bool {
	stem := strings.TrimSuffix(place, filepath.Ext(place))
	return strings.HasSuffix(place, "/"+below) || strings.HasSuffix(stem, "/"+below)
}

// sharedEnd returns how many bytes two places have in common at their ends.
func sharedEnd(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
