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
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"perfql": main}) }

// TestScripts runs testdata/scripts. Each has the sample tables in $TABLES, and madeup.Solver in solver/.
func TestScripts(t *testing.T) {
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

// command returns the program, with a home of its own and none of the user's settings.
func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "perfql", args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TERM=xterm"}
	return cmd
}

// perfql runs the program, which must succeed, and returns its output.
func perfql(t *testing.T, args ...string) string {
	t.Helper()
	cmd, stderr := command(t, args...), &strings.Builder{}
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("perfql %q: %v\n%s", args, err, stderr)
	}
	return string(out)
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
