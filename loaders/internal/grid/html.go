package grid

import (
	"bytes"
	"errors"
	"html"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/html"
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
	head := strings.ToLower(strings.TrimSpace(text[:min(len(text), 4096)]))
	return strings.HasPrefix(head, "<") &&
		(strings.Contains(head, "<html") || strings.Contains(head, "<table") || strings.HasPrefix(head, "<!doctype html"))
}

var copies = sync.Pool{New: func() any { return new([]byte) }}

// HTML reads the tables of a page in one pass, without building a tree.
// A page that was cut short is an error. hintAttribute, in lower case, names the
// attribute whose value becomes a Hint's ID; it may be empty.
func HTML(file, text, hintAttribute string) (*Page, error) {
	// The lexer writes to its input, so it gets a copy.
	scratch, _ := copies.Get().(*[]byte)
	defer copies.Put(scratch)
	*scratch = append(append((*scratch)[:0], text...), 0)
	input := parse.NewInputBytes((*scratch)[:len(text)])
	p := pageReader{file: file, text: text, input: input, line: 1, hintAttribute: hintAttribute}
	for lex := lexer.NewLexer(input); p.err == nil; {
		kind, token := lex.Next()
		switch kind {
		case lexer.StartTagToken:
			p.startTag(lex.Text())
			p.skipAttributes()
		case lexer.AttributeToken:
			p.attribute(lex.AttrKey(), lex.AttrVal())
			p.skipAttributes()
		case lexer.StartTagCloseToken:
			p.skipScript()
		case lexer.EndTagToken:
			p.endTag(parse.ToLower(lex.Text()))
		case lexer.TextToken:
			p.addText(token)
		case lexer.ErrorToken:
			return p.finish(lex.Err())
		default:
		}
	}
	return nil, p.err
}

type element uint8

const (
	otherElement element = iota
	tableElement
	rowElement
	cellElement
	scriptElement
	hiddenElement
)

type pageReader struct {
	hintAttribute string

	file, text string
	input      *parse.Input
	line, seen int // the line number at offset seen

	page     Page
	prose    []byte
	open     []*tableReader // the innermost is last
	current  element        // whose attributes or raw text come next
	unclosed bool           // within <html>
	cells    int
	err      error
}

func (p *pageReader) lineNow() int {
	at := min(p.input.Offset(), len(p.text))
	p.line += strings.Count(p.text[p.seen:at], "\n")
	p.seen = at
	return p.line
}

func (p *pageReader) fail(format string, limit int) {
	p.err = Errorf(p.file, p.lineNow(), format, limit)
}

func (p *pageReader) table() *tableReader {
	if len(p.open) == 0 {
		return nil
	}
	return p.open[len(p.open)-1]
}

// sink returns the buffer that text goes to now.
func (p *pageReader) sink() *[]byte {
	if t := p.table(); t != nil && t.inCell {
		return &t.text
	}
	return &p.prose
}

func (p *pageReader) startTag(name []byte) {
	p.current = otherElement
	t := p.table()
	switch string(name) {
	case "td", "th":
		if t != nil {
			if !t.inRow {
				t.startRow(p.lineNow())
			}
			p.current = cellElement
			t.startCell()
			if len(t.ends) > MaxColumns {
				p.err = tooWide(p.file, t.row.Line)
			}
		}
	case "tr":
		if t != nil {
			p.endRow(t)
			p.current = rowElement
			t.startRow(p.lineNow())
		}
	case "table":
		if len(p.open) == MaxNesting {
			p.fail("tables are nested deeper than the limit of %d", MaxNesting)
		}
		p.current = tableElement
		t = &tableReader{grid: &Grid{File: p.file, Format: "html"}}
		p.open, p.page.Tables = append(p.open, t), append(p.page.Tables, t.grid)
	case "span", "br", "li", "div", "p", "h3":
		if s := p.sink(); len(*s) > 0 && (*s)[len(*s)-1] != '\n' {
			*s = append(*s, '\n')
		}
	case "script":
		p.current = scriptElement
	case "style", "title":
		p.current = hiddenElement
	case "html":
		p.unclosed = true
	}
}

