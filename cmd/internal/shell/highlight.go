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

func isKeyword(word string) bool { return slices.Contains(keywords, strings.ToLower(word)) }

// These escape codes set the colour of the text after them.
const (
	green   = "\x1b[32m"
	yellow  = "\x1b[33m"
	magenta = "\x1b[35m"
	cyan    = "\x1b[36m"
	faint   = "\x1b[2m"
	reset   = "\x1b[0m"
)

// colorOf returns the colour of a token, or "" if it has none.
func colorOf(token sqltext.Token) string {
	switch {
	case token.Kind == sqltext.Word && isKeyword(token.Text):
		return green
	case token.Kind == sqltext.String:
		return yellow
	case token.Kind == sqltext.Number:
		return magenta
	case token.Kind == sqltext.Param:
		return cyan
	case token.Kind == sqltext.Comment:
		return faint
	}
	return ""
}

// highlight colours a line that follows the earlier lines of its statement.
func highlight(earlier, line string) string {
	if earlier == "" && strings.HasPrefix(line, ".") {
		end := strings.IndexByte(line+" ", ' ')
		return cyan + line[:end] + reset + line[end:]
	}
	var b strings.Builder
	for token := range sqltext.Tokens(earlier + line) {
		// A string or a comment may start on an earlier line.
		alreadyShown := max(len(earlier)-token.Offset, 0)
		if alreadyShown >= len(token.Text) {
			continue
		}
		text := token.Text[alreadyShown:]
		if color := colorOf(token); color != "" {
			text = color + text + reset
		}
		b.WriteString(text)
	}
	return b.String()
}
