package grid

import (
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/progress"
)

func TestAPageTellsHowFarItIsRead(t *testing.T) {
	const text = "<table><tr><td>a</td></tr><tr><td>b</td></tr></table>"
	var meter progress.Meter
	task := progress.Begin(progress.With(t.Context(), &meter), int64(len(text)))
	if _, err := readPage("f", text, "", true, task); err != nil {
		t.Fatal(err)
	}
	lastRow := int64(strings.LastIndex(text, "<tr") + len("<tr"))
	if at, _ := meter.Largest(); at.Read != lastRow {
		t.Errorf("the meter is at %d, want %d", at.Read, lastRow)
	}
}
