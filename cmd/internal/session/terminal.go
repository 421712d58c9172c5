package session

import (
	"io"
	"os"

	"golang.org/x/term"
)

// usualWidth stands in for the width of a terminal that does not tell its own.
const usualWidth = 80

// TerminalWidth returns the columns of w if it is a terminal, and otherwise 0.
func TerminalWidth(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || width <= 0 {
		return usualWidth
	}
	return width
}

// Colored reports whether w may get colours.
func Colored(w io.Writer) bool {
	return TerminalWidth(w) > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func isRegularFile(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode().IsRegular()
}
