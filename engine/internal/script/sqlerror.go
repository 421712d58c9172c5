package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/engine/internal/store"
)

// errorPlace matches the line of SQL and the caret that end a message.
const errorPlace = `(?s)\n+LINE (\d+): ([^\n]*)\n( *)\^\s*$`

// SQLError is a statement that failed.
type SQLError struct {
	File    string // "" unless the statement is from a file
	Line    int    // where the fault is, as near as DuckDB tells
	Message string
	// Cause is store.ErrReadOnly if that is why the statement failed, and otherwise nil.
	Cause error
}

func (e *SQLError) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// locate turns an error into one about the statement as the user wrote it,
// which stood after so many lines of perfql's own.
func (r *Result) locate(ctx context.Context, err error, wrapped int) error {
	if err == nil {
		return nil
	}
	cause, ok := errors.AsType[*duckdb.Error](err)
	if ctx.Err() != nil || !ok {
		return cmp.Or(ctx.Err(), err)
	}
	// A syntax error may otherwise point at the parenthesis that perfql added.
	if store.IsSyntaxError(cause) && wrapped > 0 {
		text, _ := r.bound(r.statement.Text)
		_, err := r.db.parse(ctx, text)
		if own, ok := errors.AsType[*duckdb.Error](err); ok {
			cause = own
			wrapped = 0
		}
	}
	e := &SQLError{File: r.Query.File, Line: r.statement.Line, Message: strings.TrimSpace(cause.Msg)}
	if m := regexp.MustCompile(errorPlace).FindStringSubmatch(e.Message); m != nil {
		number, text, indent := m[1], m[2], m[3]
		e.Message = strings.TrimSuffix(e.Message, m[0])
		line, _ := strconv.Atoi(number)
		line -= wrapped + 1
		if line >= 0 && line <= strings.Count(r.statement.Text, "\n") {
			e.Line += line
			shown := strconv.Itoa(e.Line)
			e.Message += fmt.Sprintf("\n\nLINE %s: %s\n%*s", shown, text, len(indent)+len(shown)-len(number)+1, "^")
		}
	}
	switch {
	case store.IsReadOnlyError(cause):
		e.Message += "\nCREATE TEMP works in a read-only database."
		e.Cause = store.ErrReadOnly
	case store.IsUnstorable(cause):
		e.Message += "\nName its fields, as in {'a': 1, 'b': 2}, or cast it to VARCHAR."
	}
	return e
}
