package vocab

import (
	"fmt"
	"strings"

	"github.com/perfql/perfql/schema"
)

// FrameNames returns the names of a function that a call chain prints, as a table's row would have them.
func (r *Reader) FrameNames(module, printed string) schema.Names { return r.namesOf(module, printed) }

// CallSite reads "dir/a.c:12". Without such a line it is no place: a kernel frame repeats its name there.
func CallSite(text string) schema.Source {
	if !strings.HasSuffix(strings.TrimRight(text, "0123456789"), ":") {
		return schema.Source{}
	}
	return parseRange(text)
}

// FunctionSource returns the main file among some ranges of a function's lines, and their span in it.
func FunctionSource(ranges []schema.Source) schema.Source {
	texts := make([]string, len(ranges))
	for i, lines := range ranges {
		texts[i] = fmt.Sprintf("%s:%d-%d", lines.File, lines.LineFirst.V, lines.LineLast.V)
	}
	source, _ := parseSource(strings.Join(texts, ","), true)
	return source
}

// ChainShare reads the first cell of a row in a table of call chains, which is empty but in a chain's first row.
func ChainShare(cell string) (percent string, startsChain bool) {
	percent, _ = stripMark(cell)
	return percent, percent != ""
}
