package main

import (
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func TestDiffSaysWhatIsMasked(t *testing.T) {
	t.Parallel()
	report := func(token string) string {
		files := madeup.Solver().Directory()
		files["shared/run_0/config.json"] = `{"config": {"run_command": "<executable> --token ` + token + `"}}`
		return fixture.Write(t, files)
	}
	out := perfql(t, "diff", "a="+report("hunter2"), "b="+report("hunter3"), "-f", "markdown")
	if !strings.Contains(out, "- command: masked") {
		t.Errorf("the command is not called masked in:\n%s", out)
	}
	for _, wrong := range []string{"hunter", "The set-up is the same", "The set-up differs"} {
		if strings.Contains(out, wrong) {
			t.Errorf("%q is in:\n%s", wrong, out)
		}
	}
}
