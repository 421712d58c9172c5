package files

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mholt/archives"
)

type contents map[string]string

func tarOf(t testing.TB, files contents, more ...*tar.Header) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		_, err := io.WriteString(w, files[name])
		must(t, err)
	}
	for _, header := range more {
		must(t, w.WriteHeader(header))
		if header.Size > 0 {
			return data.Bytes() // The size is only stated.
		}
	}
	must(t, w.Close())
	return data.Bytes()
}

func zipOf(t testing.TB, files contents) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		must(t, err)
		_, err = io.WriteString(entry, files[name])
		must(t, err)
	}
	must(t, w.Close())
	return data.Bytes()
}

func compress(t testing.TB, format archives.Compressor, plain []byte) []byte {
	var data bytes.Buffer
	w, err := format.OpenWriter(&data)
	must(t, err)
	_, err = w.Write(plain)
	must(t, errors.Join(err, w.Close()))
	return data.Bytes()
}

func keepAllButJunk(_ string, head []byte) bool { return !bytes.HasPrefix(head, []byte("junk")) }

// unpack returns the files that data unpacks to, as a file or as a stream.
func unpack(t *testing.T, data []byte, asStream bool) (contents, error) {
	var r io.Reader = bytes.NewReader(data)
	size := int64(len(data))
	if asStream {
		r = io.MultiReader(r)
		size = 0
	}
	kind, folder, _, err := newSpool(t).Unpack(t.Context(), r, size, "root", "lone", keepAllButJunk)
	if kind != Archive || err != nil {
		return nil, err
	}
	found := contents{}
	must(t, fs.WalkDir(folder.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := folder.Join(name).Read(nil)
		if err != nil && entry.Type() == fs.ModeSymlink {
			return nil // It leads to no file.
		}
		found[name] = string(content)
		return err
	}))
	return found, nil
}

func TestUnpack(t *testing.T) {
	want := contents{"d/e/a": "one", "empty": "", "long": strings.Repeat("0123456", blockSize/6)}
	all := maps.Clone(want)
	all["dropped"] = "junk"
	small := contents{"a": "one"}
	links := tarOf(t, small,
		&tar.Header{Name: "hard", Typeflag: tar.TypeLink, Linkname: "./a"},
		&tar.Header{Name: "dangling", Typeflag: tar.TypeLink, Linkname: "b"},
		&tar.Header{Name: "soft", Typeflag: tar.TypeSymlink, Linkname: "a"})
	for name, c := range map[string]struct {
		data []byte
		want contents
	}{
		"tar":     {tarOf(t, all), want},
		"zip":     {zipOf(t, all), want},
		"tar.gz":  {compress(t, archives.Gz{}, tarOf(t, all)), want},
		"tar.xz":  {compress(t, archives.Xz{}, tarOf(t, small)), small},
		"tar.bz2": {compress(t, archives.Bz2{}, tarOf(t, small)), small},
		"zst":     {compress(t, archives.Zstd{}, []byte("one")), contents{"lone": "one"}},
		"zip.gz":  {compress(t, archives.Gz{}, zipOf(t, small)), contents{"lone": string(zipOf(t, small))}},
		"junk.gz": {compress(t, archives.Gz{}, []byte("junk")), contents{}},
		"links":   {links, contents{"a": "one", "hard": "one", "soft": "one"}},
	} {
		if !IsPacked(c.data) {
			t.Errorf("%s is not seen to be packed", name)
		}
		for _, asStream := range []bool{false, true} {
			got, err := unpack(t, c.data, asStream)
			if err != nil || !maps.Equal(got, c.want) {
				t.Errorf("%s, as a stream %v: got %.20q, %v", name, asStream, got, err)
			}
		}
	}
}

