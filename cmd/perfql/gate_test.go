package main

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// night returns a run in which solve and output take these times.
func night(solve, output float64) madeup.Experiment {
	functions := []madeup.Function{{Name: "solve", Times: []float64{solve}}, {Name: "output", Times: []float64{output}}}
	run := madeup.Run{Label: "r", Processes: 1, Threads: 1, Wall: solve + output, Functions: functions}
	return madeup.Experiment{App: "solver", Runs: []madeup.Run{run}}
}

// firstNight returns a database with one version of nightly, and the path of another report.
func firstNight(t *testing.T) (db, other string) {
	db = filepath.Join(t.TempDir(), "db")
	perfql(t, "load", "nightly="+fixture.Write(t, night(60, 40).Directory()), "--db", db)
	return db, fixture.Write(t, night(90, 10).Directory())
}

func TestGateStatuses(t *testing.T) {
	t.Parallel()
	db, other := firstNight(t)
	instant := fixture.Write(t, night(0, 0).Directory())
	const nothing = "There is nothing to compare: nightly has only one version"
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"nightly OTHER --fail-above 5", 0, "solve", "the gate passes"},
		{"nightly OTHER --fail-code-above 29%", statusGate, "solve", "30.0% of the run"},
		{"nightly OTHER --fail-above 5 --fail-code-above 29", statusGate, "solve", "the gate fails"},
		{"nightly OTHER --fail-code-above 30", 0, "solve", "the gate passes"},
		{"nightly OTHER --fail-code-above -1", statusUsage, "", "--fail-code-above takes a percentage"},
		{"nightly OTHER --fail-above=", statusUsage, "", "--fail-above takes a percentage"},
		{"nightly INSTANT --fail-above 5", statusError, "", ""},

		{"nightly@prev nightly@latest --fail-above 5", 0, "The gate passes. " + nothing, ""},
		{"nightly@prev OTHER --fail-code-above 5 -f markdown", 0, nothing, ""},
		{"OTHER nightly@prev:r", 0, nothing, ""},
		{"nightly@prev nightly@prev -f line", 0, nothing, ""},
		{"nightly@prev OTHER --fail-above 5 -f json", 0, "[", nothing},
		{"nigthly@prev nightly@latest --fail-above 5", statusError, "", "nigthly"},
		{"nightly@prev nigthly@latest --fail-above 5", statusError, "", "nigthly"},
		{"nigthly nightly@prev --fail-above 5", statusError, "", "nigthly"},
		{"nightly@prev nightly@2 --fail-above 5", statusError, "", "nightly@2"},
		{"nightly@prve nightly --fail-above 5", statusError, "", "nightly@prve"},
		{"nightly@prev:x nightly --fail-above 5", statusError, "", `no run "x"`},
		{"nightly@prev OTHER:x --fail-above 5", statusError, "", `no run "x"`},
		{"nightly@prev EMPTY --fail-above 5", statusError, "", "perfql: "},
		{"nightly@prev INSTANT --fail-above 5", statusError, "", "perfql: "},
	} {
		paths := strings.NewReplacer("OTHER", other, "INSTANT", instant, "EMPTY", t.TempDir())
		args := []string{"diff", "--db", db}
		for _, arg := range strings.Fields(c.args) {
			args = append(args, paths.Replace(arg))
		}
		got := inProcess(t, "", args...)
		stdoutFits := strings.Contains(got.stdout, c.stdout) && (c.stdout == "") == (got.stdout == "")
		if got.status != c.status || !stdoutFits || !strings.Contains(got.stderr, c.stderr) {
			t.Errorf("%s: got %+v", c.args, got)
		}
	}
}

func TestFirstNightFromStandardInput(t *testing.T) {
	t.Parallel()
	db, _ := firstNight(t)
	table := fixture.Read(t, fixture.Tables("comd"))
	got := inProcess(t, table, "diff", "nightly@prev", "-", "--db", db, "--fail-above", "5")
	if got.status != 0 || !strings.Contains(got.stdout, "nothing to compare") {
		t.Errorf("got %+v", got)
	}
}

func TestFirstNightLeavesNoStaleFile(t *testing.T) {
	t.Parallel()
	db, other := firstNight(t)
	written := func(extension string) string {
		file := fixture.File(t, "out."+extension, "stale")
		perfql(t, "diff", "nightly@prev", other, "--db", db, "--fail-above", "5", "-o", file)
		if strings.Contains(fixture.Read(t, file), "stale") {
			t.Errorf("%s is stale", file)
		}
		return file
	}
	for _, extension := range []string{"csv", "tsv", "json", "jsonl", "parquet"} {
		if rows := number(t, db, "SELECT count(*) FROM '"+written(extension)+"'"); rows != 0 {
			t.Errorf("%s has %d rows", extension, rows)
		}
	}
	for extension, start := range map[string]string{
		"csv": "kind,name,status,", "md": "The gate passes", "txt": "The gate passes", "svg": "<svg", "xlsx": "PK",
	} {
		if got := fixture.Read(t, written(extension)); !strings.HasPrefix(got, start) {
			t.Errorf("%s: got %.40q", extension, got)
		}
	}
	if _, err := png.Decode(strings.NewReader(string(must(os.ReadFile(written("png")))))); err != nil {
		t.Error(err)
	}
}
