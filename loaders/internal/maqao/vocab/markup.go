package vocab

import "strings"

// Offsets returns where each occurrence of an id or tag starts in a page. It searches once, whereas
// strings.Split first counts and a pattern tries each place where its first letter stands.
func Offsets(page, markup string) (offsets []int) {
	for from := 0; ; {
		found := strings.Index(page[from:], markup)
		if found < 0 {
			return offsets
		}
		offsets = append(offsets, from+found)
		from += found + len(markup)
	}
}

// UpToTableEnd returns markup up to and with its first </table>, which is added if there is none.
func UpToTableEnd(markup string) string {
	const closing = "</table>"
	end := strings.Index(markup, closing)
	if end < 0 {
		return markup + closing
	}
	return markup[:end+len(closing)]
}
