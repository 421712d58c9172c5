package pprof_test

import (
	"bytes"
	"math"
	"os/exec"
	"regexp"
	recorder "runtime/pprof"
	"strconv"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders/internal/profiletest"
)

var sink float64

//go:noinline
func spin(depth int) {
	for i := range 20_000_000 {
		sink += math.Sqrt(float64(i))
	}
	if depth > 0 {
		spin(depth - 1)
	}
}

// topRow matches the own time, the time with callees and the name in a row of pprof's table.
var topRow = regexp.MustCompile(`(?m)^ *(\d+)(?:ms)? +\S+% +\S+% +(\d+)ms +\S+% +(\S+)`)

func TestAFreshProfileAgreesWithGoToolPprof(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("go is not on the PATH")
	}
	var recorded bytes.Buffer
	if err := recorder.StartCPUProfile(&recorded); err != nil {
		t.Skip("no profile can be recorded:", err)
	}
	spin(5)
	recorder.StopCPUProfile()
	file := fixture.File(t, "cpu.pprof", recorded.String())

	options := []string{"tool", "pprof", "-top", "-symbolize=none", "-unit=ms", "-nodefraction=0", file}
	top, err := exec.CommandContext(t.Context(), "go", options...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, top)
	}
	type milliseconds struct{ own, withCallees int }
	got := map[string]milliseconds{}
	run := profiletest.Run(t, file)
	for _, f := range run.Functions {
		withCallees := f.WithCallees.V / 100 * run.Cost.V
		got[f.Function] = milliseconds{int(math.Round(1000 * f.OwnCost.V)), int(math.Round(1000 * withCallees))}
	}
	rows := topRow.FindAllStringSubmatch(string(top), -1)
	if len(rows) == 0 || len(rows) != len(got) {
		t.Fatalf("got %v, want the functions of\n%s", got, top)
	}
	for _, row := range rows {
		var want milliseconds
		want.own, _ = strconv.Atoi(row[1]) // The pattern admits only digits.
		want.withCallees, _ = strconv.Atoi(row[2])
		if got[row[3]] != want {
			t.Errorf("%s: got %v, want %v", row[3], got[row[3]], want)
		}
	}
}
