package difference

import "math"

// MarkdownSentence returns text marked up so that a pull request shows it as it is, with no mention or link.
func MarkdownSentence(text string) string { return sentence(text, math.MaxInt) }

// MarkdownName returns a name, whose control characters are spelt out, for a cell of a pull request's table.
func MarkdownName(name string) string { return codeCell(name) }
