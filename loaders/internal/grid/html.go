package grid

import (
	"context"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"

	"github.com/perfql/perfql/internal/progress"
)

// MaxPageCells limits the cells of a page, with those that spans cover.
const MaxPageCells = 20_000_000

// Page is what an HTML file holds besides its markup.
type Page struct {
	Tables  []*Grid
	Prose   string   // the text outside tables, a line for each element
	Scripts []string // never run, only searched
	Hints   []Hint
}

// Hint is the tooltip of a cell whose text is cut short with "...".
type Hint struct {
	Cell  *string
	Title string // the title attribute
	ID    string // the attribute that the caller of HTML named
}

// IsHTML reports whether text is a page or a part of one.
func IsHTML(text string) bool {
	const searched = 4096
	head := strings.TrimSpace(text[:min(len(text), searched)])
	if !strings.HasPrefix(head, "<") {
		return false
	}
	head = strings.ToLower(head)
	return strings.HasPrefix(head, "<!doctype html") ||
		strings.Contains(head, "<html") || strings.Contains(head, "<table")
}

// HTML reads the tables of a page in one pass, without building a tree.
// A page that was cut short is an error. hintAttribute, in lower case, names the
// attribute whose value becomes a Hint's ID; it may be empty.
func HTML(file, text, hintAttribute string) (*Page, error) {
	return readPage(file, text, hintAttribute, true, new(progress.Task))
}

// WatchedHTML is HTML for a page that may be so large that a load shows the way through it.
func WatchedHTML(ctx context.Context, file, text, hintAttribute string) (*Page, error) {
	task := progress.Begin(ctx, int64(len(text)))
	defer task.End()
	return readPage(file, text, hintAttribute, true, task)
}

// lexerBuffers hold the lexer's copy of a page, which it changes. Nothing in a Page refers to one.
var lexerBuffers = sync.Pool{New: func() any { return new([]byte) }}

// readPage is HTML with the choice to lex every attribute, which only tests make.
func readPage(file, text, hintAttribute string, skipUnused bool, task *progress.Task) (*Page, error) {
	buffer, _ := lexerBuffers.Get().(*[]byte)
	defer lexerBuffers.Put(buffer)
	*buffer = append((*buffer)[:0], text...)
	// The lexer ends its input with a zero byte, and would copy it again if there were no room for that.
	*buffer = append(*buffer, 0)
	reader := pageReader{
		file:          file,
		text:          text,
		hintAttribute: hintAttribute,
		skipUnused:    skipUnused,
		input:         parse.NewInputBytes((*buffer)[:len(text)]),
		line:          1,
		task:          task,
	}
	return reader.read()
}