func TestWhatIsNoArchiveComesBackWhole(t *testing.T) {
	for want, data := range map[Kind][]byte{
		Plain:    []byte("some text"),
		Workbook: zipOf(t, contents{"a": "one", "xl/workbook.xml": "two"}),
	} {
		stream := io.MultiReader(bytes.NewReader(data))
		kind, _, rest, err := newSpool(t).Unpack(t.Context(), stream, 0, "root", "lone", keepAllButJunk)
		must(t, err)
		got, err := io.ReadAll(rest)
		if kind != want || err != nil || !bytes.Equal(got, data) {
			t.Errorf("got kind %d and %d bytes, %v; want kind %d", kind, len(got), err, want)
		}
	}
}

// A program that trusted these names would write them relative to its working or temporary folder, or
// at the absolute path. All those places lie within the sandbox, which must stay empty.
func TestPathsStayInside(t *testing.T) {
	sandbox := t.TempDir()
	deep := filepath.Join(sandbox, "1", "2", "3")
	must(t, os.MkdirAll(deep, 0o700))
	t.Chdir(deep)
	t.Setenv("TMPDIR", deep)
	absolute := filepath.Join(sandbox, "absolute")
	files := contents{"../../up": "1", `..\back`: "2", "d/../../round": "3", absolute: "4", "..": "5"}
	want := contents{"up": "1", "back": "2", "round": "3", absolute[1:]: "4"}
	for _, data := range [][]byte{tarOf(t, files), zipOf(t, files)} {
		got, err := unpack(t, data, false)
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	must(t, filepath.WalkDir(sandbox, func(name string, _ fs.DirEntry, err error) error {
		if !strings.HasPrefix(deep, name) {
			t.Errorf("%s was written", name)
		}
		return err
	}))
}

func TestFaultyArchives(t *testing.T) {
	files := contents{"a": strings.Repeat("x", 4*tarBlock), "b": "two"}
	plain := tarOf(t, files)
	zipped := zipOf(t, files)
	gzipped := compress(t, archives.Gz{}, plain)
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"cut in a file":       {plain[:4*tarBlock], "root: the archive is cut short"},
		"cut between files":   {plain[:5*tarBlock], "root: the archive is cut short"},
		"cut in the checksum": {gzipped[:len(gzipped)-3], "root: the archive is cut short"},
		"cut zip":             {zipped[:len(zipped)/2], "root: the archive is cut short"},
		"changed zip":         {bytes.Replace(zipped, []byte("two"), []byte("owt"), 1), "root: b: zip: checksum"},
		"long path":           {tarOf(t, contents{strings.Repeat("d", MaxPathLen+1): ""}), "limit of 4096 bytes"},
		"size":                {tarOf(t, nil, &tar.Header{Name: "a", Size: MaxUnpacked + 1}), "limit of 64 GiB"},
		"ratio":               {tarOf(t, nil, &tar.Header{Name: "a", Size: FreeSize + 1}), "limit of 500 times"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := unpack(t, c.data, false)
			wantError(t, err, c.want)
		})
	}
}

// These limits take too long to reach, so the unpacker starts just below them.
func TestRunningLimits(t *testing.T) {
	u := newSpool(t).newUnpacker(t.Context(), keepAllButJunk)
	u.entries = MaxEntries - 1
	must(t, u.admitEntry("a", 0))
	wantError(t, u.admitEntry("b", 0), "limit of 1000000 entries")
	u.unpacked = FreeSize
	wantError(t, u.addStream("c", strings.NewReader("x")), "limit of 500 times")
}

func TestUnpackIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelling := func(string, []byte) bool {
		cancel()
		return true
	}
	data := bytes.NewReader(tarOf(t, contents{"a": "one"}))
	_, _, _, err := newSpool(t).Unpack(ctx, data, data.Size(), "root", "lone", cancelling)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzUnpack(f *testing.F) {
	files := contents{"d/a": "one", "../b": "two"}
	f.Add(tarOf(f, files))
	f.Add(zipOf(f, files))
	f.Add(compress(f, archives.Gz{}, tarOf(f, files)))
	f.Fuzz(func(t *testing.T, data []byte) {
		found, err := unpack(t, data, false)
		if err != nil {
			wantError(t, err, "root: ")
		}
		for name := range found {
			if !filepath.IsLocal(name) {
				t.Errorf("%q lies outside", name)
			}
		}
	})
}
