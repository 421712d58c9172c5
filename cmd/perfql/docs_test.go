package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

func wantFile(t *testing.T, file, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(fixture.Read(t, file), want); diff != "" {
		t.Errorf("%s is out of date; run go test ./cmd/perfql -run Docs -update\n%s", file, diff)
	}
}

const generated = "<!-- Generated from %s/ by `go test ./cmd/perfql -run Docs -update`. -->\n\n"

var prose = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace

func TestDocsSchema(t *testing.T) {
	var b strings.Builder
	fmt.Fprintf(&b, generated, "schema")
	b.WriteString("# Tables\n\nA name carries its unit: `_s` is seconds, and `_pct` runs from 0 to 100. Unknown is NULL.\n" +
		"Every table but `reports` starts with these columns, so tables join with `USING (app, report, run)`.\n")
	list := func(columns []schema.Column) {
		b.WriteString("\n| Column | Type | Meaning |\n|---|---|---|\n")
		for _, c := range columns {
			fmt.Fprintf(&b, "| `%s` | %s | %s |\n", c.Name, c.Type, prose(c.Doc))
		}
	}
	list(schema.Lookup("notices").Key)
	for _, table := range schema.Tables {
		fmt.Fprintf(&b, "\n## %s\n\n%s\n", table.Name, table.Doc)
		list(table.Fields)
	}
	wantFile(t, fixture.Root("docs", "schema.md"), b.String())
}

// versionsDoc has ~ for the backquote, which a raw string cannot hold.
const versionsDoc = `
A query with the parameter ~versions~ sees only the latest version of each report, and says on stderr how many it
left out. ~-p versions=all~ gives the rest, and so does ~hotspots(versions := 'all')~ in SQL. The three scaling queries
see the latest version for each number of workers. The other queries, and the tables, have every version.

~-p report=NAME~ means all versions of NAME that the query sees. ~NAME@1~, ~NAME@2~, ~NAME@prev~ and ~NAME@latest~
mean that very version, in every query. ~NAME@*~ means each version.
`

func TestDocsQueries(t *testing.T) {
	var b strings.Builder
	fmt.Fprintf(&b, generated, "queries")
	b.WriteString("# Canned queries\n\n`perfql run NAME` runs one, and `perfql queries NAME` shows its SQL. Each is also a table macro, with `_`\n" +
		"for `-`: `FROM function_scaling(mode := 'weak')`. Besides its own parameters, each takes these with `-p`:\n\n")
	for _, p := range queries.Filters {
		fmt.Fprintf(&b, "- `%s`: %s\n", p.Name, prose(p.Doc))
	}
	b.WriteString(strings.ReplaceAll(versionsDoc, "~", "`"))
	b.WriteString("\n| Query | Question |\n|---|---|\n")
	for _, name := range queries.CannedNames() {
		fmt.Fprintf(&b, "| [%s](#%[1]s) | %s |\n", name, queries.Canned(name).Question)
	}
	for _, name := range queries.CannedNames() {
		q := queries.Canned(name)
		doc := regexp.MustCompile(`(?m)^([a-z-]+(?:, [a-z-]+)?): `).ReplaceAllString(prose(q.Doc), "- `$1`: ")
		columns := perfql(t, "query", "SELECT column_name FROM (DESCRIBE FROM "+queries.MacroName(name)+"())", "-f", "csv", "--no-header")
		fmt.Fprintf(&b, "\n## %s\n\n%s\n\nIt needs %s.\n\nColumns: `%s`\n\n", name, strings.TrimSpace(q.Question+"\n\n"+doc), q.Needs.What, strings.Join(strings.Fields(columns), ", "))
		for _, c := range q.Columns {
			fmt.Fprintf(&b, "- `%s`: %s\n", c.Name, prose(c.Doc))
		}
		for _, p := range q.Params {
			fmt.Fprintf(&b, "- parameter `%s = %s`: %s\n", p.Name, p.Default, prose(p.Doc))
		}
	}
	wantFile(t, fixture.Root("docs", "queries.md"), b.String())
}

// TestDocsExamples runs the manual's commands, page by page, in a home folder
// with two experiments in runs/. A console block must show what a terminal
// shows, in a sh block each call of perfql must succeed, and a sql block is slow.sql.
func TestDocsExamples(t *testing.T) {
	pages, _ := filepath.Glob(fixture.Root("docs", "*.md")) // the pattern is sound
	for _, page := range append(pages, fixture.Root("README.md")) {
		home := fixture.Write(t, madeup.Solver().Directory().Under("runs/gcc"))
		if err := madeup.Solver().Directory().Save(home + "/runs/clang"); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(home+"/testdata/reports", os.DirFS(fixture.Tables())); err != nil {
			t.Fatal(err)
		}
		run := func(line string) string {
			cmd := exec.CommandContext(t.Context(), "bash", "-c", strings.Replace(line, "go run ./cmd/perfql", "perfql", 1))
			cmd.Dir, cmd.Env = home, slices.Concat(command(t).Env, []string{"HOME=" + home})
			term := startTerminal(t, cmd)
			if line == "perfql ~/runs" {
				term.expect(prompt)
				term.send("\x04")
			}
			if status := term.wait(); status != 0 {
				t.Errorf("%s: %s: status %d\n%s", page, line, status, term.text())
			}
			return term.text()
		}
		wantFile(t, page, regexp.MustCompile("(?s)```(sh|console|sql)\n.*?```").ReplaceAllStringFunc(fixture.Read(t, page), func(block string) string {
			kind, text, _ := strings.Cut(strings.Trim(block, "`"), "\n")
			if kind == "sql" {
				if err := os.WriteFile(home+"/slow.sql", []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			shown := "```console\n"
			for line := range strings.Lines(text) {
				line, _, _ = strings.Cut(strings.TrimSpace(line), "  # ")
				if line, ok := strings.CutPrefix(line, "$ "); ok && kind == "console" {
					shown += "$ " + line + "\n" + run(line)
				} else if kind == "sh" && regexp.MustCompile(`^(go run \./cmd/)?perfql `).MatchString(line) {
					run(strings.TrimSpace(line))
				}
			}
			if kind == "console" {
				return shown + "```"
			}
			return block
		}))
	}
}
