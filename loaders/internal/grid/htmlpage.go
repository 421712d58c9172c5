package grid

import (
	"bytes"
	"errors"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/html"

	"github.com/perfql/perfql/internal/progress"
)

// An element is a kind of tag, as far as its attributes and text are treated differently.
type element uint8

const (
	otherElement element = iota
	tableElement
	rowElement
	cellElement
	scriptElement
	hiddenElement // its text is not shown
)

// pageReader turns the lexer's tokens into a Page.
type pageReader struct {
	file          string
	text          string
	hintAttribute string
	skipUnused    bool // see skipUnusedAttributes

	input      *parse.Input
	line       int // the line number at lineOffset
	lineOffset int
	task       *progress.Task

	page    Page
	prose   []byte
	tables  []*tableReader // those that are open; the innermost is last
	current element        // whose attributes or raw text come next
	inHTML  bool           // <html> has come and </html> has not
	cells   int
}

func (p *pageReader) read() (*Page, error) {
	tokens := lexer.NewLexer(p.input)
	for {
		var err error
		kind, token := tokens.Next()
		switch kind {
		case lexer.StartTagToken:
			err = p.startTag(tokens.Text())
			p.skipUnusedAttributes()
		case lexer.AttributeToken:
			err = p.attribute(tokens.AttrKey(), tokens.AttrVal())
			p.skipUnusedAttributes()
		case lexer.EndTagToken:
			err = p.endTag(parse.ToLower(tokens.Text()))
		case lexer.TextToken:
			p.addText(token)
		case lexer.ErrorToken:
			return p.finish(tokens.Err())
		default:
		}
		if err != nil {
			return nil, err
		}
	}
}

// currentLine counts lines only when asked, since the lexer does not.
func (p *pageReader) currentLine() int {
	offset := min(p.input.Offset(), len(p.text))
	p.line += strings.Count(p.text[p.lineOffset:offset], "\n")
	p.lineOffset = offset
	return p.line
}

func (p *pageReader) errorf(format string, args ...any) error {
	return Errorf(p.file, p.currentLine(), format, args...)
}

// table returns the innermost open table, or nil.
func (p *pageReader) table() *tableReader {
	if len(p.tables) == 0 {
		return nil
	}
	return p.tables[len(p.tables)-1]
}

// textBuffer returns where text goes now: into a cell, or else into the prose.
func (p *pageReader) textBuffer() *[]byte {
	table := p.table()
	if table != nil && table.inCell {
		return &table.text
	}
	return &p.prose
}

func (p *pageReader) startTag(name []byte) error {
	p.current = otherElement
	switch string(name) {
	case "td", "th":
		return p.startCell()
	case "tr":
		return p.startRow()
	case "table":
		return p.startTable()
	case "span", "br", "li", "div", "p", "h3":
		text := p.textBuffer()
		if len(*text) > 0 && !bytes.HasSuffix(*text, []byte("\n")) {
			*text = append(*text, '\n')
		}
	case "script":
		p.current = scriptElement
	case "style", "title":
		p.current = hiddenElement
	case "html":
		p.inHTML = true
	}
	return nil
}

func (p *pageReader) startTable() error {
	if len(p.tables) == MaxNesting {
		return p.errorf("tables are nested deeper than the limit of %d", MaxNesting)
	}
	p.current = tableElement
	g := &Grid{File: p.file, Format: "html"}
	p.tables = append(p.tables, &tableReader{builder: builder{grid: g}})
	p.page.Tables = append(p.page.Tables, g)
	return nil
}

// startRow also ends the row before it, because HTML lets a page leave </tr> out.
func (p *pageReader) startRow() error {
	p.task.Reach(p.input.Offset())
	table := p.table()
	if table == nil {
		return nil
	}
	err := p.endRow(table)
	p.current = rowElement
	table.startRow(p.currentLine())
	return err
}

func (p *pageReader) startCell() error {
	table := p.table()
	if table == nil {
		return nil
	}
	if !table.inRow {
		table.startRow(p.currentLine())
	}
	p.current = cellElement
	table.startCell()
	if len(table.cellEnds) > MaxColumns {
		return tooWide(p.file, table.row.Line)
	}
	return nil
}

// attribute takes an attribute within a table. isUnused must not name any that it reads.
func (p *pageReader) attribute(key, quoted []byte) error {
	table := p.table()
	if table == nil {
		return nil
	}
	var err error
	switch string(key) {
	case "id":
		if p.current == tableElement {
			table.grid.ID = unquote(quoted)
		}
		if p.current == rowElement {
			table.row.ID = unquote(quoted)
		}
	case "colspan":
		err = p.setSpan(&table.cell.columns, quoted)
	case "rowspan":
		err = p.setSpan(&table.cell.rows, quoted)
	case "title":
		table.cell.title = quoted
	case p.hintAttribute:
		table.cell.hintID = quoted
	}
	return err
}

func unquote(value []byte) string { return string(bytes.Trim(value, `"'`)) }

// setSpan ignores a span that is no positive number, as browsers do.
func (p *pageReader) setSpan(span *int, quoted []byte) error {
	n, err := strconv.Atoi(unquote(quoted))
	if n > MaxSpan {
		return p.errorf("a cell spans more than the limit of %d rows or columns", MaxSpan)
	}
	if err == nil && n >= 1 && p.current == cellElement {
		*span = n
	}
	return nil
}

func (p *pageReader) endTag(name []byte) error {
	p.current = otherElement
	table := p.table()
	switch string(name) {
	case "td", "th":
		if table != nil {
			table.endCell()
		}
	case "table":
		if table != nil {
			p.tables = p.tables[:len(p.tables)-1]
			return p.endRow(table)
		}
	case "html":
		p.inHTML = false
	}
	return nil
}

func (p *pageReader) endRow(table *tableReader) error {
	if !table.inRow {
		return nil
	}
	row, hints := table.endRow()
	p.cells += len(row.Cells)
	if p.cells > MaxPageCells {
		return p.errorf("the page has more than the limit of %d cells", MaxPageCells)
	}
	err := trimCells(p.file, row)
	if err != nil {
		return err
	}
	table.add(row)
	p.page.Hints = append(p.page.Hints, hints...)
	return nil
}

func (p *pageReader) addText(token []byte) {
	if p.current == hiddenElement {
		return
	}
	if p.current == scriptElement {
		// Scripts are large, so they are taken from the page's text and not copied.
		end := p.input.Offset()
		p.page.Scripts = append(p.page.Scripts, p.text[end-len(token):end])
		return
	}
	text := p.textBuffer()
	start := len(*text)
	if bytes.IndexByte(token, '&') >= 0 {
		// An entity may spell a character that Text replaces, such as &nbsp;.
		unescaped := html.UnescapeString(string(token))
		*text = append(*text, Text([]byte(unescaped))...)
	} else {
		*text = append(*text, token...)
	}
	// Only elements break lines; a line break in the source is a space.
	added := (*text)[start:]
	for i, c := range added {
		if c == '\n' {
			added[i] = ' '
		}
	}
}

func (p *pageReader) finish(err error) (*Page, error) {
	if !errors.Is(err, io.EOF) {
		return nil, p.errorf("%v", err)
	}
	if p.inHTML || len(p.tables) > 0 {
		return nil, p.errorf("the page is cut short; copy or save it again")
	}
	p.page.Prose = string(p.prose)
	return &p.page, nil
}
