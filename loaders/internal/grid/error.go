package grid

import (
	"fmt"
)

// Error is a fault at a place in a file.
type Error struct {
	File    string
	Line    int // 0 if the fault is in no one line
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Errorf returns an Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func tooWide(file string, line int) error {
	return Errorf(file, line, "a row has more than the limit of %d columns", MaxColumns)
}
