// Package render writes results for people: tables that fit the terminal, and
// the line, Markdown and xlsx formats. DuckDB itself writes the machine formats.
//
// Every value arrives as the text that DuckDB prints for it. Text from a report
// is never trusted: control characters are spelt out before anything is shown.
package render

import (
	"database/sql"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/perfql/perfql/engine"
)

// Row is a row of values as text.
type Row = []sql.NullString

// Rows calls use for each row of a result. The slice may be reused.
type Rows func(use func(Row) error) error

// Source is a result to write.
type Source struct {
	Columns []engine.Column
	Rows    Rows
}

// isControl also covers the marks that reverse the direction of what follows.
func isControl(r rune) bool {
	return r < ' ' || r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0x2028 || r == 0x2029)
}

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

func escape(text string, unsafe func(rune) bool) string {
	if !strings.ContainsFunc(text, unsafe) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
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
	w    io.Writer
	rest []byte // the start of a character that the last write ended in
}

func (g *guard) Write(p []byte) (int, error) {
	data := append(g.rest, p...) //nolint:gocritic // rest is replaced below
	whole := len(data)
	for i := max(0, whole-utf8.UTFMax+1); i < len(data); i++ {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			whole = i
			break
		}
	}
	_, err := io.WriteString(g.w, escape(string(data[:whole]), func(r rune) bool { return isControl(r) && r != '\n' && r != '\t' }))
	g.rest = append(g.rest[:0], data[whole:]...)
	return len(p), err
}
