package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// recipe returns the block of docs/diff.md in a language.
func recipe(t *testing.T, language string) string {
	t.Helper()
	page := fixture.Read(t, fixture.Root("docs", "diff.md"))
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)
	if block == nil {
		t.Fatalf("docs/diff.md has no %s block", language)
	}
	return block[1]
}

// workflowScript returns the commands of the workflow's steps that have several, under the runner's shell option.
func workflowScript(t *testing.T) string {
	steps := regexp.MustCompile(`run: \|\n((?: {10}.*\n)+)`).FindAllStringSubmatch(recipe(t, "yaml"), -1)
	var script strings.Builder
	script.WriteString("set -e\n")
	for _, step := range steps {
		script.WriteString(step[1])
	}
	return script.String()
}

// otherTools stands in for what a recipe calls beside perfql. The profiler delivers the report in $MEASURED.
const otherTools = `
make() { :; }
git() { echo "$GITHUB_SHA"; }
maqao() { rm -rf "${3#xp=}"; cp -R "$MEASURED" "${3#xp=}"; }
`

func TestDocsRecipes(t *testing.T) {
	nights := []struct {
		measured madeup.Experiment
		status   int
		comment  string
	}{
		{night(60, 40), 0, "nothing to compare"},
		{night(60.5, 40), 0, "passes"},
		{night(70, 30.5), statusGate, "(?s)fails.*solve"},
		{night(71.4, 31.1), 0, "passes"},
		{night(90, 31.1), statusGate, "fails"},
	}
	for name, c := range map[string]struct{ script, database, comment string }{
		"actions": {workflowScript(t), "perf.duckdb", "comment.md"},
		"slurm":   {recipe(t, "bash"), "nightly.duckdb", "profile-JOB.md"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			for i, n := range nights {
				job := strconv.Itoa(i)
				cmd := exec.CommandContext(t.Context(), "bash", "-c", otherTools+c.script)
				cmd.Dir = home
				cmd.Env = command(t).Env
				cmd.Env = append(cmd.Env, "HOME="+home, "GITHUB_SHA=c"+job, "SLURM_JOB_ID="+job,
					"MEASURED="+fixture.Write(t, n.measured.Directory()))
				log, err := cmd.CombinedOutput()
				if cmd.ProcessState.ExitCode() != n.status {
					t.Fatalf("night %d: got %v, want status %d\n%s", i, err, n.status, log)
				}
				comment, err := os.ReadFile(filepath.Join(home, strings.Replace(c.comment, "JOB", job, 1)))
				if err != nil || !regexp.MustCompile(n.comment).Match(comment) {
					t.Errorf("night %d: got %q and %v, want %q", i, comment, err, n.comment)
				}
			}
			const tagged = "SELECT count(*) FROM reports WHERE tags['commit'] = 'c' || (version - 1)"
			if got := number(t, filepath.Join(home, c.database), tagged); got != len(nights) {
				t.Errorf("%d versions have their commit, want %d", got, len(nights))
			}
		})
	}
}
