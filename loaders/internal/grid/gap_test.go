package grid

import (
	"slices"
	"testing"
)

func TestGapAfterACellOfSeveralLines(t *testing.T) {
	var gaps []bool
	err := Scan("f", "a,\"b\nc\n\"\nd,\"e\nf\"\n\ng,h\n", ',', func(row Row) error {
		gaps = append(gaps, row.Gap)
		return nil
	})
	if err != nil || !slices.Equal(gaps, []bool{false, false, true}) {
		t.Errorf("got %v, %v", gaps, err)
	}
}
