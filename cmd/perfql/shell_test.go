package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/perfql/perfql/internal/fixture"
)

// prompt is that of an empty line, with nothing after it.
const prompt = `perfql> $`

func startShell(t *testing.T, env []string, args ...string) *terminal {
	t.Helper()
	cmd := command(t, args...)
	cmd.Env = append(cmd.Env, env...)
	cmd.Dir = fixture.Root()
	// The shell is left with Ctrl-D and not killed, since only a process that exits records its coverage.
	cmd.Cancel = nil
	term := startTerminal(t, cmd)
	t.Cleanup(func() {
		_, _ = term.pty.WriteString("\x04") // the test may have left it already
		select {
		case <-term.ended:
		case <-time.After(20 * time.Second):
			t.Error("Ctrl-D does not end the shell")
		}
	})
	term.expect(prompt)
	return term
}

func TestGreeting(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{".load PATH": nil, "5 reports with 11 runs": {fixture.Tables()}} {
		term := startShell(t, nil, args...)
		if term.send("\x04"); term.wait() != 0 || !strings.Contains(term.text(), want) {
			t.Errorf("no %q, or no clean end at Ctrl-D:\n%s", want, term.text())
		}
	}
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	term := startShell(t, nil, fixture.Tables())
	for typed, want := range map[string]string{
		"SELE":                             "SELECT",
		"FROM thread_f":                    "FROM thread_functions",
		"FROM regions WHERE sync":          "WHERE sync_s",
		"FROM loops l WHERE l.inclusive_p": "l.inclusive_pct",
		"FROM opport":                      `FROM opportunities\(`,
		"FROM runs WHERE report = 'gro":    "'gromacs'",
		".desc":                            `\.describe`,
		".run loop-s":                      "loop-scaling",
		".run tiny-regions fork":           "fork_us=",
		".run hotspots report=pic":         "report=picongpu",
		".load testdata/reports/md":        `md-scaling\.md`,
	} {
		term.send(typed, `> \Q`+typed+`\E$`)
		term.send("\t", want)
		term.send("\x03", prompt)
	}
	// The table may come after the cursor, and several candidates are listed.
	term.send("SELECT global FROM regions"+strings.Repeat("\x02", len(" FROM regions")), "FROM regions")
	term.send("\t", "SELECT global_speedup ? FROM")
	term.send("\x03", prompt)
	term.send("FROM runs WHERE report = '", "'$")
	term.send("\t", "comd", "picongpu")
	term.send("\x03", prompt)
	term.send("SELECT 6 * 7;\r", "42\n", prompt)
}

func TestColours(t *testing.T) {
	t.Parallel()
	for _, env := range [][]string{nil, {"NO_COLOR=1"}} {
		term := startShell(t, env)
		term.send("SELECT 'a' || 'b';\r", "ab\n", prompt)
		if coloured := strings.Contains(term.raw(), "mSELECT\x1b["); coloured != (env == nil) {
			t.Errorf("with %q, coloured is %t", env, coloured)
		}
	}
}

func TestHistory(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "history")
	term := startShell(t, []string{"PERFQL_HISTORY=" + file})
	term.send("SELECT 40 -- not the end;\r", `\.\.\.> $`)
	term.send("+ 2 AS needle;\r", "42\n", prompt)
	term.send("SELECT 6 * 9;\r", "54\n", prompt)
	term.send("\x04")
	term.wait()
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not private: %v, %v", info, err)
	}
	term = startShell(t, []string{"PERFQL_HISTORY=" + file})
	term.send("\x1b[A", `6 \* 9`)
	term.send("\r", "54\n", prompt)
	term.send("\x12needle", "AS needle")
	term.send("\r", "42\n", prompt)
}

func TestPaste(t *testing.T) {
	t.Parallel()
	const text = "SELECT\r\t-- it's a remark; really\r\tlength('a\tb\r\tc') * 111,\r\t'x' AS\tname;\r"
	term := startShell(t, nil)
	term.send("\x1b[200~"+text+"\x1b[201~", "666 +x", prompt)
	term.send(text, "666 +x", prompt) // from a terminal that does not mark a paste
}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	term := startShell(t, nil)
	term.send("SELECT 'half\r", `\.\.\.> $`)
	term.send("\x03", prompt)
	term.send("SELECT 'start' || 'ed'; SELECT sum(hash(range)) FROM range(1000000000000);\r", "started")
	term.send("\x03", "interrupted", prompt)
	term.send("SELECT wal_s FROM runs;\r", `Candidate bindings: .*"wall_s"`, `LINE 1: SELECT wal_s FROM runs\n {15}\^`, prompt)
	term.send("SELECT 6 * 7;\r", "42\n", prompt)
}

func TestEditAndPager(t *testing.T) {
	t.Parallel()
	term := startShell(t, []string{"EDITOR=sed -i s/100/300/", "PAGER=wc -l"})
	term.send("FROM range(100);\r", " 99\n", "100 rows, 40 shown", prompt)
	term.send(".edit\r", " 299\n", prompt)
	term.send(".last\r", "302\n", prompt)
}

func TestIdleShellBlocksNoLoad(t *testing.T) {
	db := filepath.Join(t.TempDir(), "db")
	perfql(t, "load", fixture.Tables("comd"), "--db", db)
	term := startShell(t, nil, "--db", db)
	term.send("SELECT count(*) * 111 FROM reports;\r", "111\n", prompt)
	perfql(t, "load", fixture.Tables("gromacs"), "--db", db, "--wait", "0s")
	term.send("SELECT count(*) * 111 FROM reports;\r", "222\n", prompt)

	// In a transaction it holds the lock, and is named.
	term.send("BEGIN; SELECT count(*) * 222 FROM reports;\r", "444\n", prompt)
	out, _ := command(t, "load", fixture.Tables("picongpu"), "--db", db, "--wait", "50ms").CombinedOutput()
	if !strings.Contains(string(out), "waiting up to 50ms") || !strings.Contains(string(out), "PID "+strconv.Itoa(term.cmd.Process.Pid)) {
		t.Errorf("got %s", out)
	}
}

func TestHistoryKeepsNoSecret(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "history")
	before := `SELECT 'secret';
create secret a (TYPE http, BEARER_TOKEN 'made-up');
"CREATE OR REPLACE -- why\nPERSISTENT/**/SECRET b (TYPE http, BEARER_TOKEN 'made-up');"
SELECT 1; -- CREATE SECRET (TYPE http, BEARER_TOKEN 'made-up')
`
	if err := os.WriteFile(file, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	term := startShell(t, []string{"PERFQL_HISTORY=" + file})
	term.send("SELECT 6 * 7; CREATE TEMPORARY\r", `\.\.\.> $`)
	term.send("SECRET c (TYPE http, BEARER_TOKEN 'made-up');\r", "42\n", prompt)
	term.send("SELECT 6 * 9;\r", "54\n", prompt)
	if got := fixture.Read(t, file); got != "SELECT 'secret';\nSELECT 6 * 9;\n" {
		t.Errorf("got %q", got)
	}
}
