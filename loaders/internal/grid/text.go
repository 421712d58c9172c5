package grid

import (
	"bufio"
	"bytes"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"
)

const escape = '\x1b'

var terminalCode = regexp.MustCompile("^\x1b(?:\\[[0-9;?]*[ -/]*[@-~]|\\(B)")

// replacements unifies line ends, and undoes what word processors and input methods put into text.
var replacements = []struct{ old, plain string }{
	{"\r\n", "\n"}, {"\r", "\n"},
	{"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "},
	{"\u200b", ""}, {"\ufeff", ""},
	{"–", "-"}, {"−", "-"}, {"…", "..."},
	{"（", "("}, {"）", ")"},
}

// All that is replaced starts with one of these bytes.
var replacedStarts = [...]byte{'\r', escape, 0xc2, 0xe2, 0xef}

// Text returns a file's bytes as UTF-8 text, with plain spaces and dashes, \n for
// every line end and no colour codes. The text is a copy, so data may be reused.
// It is the only copy that is made, since a log may be very large.
func Text(data []byte) string {
	var text strings.Builder
	if utf8.Valid(data) {
		text.Grow(len(data))
		writePlain(&text, data)
		return text.String()
	}
	// A byte-order mark decides; otherwise the library takes UTF-8 if the
	// start is that, and else Windows-1252. Stray bytes become U+FFFD.
	encoding, _, _ := charset.DetermineEncoding(data, "")
	lines := bufio.NewScanner(transform.NewReader(bytes.NewReader(data), encoding.NewDecoder()))
	lines.Buffer(nil, math.MaxInt)
	lines.Split(wholeLines)
	text.Grow(len(data) + len(data)/16) // Some characters take more bytes in UTF-8.
	for lines.Scan() {                  // It cannot fail, since decoders replace what they cannot read.
		decoded := lines.Bytes()
		if !utf8.Valid(decoded) {
			decoded = bytes.ToValidUTF8(decoded, []byte("\ufffd"))
		}
		writePlain(&text, decoded)
	}
	return text.String()
}

// wholeLines is a bufio.SplitFunc for as many lines as have been read, with their ends.
func wholeLines(data []byte, atEOF bool) (advance int, lines []byte, err error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// writePlain writes UTF-8 with its replacements. Most files need few or none, and the search for one
// byte is much faster than a look at each, so the next place of each starting byte is kept.
func writePlain(text *strings.Builder, data []byte) {
	var places [len(replacedStarts)]int
	for done := 0; done < len(data); {
		nearest := len(data)
		for i, start := range replacedStarts {
			if places[i] <= done {
				places[i] = nextPlace(data, done, start)
			}
			nearest = min(nearest, places[i])
		}
		text.Write(data[done:nearest])
		done = nearest
		if done < len(data) {
			done += writeReplacement(text, data[done:])
		}
	}
}

// nextPlace returns the index of the first c from some index on, or the length of data.
func nextPlace(data []byte, from int, c byte) int {
	found := bytes.IndexByte(data[from:], c)
	if found < 0 {
		return len(data)
	}
	return from + found
}

// writeReplacement writes what stands for the start of data, and returns how many bytes that was.
func writeReplacement(text *strings.Builder, data []byte) int {
	if data[0] == escape {
		const longestCode = 200 // The pattern is several times faster on a short text.
		code := terminalCode.Find(data[:min(len(data), longestCode)])
		if code != nil {
			return len(code)
		}
	}
	for _, r := range replacements {
		if r.old[0] == data[0] && bytes.HasPrefix(data, []byte(r.old)) {
			text.WriteString(r.plain)
			return len(r.old)
		}
	}
	text.WriteByte(data[0])
	return 1
}

// IsText reports whether the start of a file could be text. Only UTF-16 has zero bytes.
func IsText(head []byte) bool {
	isUTF16 := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	return isUTF16 || bytes.IndexByte(head, 0) < 0
}