// skipAttributes moves past the common attributes that are of no interest.
// They are nine tenths of a page, and the lexer takes them byte by byte.
func (p *pageReader) skipAttributes() {
	rest, done := p.text[p.input.Offset():], 0
	for {
		start := done
		for start < len(rest) && rest[start] == ' ' {
			start++
		}
		equals := start
		for equals < len(rest) && (rest[equals] > '>' || rest[equals] == '-') {
			equals++
		}
		if equals+1 >= len(rest) || rest[equals] != '=' || rest[equals+1] != '"' || !p.isIdle(rest[start:equals]) {
			break
		}
		end := strings.IndexByte(rest[equals+2:], '"')
		if end < 0 {
			break
		}
		done = equals + 2 + end + 1
	}
	p.input.Move(done)
	p.input.Skip()
}

func (p *pageReader) isIdle(attribute string) bool {
	switch attribute {
	case p.hintAttribute:
		return false
	case "class", "style", "onclick", "ondblclick":
		return true
	case "id":
		return p.current != tableElement && p.current != rowElement
	}
	return strings.HasPrefix(attribute, "data-")
}

// skipScript moves to the end of a script that has just begun. The lexer still returns all of it.
func (p *pageReader) skipScript() {
	if p.current == scriptElement {
		rest := p.text[p.input.Offset():]
		if end := strings.Index(rest, "</script"); end > 0 && !strings.Contains(rest[:end], "<!--") && !strings.Contains(rest[:end], "</SCRIPT") {
			p.input.Move(end)
		}
	}
}

func (p *pageReader) attribute(key, quoted []byte) {
	t := p.table()
	if t == nil {
		return
	}
	value := func() string { return string(bytes.Trim(quoted, `"'`)) }
	switch string(key) {
	case "id":
		switch p.current {
		case tableElement:
			t.grid.ID = value()
		case rowElement:
			t.row.ID = value()
		}
	case "colspan", "rowspan":
		n, err := strconv.Atoi(value())
		switch {
		case n > MaxSpan:
			p.fail("a cell spans more than the limit of %d rows or columns", MaxSpan)
		case err != nil || n < 1 || p.current != cellElement:
		case key[0] == 'c':
			t.columns = n
		default:
			t.rows = n
		}
	case "title":
		t.title = quoted
	case p.hintAttribute:
		t.tooltip = quoted
	}
}

func (p *pageReader) endTag(name []byte) {
	p.current = otherElement
	t := p.table()
	switch string(name) {
	case "td", "th":
		if t != nil {
			t.endCell()
		}
	case "table":
		if t != nil {
			p.endRow(t)
			p.open = p.open[:len(p.open)-1]
		}
	case "html":
		p.unclosed = false
	}
}

func (p *pageReader) endRow(t *tableReader) {
	if !t.inRow {
		return
	}
	row, hints := t.endRow()
	if p.cells += len(row.Cells); p.cells > MaxPageCells {
		p.fail("the page has more than the limit of %d cells", MaxPageCells)
	} else if err := tidy(p.file, &row); err != nil {
		p.err = err
	}
	t.grid.add(row, &t.gap)
	p.page.Hints = append(p.page.Hints, hints...)
}

func (p *pageReader) addText(token []byte) {
	switch p.current {
	case scriptElement:
		end := p.input.Offset()
		p.page.Scripts = append(p.page.Scripts, p.text[end-len(token):end])
	case hiddenElement:
	default:
		s := p.sink()
		start := len(*s)
		if bytes.IndexByte(token, '&') >= 0 {
			*s = append(*s, Text([]byte(html.UnescapeString(string(token))))...)
		} else {
			*s = append(*s, token...)
		}
		// Only elements break lines; a line break in the source is a space.
		for i, c := range (*s)[start:] {
			if c == '\n' {
				(*s)[start+i] = ' '
			}
		}
	}
}

func (p *pageReader) finish(err error) (*Page, error) {
	if !errors.Is(err, io.EOF) {
		return nil, Errorf(p.file, p.lineNow(), "%v", err)
	}
	if p.unclosed || len(p.open) > 0 {
		return nil, Errorf(p.file, p.lineNow(), "the page is cut short; copy or save it again")
	}
	p.page.Prose = string(p.prose)
	return &p.page, nil
}
