package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

// command is a dot-command.
type command struct {
	name, usage, help string
	least, most       int // arguments
	run               func(sh *Shell, ctx context.Context, args []string) error
	// complete offers what can follow args, where word has been typed.
	complete func(sh *Shell, ctx context.Context, args []string, word string) []string
}

const many = 1 << 20

func commands() []command {
	choice := func(words ...string) func(*Shell, context.Context, []string, string) []string {
		return func(*Shell, context.Context, []string, string) []string { return words }
	}
	file := func(_ *Shell, _ context.Context, _ []string, word string) []string { return files(word) }
	table := func(sh *Shell, ctx context.Context, _ []string, _ string) []string { return sh.tableNames(ctx) }
	query := func(*Shell, context.Context, []string, string) []string { return queries.Names() }
	report := func(sh *Shell, ctx context.Context, _ []string, word string) []string {
		return append(sh.values(ctx, "SELECT report FROM reports"), files(word)...)
	}
	return []command{
		{".chart", "[FILE] [bar|line] [x=C y=C by=C]", "Draw the last result, as text or into an .svg or .png file", 0, 6, (*Shell).chart, file},
		{".describe", "[TABLE|QUERY]", "Explain each column of a table or a query", 0, 1, (*Shell).describe,
			func(sh *Shell, ctx context.Context, _ []string, _ string) []string {
				return append(sh.tableNames(ctx), queries.Names()...)
			}},
		{".diff", "OLD NEW", "Compare two reports, each a PATH or REPORT[:RUN]", 2, 2, (*Shell).diff, report},
		{".edit", "", "Change the last statement in $EDITOR, and run it", 0, 0, (*Shell).edit, nil},
		{".export", "FILE|DIR [FORMAT]", "Write the last result to a FILE with a known extension, or all tables to a DIR", 1, 2, (*Shell).export, file},
		{".headers", "on|off", "Show or hide the names of columns", 1, 1, (*Shell).headers, choice("on", "off")},
		{".help", "[COMMAND]", "List the commands", 0, 1, (*Shell).help, nil},
		{".last", "", "Show all rows of the last result, through $PAGER if it is set", 0, 0, (*Shell).last, nil},
		{".load", "[NAME=]PATH...", "Load reports from folders, files or archives", 1, many, (*Shell).load, file},
		{".maxrows", "[N]", "Show at most N rows of a table; 0 for all", 0, 1, (*Shell).maxRows, nil},
		{".mode", "[FORMAT]", "Set the output format: " + strings.Join(session.Formats, ", "), 0, 1, (*Shell).mode, choice(session.Formats...)},
		{".nullvalue", "TEXT", "Show NULL as TEXT", 1, 1, (*Shell).nullValue, nil},
		{".once", "FILE", "Send the next command's results to FILE", 1, 1, (*Shell).outputOnce, file},
		{".open", "[--write] [FILE]", "Use another database; without FILE, an empty one in memory", 0, 2, (*Shell).open, file},
		{".output", "[FILE]", "Send results to FILE, which appears at the next .output or on leaving", 0, 1, (*Shell).output, file},
		{".param", "[NAME=VALUE...|unset NAME|clear]", "List or set the values of $parameters", 0, many, (*Shell).param, choice("set", "unset", "clear")},
		{".queries", "[NAME]", "List the canned and saved queries, or show one", 0, 1, (*Shell).queries, query},
		{".quit", "", "Leave; so do .exit and Ctrl-D", 0, 0, func(*Shell, context.Context, []string) error { return errQuit }, nil},
		{".read", "FILE", "Run the statements and commands in FILE", 1, 1, (*Shell).read, file},
		{".reports", "", "List the reports", 0, 0, (*Shell).reports, nil},
		{".run", "NAME|FILE.sql [NAME=VALUE...]", "Run a canned or saved query", 1, many, (*Shell).run, (*Shell).completeRun},
		{".save", "[--replace] NAME [QUESTION]", "Keep the last statement as a saved query", 1, many, (*Shell).save, nil},
		{".schema", "[PATTERN]", "Show the CREATE statements of tables", 0, 1, (*Shell).schema, table},
		{".tables", "[PATTERN]", "List the tables and views", 0, 1, (*Shell).tables, table},
		{".timer", "on|off", "Show how long each statement takes", 1, 1, (*Shell).timer, choice("on", "off")},
	}
}

