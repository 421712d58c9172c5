package script

import (
	"context"
	"fmt"
	"strings"

	"github.com/perfql/perfql/engine/internal/store"
)

// SQLError is a statement that failed.
type SQLError struct {
	// File is "" unless the statement is from a file.
	File string
	// Line is where the fault is, as near as DuckDB tells.
	Line    int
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

// errorAtStart returns an error about the statement as a whole.
func (r *Result) errorAtStart(message string) *SQLError {
	return &SQLError{File: r.Query.File, Line: r.statement.Line, Message: message}
}

// locate turns DuckDB's error into one about the statement as the user wrote it, which
// stood after so many lines of perfql's own. Any other error, and nil, stays as it is.
func (r *Result) locate(ctx context.Context, err error, linesBefore int) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	fault, isFromDuckDB := store.FaultOf(err)
	if !isFromDuckDB {
		return err
	}
	if store.IsSyntaxError(err) && linesBefore > 0 {
		// The error may be about the parenthesis that perfql added, so the statement is parsed alone.
		_, aloneErr := r.parse(ctx, r.statement.Text)
		if alone, ok := store.FaultOf(aloneErr); ok {
			fault = alone
			linesBefore = 0
		}
	}

	located := r.errorAtStart(fault.Message)
	linesDown := fault.Line - 1 - linesBefore
	if linesDown >= 0 && linesDown <= strings.Count(r.statement.Text, "\n") {
		located.Line += linesDown
		label := fmt.Sprintf("LINE %d: ", located.Line)
		indent := strings.Repeat(" ", len(label)+fault.Column)
		located.Message += "\n\n" + label + fault.Excerpt + "\n" + indent + "^"
	}
	switch {
	case store.IsReadOnlyError(err):
		located.Message += "\nCREATE TEMP works in a read-only database."
		located.Cause = store.ErrReadOnly
	case store.IsUnstorable(err):
		located.Message += "\nName its fields, as in {'a': 1, 'b': 2}, or cast it to VARCHAR."
	}
	return located
}
