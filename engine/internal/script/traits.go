package script

import (
	"database/sql"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
)

// traits are what a statement's text tells about how it must be run.
type traits struct {
	// pivots is set for a PIVOT, which DuckDB may expand into several statements.
	// Such a statement cannot be described, and takes no parameters.
	pivots bool
	// summarizes is set for a SUMMARIZE, whose input DuckDB opens twice.
	summarizes bool
	// namesPipe is set if it names a file that can be read only once.
	namesPipe bool
	// mayReadPipe is also set if the file that it reads is not known until it runs.
	mayReadPipe bool
	// advances is set if it may take values from a sequence.
	advances bool
	// readsSettings is set if it may look at the setting that perfql overrides to keep rows in order.
	readsSettings bool
}

// bindsOnce reports whether the statement must not be described or prepared before it is run.
func (t traits) bindsOnce() bool { return t.pivots || t.mayReadPipe }

// runsOnce reports whether the statement's rows must be held, since it cannot give them again.
func (t traits) runsOnce() bool { return t.bindsOnce() || t.advances }

// traitsOf returns the traits of a statement that has these arguments.
func (s *Session) traitsOf(statement string, args []any) traits {
	found := traitsOfText(statement)
	found.namesPipe = found.namesPipe || slices.ContainsFunc(args, isPipeArgument)
	found.mayReadPipe = found.mayReadPipe || found.namesPipe

	// What a view, a macro or a prepared statement does, any later statement may do through it.
	if sqltext.Defines(statement) {
		s.defined.inherit(found)
	} else {
		found.inherit(s.defined)
	}
	return found
}

// inherit adds the traits that pass from a definition to the statements that may use it.
func (t *traits) inherit(other traits) {
	t.mayReadPipe = t.mayReadPipe || other.mayReadPipe
	t.advances = t.advances || other.advances
}

func traitsOfText(statement string) traits {
	var found traits
	tokens := slices.Collect(sqltext.Code(statement))
	for i, t := range tokens {
		name := t.Identifier()
		switch {
		case t.Is("pivot"), t.Is("pivot_wider"):
			found.pivots = true
		case t.Is("summarize"):
			found.summarizes = true
		case name == "nextval":
			found.advances = true
		case name == "current_setting", name == "duckdb_settings", name == "pg_settings":
			found.readsSettings = true
		case strings.HasPrefix(name, "read_") && hasComputedPath(tokens[i+1:]):
			found.mayReadPipe = true
		case name == "query" && i+1 < len(tokens) && tokens[i+1].Is("("):
			// What it runs is text, which may itself be computed.
			found.mayReadPipe = true
		case t.Kind == sqltext.String || t.Kind == sqltext.Name:
			found.namesPipe = found.namesPipe || isPipe(t.Unquoted())
		}
	}
	return found
}

func isPipeArgument(arg any) bool {
	if named, ok := arg.(sql.NamedArg); ok {
		arg = named.Value
	}
	path, ok := arg.(string)
	return ok && isPipe(path)
}

// hasComputedPath reports whether tokens start with arguments of which the first is not plain to see.
func hasComputedPath(tokens []sqltext.Token) bool {
	if len(tokens) == 0 || !tokens[0].Is("(") {
		return false
	}
	inList := false
	for _, t := range tokens[1:] {
		switch {
		case t.Is("["), t.Is("]"):
			inList = t.Is("[")
		case t.Is(")"), t.Is(",") && !inList:
			return false
		case t.Kind != sqltext.String && t.Kind != sqltext.Param && !t.Is(","):
			return true
		}
	}
	return false
}

// isPipe reports whether text is the path of something that reading uses up.
func isPipe(text string) bool {
	if text == "/dev/stdin" || strings.HasPrefix(text, "/dev/fd/") {
		// Even if this is a file, some systems share its offset among all who open it.
		return true
	}
	info, err := os.Stat(text)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeCharDevice) != 0
}
