package session

import (
	"testing"

	"github.com/perfql/perfql/internal/progress"
)

func TestDescribeBytes(t *testing.T) {
	for _, c := range []struct {
		file  progress.Position
		total int64
		want  string
	}{
		{progress.Position{}, 0, ""},
		{progress.Position{Read: 1_500_000, Size: progress.UnknownSize}, 0, "1.5 MB"},
		{progress.Position{Read: 1_500_000, Size: 80_000_000}, 9_000_000, "1.5 of 80.0 MB"},
		{progress.Position{Read: 100, Size: 2000}, 9_000_000, "9.0 MB read"},
	} {
		if got := describeBytes(c.file, c.total); got != c.want {
			t.Errorf("%v of %d in all: got %q, want %q", c.file, c.total, got, c.want)
		}
	}
}
