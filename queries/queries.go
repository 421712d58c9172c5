// Package queries holds perfql's analyses, and reads the files that users save.
//
// Both are plain SQL under a comment header. Its first line is the question that
// the query answers; further lines explain it, or start with one of these words:
//
//	-- param NAME = DEFAULT: meaning     a parameter, written $NAME; without a default it is required
//	-- column NAME: meaning              a column of the result
//	-- needs SOURCE: what                the rows that a report must have in SOURCE to be answered
//	-- empty: text                       what it means when there is such data, and no row
//	-- scope: report                     no row depends on another report, so the filter report may apply first
//	-- ignores: calls                    no row depends on who calls what, so a load for it alone may leave that out
//	-- versions: all|latest|latest per workers
//	                                     which versions of a report it sees; any but all declares $versions
//	-- optional: NAME, ...               columns that a narrow terminal may leave out, in that order
//	-- chart bar|line: x=NAME y=NAME ...
//	                                     how to draw the result; Chart has the other words
//	-- note NAME = VALUE: words          what a table says in place of that value; with no words, nothing
//	-- once: NAME, ...                   columns of advice, which a canned answer does not repeat
//	-- context: NAME, ...                columns that say where a row is from; if constant, they may go above the table
//	-- subject: NAME, ...                columns that say what a row is about; they are shortened last
//	-- prose: NAME                       a column of sentences, which is wrapped and never cut
//	-- bar: NAME                         the column that is drawn as a bar; with no name, there is none
//	-- unit NAME, ...: UNIT              the unit of columns; a bar in % is a share of 100, any other of the largest value
//
// In the last six, * in a NAME matches any text and !NAME leaves a column out. The header of
// _defaults.sql gives those that a header lacks, and all six for plain SQL.
//
// Files whose names start with _ define what several queries share. A rule, such as time on the clock or the run
// that stands for a report, is one of them.
//
// Each file in opportunities/ is one kind of finding, named as the file is: a comment that describes it, and a
// SELECT over the tables that opportunities.sql prepares. A new kind needs nothing else.
// The files in diff/, page/ and why/ hold the SQL of the commands diff, report and why.
package queries

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/schema"
)

//go:embed *.sql */*.sql
var canned embed.FS

// Query is a query file, parsed.
type Query struct {
	Name     string // "" for plain SQL
	File     string // "" for a canned query
	Text     string // the whole file
	Question string
	Doc      string
	Params   []Param
	Columns  []Column
	Needs    Need
	Empty    string
	Optional []string
	// PerReport is set if no row depends on another report than its own.
	PerReport bool
	// IgnoresCalls is set if no row depends on call paths or edges, or on the roles and keys that follow from them.
	IgnoresCalls bool
	Versions     Versions
	Chart        Chart
	Layout
}

// IsCanned reports whether the query is built in.
func (q *Query) IsCanned() bool { return q.Name != "" && q.File == "" }

// Param is a parameter of a query.
type Param struct {
	Name, Default, Doc string
	Required           bool
}

// Versions says which versions of a report a query sees, unless it is asked for others.
type Versions uint8

// A query that does not see all versions gives its parameter VersionsParam to the macro _seen.
const (
	AllVersions      Versions = iota
	Latest                    // of each report
	LatestPerWorkers          // of each report, for each number of workers
)

// VersionsParam is the parameter by which a query is asked for other versions than the latest.
const VersionsParam = "versions"

// Column is a documented column of a query's result.
type Column struct{ Name, Doc string }

// Need says what a query cannot do without. Source is what follows FROM.
type Need struct{ Source, What string }

// Filters are the parameters that every query takes. They apply to its result, from outside.
var Filters = []Param{
	{Name: "report", Doc: "only this report, or one version of it such as NAME@1 or NAME@prev; * matches any text"},
	{Name: "app", Doc: "only this application"},
	{Name: "run", Doc: "only the runs with this label"},
	{Name: "function", Doc: "only this function, by its full or short name; of stacks, those that pass through it"},
	{Name: "top", Doc: "only the first so many rows"},
}

// Canned returns the built-in query or shared definition with the given name, or nil.
func Canned(name string) *Query {
	content, err := canned.ReadFile(name + ".sql")
	if err != nil || strings.Contains(name, "/") {
		return nil
	}
	text, err := withParts(canned, name, string(content), nil)
	if err != nil {
		return nil
	}
	q, _ := Parse(name, "", text) // a test parses them all
	return q
}

// CannedNames lists the built-in queries, without the shared definitions.
func CannedNames() []string { return namesIn(canned) }

func namesIn(folder fs.FS) (names []string) {
	files, _ := fs.Glob(folder, "*.sql") // a missing folder has none
	for _, file := range files {
		if !strings.HasPrefix(file, "_") || folder != fs.FS(canned) {
			names = append(names, strings.TrimSuffix(file, ".sql"))
		}
	}
	return names
}

// UserFolder returns where the shell saves queries.
func UserFolder() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "perfql", "queries"), err
}

// Folders returns where saved queries are looked for: in $PERFQL_QUERIES, then in UserFolder.
func Folders() []string {
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PERFQL_QUERIES")), func(f string) bool { return f == "" })
	if dir, err := UserFolder(); err == nil {
		folders = append(folders, dir)
	}
	return folders
}

// Names lists the canned queries, and then the saved ones.
func Names() []string {
	names := CannedNames()
	for _, folder := range Folders() {
		for _, name := range namesIn(os.DirFS(folder)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Find returns the canned or saved query with a name, or the one in a file.
// A canned query cannot be hidden by a saved one.
func Find(name string) (*Query, error) {
	if strings.HasSuffix(name, ".sql") || strings.ContainsRune(name, filepath.Separator) {
		return ReadFile(name)
	}
	if q := Canned(strings.ReplaceAll(name, "_", "-")); q != nil {
		return q, nil
	}
	for _, folder := range Folders() {
		if q, err := ReadFile(filepath.Join(folder, name+".sql")); !errors.Is(err, fs.ErrNotExist) {
			return q, err
		}
	}
	hint := suggest.Near(name, Names())
	if hint == "" {
		hint = ";"
	}
	return nil, fmt.Errorf("no query %q%s `perfql queries` lists them", name, hint)
}

// ReadFile reads a query file.
func ReadFile(file string) (*Query, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Parse(strings.TrimSuffix(filepath.Base(file), ".sql"), file, string(text))
}

// Meanings returns what each column of the result means: as the header says, or
// else as in the first table that has a column of that name.
func (q *Query) Meanings() map[string]string {
	meanings := map[string]string{}
	for _, t := range slices.Backward(schema.Tables) {
		for _, c := range t.Columns() {
			meanings[c.Name] = c.Doc
		}
	}
	for _, c := range q.Columns {
		for name := range strings.SplitSeq(c.Name, ", ") {
			meanings[name] = c.Doc
		}
	}
	return meanings
}
