package grid

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html/charset"
)

var (
	escapes = regexp.MustCompile("\x1b(\\[[0-9;?]*[ -/]*[@-~]|\\(B)")
	plain   = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u200b", "", "\ufeff", "",
		"–", "-", "−", "-", "…", "...", "（", "(", "）", ")") // what word processors and input methods put in
)

// Text returns a file's bytes as UTF-8 text, with plain spaces and dashes, \n for
// every line end and no colour codes. It takes over data: the text may share its memory.
func Text(data []byte) string {
	if !utf8.Valid(data) {
		// A byte-order mark decides; otherwise the library takes UTF-8 if the
		// start is that, and else Windows-1252. Stray bytes become U+FFFD.
		encoding, _, _ := charset.DetermineEncoding(data, "")
		decoded, _ := encoding.NewDecoder().Bytes(data) // decoders replace what they cannot read
		data = bytes.ToValidUTF8(decoded, []byte("\ufffd"))
	}
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if strings.IndexByte(text, '\x1b') >= 0 {
		text = escapes.ReplaceAllString(text, "")
	}
	for _, lead := range []byte{0xc2, 0xe2, 0xef} {
		if strings.IndexByte(text, lead) >= 0 {
			return plain.Replace(text)
		}
	}
	return text
}

// IsText reports whether the start of a file could be text.
func IsText(head []byte) bool {
	return bytes.IndexByte(head, 0) < 0 ||
		bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}
