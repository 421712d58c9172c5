package page

import (
	"cmp"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
)

// name is a function's name. The template of that name shows the short one, and the whole one when the reader taps it,
// searches the page for it, or asks for all whole names.
type name struct {
	Short string
	// Whole is empty if Short is all of it.
	Whole string
	// IsCut is true if the report itself has only the start of the name.
	IsCut bool
	// IsOpen shows the whole name from the start.
	IsOpen bool
}

// newName takes a short name and the whole one. Either may be empty.
func newName(short, whole string) name {
	const longest = 80
	short = render.Visible(cmp.Or(short, whole))
	whole = cmp.Or(render.Visible(whole), short)
	n := name{Short: render.Shorten(short, longest), IsCut: strings.HasSuffix(whole, "...")}
	if !strings.Contains(n.Short, whole) {
		n.Whole = whole
	}
	return n
}
