package render

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/internal/symbol"
)

// shortenAll fits the values of a column into so much room, so that different values still look different.
// Values that would look alike show the part in which they differ or, failing that, get a number.
// The room must be leastRoom or more.
func shortenAll(values []string, room int) []string {
	// Each round tells apart the values that the one before left alike.
	const rounds = 4
	distinct := unique(values)
	forms := make(map[string]string, len(distinct))
	for _, value := range distinct {
		forms[value] = Shorten(value, room)
	}
	for range rounds {
		for _, group := range lookAlikes(distinct, forms) {
			showDifferences(group, forms, room)
		}
	}
	numberLookAlikes(distinct, forms, room)

	shortened := make([]string, len(values))
	for i, value := range values {
		shortened[i] = forms[value]
	}
	return shortened
}

// leastRoom returns the room in which values keep their locations, and can be told apart by a number.
func leastRoom(values []string) int {
	distinct := unique(values)
	numberWidth := width(numberMark(len(distinct)))
	uses := map[string]int{}
	parts := make([]located, len(distinct))
	for i, value := range distinct {
		parts[i] = locate(value)
		uses[parts[i].locations]++
	}
	least := 0
	for i, value := range distinct {
		need := max(parts[i].leastWidth(), 1)
		if uses[parts[i].locations] > 1 {
			need += numberWidth
		}
		least = max(least, min(need, width(value)))
	}
	return least
}

// unique returns each value once, in the order of first appearance.
func unique(values []string) []string {
	seen := map[string]bool{}
	var distinct []string
	for _, value := range values {
		if !seen[value] {
			distinct = append(distinct, value)
		}
		seen[value] = true
	}
	return distinct
}

// appearance returns what a reader sees of a form, to whom spaces at the end are padding.
func appearance(form string) string { return strings.TrimRight(form, " ") }

// lookAlikes returns the groups of values whose forms look the same.
func lookAlikes(values []string, forms map[string]string) [][]string {
	byLook := map[string][]string{}
	for _, value := range values {
		look := appearance(forms[value])
		byLook[look] = append(byLook[look], value)
	}
	var groups [][]string
	for _, value := range values {
		group := byLook[appearance(forms[value])]
		if len(group) > 1 && group[0] == value {
			groups = append(groups, group)
		}
	}
	return groups
}

// showDifferences gives each value of a group a form that is built around what the others lack.
func showDifferences(group []string, forms map[string]string, room int) {
	const leastUsefulRoom = 4
	texts := make([][]rune, len(group))
	for i, value := range group {
		texts[i] = []rune(locate(value).before)
	}
	prefix, suffix := commonEnds(texts)
	for i, value := range group {
		parts := locate(value)
		ending := parts.locations + shortenName(parts.after, 1)
		textRoom := room - width(ending)
		if width(value) > room && textRoom >= leastUsefulRoom && prefix+suffix < len(texts[i]) {
			forms[value] = aroundDifference(texts[i], prefix, len(texts[i])-suffix, textRoom) + ending
		}
	}
}

// commonEnds counts the characters that all texts share at their start, and then at their end.
func commonEnds(texts [][]rune) (prefix, suffix int) {
	first := texts[0]
	startDiffers := func(text []rune) bool { return prefix >= len(text) || text[prefix] != first[prefix] }
	for !slices.ContainsFunc(texts, startDiffers) {
		prefix++
	}
	endDiffers := func(text []rune) bool {
		return prefix+suffix >= len(text) || text[len(text)-1-suffix] != first[len(first)-1-suffix]
	}
	for !slices.ContainsFunc(texts, endDiffers) {
		suffix++
	}
	return prefix, suffix
}

// aroundDifference shows text[from:to], in whole words if they fit. Room that is left goes to the text before it.
func aroundDifference(text []rune, from, to, room int) string {
	marks := 2 * width(ellipsis)
	canShow := func(from, to int) bool { return width(string(text[from:to]))+marks <= room }
	wordStart := from
	for wordStart > 0 && isInWord(text[wordStart-1]) {
		wordStart--
	}
	if canShow(wordStart, from+1) {
		from = wordStart
	}
	for to < len(text) && isInWord(text[to]) && canShow(from, to+1) {
		to++
	}

	lead := string(text[:from])
	if isSignature(string(text)) {
		name := symbol.Short(string(text))
		if strings.Contains(lead, name) && width(name) < width(lead) {
			lead = ownName(name) + ellipsis
		}
	}
	difference := string(text[from:to])
	if to < len(text) {
		difference += ellipsis
	}
	// A long difference tells by its start, so it leaves a part of the room to what leads up to it.
	leadRoom := min(width(lead), max(room-width(difference), room/3))
	if width(lead) > leadRoom {
		lead = runewidth.Truncate(lead, leadRoom, ellipsis)
	}
	return lead + runewidth.Truncate(difference, room-width(lead), ellipsis)
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func numberMark(number int) string { return "~" + strconv.Itoa(number) }

// numberLookAlikes ends each shortened form that still looks like another with a number of its own.
func numberLookAlikes(values []string, forms map[string]string, room int) {
	taken := map[string]bool{}
	for _, form := range forms {
		taken[appearance(form)] = true
	}
	for _, group := range lookAlikes(values, forms) {
		number := 0
		for _, value := range group {
			for width(value) > room && taken[appearance(forms[value])] {
				number++
				mark := numberMark(number)
				forms[value] = Shorten(value, max(room-width(mark), 1)) + mark
			}
			taken[appearance(forms[value])] = true
		}
	}
}
