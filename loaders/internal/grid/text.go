package grid

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

var terminalCodes = regexp.MustCompile("\x1b(\\[[0-9;?]*[ -/]*[@-~]|\\(B)")

// typography undoes what word processors and input methods put into text.
var typography = strings.NewReplacer(
	"\u00a0", " ", "\u202f", " ", "\u2009", " ",
	"\u200b", "", "\ufeff", "",
	"–", "-", "−", "-", "…", "...",
	"（", "(", "）", ")",
)

// Each character that typography replaces starts with one of these bytes.
var typographyStarts = []byte{0xc2, 0xe2, 0xef}

// Text returns a file's bytes as UTF-8 text, with plain spaces and dashes, \n for
// every line end and no colour codes. The text is a copy, so data may be reused.
func Text(data []byte) string {
	if !utf8.Valid(data) {
		// A byte-order mark decides; otherwise the library takes UTF-8 if the
		// start is that, and else Windows-1252. Stray bytes become U+FFFD.
		encoding, _, _ := charset.DetermineEncoding(data, "")
		decoded, _ := encoding.NewDecoder().Bytes(data) // Decoders replace what they cannot read.
		data = bytes.ToValidUTF8(decoded, []byte("\ufffd"))
	}
	text := string(data)
	// Most files need none of the replacements, and the search for one byte is much faster than they are.
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if strings.Contains(text, "\x1b") {
		text = terminalCodes.ReplaceAllString(text, "")
	}
	for _, start := range typographyStarts {
		if strings.IndexByte(text, start) >= 0 {
			return typography.Replace(text)
		}
	}
	return text
}

// IsText reports whether the start of a file could be text. Only UTF-16 has zero bytes.
func IsText(head []byte) bool {
	isUTF16 := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	return isUTF16 || bytes.IndexByte(head, 0) < 0
}
