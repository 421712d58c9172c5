package maqao

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
)

// fileContent is a workbook or a page as its grids, or else text that is not yet split.
type fileContent struct {
	file  string
	size  int // in bytes
	grids []*grid.Grid
	text  string
}

// cursors returns each grid, or the text once for each of its separators.
func (c fileContent) cursors() (cursors []*grid.Cursor) {
	for _, g := range c.grids {
		cursors = append(cursors, g.Cursor())
	}
	for _, separator := range vocab.Separated(c.text) {
		cursors = append(cursors, grid.NewCursor(c.file, c.text, separator))
	}
	return cursors
}

func (r *reader) content(file files.Path) (fileContent, error) {
	data, err := r.input.ReadFile(r.ctx, file)
	if err != nil {
		return fileContent{}, err
	}
	content, err := contentOf(r.ctx, file.String(), data)
	r.reclaim(content.size)
	return content, err
}

// reclaim gives the garbage of one step in reading a file back to the system, if the file is large.
// The collector would wait for the heap to multiply, so the steps' memory would add up.
func (r *reader) reclaim(fileSize int) {
	const large = 16 << 20
	if fileSize < large {
		return
	}
	r.input.Close() // This puts the file's bytes into a pool, which takes two collections to empty.
	runtime.GC()
	debug.FreeOSMemory()
}

// contentOf tells a workbook, a page and delimited text apart by their content.
func contentOf(ctx context.Context, file string, data []byte) (fileContent, error) {
	content := fileContent{file: file, size: len(data)}
	if isZip(data) {
		var err error
		content.grids, err = grid.Workbook(file, data)
		return content, err
	}
	text := grid.Text(data)
	if !grid.IsHTML(text) {
		content.text = text
		return content, nil
	}
	page, err := grid.WatchedHTML(ctx, file, text, tooltipAttribute)
	if err != nil {
		return content, err
	}
	restoreNames(page)
	content.grids = page.Tables
	return content, nil
}

// gridsOf returns all the rows in a file of any kind.
func gridsOf(ctx context.Context, file string, data []byte) ([]*grid.Grid, error) {
	content, err := contentOf(ctx, file, data)
	if err != nil {
		return nil, err
	}
	var grids []*grid.Grid
	for _, rows := range content.cursors() {
		grids = append(grids, rows.Rest())
		err := rows.Close()
		if err != nil {
			return nil, err
		}
	}
	return grids, nil
}
