// Package suggest finds the name that a misspelt one was meant to be, and lists names in a message.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Near returns `; did you mean "x"?` for the nearest of names, or "" if none is near.
func Near(typed string, names []string) string {
	best := ""
	// About a third of the letters may be wrong.
	least := len(typed)/3 + 2
	for _, name := range names {
		distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name))
		// A part of a name counts as a small mistake, however much is missing.
		if len(typed) > 2 && strings.Contains(name, typed) {
			distance = min(distance, 2)
		}
		if distance < least {
			best = name
			least = distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// List returns the first few of names, and how many more there are.
func List(names []string) string {
	const most = 5
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
