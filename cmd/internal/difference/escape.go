package difference

import (
	"regexp"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
)

// GitHub looks for mentions, references and links after it has undone Markdown's escapes, and spares only
// code. So names are always code, and so is each word of a sentence that could be more than a word.
var (
	plainWord = regexp.MustCompile(`^(->|<|[\pL\pN_(),.;:%+'=-]*)$`)
	// activeWord matches a link, an issue, an emoji and a commit.
	activeWord = regexp.MustCompile(`(?i)www\.|gh-\d|:[\w+-]+:|\b[0-9a-f]{7,40}\b`)
	// blockStart matches a first word that would start a list or a rule.
	blockStart = regexp.MustCompile(`^([-+=]+|\d+[.)])$`)
	backticks  = regexp.MustCompile("`+")
)

// sentence returns text of at most so many characters, marked up so that Markdown shows it as it is.
func sentence(text string, length int) string {
	words := strings.Fields(cut(render.Visible(text), length))
	for i, word := range words {
		isPlain := plainWord.MatchString(word) && !activeWord.MatchString(word)
		if isPlain && (i > 0 || !blockStart.MatchString(word)) {
			words[i] = render.EscapeMarkdown(word)
		} else {
			words[i] = codeSpan(word)
		}
	}
	return strings.Join(words, " ")
}

// shortName returns a name on one line, in at most so many characters.
func shortName(name string, length int) string {
	// Shorten counts columns, and some characters take none.
	return cut(render.Shorten(render.Visible(name), length), length)
}

func cut(text string, length int) string {
	if len(text) <= length {
		return text
	}
	characters := []rune(text)
	if len(characters) <= length {
		return text
	}
	return string(characters[:length-1]) + "…"
}

// codeSpan puts text between more backticks than it has in a row.
func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// codeCell is codeSpan for a table, where a bar ends the cell even within code. Parsers
// disagree on a bar after a backslash, so that one is spelt out.
func codeCell(text string) string {
	return codeSpan(strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`).Replace(text))
}
