package vocab

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// bareHeader matches a line of identifiers and separators, with no code or prose around them.
	bareHeader = regexp.MustCompile(`^[ |]*(?:"?\w*"? *[,;|\t] *)+"?\w*"?\s*$`)
	// wholeRunRow matches the start of PrOMPT's first row, or of the rule that Markdown puts before it.
	wholeRunRow = regexp.MustCompile(`^(?:[ |]*"?ALL"? *[,;|\t]|\|[ :]*-)`)
)

// namesPromptFigure reports whether text has the identifier of any of PrOMPT's figures.
func namesPromptFigure(text string) bool {
	identifiers := []string{"requested_parallelism", "time_sum", "nb_instances", "parallelism_overhead"}
	return slices.ContainsFunc(identifiers, func(identifier string) bool { return strings.Contains(text, identifier) })
}

// HasTable reports whether a text that nobody called a report has the header of a table. Programs and
// manuals quote PrOMPT's header, so that counts only at the start of the text or above PrOMPT's first row.
func HasTable(text string) bool {
	if !namesPromptFigure(text) {
		return len(Separated(text)) > 0
	}
	var kept strings.Builder
	rest := strings.TrimLeft(text, "\n")
	for isFirst := true; rest != ""; isFirst = false {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if !namesPromptFigure(line) || startsPromptTable(line, rest, isFirst) {
			kept.WriteString(line + "\n")
		}
	}
	return len(Separated(kept.String())) > 0
}

func startsPromptTable(line, rest string, isFirst bool) bool {
	return bareHeader.MatchString(line) && !ListsSyncRegions(line) && (isFirst || wholeRunRow.MatchString(rest))
}

// ListsSyncRegions reports whether text has a header of PrOMPT's sync_regions.csv. That file shares
// most of its headers with the table of parallel regions, but has a row for each barrier and thread.
func ListsSyncRegions(text string) bool { return strings.Contains(text, "par_reg_module_name_offset") }

// promptPlace returns a region's module and address as the pages write them. PrOMPT's offsets are
// decimal. It writes 0 for an offset that it could not find, and "(null)" for such a module.
func promptPlace(module, offset string) (knownModule, address string) {
	if module == "(null)" {
		module = ""
	}
	number, err := strconv.ParseUint(offset, 10, 64)
	switch {
	case err != nil:
		return module, offset
	case number == 0:
		return module, ""
	}
	return module, "0x" + strconv.FormatUint(number, 16)
}
