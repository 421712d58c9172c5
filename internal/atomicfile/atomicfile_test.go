package atomicfile_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/fixture"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOldContentStaysUntilCommit(t *testing.T) {
	for want, commits := range map[string]bool{"old": false, "new": true} {
		path := fixture.File(t, "out", "old")
		f, err := atomicfile.Create(path)
		must(t, err)
		_, err = f.WriteString("new")
		must(t, err)
		if commits {
			must(t, f.Commit())
		}
		f.Discard()
		entries, err := os.ReadDir(filepath.Dir(path))
		must(t, err)
		if got := fixture.Read(t, path); got != want || len(entries) != 1 {
			t.Errorf("got %q in a folder with %v, want %q alone", got, entries, want)
		}
	}
}

func TestLinkAndPermissionsStay(t *testing.T) {
	path := fixture.File(t, "out", "old")
	must(t, os.Chmod(path, 0o662))
	must(t, os.Symlink(path, path+".link"))
	must(t, atomicfile.Write(path+".link", []byte("new")))
	info, err := os.Stat(path)
	must(t, err)
	if got := fixture.Read(t, path); got != "new" || info.Mode().Perm() != 0o662 {
		t.Errorf("got %q with the mode %v", got, info.Mode())
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, atomicfile.Write(path, []byte("rows")))
	if got, err := io.ReadAll(reader); string(got) != "rows" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestErrorNamesTheTarget(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "out")
	err := atomicfile.Write(path, nil)
	if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
		t.Errorf("got %v", err)
	}
}
