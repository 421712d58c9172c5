package render

import (
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"
)

// locationPattern matches a file's name with its lines, such as mg.f90:601-603, and no address such as libm.so:0x4f.
var locationPattern = regexp.MustCompile(`[\pL\pN_.+-]*\pL[\pL\pN_.+-]*:\d+(-\d+)?(,\d+(-\d+)?)*\b`)

// located is a text split around its locations, which are never cut: they say where to make a change.
type located struct {
	before string
	// locations has all of them, with an ellipsis for the text between two.
	locations string
	after     string
}

// locate splits a text. If it has no location, all of it comes before.
func locate(text string) located {
	if !strings.Contains(text, ":") {
		return located{before: text}
	}
	spans := locationPattern.FindAllStringIndex(text, -1)
	if spans == nil {
		return located{before: text}
	}
	var locations []string
	for _, span := range spans {
		locations = append(locations, text[span[0]:span[1]])
	}
	return located{
		before:    text[:spans[0][0]],
		locations: strings.Join(locations, ellipsis),
		after:     text[spans[len(spans)-1][1]:],
	}
}

// leastWidth returns the room for the locations and for the marks of what is cut on either side.
func (l located) leastWidth() int {
	if l.locations == "" {
		return 0
	}
	return min(width(l.before), 1) + width(l.locations) + min(width(l.after), 1)
}

// shorten cuts the text around the locations. The room must be leastWidth or more.
func (l located) shorten(room int) string {
	room -= width(l.locations)
	// The longer side gives way first.
	afterRoom := min(width(l.after), max(room-width(l.before), room/3, 1))
	before := shortenLead(l.before, room-afterRoom)
	return before + l.locations + shortenName(l.after, room-width(before))
}

// shortenLead cuts the text before a location, and keeps what separates the two if there is room.
func shortenLead(lead string, room int) string {
	if width(lead) <= room {
		return lead
	}
	name := strings.TrimRight(strings.TrimSuffix(lead, " at "), " (/")
	separator := strings.Replace(lead[len(name):], " at ", " ", 1)
	if room <= width(separator) {
		return ellipsis
	}
	room -= width(separator)
	isPhrase := strings.Contains(name, " ") && !isSignature(name)
	if isPhrase {
		// A phrase such as "loop 8 in kernel" tells most by its start.
		return runewidth.Truncate(name, room, ellipsis) + separator
	}
	return shortenName(name, room) + separator
}
