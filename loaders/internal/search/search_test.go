package search_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/search"
	"github.com/perfql/perfql/schema"
)

// toy is a format that only claims.
type toy struct {
	name  string
	claim func(format.Candidate) (format.Claim, bool)
}

func (f toy) Name() string                                  { return f.name }
func (f toy) Claim(c format.Candidate) (format.Claim, bool) { return f.claim(c) }
func (toy) NeedsBinary(name string, _ []byte) bool          { return strings.HasSuffix(name, ".db") }

func (toy) Read(context.Context, *format.Input) (*schema.Report, error) {
	return nil, errors.ErrUnsupported
}

func byHead(name, magic string, claim format.Claim) toy {
	return toy{name, func(c format.Candidate) (format.Claim, bool) {
		return claim, bytes.HasPrefix(c.Head, []byte(magic))
	}}
}

var toys = []format.Format{
	toy{"guess", func(c format.Candidate) (format.Claim, bool) {
		return format.Claim{Tentative: true}, c.Given && !c.IsFolder()
	}},
	byHead("text", "TEXT", format.Claim{}),
	byHead("binary", "\x00BIN", format.Claim{}),
	byHead("stream", "STREAM", format.Claim{Streams: true}),
	byHead("tar", "anchor.xml\x00", format.Claim{}), // A tar starts with the name of its first file.
	byHead("page", "PAGE", format.Claim{NamedAbove: 1}),
	toy{"database", func(c format.Candidate) (format.Claim, bool) {
		isInside := func(name string) bool { return strings.HasPrefix(name, "inside") }
		owns := func(entry string) bool { return entry == "meta.db" || isInside(entry) }
		return format.Claim{Owns: owns, Covers: isInside}, c.Has("meta.db")
	}},
	// Each process leaves out.PID, and out.PID-N for each thread.
	toy{"threads", func(c format.Candidate) (format.Claim, bool) {
		for _, entry := range c.Entries {
			if strings.HasPrefix(entry.Name, "out.") {
				owns := func(name string) bool { return strings.HasPrefix(name, entry.Name+"-") }
				return format.Claim{Main: entry.Name, Owns: owns}, true
			}
		}
		return format.Claim{}, false
	}},
}

func run(t *testing.T, request search.Request) *search.Result {
	t.Helper()
	if request.Formats == nil {
		request.Formats = toys
	}
	result := search.Run(t.Context(), request)
	t.Cleanup(func() { _ = result.Close() })
	return result
}

// wantFound compares each group's name and formats, as "name:format+format".
func wantFound(t *testing.T, result *search.Result, want ...string) {
	t.Helper()
	var got []string
	for _, group := range result.Groups {
		var formats []string
		for _, match := range group.Matches {
			formats = append(formats, match.Format.Name())
		}
		got = append(got, group.Names[0]+":"+strings.Join(formats, "+"))
	}
	if failures := slices.Concat(result.Errors...); !slices.Equal(got, want) || len(failures) > 0 {
		t.Errorf("got %q and the errors %v, want %q", got, failures, want)
	}
}

