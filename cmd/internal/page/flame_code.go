package page

import (
	"cmp"
	"math"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/internal/secret"
)

// share is a part of a run. It is a whole number, so that sums are exact and do not depend on their order.
type share int64

const wholeRun share = 1e12

// shareOf takes a percentage. One that makes no sense is nothing, and none is more than the run.
func shareOf(pct float64) share {
	if !(pct > 0) || math.IsInf(pct, 0) {
		return 0
	}
	return share(math.Round(min(pct, 100) / 100 * float64(wholeRun)))
}

func (s share) fraction() float64 { return float64(s) / float64(wholeRun) }

// millionths rounds down, so that the children of a frame still fit under it.
func (s share) millionths() int64 { return int64(s / (wholeRun / 1e6)) }

// scaled returns what becomes of a share when the sum that it is part of must shrink to fit some room.
func (s share) scaled(sum, room share) share {
	if sum <= room {
		return s
	}
	return share(float64(s) / float64(sum+1) * float64(room))
}

// code is what a frame stands for: a function, a library, a loop, a region, or one of the fixed codes.
type code struct {
	name, whole, location, module string
	// kind is a role as in the table functions, or else that of a fixed code.
	kind string
	// match is equal for the same code in another build. It is empty for a loop and a region.
	match string
	// library stands in for a function whose name may be only the nearest symbol. It is noCode if the name is true.
	library codeID
	// isTrueIfCalled is true if the name can be trusted where the program calls it.
	isTrueIfCalled bool
}

// codeID is a position in a profile's codes.
type codeID int32

// Every profile starts with these codes.
const (
	noCode codeID = iota
	rootCode
	unknownCallersCode
	notListedCode
	mergedCode
)

func fixedCodes() []code {
	return []code{
		noCode:   {name: "unknown code", kind: "unknown", match: "?"},
		rootCode: {name: "The whole run", kind: "run"},
		unknownCallersCode: {
			name: "Callers unknown", kind: "unexplained", match: "callers unknown",
			location: "The report tells which functions took this share, but not what called them.",
		},
		notListedCode: {
			name: "Not listed", kind: "not listed", match: "not listed",
			location: "The report does not tell which code took this share.",
		},
		mergedCode: {kind: "merged", location: "The page has no room for these one by one."},
	}
}

// texts returns the short name, the whole one if that differs, the place and the kind.
func (c code) texts() [4]string {
	n := newName(c.name, c.whole)
	module := secret.Text(c.module)
	if c.name == c.module {
		n = newName(module, "")
	}
	place := cmp.Or(c.location, module)
	if c.location != "" && module != "" {
		place = c.location + " in " + module
	}
	return [4]string{n.Short, n.Whole, render.Visible(place), c.kind}
}

// libraryOf returns the code that stands for all functions of a library whose names cannot be trusted.
func libraryOf(function code) code {
	library, _, _ := strings.Cut(function.match, ":")
	return code{
		name: function.module, module: function.module, kind: function.kind, match: library + ":",
		location: "Code without reliable names",
	}
}
