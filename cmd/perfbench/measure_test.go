package main

import (
	"os"
	"strings"
	"testing"
)

func TestMedian(t *testing.T) {
	for want, values := range map[float64][]float64{7: {7}, 2: {90, 1, 2}, 3: {4, 90, 1, 2}} {
		if got := median(values); got != want {
			t.Errorf("the median of %v is %g, want %g", values, got, want)
		}
	}
}

func TestRow(t *testing.T) {
	fast := measure{seconds: 0.5, mebibytes: 10}
	slow := measure{seconds: 2, mebibytes: 20}
	var out strings.Builder
	b := &bench{out: &out}
	b.row("a", fast, "peer", slow, 1.0/4)
	b.row("b", slow, "peer", fast, 3)
	const want = "| a | 500 ms, 10 MiB | peer | 2.00 s, 20 MiB | 4.0x faster | 4x faster |\n" +
		"| b | 2.00 s, 20 MiB | peer | 500 ms, 10 MiB | 4.00x | at most 3x, **missed** |\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestJobsTakeTurnsAndStartFresh(t *testing.T) {
	var out strings.Builder
	b := &bench{ctx: t.Context(), out: &out, work: t.TempDir()}
	// mkdir fails unless the folder of the turn before has been removed.
	ours := job{args: []string{"sh", "-ec", "mkdir made; echo ours >> log"}, dir: b.work, fresh: b.path("made")}
	theirs := job{name: "peer", args: []string{"sh", "-c", "cat >> log"}, dir: b.work, stdin: "theirs\n"}
	if err := b.compare("work", 2, 1, ours, theirs); err != nil {
		t.Fatal(err)
	}
	log, err := os.ReadFile(b.path("log"))
	if err != nil || string(log) != "ours\ntheirs\nours\ntheirs\n" || !strings.Contains(out.String(), "| peer |") {
		t.Errorf("the jobs wrote %q, %v, and the table is %q", log, err, &out)
	}
}

func TestFailedJobGivesNoFigure(t *testing.T) {
	var out strings.Builder
	b := &bench{ctx: t.Context(), out: &out}
	failing := job{args: []string{"sh", "-c", "echo $((6 * 7)) >&2; exit 1"}}
	err := b.compare("work", 1, 1, failing, job{args: []string{"true"}})
	if err == nil || !strings.Contains(err.Error(), "42") || out.Len() > 0 {
		t.Errorf("got %v, and the table %q", err, &out)
	}
}

func TestShapesGrowWithTheirSize(t *testing.T) {
	b := &bench{ctx: t.Context()}
	for _, s := range b.wideLines() {
		bytesAt := func(size int) (sum int) {
			files, err := s.shape.files(size)
			if err != nil {
				t.Fatal(err)
			}
			for _, content := range files {
				sum += len(content)
			}
			return sum
		}
		if small, large := bytesAt(14), bytesAt(56); large <= small {
			t.Errorf("%s: %d bytes, and %d at four times the size", s.title, small, large)
		}
	}
}
