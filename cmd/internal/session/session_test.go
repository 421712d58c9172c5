package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

func newSession(t *testing.T) (s *Session, stdout *strings.Builder) {
	t.Helper()
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	stdout = &strings.Builder{}
	return &Session{DB: db, Stdout: stdout, Stderr: &strings.Builder{}}, stdout
}

func script(sql string) engine.Script { return engine.Script{Query: queries.Plain("", sql)} }

func TestEveryFormatWritesItsOwnKind(t *testing.T) {
	starts := map[string]string{
		"table": "k    n\n", "csv": "k,n\n", "tsv": "k\tn\n", "json": "[", "jsonl": `{"k":"a"`, "line": "k = a\n",
		"markdown": "| k | n |\n| --- | ---: |\n", "parquet": "PAR1", "xlsx": "PK", "svg": "<svg", "png": "\x89PNG",
		"folded": "f;g 2\n", "pprof": "\x1f\x8b", "html": "<!DOCTYPE html>",
	}
	s, stdout := newSession(t)
	for _, format := range formats {
		for _, name := range append([]string{format.Name}, format.Aliases...) {
			if FormatOf("file."+strings.ToUpper(name)) != format {
				t.Errorf("%s does not name %s", name, format.Name)
			}
		}
		stdout.Reset()
		s.Format = format
		query := "SELECT 'a' AS k, 1.5 AS n"
		if format.Name == "folded" || format.Name == "pprof" {
			query = "SELECT ['f', 'g'] AS stack, 2 AS cost"
		}
		err := s.Execute(t.Context(), script(query))
		start, known := starts[format.Name]
		if err != nil || !known || !strings.HasPrefix(stdout.String(), start) {
			t.Errorf("%s: got %.40q, %v", format.Name, stdout, err)
		}
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	s, _ := newSession(t)
	for sql, want := range map[string]string{
		"SELECT 1; SELECT 2":       "holds one result",
		"CREATE TABLE t (a INT)":   "no statement gave rows",
		"SELECT error('it broke')": "it broke",
	} {
		file := filepath.Join(t.TempDir(), "out.parquet")
		if err := os.WriteFile(file, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := s.WithFile(file, nil, func() error { return s.Execute(t.Context(), script(sql)) })
		content, _ := os.ReadFile(file)
		if err == nil || !strings.Contains(err.Error(), want) || string(content) != "old" {
			t.Errorf("%s: got %v, and the file holds %.10q", sql, err, content)
		}
	}
}

func TestLongTableOnATerminal(t *testing.T) {
	s, stdout := newSession(t)
	s.MaxRows = 4
	s.NoHeader = true
	s.redirected = &output{w: stdout, width: 80}
	err := s.Execute(t.Context(), script("FROM range(9)"))
	if want := "0\n1\n2\n· · · 5 more rows\n8\n"; err != nil || stdout.String() != want {
		t.Errorf("got %q, %v", stdout, err)
	}
}

func TestLoadSaysWhatItRefreshedAndDoubts(t *testing.T) {
	var stderr strings.Builder
	s := &Session{Stderr: &stderr}
	summary := engine.Summary{
		Reports:  []engine.Loaded{{Name: "old", Outcome: engine.Refreshed}},
		Warnings: []string{"old: 100% cut\nshort"},
	}
	s.saySurprises(summary, engine.LoadOptions{App: "mine"})
	for _, want := range []string{"in place: old\n", "perfql: warning: old: 100% cut\\nshort\n", "do not apply: old;"} {
		if !strings.Contains(stderr.String(), want) {
			t.Errorf("no %q in\n%s", want, &stderr)
		}
	}
}
