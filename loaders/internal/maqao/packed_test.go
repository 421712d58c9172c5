package maqao_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/maqao"
)

// wantSamePacked compares the report in a folder with that in a tar of it. The tar takes the folder's
// path, so that the origins of the rows are the same too.
func wantSamePacked(t *testing.T, folder string) {
	t.Helper()
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	if err := errors.Join(w.AddFS(os.DirFS(folder)), w.Close()); err != nil {
		t.Fatal(err)
	}
	name := filepath.Base(folder)
	load := func(search loaders.Search) loaded {
		search.Args = []string{name}
		return loadWith(t, search, loaders.Options{})
	}
	want := load(loaders.Search{FS: os.DirFS(filepath.Dir(folder))})
	got := load(loaders.Search{FS: fstest.MapFS{name: {Data: packed.Bytes()}}})
	got.Info.Name = want.Info.Name
	if !reflect.DeepEqual(got.Report, want.Report) {
		t.Errorf("%s differs when it is packed:\n%+v\n%+v", name, got.Info, want.Info)
	}
}

func TestRealExperimentsPacked(t *testing.T) {
	for _, name := range []string{"2026.0/mg/omp-aocc", "2.16/nbody/opt2-gcc", "2.15/nbody-omp-scaling"} {
		wantSamePacked(t, fixture.Real(t, name))
	}
}

func TestLinkedFoldersPacked(t *testing.T) {
	folder := fixture.Write(t, madeup.Random(1, 2, 20, 2).Directory())
	for _, name := range []string{"static_data", "shared"} {
		link := filepath.Join(folder, name)
		if err := errors.Join(os.Rename(link, link+".moved"), os.Symlink(name+".moved", link)); err != nil {
			t.Fatal(err)
		}
	}
	wantSamePacked(t, folder)
}

func TestWhatAnArchiveKeeps(t *testing.T) {
	var f maqao.Format
	if !f.NeedsBinary("e/shared/lprof_run_0/callchains/cc_loops.cc", nil) || f.NeedsBinary("e/binaries/a.out", nil) {
		t.Error("the wrong binary files are kept")
	}
	for name, want := range map[string]bool{
		"e/static_data/asm/a_1.csv":               true,
		"e/static_data/cqa/a_1_html.json":         true,
		"e/RESULTS/a_one_html/functions/a_1.html": true,
		"e/static_data/cqa/fct_1_text.json":       false,
		"e/RESULTS/a_one_html/modals/a_1.html":    false,
		"notes/functions/table.md":                false,
	} {
		if f.Skips(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestLatin1NamesStayApart(t *testing.T) {
	content := madeup.Files{}
	for i, name := range []string{"caf\xe8.md", "caf\xe9.md", "café.md"} {
		content[name] = madeup.Random(uint64(i), 1, 2, 1).TreeTable().Markdown()
	}
	packed := fixture.File(t, "all.tar", archive(t, content, "tar"))
	reports, err := read(t, loaders.Search{Args: []string{packed}}, loaders.Options{})
	var got []string
	for _, report := range reports {
		got = append(got, report.Info.Name+" "+filepath.Base(report.Info.Path))
	}
	slices.Sort(got)
	if want := []string{"caf%E8 caf%E8.md", "caf%E9 caf%E9.md", "café café.md"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

const (
	lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"
	mhtmlHead  = "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype=\"text/html\"\r\n\r\n"
	cqaOutput  = "\x1b[1mSection 1: Function: kernel\x1b[0m\n=====\n\nSection 1.1: Source loop ending at line 9\n"
)

func encryptedZip(t *testing.T, entry string) string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	_, err := w.CreateHeader(&zip.FileHeader{Name: entry, Flags: 1})
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestRecognisedAndNotRead(t *testing.T) {
	for _, c := range []struct {
		name, content, says string
		notes               int
	}{
		{"out.txt", cqaOutput, "`maqao cqa`", 1},
		{"a.mhtml", mhtmlHead + "<title>MAQAO</title>", "save the page as HTML", 1},
		{"b.mhtml", mhtmlHead + "<title>News</title>", "save the page as HTML", 0},
		{"maqao_run.tar.gz", lfsPointer, "git lfs pull", 1},
		{"photo.png", lfsPointer, "git lfs pull", 0},
		{"a.zip", encryptedZip(t, "e/shared/lprof_run_0/lprof_functions.csv"), "password", 1},
		{"b.zip", encryptedZip(t, "taxes.pdf"), "password", 0},
	} {
		wantRefusal(t, fixture.File(t, c.name, c.content), c.says)
		_, err := read(t, loaders.Search{Args: []string{"-"}, Stdin: strings.NewReader(c.content)}, loaders.Options{})
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s through a pipe: got %v", c.name, err)
		}
		found := loaders.Find(t.Context(), loaders.Search{Args: []string{"."}, FS: inMemory(madeup.Files{c.name: c.content})})
		if len(found.Notes) != c.notes || len(found.Sources)+len(found.Errors[0]) > 0 {
			t.Errorf("%s in a search: got %+v", c.name, found)
		}
		_ = found.Close()
	}
}

func TestTableBesideCQAOutput(t *testing.T) {
	e := madeup.Random(1, 1, 2, 1)
	loadText(t, cqaOutput+"\n"+e.TreeTable().Markdown()).wantExperiment(e)
}

func TestPointerInsideAnExperiment(t *testing.T) {
	content := madeup.Random(1, 1, 5, 1).Directory()
	for name := range content {
		if filepath.Base(name) == "lprof_loops.csv" {
			content[name] = lfsPointer
		}
	}
	folder := fixture.Write(t, content.Under("e"))
	wantRefusal(t, filepath.Join(folder, "e"), "lprof_loops.csv: this is a git-LFS pointer")
	_, err := read(t, loaders.Search{Args: []string{folder}}, loaders.Options{})
	if _, isPassedOver := errors.AsType[*loaders.AbortedError](err); !isPassedOver {
		t.Errorf("in a search: got %v", err)
	}
}
