package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/chzyer/readline"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/cmd/internal/session"
)

var errInterrupt = readline.ErrInterrupt

// editor is the line editor.
type editor struct {
	line     *readline.Instance
	keys     *keys
	terminal *os.File
	screen   io.Writer
	history  history
	lent     atomic.Bool // another program has the terminal
}

type (
	completer func(before, after string) (endings []string, typed int)
	painter   func(line string) string
)

var (
	toLine   = strings.NewReplacer("\t", string(tabStandIn), "\n", string(newlineStandIn))
	fromLine = strings.NewReplacer(string(tabStandIn), "\t", string(newlineStandIn), "\n")
	toScreen = strings.NewReplacer("\t", " ", "\n", "↵")
)

func (c completer) Do(line []rune, pos int) (endings [][]rune, typed int) {
	found, typed := c(fromLine.Replace(string(line[:pos])), fromLine.Replace(string(line[pos:])))
	for _, ending := range found {
		if render.Visible(ending) == ending {
			endings = append(endings, []rune(ending))
		}
	}
	return endings, typed
}

func (p painter) Paint(line []rune, _ int) []rune {
	text, entered := strings.CutSuffix(string(line), "\n") // readline ends a line by adding that
	if text = toScreen.Replace(p(fromLine.Replace(text))); entered {
		text += "\n"
	}
	return []rune(text)
}

func newEditor(terminal *os.File, screen io.Writer, complete completer, paint painter) (*editor, error) {
	e := &editor{keys: newKeys(terminal), terminal: terminal, screen: screen, history: openHistory()}
	var length atomic.Int64 // of the line being edited
	config := &readline.Config{
		Stdin: e.keys, Stdout: screen, Stderr: screen, AutoComplete: complete, Painter: paint,
		HistoryLimit: maxHistory, DisableAutoSaveHistory: true, HistorySearchFold: true, InterruptPrompt: "^C", EOFPrompt: "\n",
		FuncIsTerminal: func() bool { return true },
		FuncGetWidth:   func() int { return max(session.Columns(screen), 20) },
		// readline takes the Delete key for Ctrl-D, and would leave on an empty line.
		FuncFilterInputRune: func(r rune) (rune, bool) {
			if r == deleteStandIn {
				return readline.CharDelete, length.Load() > 0
			}
			// It would spend Ctrl-C on closing the list or the search, and keep the line.
			if r == readline.CharInterrupt && e.line.Operation.IsInCompleteMode() {
				e.line.Operation.ExitCompleteMode(true)
			} else if r == readline.CharInterrupt && e.line.Operation.IsSearchMode() {
				e.line.Operation.ExitSearchMode(true)
			}
			return r, true
		},
	}
	config.SetListener(func(line []rune, _ int, _ rune) ([]rune, int, bool) {
		length.Store(int64(len(line)))
		return nil, 0, false
	})
	var err error
	if e.line, err = readline.NewEx(config); err != nil {
		return nil, err
	}
	for _, entry := range e.history.entries {
		_ = e.line.SaveHistory(toLine.Replace(entry)) // it has no file to fail on
	}
	return e, nil
}

const bracketedPaste = "\x1b[?2004"

func (e *editor) read(ctx context.Context, prompt string) (string, error) {
	if os.Getenv("TERM") != "dumb" {
		fmt.Fprint(e.screen, bracketedPaste+"h")
		defer fmt.Fprint(e.screen, bracketedPaste+"l")
	}
	defer context.AfterFunc(ctx, func() { _ = e.keys.Close() })()
	e.keys.listen(true)
	defer e.keys.listen(false)
	e.line.SetPrompt(prompt)
	line, err := e.line.Readline()
	return fromLine.Replace(line), err
}

func (e *editor) dropTypeahead() { e.keys.drop() }

func (e *editor) remember(command string) {
	if e.history.add(command) {
		_ = e.line.SaveHistory(toLine.Replace(command)) // it has no file to fail on
	}
}

func (e *editor) close() { _ = e.line.Close() }
