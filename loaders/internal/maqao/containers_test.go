package maqao_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
)

// Random reports come back from every container with the figures that their threads' times give.
func TestContainers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 6 {
		e := madeup.Random(random.Uint64(), 1+random.IntN(3), 1+random.IntN(25), 1+random.IntN(5))
		t.Run("directory", func(t *testing.T) { loadFiles(t, e.Directory()).wantExperiment(e) })
		contents := map[string]string{
			"markdown":   e.TreeTable().Markdown(),
			"page":       e.TreeTable().HTML(),
			"tabs":       e.TreeTable().CSV('\t'),
			"commas":     e.TreeTable().CSV(','),
			"semicolons": e.TreeTable().CSV(';'),
			"xlsx":       workbook(t, e.TreeTable()),
		}
		for _, kind := range madeup.Archives {
			contents[kind] = archive(t, e.Directory().Under("e"), kind)
		}
		for name, content := range contents {
			t.Run(name, func(t *testing.T) { loadText(t, content).wantExperiment(e) })
		}
	}
}

// wantExperiment checks the functions and loops against the times that they were made from.
func (l loaded) wantExperiment(e madeup.Experiment) {
	l.t.Helper()
	functions := []string{"functions: run_index | function | coverage_pct"}
	loops := []string{"loops: run_index | function | loop_id | parent_loop_id | file | line_first | max_thread_s"}
	for n, run := range e.Runs {
		total := 0.0
		for _, f := range run.Functions {
			total += f.Total()
		}
		for _, f := range run.Functions {
			functions = append(functions, fmt.Sprintf("%d|%s|~%.4f", n, f.Name, 100*f.Total()/total))
			f.EachLoop(func(loop madeup.Loop, parent *madeup.Loop) {
				parentID := null
				if parent != nil {
					parentID = strconv.Itoa(parent.ID)
				}
				loops = append(loops, fmt.Sprintf("%d|%s|%d|%s|%s|%d|%v",
					n, f.Name, loop.ID, parentID, f.File, loop.First, slices.Max(loop.Times)))
			})
		}
	}
	l.want(functions...)
	l.want(loops...)
}

func TestScenariosInAnArchive(t *testing.T) {
	for _, name := range scenarioNames(t) {
		t.Run(name, func(t *testing.T) {
			files, want := scenario(t, name)
			loadText(t, archive(t, files.Under(name), "zip")).want(want)
		})
	}
}

func TestStdin(t *testing.T) {
	e := madeup.Random(1, 2, 6, 2)
	for _, content := range []string{
		e.TreeTable().Markdown(),
		archive(t, e.Directory(), "tar.gz"),
		archive(t, e.Directory(), "zip"),
	} {
		search := loaders.Search{Args: []string{"-"}, Stdin: strings.NewReader(content)}
		loadWith(t, search, loaders.Options{}).wantExperiment(e)
	}
}

func TestFS(t *testing.T) {
	e := madeup.Random(1, 2, 6, 2)
	search := loaders.Search{Args: []string{"."}, FS: inMemory(e.Directory().Under("a/b"))}
	report := loadWith(t, search, loaders.Options{})
	report.want("reports: report", "a/b")
	report.wantExperiment(e)
}

func TestSearchOfASourceTree(t *testing.T) {
	files := madeup.Files{
		"doc/index.html":  "<html><table><tr><td>Name</td><td>Coverage</td>",
		"data.csv":        "a;b\n1;\"2\n",
		"empty":           "",
		"a.out":           "\x7fELF\x00\x01",
		"notes/table.txt": fixture.Read(t, fixture.Tables("comd")),
		"locked/file":     "",

		"runs/aborted/shared/run_0/config.json": "{}",
	}
	for _, folder := range []string{"runs/gcc", ".git/old", "__MACOSX/runs/gcc"} {
		maps.Copy(files, madeup.Solver().Directory().Under(folder))
	}
	dir := fixture.Write(t, files)
	links := map[string]string{"runs/up": "..", "self": "self", "again": "runs/gcc", "dangling": "nowhere"}
	for link, target := range links {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(filepath.Join(dir, "locked"), 0); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(filepath.Join(dir, "locked"), 0o700) }()

	reports, err := read(t, loaders.Search{Args: []string{dir}}, loaders.Options{})
	var names []string
	for _, report := range reports {
		names = append(names, report.Info.Name)
	}
	if want := []string{"notes/table", "runs/gcc"}; !slices.Equal(names, want) {
		t.Errorf("got the reports %q, want %q", names, want)
	}
	aborted, ok := errors.AsType[*loaders.AbortedError](err)
	if !ok || err.Error() != aborted.Error() || !strings.Contains(err.Error(), "runs/aborted: aborted experiment") {
		t.Errorf("got the error %v, want only that runs/aborted is aborted", err)
	}
}

// The archive, the working directory and the temporary folder all lie deep in one
// tree. Wherever an entry were unpacked from, it would turn up in that tree.
func TestArchivePathsStayInside(t *testing.T) {
	e := madeup.Random(1, 1, 3, 1)
	root := t.TempDir()
	deep := filepath.Join(root, "a", "b", "c", "d")
	file := filepath.Join(deep, "input")
	if err := os.MkdirAll(deep, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(deep)
	t.Setenv("TMPDIR", deep)
	for _, kind := range []string{"tar", "zip"} {
		for entry, wantInside := range map[string]string{
			"../../out.md":         "out.md",
			"x/../../out.md":       "out.md",
			`..\..\out.md`:         "out.md",
			root + "/elsewhere.md": root[1:] + "/elsewhere.md",
		} {
			content := archive(t, madeup.Files{entry: e.TreeTable().Markdown()}, kind)
			if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
			report := load(t, file)
			report.wantExperiment(e)
			if got := report.Runs[0].Functions[0].OriginFile; got != file+"/"+wantInside {
				t.Errorf("the %s entry %q is read as %q, want it inside the archive", kind, entry, got)
			}
		}
	}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasPrefix(file, path) {
			t.Errorf("%s was written", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
