// Package shell is the SQL shell: statements and dot-commands, typed or from a script.
//
// One table of dot-commands (commands.go) gives dispatch, help and completion.
// The line editor is known only to editor.go, and keys.go covers its faults.
package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

// Shell is a session with the state that dot-commands add to it.
type Shell struct {
	*session.Session
	// Options opened DB, and Loading applies to .load and .diff.
	Options engine.Options
	Loading engine.LoadOptions
	// Params are those of .param.
	Params engine.Params

	lastSQL string // the last statement, for .save and .edit
	once    bool   // the output file ends after the next command
	depth   int    // of scripts that read scripts
	editor  *editor
}

var errQuit = errors.New("quit")

// input gathers lines until they make a command.
type input struct {
	file  string
	line  int // of the last line
	first int // the line on which text starts
	text  strings.Builder
	open  bool // text has the start of a statement
}

// add takes a line, and returns a dot-command or whole statements once it has them.
func (in *input) add(line string) (command string, ready bool) {
	if in.line++; !in.open {
		in.text.Reset()
		if in.first = in.line; strings.HasPrefix(strings.TrimSpace(line), ".") {
			return strings.TrimSpace(line), true
		}
	}
	in.text.WriteString(line + "\n")
	if in.open && !strings.Contains(line, ";") && !strings.Contains(line, "*/") {
		return "", false
	}
	statements, complete := sqltext.Split(in.text.String())
	in.open = !complete
	return in.text.String(), complete && len(statements) > 0
}

// Script runs the statements and dot-commands in r, and stops at the first error.
// name is the file's, for messages.
func (sh *Shell) Script(ctx context.Context, name string, r io.Reader) error {
	const maxDepth = 20
	if sh.depth == maxDepth {
		return fmt.Errorf("scripts read each other more than %d deep", maxDepth)
	}
	sh.depth++
	defer func() { sh.depth-- }()
	in, lines := input{file: name}, bufio.NewReader(r)
	for {
		if lines.Buffered() == 0 && in.line > 0 {
			_ = sh.DB.Release() // the next line may be long in coming; in a transaction the lock stays
		}
		line, err := lines.ReadString('\n')
		if in.line == 0 {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return err
		}
		if in.line == 0 && atEnd && strings.Contains(line, "\r") { // its lines end in CR alone
			lines.Reset(strings.NewReader(strings.ReplaceAll(line, "\r", "\n")))
			continue
		}
		command, ready := in.add(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if atEnd && in.open {
			command, ready = in.text.String(), true
		}
		if ready {
			err := sh.do(ctx, command, &in)
			if errors.Is(err, errQuit) && sh.depth == 1 && sh.editor == nil {
				return nil
			} else if err != nil {
				return err
			}
		}
		if atEnd {
			return nil
		}
	}
}

// do runs a dot-command or statements.
func (sh *Shell) do(ctx context.Context, command string, in *input) (err error) {
	if sh.once {
		defer func() {
			if sh.once = false; err != nil {
				sh.Abandon()
			} else {
				err = sh.Restore()
			}
		}()
	}
	if !strings.HasPrefix(command, ".") {
		if statements, _ := sqltext.Split(command); len(statements) > 0 {
			sh.lastSQL = statements[len(statements)-1].Text
		}
		return sh.Execute(ctx, engine.Script{Query: queries.Plain(in.file, command), Defaults: sh.Params, FirstLine: in.firstLine()})
	}
	err = sh.dispatch(ctx, command)
	_, located := errors.AsType[*engine.SQLError](err)
	_, several := errors.AsType[*engine.LoadError](err)
	if err != nil && in.file != "" && !located && !several && !errors.Is(err, errQuit) {
		err = fmt.Errorf("%s:%d: %w", in.file, in.first, err)
	}
	return err
}

func (in *input) firstLine() int {
	if in.file == "" {
		return 1
	}
	return in.first
}

// RunQuery runs a canned or saved query. A saved file may hold dot-commands too.
func (sh *Shell) RunQuery(ctx context.Context, q *queries.Query, params engine.Params) error {
	sh.DB.Protect(q.File)
	statements, _ := sqltext.Split(q.Text)
	if !slices.ContainsFunc(statements, func(s sqltext.Statement) bool { return strings.HasPrefix(s.Text, ".") }) {
		return sh.Execute(ctx, engine.Script{Query: q, Params: params, Defaults: sh.Params})
	}
	before := sh.Params
	defer func() { sh.Params = before }()
	sh.Params = engine.Params{}
	for _, p := range q.Params {
		if !p.Required {
			sh.Params[p.Name] = p.Default
		}
	}
	maps.Copy(sh.Params, before)
	maps.Copy(sh.Params, params)
	return sh.Script(ctx, q.File, strings.NewReader(q.Text))
}

// greeting says what is loaded and what to try first.
func (sh *Shell) greeting(ctx context.Context) string {
	reports, err := sh.DB.Strings(ctx, "SELECT report FROM reports ORDER BY 1")
	where := "in memory"
	if sh.DB.Path() != "" {
		where = "in " + sh.DB.Path()
		if sh.Options.Mode == engine.ReadOnly {
			where += " (read-only)"
		}
	}
	if len(reports) == 0 || err != nil {
		return "Nothing is loaded. Load reports with .load PATH (a folder, file or archive).\nType .help for commands, and Ctrl-D to leave."
	}
	runs, _ := sh.DB.Strings(ctx, "SELECT run FROM runs") // reports could be read
	return fmt.Sprintf("%s with %s %s: %s\nTry .run overview, .run opportunities, or SQL on runs, functions, loops and\nregions. Tab completes, .help lists commands, Ctrl-D leaves.",
		session.Count(len(reports), "report"), session.Count(len(runs), "run"), where, suggest.List(reports))
}
