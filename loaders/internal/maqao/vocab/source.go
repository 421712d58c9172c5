package vocab

import (
	"path"
	"strconv"
	"strings"

	"github.com/perfql/perfql/schema"
)

// ParseSource returns the lines of the main file in a list of source ranges.
func ParseSource(text string) schema.Source {
	source, _ := parseSource(text, false)
	return source
}

// parseSource reads "a.c:3-9,b.h:12-12", and returns the list too if it has
// several ranges. The main file is the one with the most lines. A function is
// more likely defined in a source file than in the headers inlined into it.
func parseSource(text string, ofFunction bool) (main schema.Source, ranges string) {
	text = strings.TrimSpace(strings.TrimSuffix(text, "[...]"))
	if !strings.Contains(text, ",") {
		return parseRange(text), ""
	}
	const outweighsHeaders = 1 << 40
	var heaviest int64
	for _, file := range rangesByFile(text) {
		weight := file.lines
		if ofFunction && isSourceFile(file.File) {
			weight += outweighsHeaders
		}
		if weight > heaviest {
			main = file.Source
			heaviest = weight
		}
	}
	return main, text
}

// isSourceFile tells a source file from a header. C++'s standard headers have no extension.
func isSourceFile(name string) bool {
	extension := path.Ext(name)
	return extension != "" && !strings.HasPrefix(extension, ".h") && extension != ".tcc"
}

// fileRanges is all the ranges in one file: the span around them, and the lines within them.
type fileRanges struct {
	schema.Source
	lines int64
}

func rangesByFile(list string) (files []fileRanges) {
	position := make(map[string]int, 8)
	current := -1
	for text := range strings.SplitSeq(list, ",") {
		source := parseRange(strings.TrimPrefix(text, " "))
		if !source.LineFirst.Valid {
			continue
		}
		// A file's ranges mostly stand together, so few of them need the map.
		if current < 0 || files[current].File != source.File {
			var seen bool
			current, seen = position[source.File]
			if !seen {
				current = len(files)
				position[source.File] = current
				files = append(files, fileRanges{Source: source})
			}
		}
		file := &files[current]
		file.LineFirst.V = min(file.LineFirst.V, source.LineFirst.V)
		file.LineLast.V = max(file.LineLast.V, source.LineLast.V)
		file.lines += source.LineLast.V - source.LineFirst.V + 1
	}
	return files
}

// parseRange reads "dir/a.c:3-9", "a.c:3" or "a.c". Without debug information, the file is "??" or the line is 0.
func parseRange(text string) schema.Source {
	file := text
	lines := ""
	colon := strings.LastIndexByte(text, ':')
	if colon >= 0 {
		file = text[:colon]
		lines = strings.TrimSpace(text[colon+1:])
	}
	_, name := path.Split(file)
	if name == "??" || name == "-" {
		return schema.Source{}
	}
	source := schema.Source{File: name}
	if lines == "" {
		return source
	}
	from, to, isRange := strings.Cut(lines, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if errFirst == nil && errLast == nil && last > 0 {
		source.LineFirst = schema.Of(int64(first))
		source.LineLast = schema.Of(int64(last))
	}
	return source
}
