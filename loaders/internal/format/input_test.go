package format_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
)

var sample = madeup.Files{"a.csv": "1", "b.csv": "2", "log.txt": "3", "in/c.csv": "4", "out/d.csv": "5"}

var csvFiles = format.Claim{Reads: func(name string, isFolder bool) bool {
	return name == "in" || !isFolder && strings.HasSuffix(name, ".csv")
}}

func onDisk(root string, claim format.Claim) *format.Input {
	return format.NewInput(files.Path{Name: root}, true, claim)
}

func TestOnlyWhatIsStampedCanBeRead(t *testing.T) {
	ownsIn := format.Claim{Main: "a.csv", Owns: func(entry string) bool { return entry == "in" }}
	for want, claim := range map[string]format.Claim{
		"a.csv b.csv in/c.csv":                   csvFiles,
		"a.csv in/c.csv":                         ownsIn,
		"a.csv b.csv in/c.csv log.txt out/d.csv": {},
	} {
		root := fixture.Write(t, sample)
		for name := range sample {
			input := onDisk(root, claim)
			before, _ := input.AppendStamp(nil)
			_, readErr := input.ReadFile(t.Context(), input.Root.Join(name))
			input.Close()
			if err := os.WriteFile(filepath.Join(root, name), []byte("longer"), 0o600); err != nil {
				t.Fatal(err)
			}
			after, ok := onDisk(root, claim).AppendStamp(nil)
			isStamped := ok && !slices.Equal(before, after)
			isWanted := slices.Contains(strings.Fields(want), name)
			if isStamped != isWanted || (readErr == nil) != isWanted {
				t.Errorf("%s of %q: stamped: %v; reading: %v", name, want, isStamped, readErr)
			}
		}
	}
}

func TestSelectFollowsLinks(t *testing.T) {
	root := fixture.Write(t, madeup.Files{"elsewhere/c.csv": "1"})
	for link, target := range map[string]string{"in": "elsewhere", "gone.csv": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	got, err := onDisk(root, csvFiles).Select(csvFiles.Reads)
	if !slices.Equal(got, []string{"in/c.csv"}) {
		t.Errorf("got %q and %v, want the file behind the link", got, err)
	}
}

// counting counts how often each file is opened.
type counting struct {
	fs.FS
	opened map[string]int
}

func (c counting) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.FS.Open(name)
}

func contentHash(t *testing.T, input *format.Input) string {
	t.Helper()
	hash, err := input.ContentHash(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func TestContentHashOpensNoFileTwiceAndIgnoresWhatWasRead(t *testing.T) {
	root := fixture.Write(t, sample)
	fsys := counting{os.DirFS(root), map[string]int{}}
	input := format.NewInput(files.Path{FS: fsys, Name: "."}, true, csvFiles)
	if _, err := input.ReadFile(t.Context(), input.Root.Join("b.csv")); err != nil {
		t.Fatal(err)
	}
	stream, err := input.Open(t.Context(), input.Root.Join("a.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	if _, err := io.ReadAll(stream); err != nil {
		t.Fatal(err)
	}
	if got, unread := contentHash(t, input), contentHash(t, onDisk(root, csvFiles)); got != unread {
		t.Errorf("got %s after reading, and %s without", got, unread)
	}
	for _, name := range []string{"a.csv", "b.csv", "in/c.csv"} {
		if fsys.opened[name] != 1 {
			t.Errorf("%s was opened %d times", name, fsys.opened[name])
		}
	}
}

func TestContentHashCoversNamesAndContentOfTheIdentity(t *testing.T) {
	claim := format.Claim{Identity: func(input *format.Input) ([]string, error) { return input.Select(csvFiles.Reads) }}
	hashOf := func(content madeup.Files) string { return contentHash(t, onDisk(fixture.Write(t, content), claim)) }
	hash := hashOf(madeup.Files{"a.csv": "1"})
	if hash == hashOf(madeup.Files{"a.csv": "2"}) || hash == hashOf(madeup.Files{"b.csv": "1"}) {
		t.Error("other content, or another name, has the same hash")
	}
	if hash != hashOf(madeup.Files{"a.csv": "1", "log.txt": "1"}) {
		t.Error("a file outside the identity changes the hash")
	}
}

func TestALoneFile(t *testing.T) {
	lone := func(name string) *format.Input {
		return format.NewInput(files.Path{Name: fixture.File(t, name, "1")}, false, format.Claim{})
	}
	if contentHash(t, lone("a")) != contentHash(t, lone("b")) {
		t.Error("a lone file's name changes its hash")
	}
	input := lone("a")
	if record, ok := input.AppendStamp(nil); !ok || len(record) == 0 {
		t.Error("a lone file has no stamp")
	}

	ctx, cancel := context.WithCancel(t.Context())
	stream, err := input.Open(ctx, input.Root)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	_, streamErr := io.ReadAll(stream)
	_, readErr := input.ReadFile(ctx, input.Root)
	if !errors.Is(streamErr, context.Canceled) || !errors.Is(readErr, context.Canceled) {
		t.Errorf("got %v and %v after a cancellation", streamErr, readErr)
	}
}
