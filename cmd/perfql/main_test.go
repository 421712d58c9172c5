package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// The test binary is also the program: run under the name perfql, it calls main.
func TestMain(m *testing.M) {
	testscript.Main(withoutUserSettings{m}, map[string]func(){"perfql": main})
}

// withoutUserSettings runs the tests such that commands in this process see no database or saved query of the user's.
type withoutUserSettings struct{ *testing.M }

func (m withoutUserSettings) Run() int {
	home := must(os.MkdirTemp("", "perfql-home"))
	defer os.RemoveAll(home)
	for name, value := range map[string]string{"PERFQL_DB": "", "PERFQL_QUERIES": "", "XDG_CONFIG_HOME": home} {
		must(0, os.Setenv(name, value))
	}
	return m.M.Run()
}

// TestScripts runs testdata/scripts. Each has the sample tables in $TABLES, and madeup.Solver in solver/.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: fixture.Root("testdata", "scripts"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("TABLES", fixture.Tables())
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, "config"))
			return madeup.Solver().Directory().Under("solver").Save(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARG... runs perfql, which must exit with N.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("perfql", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want status %s", err, args[0])
				}
			},
		},
	})
}

// command returns the program as a process, with a home of its own and none of the user's settings.
// It is for tests of terminals, signals, locks and limits; others are faster with perfql or inProcess.
func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "perfql", args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TERM=xterm"}
	if dir := os.Getenv("GOCOVERDIR"); dir != "" {
		cmd.Env = append(cmd.Env, "GOCOVERDIR="+dir)
	}
	return cmd
}

// outcome is what a run of the program gave.
type outcome struct {
	stdout, stderr string
	status         int
}

// inProcess runs the program within the test's process.
func inProcess(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout: stdout.String(), stderr: stderr.String(), status: status}
}

// perfql runs the program, which must succeed, and returns its output.
func perfql(t *testing.T, args ...string) string {
	t.Helper()
	got := inProcess(t, "", args...)
	if got.status != 0 {
		t.Fatalf("perfql %q: status %d\n%s", args, got.status, got.stderr)
	}
	return got.stdout
}

// number returns the one value of a query on a database.
func number(t *testing.T, db, query string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.TrimSpace(perfql(t, "query", query, "--db", db, "-f", "csv", "--no-header")))
	if err != nil {
		t.Fatal(err)
	}
	return n
}
