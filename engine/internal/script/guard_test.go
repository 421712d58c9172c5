package script_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

func TestPipeNamedInsideQueryIsReadOnce(t *testing.T) {
	t.Parallel()
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	_, _ = io.WriteString(out, "a\n1\n2\n") // a failure shows in the rows
	out.Close()
	query := queries.Plain("", fmt.Sprintf("FROM query('FROM read_csv(''/dev/fd/%d'')')", in.Fd()))
	var got strings.Builder
	err = open(t, store.Options{}).Execute(t.Context(), script.Script{Query: query}, func(r *script.Result) error {
		return r.Write(t.Context(), &got, script.WriteOptions{Format: script.CSV})
	})
	if err != nil || got.String() != "a\n1\n2\n" {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

func TestSummarizeRefusesAPipe(t *testing.T) {
	t.Parallel()
	query := queries.Plain("", "SUMMARIZE FROM read_csv('/dev/stdin')")
	db := open(t, store.Options{})
	err := db.Execute(t.Context(), script.Script{Query: query}, func(*script.Result) error { return nil })
	wantError(t, err, "SUMMARIZE reads its input twice")
}

func TestPivotOfAPipeMustListItsColumns(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	_, err := db.try(plain("PIVOT read_csv($path) ON a", script.Params{"path": "/dev/stdin"}))
	wantError(t, err, "PIVOT reads its input twice")
}

func TestCopyOntoTheDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "db")
	db := open(t, store.Options{Path: path, Mode: store.Create})
	for _, s := range []script.Script{
		plain("COPY runs TO "+sqltext.Quote(path), nil),
		plain("COPY runs TO $path", script.Params{"path": path}),
	} {
		_, err := db.try(s)
		wantError(t, err, "is the database")
	}
	db.rows("COPY runs TO " + sqltext.Quote(path+".csv"))
}
