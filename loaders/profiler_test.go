package loaders_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// toy is all that a new profiler needs. Its files have a first line, and then "module function share threads".
type toy struct{}

const toyProfile = "TOY1\nsolver sweep 75 4\nlibmpi.so.40 MPI_Wait 25 4\n"

func (toy) Name() string { return "toy" }

func (toy) Claim(c format.Candidate) (format.Claim, bool) {
	return format.Claim{Streams: true}, bytes.HasPrefix(c.Head, []byte("TOY1\n"))
}

func (toy) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file, err := input.Open(ctx, input.Root)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	run := &schema.Run{}
	lines := bufio.NewScanner(file)
	lines.Scan()
	for lines.Scan() {
		var f schema.Function
		if _, err := fmt.Sscan(lines.Text(), &f.Module, &f.Function, &f.Coverage.V, &f.ActiveThreads.V); err != nil {
			return nil, err
		}
		f.Coverage.Valid = true
		f.ActiveThreads.Valid = true
		run.Functions = append(run.Functions, f)
	}
	return &schema.Report{Info: schema.Info{Format: "text"}, Runs: []*schema.Run{run}}, lines.Err()
}

func TestANewProfilerIsOneTypeAndOneLine(t *testing.T) {
	root := fixture.Write(t, madeup.Files{
		"runs/a.toy":    toyProfile,
		"runs/b.md":     madeup.Solver().TreeTable().Markdown(),
		"runs/notes.md": "Nothing.",
	})
	args := []string{root, archived(t, madeup.Files{"c.toy": toyProfile}, "tar.zst"), "-"}
	found := loaders.FindWith(t.Context(), toy{}, loaders.Search{Args: args, Stdin: strings.NewReader(toyProfile)})
	defer found.Close()
	var got []string
	hashes := map[string]bool{}
	for _, source := range found.Sources {
		report, err := source.Load(t.Context(), loaders.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, source.Names[0]+" "+report.Info.Tool)
		if report.Info.Tool != "toy" {
			continue
		}
		hashes[report.Info.ContentHash] = true
		run := report.Runs[0]
		derived := fmt.Sprintln(run.App, run.Label, run.Workers.V, run.Functions[1].Role, run.SamplePeriod.Valid)
		if want := "solver run_0 4 mpi false\n"; derived != want {
			t.Errorf("%s: got %q, want %q", source.Names[0], derived, want)
		}
	}
	if want := []string{"runs/a toy", "runs/b maqao", "c toy", "stdin toy"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(hashes) != 1 {
		t.Errorf("got the hashes %v for one profile", hashes)
	}
}

func TestFilesOfOneName(t *testing.T) {
	file := func(content string) string { return "both=" + fixture.File(t, "profile", content) }
	load := func(args ...string) (*schema.Report, error) {
		found := loaders.FindWith(t.Context(), toy{}, loaders.Search{Args: args})
		defer found.Close()
		return found.Sources[0].Load(t.Context(), loaders.Options{})
	}
	report, err := load(file(toyProfile), file(toyProfile))
	if err != nil || len(report.Runs) != 2 {
		t.Errorf("got %v and %v, want a run for each file", report, err)
	}
	_, err = load(file(toyProfile), file(madeup.Solver().TreeTable().Markdown()))
	if err == nil || !strings.Contains(err.Error(), "a name of its own") {
		t.Errorf("got %v, want a refusal to join two profilers", err)
	}
}

func TestAnExportIsClaimedLikeAProfile(t *testing.T) {
	export := madeup.Files{"reports.parquet": "PAR1\x00", "runs.parquet": "PAR1\x00\x00"}
	for _, path := range []string{fixture.Write(t, export), archived(t, export, "zip")} {
		source := onlySource(t, path)
		file, err := source.OpenExported(t.Context(), "runs.parquet")
		if err != nil || !source.IsExport() {
			t.Fatalf("%s is no export: %v", path, err)
		}
		_ = file.Close()
	}
}
