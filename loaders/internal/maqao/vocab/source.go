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
func parseSource(text string, function bool) (main schema.Source, ranges string) {
	text = strings.TrimSpace(strings.TrimSuffix(text, "[...]"))
	if strings.IndexByte(text, ',') < 0 {
		return parseRange(text), ""
	}
	type total struct {
		schema.Source
		lines int64
	}
	var files []total
	index, at := make(map[string]int, 8), -1
	for part := range strings.SplitSeq(text, ",") {
		s := parseRange(strings.TrimPrefix(part, " "))
		if !s.LineFirst.Valid {
			continue
		}
		if at < 0 || files[at].File != s.File {
			var seen bool
			if at, seen = index[s.File]; !seen {
				at, index[s.File], files = len(files), len(files), append(files, total{Source: s})
			}
		}
		f := &files[at]
		f.LineFirst.V, f.LineLast.V = min(f.LineFirst.V, s.LineFirst.V), max(f.LineLast.V, s.LineLast.V)
		f.lines += s.LineLast.V - s.LineFirst.V + 1
	}
	var best int64
	for _, f := range files {
		if ext := path.Ext(f.File); function && ext != "" && !strings.HasPrefix(ext, ".h") && ext != ".tcc" {
			f.lines += 1 << 40
		}
		if f.lines > best {
			main, best = f.Source, f.lines
		}
	}
	return main, text
}

func parseRange(text string) schema.Source {
	file, lines := text, ""
	if text == "" {
		return schema.Source{}
	}
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		file, lines = text[:i], strings.TrimSpace(text[i+1:])
	}
	s := schema.Source{File: file[strings.LastIndexByte(file, '/')+1:]}
	if s.File == "??" || s.File == "-" {
		return schema.Source{}
	}
	from, to := lines, lines
	if i := strings.IndexByte(lines, '-'); i >= 0 {
		from, to = lines[:i], lines[i+1:]
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if errFirst == nil && errLast == nil && last > 0 {
		s.LineFirst, s.LineLast = schema.Of(int64(first)), schema.Of(int64(last))
	}
	return s
}
