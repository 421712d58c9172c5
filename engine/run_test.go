package engine_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

func TestRunPassesOnItsRemark(t *testing.T) {
	var notes []string
	db := open(t, engine.Options{Notify: func(message string) { notes = append(notes, message) }})
	check := func(name string, params engine.Params, want string) {
		t.Helper()
		notes = nil
		rows, err := db.Run(t.Context(), name, params)
		if err != nil {
			t.Fatal(err)
		}
		defer rows.Close()
		if err := rows.Err(); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(notes, "\n"); !strings.Contains(got, want) || want == "" && len(notes) > 0 {
			t.Errorf("%s with %v said %q, want %q", name, params, notes, want)
		}
	}
	check("hotspots", nil, "no report is loaded")
	db.store("n", sweep(8, 1), sweep(4, 1))
	check("hotspots", nil, "1 older version")
	check("hotspots", engine.Params{"versions": "all"}, "")
	check("vectorization", engine.Params{"versions": "all"}, "lack that")
}

func TestListsOfTablesLeaveOutHeldResults(t *testing.T) {
	db := open(t, engine.Options{})
	for _, list := range []string{"SHOW TABLES", "show all tables", "SHOW ALL", "SHOW TABLES FROM temp.main"} {
		db.kept("CREATE OR REPLACE TEMP TABLE _mine AS SELECT 1; SELECT 2; "+list, nil)
		db.want("SELECT name FROM _ WHERE name[1] = '_' ORDER BY name", "_", "_mine")
	}
}

func TestPipeNamedInsideQueryIsReadOnce(t *testing.T) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	_, _ = io.WriteString(out, "a\n1\n2\n") // a failure shows in the rows
	out.Close()
	query := queries.Plain("", fmt.Sprintf("FROM query('FROM read_csv(''/dev/fd/%d'')')", in.Fd()))
	var got strings.Builder
	err = open(t, engine.Options{}).Execute(t.Context(), engine.Script{Query: query}, func(r *engine.Result) error {
		return r.Write(t.Context(), &got, engine.WriteOptions{Format: engine.CSV})
	})
	if err != nil || got.String() != "a\n1\n2\n" {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

func TestSummarizeRefusesAPipe(t *testing.T) {
	query := queries.Plain("", "SUMMARIZE FROM read_csv('/dev/stdin')")
	db := open(t, engine.Options{})
	err := db.Execute(t.Context(), engine.Script{Query: query}, func(*engine.Result) error { return nil })
	wantError(t, err, "SUMMARIZE reads its input twice")
}
