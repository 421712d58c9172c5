package files

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// ValidName returns a file's name or path as UTF-8, in which any other byte is written as in a URL: %E9.
// Such a name does not say what its encoding is, and any guess could make two names one.
func ValidName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var valid strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&valid, "%%%02X", name[0])
		} else {
			valid.WriteString(name[:size])
		}
		name = name[size:]
	}
	return valid.String()
}
