package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want %q", err, part)
	}
}

func TestPath(t *testing.T) {
	memory := fstest.MapFS{"d/b": {Data: []byte("two")}, "d/a": {}}
	dir := t.TempDir()
	must(t, os.CopyFS(dir, memory))
	for shown, root := range map[string]Path{dir: {Name: dir}, "x.zip": {FS: memory, Name: ".", Root: "x.zip"}} {
		folder := root.Join("d")
		entries, err := folder.List()
		if err != nil || len(entries) != 2 || !Has(entries, "a") || !Has(entries, "b") || Has(entries, "c") {
			t.Errorf("%s lists %v, %v", folder, entries, err)
		}
		buffer := make([]byte, 10)
		data, err := folder.Join("b").Read(buffer)
		must(t, err)
		if string(data) != "two" || &data[0] != &buffer[0] {
			t.Errorf("read %q, or not into the buffer", data)
		}
		_, err = folder.Read(nil)
		wantError(t, err, shown+"/d: not a regular file")
		_, errRead := folder.Join("c").Read(nil)
		_, errStat := folder.Join("c").Stat()
		for _, err := range []error{errRead, errStat} {
			if !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), "d/c") != 1 {
				t.Errorf("got %v, want the missing file named once", err)
			}
		}
	}
}

func TestReadDoesNotWaitForAPipe(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(name, 0o600))
	_, err := Path{Name: name}.Read(nil)
	wantError(t, err, "not a regular file")
}

func TestLargeFileIsStreamedButNotRead(t *testing.T) {
	onDisk := Path{Name: filepath.Join(t.TempDir(), "large")}
	must(t, os.WriteFile(onDisk.Name, nil, 0o600))
	must(t, os.Truncate(onDisk.Name, MaxSize+1)) // It takes no room.
	source, err := onDisk.Open()
	must(t, err)
	defer source.Close()
	held, err := newSpool(t).Hold(t.Context(), source, "held")
	must(t, err)
	for _, file := range []Path{onDisk, held} {
		_, err = file.Read(nil)
		if !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: Read gives %v", file, err)
		}
	}
	f, err := held.Open()
	must(t, err)
	size, err := io.Copy(io.Discard, f)
	if size != MaxSize+1 || err != nil {
		t.Errorf("streamed %d bytes, %v", size, err)
	}
}

func newSpool(t testing.TB) *Spool {
	spool := &Spool{}
	t.Cleanup(func() { must(t, spool.Close()) })
	return spool
}

func TestSpool(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	data := make([]byte, 2*blockSize+5)
	for i := range data {
		data[i] = byte(i % 251)
	}
	for _, used := range []int{0, spoolMemory} {
		spool := newSpool(t)
		spool.inMemory = used
		for _, size := range []int{0, 1, blockSize, len(data)} {
			file, err := spool.Hold(t.Context(), bytes.NewReader(data[:size]), "x")
			must(t, err)
			got, err := file.Read(nil)
			if err != nil || !bytes.Equal(got, data[:size]) {
				t.Errorf("%d bytes came back as %d others, %v", size, len(got), err)
			}
		}
		if (spool.file != nil) != (used > 0) {
			t.Errorf("with %d bytes in memory, the spool's file is %v", used, spool.file)
		}
	}
	left, err := os.ReadDir(temporary)
	if len(left) > 0 || err != nil {
		t.Errorf("the spool's file has a name: %v, %v", left, err)
	}

	t.Setenv("TMPDIR", filepath.Join(temporary, "missing"))
	full := &Spool{inMemory: spoolMemory}
	_, err = full.Hold(t.Context(), strings.NewReader("a"), "x")
	wantError(t, err, "set TMPDIR")
}

func TestStamp(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "a")
	modified := time.Unix(1e9, 0)
	stampOf := func(content string) string {
		must(t, os.WriteFile(name, []byte(content), 0o600))
		must(t, os.Chtimes(name, modified, modified))
		record, _ := Stamp(nil, dir, []string{"a"})
		return string(record)
	}
	first := stampOf("one")
	again, ok := Stamp(nil, dir, []string{"a"})
	if !ok || string(again) != first {
		t.Error("an unchanged file has a new stamp")
	}
	// A file system's clock may tick slowly, so the file is rewritten until it has ticked.
	for tries := 0; stampOf("two") == first; tries++ {
		if tries == 300 {
			t.Fatal("a file that was rewritten with its old size and time keeps its stamp")
		}
		time.Sleep(10 * time.Millisecond)
	}
	_, ok = Stamp(nil, dir, []string{"a", "missing"})
	if ok {
		t.Error("a missing file has a stamp")
	}
}
