package loaders_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// below returns the files of one folder.
func below(files madeup.Files, folder string) madeup.Files {
	inside := madeup.Files{}
	for name, content := range files {
		if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
			inside[rest] = content
		}
	}
	return inside
}

func archived(t *testing.T, files madeup.Files, kind string) string {
	t.Helper()
	content, err := files.Archive(t.Context(), kind)
	if err != nil {
		t.Fatal(err)
	}
	return fixture.File(t, "packed."+kind, content)
}

func onlySource(t *testing.T, path string) *loaders.Source {
	t.Helper()
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{path}})
	t.Cleanup(func() { _ = found.Close() })
	if len(found.Sources) != 1 {
		t.Fatalf("got %d reports at %s, want 1: %v", len(found.Sources), path, found.Errors)
	}
	return found.Sources[0]
}

func onlyReport(t *testing.T, path string) *schema.Report {
	t.Helper()
	report, err := onlySource(t, path).Load(t.Context(), loaders.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func hashOf(t *testing.T, files madeup.Files) string {
	t.Helper()
	return onlyReport(t, fixture.Write(t, files)).Info.ContentHash
}

// Databases hold these hashes, so they must never change.
func TestContentHashIsFixedAndTheSameInAnyContainer(t *testing.T) {
	all := everyKind(t)
	for folder, want := range map[string]string{
		"nested":               "913197d52e6cd77cb436ec4fd2026324",
		"directory-2.10":       "a2486892296d0806734a0d7e0574b06f",
		"directory-2026":       "77af9d7af19820c707d5bfa7f24111e1",
		"only-pages":           "f93b70117ce978a898ee60688c55c4c2",
		"pages-2026":           "fda71fdc7a1b1ce0b34b496ebf803897",
		"lone-profile":         "2888bd4034927d9c9c809b55b72e1cfb",
		"prompt-two-processes": "2d4f0538131cf7305e9779efe4b90248",
		"table-of-loops":       "fd8053b6e85173564e146c65768058c8",
	} {
		files := below(all, folder)
		for _, path := range []string{
			fixture.Write(t, files), archived(t, files, "zip"), archived(t, files.Under("moved/here"), "tar.gz"),
		} {
			if got := onlyReport(t, path).Info.ContentHash; got != want {
				t.Errorf("%s as %s: got %s, want %s", folder, filepath.Base(path), got, want)
			}
		}
	}
}

func TestWhichFilesAreTheIdentity(t *testing.T) {
	all := everyKind(t)
	for _, c := range []struct {
		folder, file string
		counts       bool
	}{
		{"directory-2026", "shared/lprof_run_0/lprof_functions.csv", true},
		{"directory-2026", "shared/lprof_run_0/lprof_loops_new_80_81.csv", true},
		{"directory-2026", "shared/run_0/global_metrics.csv", true},
		{"directory-2026", "shared/run_0/prompt/par_regions.csv", true},
		{"directory-2026", "static_data/hierarchy/fct_la_11.json", false},
		{"directory-2026", "shared/lprof_run_0/callchains/cc_loops.cc", false},
		{"directory-2.10", "config.lua", true},
		{"directory-2.12", "RESULTS/dot_one_html/loops_index.html", false},
		{"only-pages", "RESULTS/a_one_html/index.html", true},
		{"pages-2026", "fcts_and_loops.html", true},
		{"pages-2026", "env.html", false},
		{"lone-profile", "lprof_loops.csv", true},
		{"prompt-two-processes", "prompt_results/n2/200/par_regions.csv", true},
	} {
		files := below(all, c.folder)
		changed := maps.Clone(files)
		changed[c.file] += "\n"
		if differs := hashOf(t, files) != hashOf(t, changed); differs != c.counts {
			t.Errorf("%s/%s: got a new hash: %v, want %v", c.folder, c.file, differs, c.counts)
		}
	}
}

func TestStampCoversTheFilesThatAreRead(t *testing.T) {
	all := everyKind(t)
	folders := []string{"nested", "directory-2.10", "directory-2026", "lone-profile", "prompt-two-processes"}
	for _, folder := range folders {
		files := below(all, folder)
		root := fixture.Write(t, files)
		stamp := onlySource(t, root).Stamp()
		if stamp == "" || stamp != onlySource(t, root).Stamp() {
			t.Fatalf("%s: the stamp %q does not hold for unchanged files", folder, stamp)
		}
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(root, name), []byte(content+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			next := onlySource(t, root).Stamp()
			if next == stamp {
				t.Errorf("%s: the stamp misses a change to %s", folder, name)
			}
			stamp = next
		}
	}
	if stamp := onlySource(t, archived(t, below(all, "nested"), "zip")).Stamp(); stamp != "" {
		t.Errorf("got the stamp %q in an archive, want none", stamp)
	}
}

func TestOnlySampledRunsHaveASamplePeriod(t *testing.T) {
	all := everyKind(t)
	for folder, want := range map[string]schema.Float{"nested": schema.Of(0.005), "prompt-two-processes": {}} {
		report := onlyReport(t, fixture.Write(t, below(all, folder)))
		run := report.Runs[0]
		if report.Info.Tool != "maqao" || run.Unit != "s" || run.SamplePeriod != want {
			t.Errorf("%s: got %q, %q and %v, want maqao, s and %v",
				folder, report.Info.Tool, run.Unit, run.SamplePeriod, want)
		}
	}
}
