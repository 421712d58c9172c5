package grid

import (
	"strings"
	"testing"
)

func TestCursorKeepsTakenRows(t *testing.T) {
	for _, sep := range "|," {
		text := strings.ReplaceAll("a|b\nprose\n\nc|d\nmore|prose\nstill|more\ne|f\ng|h\n", "|", string(sep))
		rows := NewCursor("f", text, sep)
		var kept Grid
		for _, skipped := range []int{1, 2} {
			rows.Peek(1 + skipped)
			kept.Rows = append(kept.Rows, rows.Take())
			rows.Skip(skipped)
		}
		kept.Rows = append(kept.Rows, rows.Rest().Rows...)
		wantRows(t, &kept, "1 a¦b", "4 c¦d gap", "7 e¦f", "8 g¦h")
		if len(rows.Peek(1)) > 0 || rows.Close() != nil {
			t.Errorf("with %q, the cursor does not end cleanly", sep)
		}
	}
}

func TestCursorTellsWhyItEnded(t *testing.T) {
	rows := NewCursor("f", "a|b\n"+strings.Repeat("x", MaxCell+1)+"\nc|d\n", '|')
	rows.Rest()
	wantError(t, rows.Close(), "f:2: a cell is longer")
}

func TestSkippedProseTakesNoMemory(t *testing.T) {
	const lines = 10_000
	text := strings.Repeat("step 1 | energy 2\nconverged\n", lines/2)
	allocations := testing.AllocsPerRun(1, func() {
		rows := NewCursor("f", text, '|')
		defer rows.Close()
		for len(rows.Peek(2)) > 0 {
			rows.Skip(1)
		}
	})
	if allocations > 100 {
		t.Errorf("%d lines took %v allocations", lines, allocations)
	}
}
