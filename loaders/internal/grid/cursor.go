package grid

import (
	"errors"
	"iter"
	"math"
	"slices"
)

// Cursor gives the rows of a table or a text file in order, and lets its caller look ahead. Text is split
// only as far as the caller has looked, so the prose of a long log takes no memory once it is skipped.
type Cursor struct {
	// Grid says where the rows are from. Its own Rows are empty if they are split on the way.
	Grid *Grid

	ahead []Row // The rows that have been split, and neither skipped nor taken.

	rows  iter.Seq[Row] // It is nil if the Grid has all rows.
	next  func() (Row, bool)
	stop  func()
	spare [][]string // The cells of skipped rows, for later ones.
	err   error
}

// Cursor returns a cursor at the grid's first row.
func (g *Grid) Cursor() *Cursor { return &Cursor{Grid: g, ahead: g.Rows} }

var errStopped = errors.New("the caller wants no more rows")

// NewCursor returns a cursor over the rows that Delimited would give. Close it after use.
func NewCursor(file, text string, sep rune) *Cursor {
	c := &Cursor{Grid: delimitedGrid(file, sep)}
	c.rows = func(yield func(Row) bool) {
		err := scanFilled(file, text, sep, func(row Row) error {
			if !yield(row) {
				return errStopped
			}
			return nil
		})
		if !errors.Is(err, errStopped) {
			c.err = err
		}
	}
	return c
}

// Peek returns the next n rows, or fewer at the end. The slice holds until the cursor moves.
func (c *Cursor) Peek(n int) []Row {
	if c.rows != nil && c.next == nil {
		c.next, c.stop = iter.Pull(c.rows)
	}
	for c.rows != nil && len(c.ahead) < n {
		row, ok := c.next()
		if !ok {
			break
		}
		row.Cells = append(c.spareCells(), row.Cells...)
		c.ahead = append(c.ahead, row)
	}
	return c.ahead[:min(n, len(c.ahead))]
}

// Buffered returns how many rows are known to follow, without splitting any more.
func (c *Cursor) Buffered() int { return len(c.ahead) }

func (c *Cursor) spareCells() []string {
	if len(c.spare) == 0 {
		return nil
	}
	cells := c.spare[len(c.spare)-1]
	c.spare = c.spare[:len(c.spare)-1]
	return cells[:0]
}

// Take moves past a row that Peek has shown, and returns it for the caller to keep.
func (c *Cursor) Take() Row {
	row := c.ahead[0]
	if c.rows == nil {
		c.ahead = c.ahead[1:]
	} else {
		c.ahead = slices.Delete(c.ahead, 0, 1)
	}
	return row
}

// Skip moves past n rows that Peek has shown. Later rows may overwrite their Cells.
func (c *Cursor) Skip(n int) {
	for range n {
		row := c.Take()
		if c.rows != nil {
			c.spare = append(c.spare, row.Cells)
		}
	}
}

// Rest takes all further rows, and returns them as a grid.
func (c *Cursor) Rest() *Grid {
	rest := *c.Grid
	rest.Rows = c.Peek(math.MaxInt)
	c.ahead = nil
	return &rest
}

// Close returns the fault in the text that ended the rows early, if there was one.
func (c *Cursor) Close() error {
	if c.stop != nil {
		c.stop()
	}
	return c.err
}
