package diagnosis

import (
	"cmp"
	"math"
	"strings"

	"github.com/perfql/perfql/engine"
)

// symbols has a character for each part of a budget, so that a bar needs no colour.
var symbols = map[string]string{
	"program":      "█",
	"math-library": "L",
	"mpi":          "M",
	"sync":         "~",
	"atomics":      "A",
	"system":       "S",
	"idle":         "░",
	"unsampled":    "·",
	"unknown":      "?",
}

func symbol(part engine.BudgetPart) string { return cmp.Or(symbols[part.Part], "-") }

// drawBar returns a stacked bar of exactly so many cells. Each goes to the part that is furthest short of its share.
func drawBar(parts []engine.BudgetPart, width int) string {
	total := 0.0
	for _, part := range parts {
		total += part.SharePct
	}
	if total <= 0 {
		return ""
	}
	cells := make([]int, len(parts))
	for range width {
		neediest := 0
		mostLacking := math.Inf(-1)
		for i, part := range parts {
			lacking := part.SharePct/total*float64(width) - float64(cells[i])
			if lacking > mostLacking {
				neediest = i
				mostLacking = lacking
			}
		}
		cells[neediest]++
	}
	var b strings.Builder
	for i, part := range parts {
		b.WriteString(strings.Repeat(symbol(part), cells[i]))
	}
	return b.String()
}

// PartSize gives a part's time and share.
func PartSize(part engine.BudgetPart) string { return amount(part.TimeS, &part.SharePct, nil) }

// legend returns each part's character, name and size.
func legend(parts []engine.BudgetPart) []string {
	var entries []string
	for _, part := range parts {
		entries = append(entries, join(" ", symbol(part), part.Part, PartSize(part)))
	}
	return entries
}
