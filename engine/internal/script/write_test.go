package script_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/sqltext"
)

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

// writeMany writes more rows than a pipe holds, and fails the test if that never ends.
func writeMany(ctx context.Context, db database, w io.Writer) error {
	done := make(chan error, 1)
	go func() {
		done <- db.Execute(ctx, plain("FROM range(5000000)", nil), func(r *script.Result) error {
			return r.Write(ctx, w, script.WriteOptions{Format: script.CSV})
		})
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(30 * time.Second):
		panic("Write hangs")
	}
}

func TestWriteEndsWhenTheReaderDoes(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	for range 40 {
		if err := writeMany(t.Context(), db, closedPipe{}); !errors.Is(err, syscall.EPIPE) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestWriteIsInterruptedWhileTheReaderPauses(t *testing.T) {
	t.Parallel()
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer out.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = in.Read(make([]byte, 1))
		cancel()
	}()
	db := open(t, store.Options{})
	if err := writeMany(ctx, db, out); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	db.want("SELECT 1", "1")
}

// write writes the result of a query to w.
func (db database) write(query string, w io.Writer, options script.WriteOptions) error {
	ctx := db.t.Context()
	return db.Execute(ctx, plain(query, nil), func(r *script.Result) error { return r.Write(ctx, w, options) })
}

func TestTextFormats(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	const formulas = `SELECT '=1' AS "@a", '''=1' AS b, -1 AS c, NULL AS d`
	const starts = "SELECT unnest(['+', '-', '@', chr(9), chr(13), '1', 'é', '']) || 'a'"
	const notFinite = "SELECT 'nan'::DOUBLE AS a, {'x': '-inf'::FLOAT, 'y': 'NaN'} AS b"
	for _, c := range []struct {
		query   string
		options script.WriteOptions
		want    string
	}{
		{formulas, script.WriteOptions{Format: script.CSV}, "'@a,b,c,d\n'=1,'=1,-1,\n"},
		{formulas, script.WriteOptions{Format: script.CSV, Raw: true}, "@a,b,c,d\n=1,'=1,-1,\n"},
		{formulas, script.WriteOptions{Format: script.CSV, Reversible: true}, "'@a,b,c,d\n'=1,''=1,-1,\n"},
		{formulas, script.WriteOptions{Format: script.TSV, NoHeader: true, Null: "NA"}, "'=1\t'=1\t-1\tNA\n"},
		{formulas, script.WriteOptions{Format: script.JSONL}, `{"@a":"=1","b":"'=1","c":-1,"d":null}` + "\n"},
		{starts, script.WriteOptions{Format: script.CSV, NoHeader: true}, "'+a\n'-a\n'@a\n'\ta\n\"'\ra\"\n1a\néa\na\n"},
		{notFinite, script.WriteOptions{Format: script.JSONL}, `{"a":"nan","b":{"x":"-Infinity","y":"NaN"}}` + "\n"},
		{"SELECT 1 AS a", script.WriteOptions{Format: script.JSON}, "[\n\t{\"a\":1}\n]\n"},
	} {
		var got strings.Builder
		err := db.write(c.query, &got, c.options)
		if err != nil || got.String() != c.want {
			t.Errorf("%+v: got %q, %v; want %q", c.options, got.String(), err, c.want)
		}
	}
	wantError(t, db.write("SELECT 1", io.Discard, script.WriteOptions{Format: "xml"}), `no format "xml"`)
}

func TestParquetKeepsHugeIntegers(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	f, err := os.Create(filepath.Join(t.TempDir(), "out.parquet"))
	must(t, err)
	defer f.Close()
	const huge = "100000000000000000001"
	query := fmt.Sprintf("SELECT %s::HUGEINT AS a, {'hugeint': a} AS b", huge)
	must(t, db.write(query, f, script.WriteOptions{Format: script.Parquet}))
	db.want("SELECT a, b.hugeint FROM "+sqltext.Quote(f.Name()), huge+"|"+huge)
}

func TestResultsFollowEachOtherInAFile(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	f, err := os.Create(filepath.Join(t.TempDir(), "out.csv"))
	must(t, err)
	defer f.Close()
	must(t, db.write("SELECT 1 AS a; SELECT 2 AS b", f, script.WriteOptions{Format: script.CSV}))
	if got := fixture.Read(t, f.Name()); got != "a\n1\nb\n2\n" {
		t.Errorf("got %q", got)
	}
}
