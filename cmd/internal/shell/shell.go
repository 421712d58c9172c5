// Package shell is the SQL shell: statements and dot-commands, typed or from a script.
//
// Lines come from a script (script.go) or a terminal (interactive.go), and gather until they make a
// command (input.go). Statements go to the session. One table of dot-commands (commands.go) gives
// dispatch, help and completion, so a new dot-command is one entry there and its method: in
// actions.go if it does something, catalog.go if it describes the database, settings.go if it
// changes a setting, and programs.go if it starts the user's editor or pager.
//
// The line editor is known only to editor.go, and keys.go and erase.go cover its faults.
package shell

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Shell is a session with the state that dot-commands add to it.
type Shell struct {
	*session.Session
	// Options are those with which DB was opened.
	Options engine.Options
	// Loading applies to .load and .diff.
	Loading engine.LoadOptions
	// Params are those of .param.
	Params engine.Params

	lastSQL     string  // the last statement, for .save and .edit
	onceFile    bool    // the output file ends after the next command
	scriptDepth int     // how many scripts are running, each read by the one before
	editor      *editor // nil unless there is a prompt
}

var errQuit = errors.New("quit")

func isDotCommand(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), ".") }

// do runs a dot-command or statements, and then completes the file of a .once before them.
func (sh *Shell) do(ctx context.Context, command string, in *input) error {
	endsFile := sh.onceFile
	var err error
	if isCommand(command) {
		err = in.locate(sh.dispatch(ctx, command))
	} else {
		err = sh.doSQL(ctx, command, in)
	}
	if !endsFile {
		return err
	}
	sh.onceFile = false
	if err != nil {
		sh.Abandon()
		return err
	}
	return sh.Restore()
}

func (sh *Shell) doSQL(ctx context.Context, text string, in *input) error {
	if statements, _ := sqltext.Split(text); len(statements) > 0 {
		sh.lastSQL = statements[len(statements)-1].Text
	}
	script := engine.Script{Query: queries.Plain(in.file, text), Defaults: sh.Params, FirstLine: 1}
	if in.file != "" {
		script.FirstLine = in.startLine
	}
	return sh.Execute(ctx, script)
}

// locate adds the file and line to the error of a dot-command, unless it has a place of its own.
func (in *input) locate(err error) error {
	_, isSQL := errors.AsType[*engine.SQLError](err)
	_, isLoad := errors.AsType[*engine.LoadError](err)
	if err == nil || in.file == "" || isSQL || isLoad || errors.Is(err, errQuit) {
		return err
	}
	return fmt.Errorf("%s:%d: %w", in.file, in.startLine, err)
}

// RunQuery runs a canned or saved query. A saved file may hold dot-commands too.
func (sh *Shell) RunQuery(ctx context.Context, q *queries.Query, params engine.Params) error {
	sh.DB.Protect(q.File)
	statements, _ := sqltext.Split(q.Text)
	if !slices.ContainsFunc(statements, func(s sqltext.Statement) bool { return isDotCommand(s.Text) }) {
		return sh.Execute(ctx, engine.Script{Query: q, Params: params, Defaults: sh.Params})
	}
	// The engine knows no dot-commands, so the file runs as a script, with parameters of its own.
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

// releaseLock lets others use the database while the shell waits for its user. That fails within a
// transaction, which must keep the lock.
func (sh *Shell) releaseLock() { _ = sh.DB.Release() }
