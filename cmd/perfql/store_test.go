package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

// pile writes n experiments with the same number of rows, and returns their folder.
func pile(t *testing.T, n int) string {
	t.Helper()
	dir := t.TempDir()
	for i := range n {
		if err := madeup.Random(uint64(3*i), 2, 30, 4).Directory().Save(filepath.Join(dir, fmt.Sprint("e", i))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// wholeReports returns how many reports of a pile a database has, and fails if any is partial.
func wholeReports(t *testing.T, file string) int {
	t.Helper()
	if _, err := os.Stat(file); err != nil {
		return 0
	}
	db, err := engine.Open(t.Context(), engine.Options{Path: file})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var rows []string
	for _, table := range schema.Tables {
		rows = append(rows, fmt.Sprintf("SELECT report, '%s' AS source FROM %[1]s", table.Name))
	}
	counts, err := db.Strings(t.Context(), "SELECT histogram(source)::VARCHAR FROM ("+strings.Join(rows, " UNION ALL ")+") GROUP BY report")
	if err != nil {
		t.Fatal(err)
	}
	for _, got := range counts {
		// Each of 2 runs has 30 functions, 40 loops and 4 threads.
		if got != "{categories=8, functions=60, loops=80, reports=1, run_metrics=8, runs=2, thread_categories=8, thread_functions=240, thread_loops=320}" {
			t.Fatalf("a report has the rows %s", got)
		}
	}
	return len(counts)
}

func TestKills(t *testing.T) {
	const reports, kills = 30, 40
	dir, db := pile(t, reports), filepath.Join(t.TempDir(), "db")
	// The kills are spread over the time that a whole process takes.
	start := time.Now()
	if err := command(t, "load", dir, "--db", db).Run(); err != nil {
		t.Fatal(err)
	}
	took, killed := time.Since(start), 0
	for i := range kills {
		// Every other load replaces what is there, and must never lose it. The rest start from nothing.
		file, args := db, []string{"load", dir, "--replace"}
		if i%2 == 1 {
			file = filepath.Join(t.TempDir(), "db")
		}
		cmd := command(t, append(args, "--db", file)...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(took * time.Duration(i) / kills)
		_ = cmd.Process.Signal([]os.Signal{os.Kill, os.Kill, os.Kill, os.Kill, os.Interrupt}[i%5]) // it may have ended
		if cmd.Wait() != nil {
			killed++
		}
		if n := wholeReports(t, file); file == db && n != reports {
			t.Fatalf("%d reports are left", n)
		}
		if i%10 == 9 {
			if perfql(t, "load", dir, "--db", file); wholeReports(t, file) != reports {
				t.Fatal("the next load does not complete the database")
			}
		}
	}
	if killed == 0 {
		t.Error("every load ended before its kill")
	}
}

// A limit on the size of files stands in for a full disk: writes fail part of the way.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	dir, failures := pile(t, 40), 0
	for _, more := range []int64{-1 << 19, 0, 1 << 18, 1 << 19} {
		db := filepath.Join(t.TempDir(), "db")
		perfql(t, "load", dir+"/e0", "--db", db)
		info, err := os.Stat(db)
		if err != nil {
			t.Fatal(err)
		}
		script := fmt.Sprintf(`trap '' %d; ulimit -f %d; exec perfql load "$0" --db "$1"`, syscall.SIGXFSZ, (info.Size()+more)/1024)
		out, err := exec.CommandContext(t.Context(), "bash", "-c", script, dir, db).CombinedOutput()
		n := wholeReports(t, db)
		if n == 0 || err == nil && n != 40 || strings.Contains(string(out), "goroutine") {
			t.Errorf("%d reports after %v: %s", n, err, out)
		}
		if err != nil {
			failures++
		}
		if perfql(t, "load", dir, "--db", db); wholeReports(t, db) != 40 {
			t.Error("with room again, the load does not complete the database")
		}
	}
	if failures == 0 {
		t.Error("no load met the limit")
	}
}

func TestEightWriters(t *testing.T) {
	t.Parallel()
	dir, db := pile(t, 8), filepath.Join(t.TempDir(), "db")
	var jobs sync.WaitGroup
	for i := range 8 {
		cmd := command(t, "load", fmt.Sprint("nightly=", dir, "/e", i), "--db", db)
		jobs.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	jobs.Wait()
	if n := wholeReports(t, db); n != 8 || number(t, db, "SELECT count(DISTINCT content_hash) FROM reports") != 8 {
		t.Errorf("%d reports landed", n)
	}
}

// Input past a limit is refused within a cap of 1 GiB on data and 20 s of processor time.
func TestRefusalUnderACap(t *testing.T) {
	t.Parallel()
	zeros, err := madeup.Files{"x.csv": "Name|Module|Coverage (%)\n" + strings.Repeat("|", 300<<20)}.Archive(t.Context(), "tar.zst")
	if err != nil {
		t.Fatal(err)
	}
	const page = "<html><table><tr><th>Name</th><th>Module</th><th>Coverage (%)</th></tr>"
	for name, content := range map[string]string{
		"archive": zeros,
		"columns": "Name|Module|Coverage (%)\n" + strings.Repeat("|", 100<<20),
		"commas":  "Name,Module,Coverage (%)\n" + strings.Repeat(",", 100<<20),
		"spans":   page + strings.Repeat("<tr>"+strings.Repeat(`<td colspan="1000">x</td>`, 16)+"</tr>", 20_000) + "</table></html>",
	} {
		out, _ := exec.CommandContext(t.Context(), "bash", "-c", `ulimit -d 1048576 -t 20; perfql query "SELECT 1" "$0"`, fixture.File(t, "x", content)).CombinedOutput()
		if !strings.Contains(string(out), "limit of") {
			t.Errorf("%s: got %.300s", name, out)
		}
	}
}