// Help returns each dot-command's usage and meaning.
func Help() (rows [][]string) {
	for _, c := range commands() {
		rows = append(rows, []string{strings.TrimSpace(c.name + " " + c.usage), c.help})
	}
	return rows
}

// findCommand accepts any start of a name that only one command has.
func findCommand(name string) (command, error) {
	name = cmp.Or(map[string]string{".exit": ".quit", ".q": ".quit", ".h": ".help", ".header": ".headers", ".parameter": ".param"}[name], name)
	var names []string
	var found []command
	for _, c := range commands() {
		if names = append(names, c.name); strings.HasPrefix(c.name, name) {
			found = append(found, c)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	return command{}, fmt.Errorf("no command %s%s .help lists them", name, cmp.Or(suggest.Near(name, names), ";"))
}

func (sh *Shell) dispatch(ctx context.Context, line string) error {
	words, err := splitWords(strings.TrimSuffix(line, ";"))
	if err != nil {
		return err
	}
	c, err := findCommand(words[0])
	if err != nil {
		return err
	}
	if n := len(words) - 1; n < c.least || n > c.most {
		return fmt.Errorf("usage: %s %s", c.name, c.usage)
	}
	return c.run(sh, ctx, words[1:])
}

// splitWords splits at spaces outside quotes. A quote counts at the start of a
// word or a value, so that a name may hold an apostrophe.
func splitWords(line string) (words []string, err error) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		end := strings.IndexAny(line+" ", " \t")
		open := 0
		if !strings.ContainsAny(line[:1], `'"`) {
			open = strings.IndexByte(line[:end], '=') + 1
		}
		if open == end || !strings.ContainsAny(line[open:open+1], `'"`) {
			words, line = append(words, expandHome(line[:end])), line[end:]
			continue
		}
		quoted, rest, closed := strings.Cut(line[open+1:]+" ", line[open:open+1]+" ")
		if !closed {
			return nil, errors.New("a quote is not closed")
		}
		words, line = append(words, line[:open]+expandHome(quoted)), rest
	}
	return words, nil
}

func (sh *Shell) help(_ context.Context, args []string) error {
	var rows [][]string
	for _, c := range commands() {
		switch {
		case len(args) == 0 && len(c.name+c.usage) < 24:
			rows = append(rows, []string{c.name + " " + c.usage, c.help})
		case len(args) == 0:
			rows = append(rows, []string{c.name + " ...", c.help + ": " + c.name + " " + c.usage})
		case strings.HasPrefix(c.name, "."+strings.TrimPrefix(args[0], ".")):
			rows = append(rows, []string{c.name + " " + c.usage, c.help})
		}
	}
	if len(rows) == 0 {
		_, err := findCommand("." + strings.TrimPrefix(args[0], "."))
		return err
	}
	return sh.ShowList(rows)
}

func (sh *Shell) completeRun(ctx context.Context, args []string, word string) (candidates []string) {
	if len(args) == 0 {
		for _, name := range queries.Names() {
			candidates = append(candidates, name+" ")
		}
		return append(candidates, slices.DeleteFunc(files(word), func(path string) bool {
			return word == "" || !strings.HasSuffix(path, ".sql") && !strings.HasSuffix(path, "/")
		})...)
	}
	if name, _, ok := strings.Cut(word, "="); ok && slices.Contains([]string{"report", "app", "run"}, name) {
		return sh.values(ctx, "SELECT DISTINCT '"+name+"=' || "+name+" FROM runs")
	}
	if q, err := queries.Find(args[0]); err == nil {
		for _, p := range slices.Concat(q.Params, queries.Filters) {
			candidates = append(candidates, p.Name+"=")
		}
	}
	return candidates
}
