package engine

import (
	"errors"
	"fmt"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/ingest"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
)

// These failures have a remedy that only the caller can name. errors.Is finds them.
var (
	// ErrReadOnly is a change to a database file that is open with the mode ReadOnly.
	ErrReadOnly = store.ErrReadOnly
	// ErrLocked is a database that another holds for longer than Options.Wait.
	ErrLocked = store.ErrLocked
	// ErrNoDatabase is a database file that does not exist, in a mode other than Create.
	ErrNoDatabase = store.ErrNoDatabase
	// ErrNotStored is a report to compare that is no path, in a database that holds no reports.
	ErrNotStored = catalog.ErrNotStored
	// ErrNoEarlierVersion is NAME@prev, where NAME has only one version.
	ErrNoEarlierVersion = catalog.ErrNoEarlierVersion
)

// SQLError is a statement that failed.
type SQLError struct {
	// File is "" unless the statement is from a file.
	File string
	// Line is where the fault is, as near as DuckDB tells.
	Line    int
	Message string

	cause error
}

func (e *SQLError) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns ErrReadOnly if that is why the statement failed, and otherwise nil.
func (e *SQLError) Unwrap() error { return e.cause }

// ParamError is a parameter that is unknown, missing or unfit.
type ParamError struct{ Message string }

func (e *ParamError) Error() string { return e.Message }

// LoadError lists the reports and paths that could not be loaded. All others were.
type LoadError struct{ Errors []error }

func (e *LoadError) Error() string { return errors.Join(e.Errors...).Error() }

func (e *LoadError) Unwrap() []error { return e.Errors }

// publicError gives an internal package's error the type that this package documents.
func publicError(err error) error {
	//nolint:errorlint // These errors are never wrapped, and the caller's own must pass as they are.
	switch e := err.(type) {
	case *script.SQLError:
		return &SQLError{File: e.File, Line: e.Line, Message: e.Message, cause: e.Cause}
	case *script.ParamError:
		return (*ParamError)(e)
	case *ingest.LoadError:
		return (*LoadError)(e)
	}
	return err
}
