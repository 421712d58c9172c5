package vocab

import (
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/loaders/internal/grid"
)

func TestShortRowsUnderAWideHeaderCountInFull(t *testing.T) {
	const columns = 16_000
	header := grid.Row{Line: 1, Cells: make([]string, columns)}
	header.Cells[0] = "ID"
	rows := slices.Repeat([]grid.Row{{Cells: []string{"7"}}}, grid.MaxWorkbookCells/columns)
	sheet := &grid.Grid{File: "wide.xlsx", Format: "xlsx", Rows: slices.Insert(rows, 0, header)}
	_, err := new(Reader).Read(sheet)
	if err == nil || !strings.Contains(err.Error(), "wide.xlsx:1: the sheet has more than") {
		t.Errorf("got the error %v, want a refusal for too many cells", err)
	}
}
