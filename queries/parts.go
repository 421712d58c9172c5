package queries

import (
	"io/fs"
	"path"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
)

// The lines of a canned query that the files in the folder of its name replace.
const (
	descriptionsLine = "-- {descriptions}\n"
	partsLine        = "    -- {parts}\n"
)

// withParts returns the text of a canned query with the files in its folder put in, so that the result stands alone.
//
// A part is a comment that describes it, and then one SELECT. The descriptions go into the header, each after its
// file's name. The SELECTs are joined by the names of their columns, so that one may leave out what it does not know.
// Each gains the column part, with its file's name.
// The parts that keep refuses are left out; nil keeps all.
func withParts(folder fs.FS, name, text string, keep func(part string) bool) (string, error) {
	if !strings.Contains(text, partsLine) {
		return text, nil
	}
	files, err := fs.Glob(folder, name+"/*.sql")
	if err != nil {
		return "", err
	}
	var descriptions strings.Builder
	var selects []string
	for _, file := range files {
		content, err := fs.ReadFile(folder, file)
		if err != nil {
			return "", err
		}
		part := strings.TrimSuffix(path.Base(file), ".sql")
		if keep != nil && !keep(part) {
			continue
		}
		description, body := splitPart(string(content))
		descriptions.WriteString("-- " + part + ": " + description + "\n")
		selects = append(selects, "    SELECT "+sqltext.Quote(part)+" AS part, * FROM (\n"+indent(body)+"    )\n")
	}
	text = strings.Replace(text, descriptionsLine, descriptions.String(), 1)
	return strings.Replace(text, partsLine, strings.Join(selects, "    UNION ALL BY NAME\n"), 1), nil
}

// advisedRuns is how a query chooses the runs that it advises on.
const advisedRuns = "_advised($versions, $which)"

// OnRuns returns a canned query, or a file such as "why/code", for runs from _advised that are already in a table.
// It has only the parts that keep accepts, as in withParts. Planning is most of its time, and this plans less.
func OnRuns(name, table string, keep func(part string) bool) *Query {
	text, err := withParts(canned, name, Internal(name), keep)
	if err != nil {
		panic(err) // The files are part of the program, and tests run them all.
	}
	q, err := Parse(path.Base(name), "", text)
	if err != nil {
		panic(err)
	}
	if q.Versions != AllVersions && !strings.Contains(q.Text, advisedRuns) {
		panic(name + " must choose its runs by " + advisedRuns)
	}
	q.Text = strings.ReplaceAll(q.Text, advisedRuns, table)
	return q
}

// splitPart returns the comment that a part starts with, as one line, and the SQL after it.
func splitPart(text string) (description, body string) {
	var lines []string
	for strings.HasPrefix(text, "--") {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(line, "--")))
	}
	return strings.Join(lines, " "), strings.TrimRight(text, "; \n")
}

func indent(text string) string {
	const margin = "        "
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin) + "\n"
}

// Internal returns the text of a file that serves a command and is no canned query, such as "diff/items".
// The names are constants of the program, so it panics if there is no such file.
func Internal(name string) string {
	text, err := canned.ReadFile(name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(text)
}
