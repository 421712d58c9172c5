package render

// ShortenApart fits each of several names into so many columns, such that different names still look different.
func ShortenApart(names []string, room int) []string {
	// Names that nothing else tells apart end in a number, which needs a character and a mark before it.
	return shortenAll(names, max(room, width(numberMark(len(names)))+2))
}
