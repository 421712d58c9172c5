package maqao_test

import (
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

func TestRealTextReportHasAdvice(t *testing.T) {
	load(t, fixture.Real(t, "2.13/s13-O1.txt")).want(
		"loops: loop_id | paths", "10 | 4", "",
		"advice where title=Vectorization: loop_id | severity | text | remedy",
		"10 | high | *Path 1: Your loop is not vectorized. | *Try another compiler")
}
