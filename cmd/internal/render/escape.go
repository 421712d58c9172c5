package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether a character acts on a terminal instead of being shown. That includes
// the marks that reverse the direction of the text after them.
func isControl(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// spell returns a control character as it is written in a Go string.
func spell(r rune) string {
	switch r {
	case '\n':
		return `\n`
	case '\t':
		return `\t`
	case '\r':
		return `\r`
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// escape spells out the unsafe characters, and replaces bytes that are not UTF-8.
func escape(text string, isUnsafe func(rune) bool) string {
	if !strings.ContainsFunc(text, isUnsafe) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			b.WriteString(spell(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Visible returns text on one line, with its control characters spelt out.
func Visible(text string) string { return escape(text, isControl) }

// Guard returns a writer that spells out control characters other than line ends and tabs.
func Guard(w io.Writer) io.Writer { return &guard{w: w} }

type guard struct {
	w io.Writer
	// partial holds the first bytes of a character whose other bytes have not been written yet.
	partial []byte
}

func (g *guard) Write(p []byte) (int, error) {
	data := slices.Concat(g.partial, p)
	end := endOfWholeCharacters(data)
	g.partial = data[end:]
	text := escape(string(data[:end]), func(r rune) bool { return isControl(r) && r != '\n' && r != '\t' })
	_, err := io.WriteString(g.w, text)
	return len(p), err
}

func endOfWholeCharacters(data []byte) int {
	for i := max(0, len(data)-utf8.UTFMax+1); i < len(data); i++ {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}
