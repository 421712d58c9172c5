package loaders

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
)

// reading is one report being read.
type reading struct {
	assemble.Builder
	root     files.Path
	vocab    vocab.Reader
	hash     *xxh3.Hasher // of every byte read
	buffer   *[]byte
	listings listings
}

// buffers holds one for each report being read.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// bytes returns a file's content, which lasts until the next file is read.
// Whatever is kept of it must be copied, as all the readers do.
func (r *reading) bytes(file files.Path) ([]byte, error) {
	data, err := file.Read(*r.buffer)
	if err == nil {
		*r.buffer = data
	}
	// A thread's file has its host and ids in its name, so names are content too.
	below := strings.TrimPrefix(strings.TrimPrefix(file.Name, r.root.Name), "/")
	_, _ = r.hash.WriteString(below + "\x00" + strconv.Itoa(len(data))) // a hash never fails
	_, _ = r.hash.Write(data)
	return data, err
}

func (r *reading) text(file files.Path) (string, error) {
	data, err := r.bytes(file)
	return grid.Text(data), err
}

// anyCSV reads one of MAQAO's own CSV files, which may be empty.
func (r *reading) anyCSV(file files.Path) (*grid.Grid, error) {
	text, err := r.text(file)
	if err != nil {
		return nil, err
	}
	return grid.Delimited(file.String(), text, ';')
}

// csv reads one of MAQAO's own CSV files that always has a header.
func (r *reading) csv(file files.Path) (*grid.Grid, error) {
	g, err := r.anyCSV(file)
	if err == nil && len(g.Rows) == 0 {
		err = grid.Errorf(g.File, 0, "the file is empty")
	}
	return g, err
}

// data reads a file of JSON or Lua.
func (r *reading) data(file files.Path) (literal.Value, error) {
	text, err := r.text(file)
	if err != nil {
		return literal.Value{}, err
	}
	if text == "" {
		return literal.Value{}, grid.Errorf(file.String(), 0, "the file is empty")
	}
	if strings.HasSuffix(file.Name, ".json") {
		return literal.JSON(file.String(), text, "src_regions") // most of a hierarchy file; src has their gist
	}
	return literal.Lua(file.String(), text)
}

// tables returns the tables in a file of any format.
func (r *reading) tables(file files.Path) (tables []vocab.Table, format string, err error) {
	data, err := r.bytes(file)
	if err != nil {
		return nil, "", err
	}
	grids, err := gridsOf(file.String(), data)
	if err != nil {
		return nil, "", err
	}
	for _, g := range grids {
		found, err := r.vocab.Read(g)
		if err != nil {
			return nil, "", err
		}
		if len(found) > 0 && format == "" {
			if format = g.Format; found[0].Kind == vocab.Facts && format == "markdown" {
				format = "text"
			}
		}
		tables = append(tables, found...)
	}
	return tables, format, nil
}

// gridsOf picks the reader for a file by its content. A new format is one more case.
func gridsOf(file string, data []byte) ([]*grid.Grid, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return grid.Workbook(file, data)
	}
	text := grid.Text(data)
	if grid.IsHTML(text) {
		page, err := grid.HTML(file, text, tooltipAttribute)
		if err != nil {
			return nil, err
		}
		restoreNames(page)
		return page.Tables, nil
	}
	var grids []*grid.Grid
	for _, sep := range vocab.Separated(text) {
		g, err := grid.Delimited(file, text, sep)
		if err != nil {
			return nil, err
		}
		grids = append(grids, g)
	}
	return grids, nil
}

// table reads a file that must hold one table of the given kind.
func (r *reading) table(file files.Path, kind vocab.Kind) (vocab.Table, error) {
	g, err := r.csv(file)
	if err != nil {
		return vocab.Table{}, err
	}
	tables, err := r.vocab.Read(g)
	if err == nil && len(tables) == 0 {
		tables, _, err = r.tables(file) // someone saved it again with other separators
	}
	if err != nil {
		return vocab.Table{}, err
	}
	if len(tables) != 1 || tables[0].Kind != kind || len(tables[0].Runs) != 1 || g.Rows[0].Open {
		return vocab.Table{}, grid.Errorf(g.File, g.Rows[0].Line, "the file is cut short, or this is not the header that MAQAO writes there")
	}
	r.Notices = append(r.Notices, tables[0].Notices...)
	return tables[0], nil
}

// lone reads a file that is a report by itself.
func (r *reading) lone(file files.Path) error {
	tables, format, err := r.tables(file)
	if err != nil {
		return err
	}
	r.Info.Format = format
	for _, t := range tables {
		if format == "html" && len(r.Runs) == len(t.Runs) && (t.Kind == vocab.Facts || t.SideBySide) {
			r.AddByPosition(t, false)
		} else {
			r.AddByLabel(t)
		}
	}
	for _, run := range r.Runs {
		if len(run.Functions)+len(run.Loops)+len(run.Regions)+len(run.Categories) > 0 || run.Wall.Valid {
			return nil
		}
	}
	if len(tables) > 0 {
		return grid.Errorf(file.String(), int(tables[0].OriginLine.V), "the table has a header and no rows")
	}
	return fmt.Errorf("%s: %w: %s", file, ErrNoReport, cmp.Or(whyNot(file), "no table in it has MAQAO's headers"))
}

// whyNot explains why a file cannot be a report, where its bytes alone tell.
func whyNot(file files.Path) string {
	switch data, err := file.Read(nil); {
	case err != nil:
		return ""
	case len(bytes.TrimSpace(data)) == 0:
		return "the file is empty"
	case !grid.IsText(data) && !bytes.HasPrefix(data, []byte("PK")):
		return "the file is binary, or UTF-16 without a byte-order mark"
	}
	return ""
}
