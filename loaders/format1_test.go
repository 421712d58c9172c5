package loaders_test

import (
	"encoding/csv"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
)

var format1Release = flag.String("format1", "", "take the expected hashes from this `binary` of a release of format 1")

// leftOut lists the folders without which each report is tried as well, since version 1 then opened
// other files. No folder is called "nothing".
var leftOut = []string{"nothing", "RESULTS", "static_data"}

// without hides every file and folder of one name.
type without struct {
	fs.FS
	name string
}

func (w without) Open(name string) (fs.File, error) {
	if slices.Contains(strings.Split(name, "/"), w.name) {
		return nil, fs.ErrNotExist
	}
	return w.FS.Open(name)
}

func (w without) ReadDir(name string) ([]fs.DirEntry, error) {
	if slices.Contains(strings.Split(name, "/"), w.name) {
		return nil, fs.ErrNotExist
	}
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == w.name }), err
}

// everyKind returns invented reports of every kind, each in a folder.
func everyKind(t *testing.T) madeup.Files {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/format1.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := madeup.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func TestFormat1HashOfMadeUpReports(t *testing.T) {
	wantFormat1Hashes(t, fixture.Write(t, everyKind(t)), "testdata/format1-made-up.tsv")
}

func TestFormat1HashOfRealReports(t *testing.T) {
	wantFormat1Hashes(t, fixture.Real(t, ".."), "testdata/format1-reports.tsv")
	wantFormat1Hashes(t, fixture.Real(t, "../../cases"), "testdata/format1-cases.tsv")
}

func wantFormat1Hashes(t *testing.T, root, golden string) {
	t.Helper()
	if *format1Release != "" {
		recordFormat1Hashes(t, root, golden)
	}
	for line := range strings.SplitSeq(strings.TrimSpace(fixture.Read(t, golden)), "\n") {
		cells := strings.Split(line, "\t")
		want, hidden, path := cells[0], cells[1], cells[2]
		got := format1Hash(t, loaders.Search{Args: []string{path}, FS: without{os.DirFS(root), hidden}})
		if got != want {
			t.Errorf("%s without %s: got %s, want %s", path, hidden, got, want)
		}
	}
}

func format1Hash(t *testing.T, search loaders.Search) string {
	t.Helper()
	found := loaders.Find(t.Context(), search)
	defer found.Close()
	if len(found.Sources) == 0 {
		t.Fatalf("no report at %v: %v", search.Args, found.Errors)
	}
	hash, err := found.Sources[0].Format1Hash(t.Context())
	if err != nil {
		t.Errorf("%v: %v", search.Args, err)
	}
	return hash
}

// recordFormat1Hashes writes a line for each report, and one more for each folder whose loss changes its hash.
func recordFormat1Hashes(t *testing.T, root, golden string) {
	t.Helper()
	var lines strings.Builder
	seen := map[string]bool{}
	for _, hidden := range leftOut {
		copied := t.TempDir()
		if err := os.CopyFS(copied, without{os.DirFS(root), hidden}); err != nil {
			t.Fatal(err)
		}
		const query = "SELECT content_hash, path FROM reports ORDER BY path"
		// The status is 1 if the release refuses any of the inputs.
		output, _ := exec.CommandContext(t.Context(), *format1Release, "query", "-f", "csv", query, copied).Output()
		rows, err := csv.NewReader(strings.NewReader(string(output))).ReadAll()
		if err != nil || len(rows) < 2 {
			t.Fatalf("the release gave %q: %v", output, err)
		}
		for _, row := range rows[1:] {
			path := strings.TrimPrefix(row[1], copied+"/")
			if !seen[row[0]+path] {
				seen[row[0]+path] = true
				fmt.Fprintf(&lines, "%s\t%s\t%s\n", row[0], hidden, path)
			}
		}
	}
	if err := os.WriteFile(golden, []byte(lines.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

// The release gave a report the same hash wherever it was, and joined those of several files in order.
func TestFormat1HashInContainersAndOfSeveralFiles(t *testing.T) {
	golden := map[string]string{}
	for line := range strings.SplitSeq(strings.TrimSpace(fixture.Read(t, "testdata/format1-made-up.tsv")), "\n") {
		if cells := strings.Split(line, "\t"); cells[1] == "nothing" {
			golden[cells[2]] = cells[0]
		}
	}
	const table, log = "table-of-loops/loops.md", "text-report/console.log"
	files := everyKind(t)
	root := fixture.Write(t, files)
	both := []string{golden[table], golden[log]}
	slices.Sort(both)
	for _, c := range []struct {
		search loaders.Search
		want   string
	}{
		{loaders.Search{Args: []string{filepath.Join(root, "nested")}}, golden["nested"]},
		{loaders.Search{Args: []string{archived(t, below(files, "nested"), "tar.gz")}}, golden["nested"]},
		{loaders.Search{Args: []string{"-"}, Stdin: strings.NewReader(files[table])}, golden[table]},
		{loaders.Search{Args: []string{"a=" + table, "a=" + log}, FS: os.DirFS(root)}, strings.Join(both, "+")},
	} {
		if got := format1Hash(t, c.search); got != c.want || got == "" {
			t.Errorf("%v: got %q, want %q", c.search.Args, got, c.want)
		}
	}
}
