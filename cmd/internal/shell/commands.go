package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/internal/suggest"
)

// command is a dot-command.
type command struct {
	name             string
	aliases          []string
	usage            string
	help             string
	minArgs, maxArgs int
	run              func(sh *Shell, ctx context.Context, args []string) error
	complete         argumentCompleter // nil if there is nothing to offer
}

const unlimited = math.MaxInt

// commands lists the dot-commands. It is a function because .help, which is in the list, reads the list.
func commands() []command {
	return []command{{
		name: ".chart", usage: "[FILE] [bar|line] [x=C y=C by=C]", maxArgs: 14,
		help: "Draw the last result, as text or into an .svg or .png file",
		run:  (*Shell).chart, complete: (*Shell).completeFile,
	}, {
		name: ".compare", usage: "REPORT...", minArgs: 1, maxArgs: unlimited,
		help: "Compare several builds, each a PATH or REPORT[:RUN]",
		run:  (*Shell).compare, complete: (*Shell).completeReport,
	}, {
		name: ".describe", usage: "[TABLE|QUERY]", maxArgs: 1,
		help: "Explain each column of a table or a query",
		run:  (*Shell).describe, complete: (*Shell).completeTableOrQuery,
	}, {
		name: ".diff", usage: "OLD NEW", minArgs: 2, maxArgs: 2,
		help: "Compare two reports, each a PATH or REPORT[:RUN]",
		run:  (*Shell).diff, complete: (*Shell).completeReport,
	}, {
		name: ".edit",
		help: "Change the last statement in $EDITOR, and run it",
		run:  (*Shell).edit,
	}, {
		name: ".export", usage: "FILE|DIR [FORMAT]", minArgs: 1, maxArgs: 2,
		help: "Write the last result to a FILE with a known extension, or all tables to a DIR",
		run:  (*Shell).export, complete: (*Shell).completeFile,
	}, {
		name: ".headers", usage: "on|off", minArgs: 1, maxArgs: 1,
		help: "Show or hide the names of columns",
		run:  (*Shell).headers, complete: oneOf("on", "off"),
	}, {
		name: ".help", aliases: []string{".h"}, usage: "[COMMAND]", maxArgs: 1,
		help: "List the commands",
		run:  (*Shell).help,
	}, {
		name: ".last",
		help: "Show all rows of the last result, through $PAGER if it is set",
		run:  (*Shell).last,
	}, {
		name: ".load", usage: "[NAME=]PATH...", minArgs: 1, maxArgs: unlimited,
		help: "Load reports from folders, files or archives",
		run:  (*Shell).load, complete: (*Shell).completeFile,
	}, {
		name: ".maxrows", usage: "[N]", maxArgs: 1,
		help: "Show at most N rows of a table; 0 for all",
		run:  (*Shell).maxRows,
	}, {
		name: ".mode", usage: "[FORMAT]", maxArgs: 1,
		help: "Set the output format: " + strings.Join(session.FormatNames(), ", "),
		run:  (*Shell).mode, complete: oneOf(session.FormatNames()...),
	}, {
		name: ".nullvalue", usage: "TEXT", minArgs: 1, maxArgs: 1,
		help: "Show NULL as TEXT",
		run:  (*Shell).nullValue,
	}, {
		name: ".once", usage: "FILE", minArgs: 1, maxArgs: 1,
		help: "Send the next command's results to FILE",
		run:  (*Shell).once, complete: (*Shell).completeFile,
	}, {
		name: ".open", usage: "[--write] [FILE]", maxArgs: 2,
		help: "Use another database; without FILE, an empty one in memory",
		run:  (*Shell).open, complete: (*Shell).completeFile,
	}, {
		name: ".output", usage: "[FILE]", maxArgs: 1,
		help: "Send results to FILE, which appears at the next .output or on leaving",
		run:  (*Shell).output, complete: (*Shell).completeFile,
	}, {
		name: ".param", aliases: []string{".parameter"}, usage: "[NAME=VALUE...|unset NAME|clear]", maxArgs: unlimited,
		help: "List or set the values of $parameters",
		run:  (*Shell).param, complete: oneOf("set", "unset", "clear"),
	}, {
		name: ".queries", usage: "[NAME]", maxArgs: 1,
		help: "List the canned and saved queries, or show one",
		run:  (*Shell).queries, complete: (*Shell).completeQuery,
	}, {
		name: ".quit", aliases: []string{".exit", ".q"},
		help: "Leave; so do .exit and Ctrl-D",
		run:  (*Shell).quit,
	}, {
		name: ".read", usage: "FILE", minArgs: 1, maxArgs: 1,
		help: "Run the statements and commands in FILE",
		run:  (*Shell).read, complete: (*Shell).completeFile,
	}, {
		name: ".reports",
		help: "List the reports",
		run:  (*Shell).reports,
	}, {
		name: ".run", usage: "NAME|FILE.sql [NAME=VALUE...]", minArgs: 1, maxArgs: unlimited,
		help: "Run a canned or saved query",
		run:  (*Shell).run, complete: (*Shell).completeRun,
	}, {
		name: ".save", usage: "[--replace] NAME [QUESTION]", minArgs: 1, maxArgs: unlimited,
		help: "Keep the last statement as a saved query",
		run:  (*Shell).save,
	}, {
		name: ".schema", usage: "[PATTERN]", maxArgs: 1,
		help: "Show the CREATE statements of tables",
		run:  (*Shell).schema, complete: (*Shell).completeTable,
	}, {
		name: ".tables", usage: "[PATTERN]", maxArgs: 1,
		help: "List the tables and views",
		run:  (*Shell).tables, complete: (*Shell).completeTable,
	}, {
		name: ".timer", usage: "on|off", minArgs: 1, maxArgs: 1,
		help: "Show how long each statement takes",
		run:  (*Shell).timer, complete: oneOf("on", "off"),
	}, {
		name: ".why", usage: "[NAME=VALUE...]", maxArgs: unlimited,
		help: "Say where the time goes; function=NAME or loop=ID goes deeper",
		run:  (*Shell).why, complete: (*Shell).completeWhy,
	}}
}

