package render

import (
	"fmt"
	"strings"
)

// Count returns a number with its noun, such as "1 report" or "3 categories".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, endsInY := strings.CutSuffix(noun, "y"); endsInY {
		return fmt.Sprintf("%d %sies", n, stem)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
