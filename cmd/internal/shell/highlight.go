package shell

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
)

var keywords = strings.Fields(`all alter and anti as asc attach begin between by case cast columns comment commit copy
	create cross current database default delete desc describe detach distinct drop else end except exclude exists
	explain false filter first following from full group having if ilike in inner insert intersect into is join
	lambda last lateral left like limit macro natural not null nulls offset on or order outer over partition pivot
	pragma preceding qualify range recursive rename replace returning right rollback rollup rows sample select semi
	set show summarize table tables temp then to true unbounded union unpivot update use using values view when
	where window with`)

var colors = map[sqltext.Kind]string{
	sqltext.Word: "\x1b[32m", sqltext.String: "\x1b[33m", sqltext.Number: "\x1b[35m",
	sqltext.Param: "\x1b[36m", sqltext.Comment: "\x1b[2m",
}

// highlight colours a line that follows the earlier lines of its statement.
func highlight(earlier, line string) string {
	const reset = "\x1b[0m"
	if earlier == "" && strings.HasPrefix(line, ".") {
		end := strings.IndexByte(line+" ", ' ')
		return colors[sqltext.Param] + line[:end] + reset + line[end:]
	}
	var b strings.Builder
	for t := range sqltext.Tokens(earlier + line) {
		text := t.Text[min(max(len(earlier)-t.Offset, 0), len(t.Text)):]
		color := colors[t.Kind]
		if text == "" || color == "" || t.Kind == sqltext.Word && !slices.Contains(keywords, strings.ToLower(t.Text)) {
			b.WriteString(text)
		} else {
			b.WriteString(color + text + reset)
		}
	}
	return b.String()
}