func (c command) synopsis() string { return strings.TrimSpace(c.name + " " + c.usage) }

// Help returns each dot-command's usage and meaning.
func Help() [][]string {
	var rows [][]string
	for _, c := range commands() {
		rows = append(rows, []string{c.synopsis(), c.help})
	}
	return rows
}

// findCommand accepts an alias, and any start of a name that only one command has.
func findCommand(name string) (command, error) {
	var names []string
	var matches []command
	for _, c := range commands() {
		if slices.Contains(c.aliases, name) {
			return c, nil
		}
		names = append(names, c.name)
		if strings.HasPrefix(c.name, name) {
			matches = append(matches, c)
		}
	}
	if len(matches) != 1 {
		return command{}, fmt.Errorf("no command %s%s .help lists them", name, cmp.Or(suggest.Near(name, names), ";"))
	}
	return matches[0], nil
}

func (sh *Shell) dispatch(ctx context.Context, line string) error {
	words, err := splitWords(strings.TrimSuffix(line, ";"))
	if err != nil {
		return err
	}
	c, err := findCommand(dotName(words[0]))
	if err != nil {
		return err
	}
	args := words[1:]
	if len(args) < c.minArgs || len(args) > c.maxArgs {
		return fmt.Errorf("usage: %s", c.synopsis())
	}
	return c.run(sh, ctx, args)
}

// splitWords splits a line at the spaces outside quotes.
func splitWords(line string) ([]string, error) {
	var words []string
	for line = strings.TrimSpace(line); line != ""; {
		word, rest, err := cutWord(line)
		if err != nil {
			return nil, err
		}
		words = append(words, word)
		line = strings.TrimSpace(rest)
	}
	return words, nil
}

// cutWord takes the first word off a line. A quote counts only at the start of the word or after its
// first =, so that a name may hold an apostrophe.
func cutWord(line string) (word, rest string, err error) {
	end := strings.IndexAny(line+" ", " \t")
	valueStart := 0
	if !isQuote(line[0]) {
		valueStart = strings.IndexByte(line[:end], '=') + 1
	}
	if valueStart == end || !isQuote(line[valueStart]) {
		return expandHome(line[:end]), line[end:], nil
	}
	quote := string(line[valueStart])
	value, rest, closed := strings.Cut(line[valueStart+1:]+" ", quote+" ")
	if !closed {
		return "", "", errors.New("a quote is not closed")
	}
	return line[:valueStart] + expandHome(value), rest, nil
}

func isQuote(c byte) bool { return c == '\'' || c == '"' }

func (sh *Shell) help(_ context.Context, args []string) error {
	if len(args) == 1 {
		return sh.helpFor("." + strings.TrimPrefix(strings.ToLower(args[0]), "."))
	}
	// A longer synopsis goes after the help, or it would leave all the others little room.
	const maxSynopsis = 24
	var rows [][]string
	for _, c := range commands() {
		row := []string{c.synopsis(), c.help}
		if len(c.synopsis()) > maxSynopsis {
			row = []string{c.name + " ...", c.help + ": " + c.synopsis()}
		}
		rows = append(rows, row)
	}
	return sh.ShowList(rows)
}

// helpFor explains the commands whose names start in a given way, or else the one with that alias.
func (sh *Shell) helpFor(start string) error {
	rows := slices.DeleteFunc(Help(), func(row []string) bool { return !strings.HasPrefix(row[0], start) })
	if len(rows) == 0 {
		c, err := findCommand(start)
		if err != nil {
			return err
		}
		rows = [][]string{{c.synopsis(), c.help}}
	}
	return sh.ShowList(rows)
}
