package store

import (
	"errors"
	"strings"

	"github.com/perfql/perfql/internal/filelock"
)

// This file has all that is read from the text of DuckDB's errors.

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

func IsSyntaxError(err error) bool { return says(err, "Parser Error") }

func IsReadOnlyError(err error) bool { return says(err, "read-only mode") }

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
	if strings.Contains(err.Error(), "Could not set lock") { // DuckDB's words
		return filelock.Unknown
	}
	return ""
}
