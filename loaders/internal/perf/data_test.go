package perf_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
)

const program = `
volatile long sum;
void heavy(void) { for (long i = 0; i < 90000000; i++) sum += i; }
void light(void) { for (long i = 0; i < 30000000; i++) sum += i; }
int main(void) { heavy(); light(); return 0; }
`

func TestAFreshRecordingAgreesWithPerfReport(t *testing.T) {
	folder := filepath.Dir(fixture.File(t, "work.c", program))
	t.Setenv("DEBUGINFOD_URLS", "")
	run := func(words ...string) string {
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		if err != nil {
			t.Skipf("this machine does not allow %q: %v\n%s", words, err, output)
		}
		return string(output)
	}
	const name = "my run; $x.data"
	run("cc", "-O0", "-o", "work", "work.c")
	run("perf", "record", "-N", "-e", "cpu-clock", "-F", "999", "-g", "-o", name, "./work")
	report := run("perf", "report", "-i", name, "--stdio", "--no-children", "-g", "none", "-F", "period,sym")

	data := filepath.Join(folder, name)
	seconds := map[string]float64{}
	for _, f := range profiletest.Run(t, data).Functions {
		seconds[f.Module+" "+f.Function] = f.ThreadSum.V
	}
	for _, function := range []string{"heavy", "light"} {
		match := regexp.MustCompile(`(\d+) +\[\.\] ` + function).FindStringSubmatch(report)
		if match == nil {
			t.Fatalf("perf report does not list %s:\n%s", function, report)
		}
		nanoseconds, _ := strconv.ParseFloat(match[1], 64)
		if got := seconds["work "+function]; math.Abs(got-nanoseconds/1e9) > 1e-9 {
			t.Errorf("%s took %v s, and perf report says %v ns", function, got, nanoseconds)
		}
	}

	whole := fixture.Read(t, data)
	cut := fixture.File(t, "cut.data", whole[:len(whole)/2])
	if _, err := load(t, loaders.Search{Args: []string{cut}}); err == nil {
		t.Error("half of the file was accepted")
	}
}

func TestDataThatCannotBeRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for perf is a shell script")
	}
	const data = "PERFILE2\x00\x00"
	file := loaders.Search{Args: []string{fixture.File(t, "perf.data", data)}}
	refused := func(s loaders.Search, want string) {
		t.Helper()
		if _, err := load(t, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	refused(file, "not on the PATH; run `perf script --header -F +pid")
	refused(piped(data), "plain file on the disk")

	standIn := "#!/bin/sh\necho 'a 7 1.5: 20 cycles:  1 f (/a)'\necho \"servers=[$DEBUGINFOD_URLS]\" >&2\nexit 3\n"
	if err := os.WriteFile(filepath.Join(programs, "perf"), []byte(standIn), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DEBUGINFOD_URLS", "set")
	refused(file, "failed (exit status 3): servers=[]")
}
