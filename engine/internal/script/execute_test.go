package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

func TestRunPassesOnItsRemark(t *testing.T) {
	t.Parallel()
	var notes []string
	db := open(t, store.Options{Notify: func(message string) { notes = append(notes, message) }})
	check := func(name string, params script.Params, want string) {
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
	db.loadVersions("n", 2)
	check("hotspots", nil, "1 older version")
	check("hotspots", script.Params{"versions": "all"}, "")
	check("vectorization", script.Params{"versions": "all"}, "lack that")
}

func TestListsOfTablesLeaveOutHeldResults(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	for _, list := range []string{"SHOW TABLES", "show all tables", "SHOW ALL", "SHOW TABLES FROM temp.main"} {
		db.kept("CREATE OR REPLACE TEMP TABLE _mine AS SELECT 1; SELECT 2; "+list, nil)
		db.want("SELECT name FROM _ WHERE name[1] = '_' ORDER BY name", "_", "_mine")
	}
}

// loadVersions loads so many versions of a report, whose one function is called f1, f2 and so on.
func (db database) loadVersions(name string, count int) {
	db.t.Helper()
	for version := 1; version <= count; version++ {
		table := fmt.Sprintf("Name;Module;Coverage (%%);Time (s)\nf%d;app;100;6\n", version)
		db.load(name + "=" + fixture.File(db.t, "t.csv", table))
	}
}

func TestVersionsThatAreSeen(t *testing.T) {
	t.Parallel()
	var notes []string
	db := open(t, store.Options{Notify: func(message string) { notes = append(notes, message) }})
	db.loadVersions("n", 3)
	const query = "SELECT report FROM hotspots() ORDER BY 1"
	db.want(query, "n@3")
	db.wantOf(plain(query, script.Params{"report": "n@prev"}), "n@2")
	db.wantOf(plain(query, script.Params{"report": "n@*"}), "n", "n@2", "n@3")
	_, err := db.try(script.Script{Query: queries.Canned("hotspots"), Params: script.Params{"report": "n@1"}})
	must(t, err)
	db.want("SELECT function FROM _", "f1")

	const leftOut = "hotspots() left out 2 older versions"
	remark, err := db.kept(query, nil)[0].Explain(t.Context())
	if err != nil || !strings.Contains(remark, leftOut) {
		t.Errorf("got %q, %v", remark, err)
	}
	db.rows("CREATE TABLE t AS " + query)
	if len(notes) != 1 || !strings.Contains(notes[0], leftOut) {
		t.Errorf("a statement without rows said %q", notes)
	}
}

func TestErrorPointsAtTheUsersLine(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	// The filter wraps the statement once more.
	filter := script.Params{"top": "1"}
	for _, c := range []struct{ text, start, end string }{
		{"SELECT 1;\nSELECT 2,\n  nope", "q.sql:11: Binder", "\nLINE 11:   nope\n           ^"},
		{"\nCREATE TABLE t AS\nSELECT nope", "q.sql:11: Binder", "\nLINE 11: SELECT nope\n                ^"},
		{"SELECT (1", "q.sql:9: Parser", "at end of input"},
		{"CREATE TABLE t AS SELECT (1, 2)", "q.sql:9: ", "or cast it to VARCHAR."},
	} {
		_, err := db.try(script.Script{Query: queries.Plain("q.sql", c.text), FirstLine: 9, Params: filter})
		if err == nil || !strings.HasPrefix(err.Error(), c.start) || !strings.HasSuffix(err.Error(), c.end) {
			t.Errorf("%q gives %v", c.text, err)
		}
	}
}

func TestInTransaction(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	for _, c := range []struct {
		statement string
		want      bool
	}{{"SELECT 1", false}, {"BEGIN", true}, {"SELECT error('stop')", true}, {"ROLLBACK", false}} {
		_, _ = db.try(plain(c.statement, nil)) // One is meant to fail.
		if db.InTransaction(t.Context()) != c.want {
			t.Errorf("after %s: want %t", c.statement, c.want)
		}
	}
}
