package compare

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/loaders"
)

// Operand is one of the things to compare.
type Operand struct {
	Report string // its name in the database; empty until Path is loaded
	Path   string // what to load, if it is not stored
	Run    string // the only run to take, or "" for all
}

// ParseOperand reads a path or a stored report's name, either of which may end in :RUN.
// Names and labels may have colons of their own, so the longest start that means something wins.
func ParseOperand(known *catalog.Catalog, arg string) (Operand, error) {
	name := arg
	for {
		run := strings.TrimPrefix(arg[len(name):], ":")
		if isPath(name) {
			return Operand{Path: name, Run: run}, nil
		}
		report, err := known.Resolve(name)
		if err == nil {
			return Operand{Report: report, Run: run}, nil
		}
		_, ambiguous := errors.AsType[*catalog.AmbiguousName](err)
		colon := strings.LastIndexByte(name, ':')
		switch {
		case colon > 0 && !ambiguous:
			name = name[:colon]
		case len(known.Names) == 0:
			return Operand{}, fmt.Errorf("%s: %w", arg, catalog.ErrNotStored)
		default:
			return Operand{}, err
		}
	}
}

func isPath(arg string) bool {
	_, file := loaders.SplitArg(arg)
	_, err := os.Stat(file)
	return err == nil || file == "-"
}
