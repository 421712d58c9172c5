package store

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/internal/filelock"
)

// DuckDB tells most of its errors apart only by their words. All code that depends
// on those words is in this file, and its test provokes each error from the real DuckDB.

// The failures that a caller can remedy by opening the database in another way.
var (
	ErrReadOnly   = errors.New("the database is open read-only")
	ErrLocked     = errors.New("still locked")
	ErrNoDatabase = errors.New("no such database")
)

func isNotADatabase(err error) bool { return says(err, "not a valid DuckDB database") }

func isFromNewerDuckDB(err error) bool {
	return says(err, "Trying to read a database file with version")
}

func isIOError(err error) bool { return err != nil && strings.HasPrefix(err.Error(), "IO Error") }

func says(err error, text string) bool { return err != nil && strings.Contains(err.Error(), text) }

// IsSyntaxError reports whether a statement could not be parsed.
func IsSyntaxError(err error) bool { return says(err, "Parser Error") }

// IsReadOnlyError reports whether a statement tried to change a file that is attached read-only.
func IsReadOnlyError(err error) bool { return says(err, "read-only mode") }

// IsMissingFunction reports whether a statement calls a function or macro that is not defined.
func IsMissingFunction(err error) bool {
	return says(err, "Catalog Error") && says(err, "Function with name")
}

// IsUnstorable reports whether a result has a type that no table can hold.
func IsUnstorable(err error) bool { return says(err, "unnamed struct") }

// IsTableInTheWay reports whether a view could not replace a table of its name.
func IsTableInTheWay(err error) bool { return says(err, "is of type Table") }

// IsAborted reports whether an earlier error has left a transaction fit only for ROLLBACK.
func IsAborted(err error) bool { return says(err, "transaction is aborted") }

// lockHolder names who holds the lock that err is about. It returns "" for any other error.
func lockHolder(err error) string {
	if held, ok := errors.AsType[*filelock.HeldError](err); ok {
		return held.Holder
	}
	if says(err, "Could not set lock") {
		return filelock.Unknown
	}
	return ""
}

// Fault is what DuckDB says about a statement that failed.
type Fault struct {
	// Message is the text without the place.
	Message string
	// Line is the line of the statement that has the fault, from 1. It is 0 if DuckDB names none.
	Line int
	// Excerpt is what DuckDB quotes of that line, and Column is where in it the fault is, from 0.
	Excerpt string
	Column  int
}

// faultPlace matches the line of SQL and the caret that end a message.
const faultPlace = `(?s)\n+(LINE (\d+): )([^\n]*)\n( *)\^\s*$`

// FaultOf takes an error of DuckDB's apart. It reports false for any other error.
func FaultOf(err error) (Fault, bool) {
	cause, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return Fault{}, false
	}
	message := strings.TrimSpace(cause.Msg)
	match := regexp.MustCompile(faultPlace).FindStringSubmatch(message)
	if match == nil {
		return Fault{Message: message}, true
	}
	place, label, number, excerpt, indent := match[0], match[1], match[2], match[3], match[4]
	line, _ := strconv.Atoi(number) // The pattern lets only digits through.
	return Fault{
		Message: strings.TrimSuffix(message, place),
		Line:    line,
		Excerpt: excerpt,
		Column:  max(0, len(indent)-len(label)),
	}, true
}