func inMemory(content madeup.Files) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range content {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func pack(t *testing.T, content madeup.Files, kind string) string {
	t.Helper()
	archive, err := content.Archive(t.Context(), kind)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func gzipped(t *testing.T, parts ...io.Reader) string {
	t.Helper()
	var packed strings.Builder
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, err := io.Copy(w, io.MultiReader(parts...))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestFindingAndNaming(t *testing.T) {
	fsys := inMemory(madeup.Files{
		"a/x.txt": "TEXT", "a/junk": "junk", "a/.hidden/y": "TEXT", "a/__MACOSX/y": "TEXT",
		"b/x.txt": "TEXT", "k=v/x": "TEXT",
		"same/r.md": "TEXT", "same/r.csv": "TEXT",
		"db/meta.db": "\x00", "db/inside/t": "TEXT", "db/beside": "TEXT",
		"cg/out.1": "", "cg/out.1-01": "TEXT", "cg/out.2": "", "cg/out.2-01": "TEXT", "cg/other": "TEXT",
		"site/run/index.html": "PAGE",
	})
	for args, want := range map[string]string{
		"a":                     "x:text",
		"a/junk":                "junk:guess",
		"a/x.txt a ./a/":        "x:text",
		"a b":                   "a/x:text b/x:text",
		"same":                  "r.csv:text r.md:text",
		"db":                    "db:database beside:text",
		"db/inside/t db":        "db:database beside:text",
		"cg":                    "other:text out.1:threads out.2:threads",
		"site":                  "run:page",
		"n=a/x.txt n=b/x.txt":   "n:text+text",
		"n=a/x.txt m=a/x.txt a": "n:text m:text",
		"n=same":                "n/r.csv:text n/r.md:text",
		"x=a b":                 "x:text b/x:text",
		"k=v":                   "x:text",
		"n=4=a":                 "n=4:text",
	} {
		t.Run(args, func(t *testing.T) {
			wantFound(t, run(t, search.Request{Args: strings.Fields(args), FS: fsys}), strings.Fields(want)...)
		})
	}
}

func TestAFormatIsAskedBeforeAnythingIsUnpacked(t *testing.T) {
	cube := pack(t, madeup.Files{"anchor.xml": "TEXT"}, "tar")
	for name, content := range map[string]string{
		"p.cubex":    cube,
		"p.cubex.gz": gzipped(t, strings.NewReader(cube)),
		"p.zip":      pack(t, madeup.Files{"p.cubex": cube}, "zip"),
	} {
		result := run(t, search.Request{Args: []string{name, "-"}, FS: inMemory(madeup.Files{name: content}),
			Stdin: strings.NewReader(content)})
		if len(result.Groups) != 2 {
			t.Fatalf("%s: got %d reports and %v, want one from the file and one from the stream",
				name, len(result.Groups), result.Errors)
		}
		for _, group := range result.Groups {
			match := group.Matches[0]
			data, err := match.Path.Read(nil)
			if match.Format.Name() != "tar" || string(data) != cube {
				t.Errorf("%s: %s got %d bytes and %v, want the tar whole", name, match.Format.Name(), len(data), err)
			}
		}
	}

	compressed := gzipped(t, strings.NewReader("TEXT"))
	formats := append([]format.Format{byHead("gzip", "\x1f\x8b", format.Claim{})}, toys...)
	fsys := inMemory(madeup.Files{"cpu.pprof": compressed})
	wantFound(t, run(t, search.Request{Formats: formats, Args: []string{"."}, FS: fsys}), "cpu:gzip")
}

func TestAnArchiveKeepsTheBinaryFilesThatMatter(t *testing.T) {
	archive := pack(t, madeup.Files{"all/db/meta.db": "\x00", "all/p": "\x00BIN", "all/db/a.out": "\x00ELF"}, "tar.xz")
	result := run(t, search.Request{Args: []string{"all.tar.xz"}, FS: inMemory(madeup.Files{"all.tar.xz": archive})})
	wantFound(t, result, "db:database", "p:binary")
	if _, err := result.Groups[0].Matches[0].Path.Join("a.out").Stat(); err == nil {
		t.Error("a program in the archive was kept")
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAStreamingFormatHasNoLimitOfSize(t *testing.T) {
	const magic = "STREAM"
	compressed := gzipped(t, strings.NewReader(magic), io.LimitReader(zeros{}, files.MaxSize))
	for name, request := range map[string]search.Request{
		"compressed file":   {Args: []string{fixture.File(t, "big.txt.gz", compressed)}},
		"compressed stream": {Args: []string{"-"}, Stdin: strings.NewReader(compressed)},
		"stream": {
			Args:  []string{"-"},
			Stdin: io.MultiReader(strings.NewReader(magic), io.LimitReader(zeros{}, files.MaxSize)),
		},
	} {
		result := run(t, request)
		if len(result.Groups) != 1 {
			t.Fatalf("%s: found nothing: %v", name, result.Errors)
		}
		input := result.Groups[0].Matches[0].NewInput()
		file, err := input.Open(t.Context(), input.Root)
		if err != nil {
			t.Fatal(err)
		}
		size, err := io.Copy(io.Discard, file)
		if err := errors.Join(err, file.Close()); err != nil || size != files.MaxSize+int64(len(magic)) {
			t.Errorf("%s: got %d bytes and %v", name, size, err)
		}
	}
}

func TestLinks(t *testing.T) {
	root := fixture.Write(t, madeup.Files{"runs/z": "TEXT", "runs/db.duckdb": "TEXT", "elsewhere/far": "TEXT"})
	root, _ = filepath.EvalSymlinks(root)
	for link, target := range map[string]string{"a": "z", "up": "..", "gone": "nowhere", "out": "../elsewhere"} {
		if err := os.Symlink(target, filepath.Join(root, "runs", link)); err != nil {
			t.Fatal(err)
		}
	}
	request := search.Request{Args: []string{filepath.Join(root, "runs")}, Avoid: filepath.Join(root, "runs/db.duckdb")}
	wantFound(t, run(t, request), "out/far:text", "z:text")
}

func TestFaults(t *testing.T) {
	nested := "TEXT"
	for range search.MaxArchiveDepth + 1 {
		nested = pack(t, madeup.Files{"inner": nested}, "zip")
	}
	tar := pack(t, madeup.Files{"a": "TEXT"}, "tar")
	fsys := inMemory(madeup.Files{"deep.zip": nested, "part.tar": tar[:1024], "db": "TEXT"})
	broken := func(start string) io.Reader {
		return io.MultiReader(strings.NewReader(start), iotest.ErrReader(errors.New("the pipe broke")))
	}
	for _, c := range []struct {
		arg   string
		stdin io.Reader
		want  string
	}{
		{"deep.zip", nil, "nested deeper"},
		{"part.tar", nil, "cut short"},
		{"absent", nil, "does not exist"},
		{"db", nil, "this is the database"},
		{"-", nil, "in use"},
		{"-", broken("TEXT"), "the pipe broke"},
		{"-", broken("STREAM"), "the pipe broke"},
	} {
		result := run(t, search.Request{Args: []string{c.arg}, FS: fsys, Stdin: c.stdin, Avoid: "fs:/db"})
		err := errors.Join(result.Errors[0]...)
		if len(result.Groups) > 0 || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %d reports and %v, want an error with %q", c.arg, len(result.Groups), err, c.want)
		}
	}
}
