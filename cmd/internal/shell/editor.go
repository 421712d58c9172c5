package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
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
	paint    painter

	shown        atomic.Pointer[draft] // the line being edited
	afterErasing *draft                // what the line must become once readline has acted on the present key
	suspended    atomic.Bool           // another program has the terminal
}

// completer returns how the text before the cursor can go on, and how much of that word is typed.
type completer func(before, after string) (endings []string, typed int)

// painter returns a line with its colours.
type painter func(line string) string

// These translate between a command, its form in readline's buffer (see keys.go), and its form on the screen.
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

// Paint also notes the line, since it is the only hook that readline calls after every change.
func (e *editor) Paint(line []rune, cursor int) []rune {
	e.shown.Store(&draft{text: slices.Clone(line), cursor: cursor})
	// readline adds a line break when the line is entered, and that one must stay a line break.
	text, entered := strings.CutSuffix(string(line), "\n")
	text = toScreen.Replace(e.paint(fromLine.Replace(text)))
	if entered {
		text += "\n"
	}
	return []rune(text)
}

func newEditor(terminal *os.File, screen io.Writer, complete completer, paint painter) (*editor, error) {
	const minWidth = 20
	e := &editor{keys: newKeys(terminal), terminal: terminal, screen: screen, history: openHistory(historyFile()), paint: paint}
	e.shown.Store(&draft{})
	config := &readline.Config{
		Stdin:                  e.keys,
		Stdout:                 screen,
		Stderr:                 screen,
		AutoComplete:           complete,
		Painter:                e,
		HistoryLimit:           maxHistory,
		DisableAutoSaveHistory: true,
		HistorySearchFold:      true,
		InterruptPrompt:        "^C",
		EOFPrompt:              "\n",
		FuncIsTerminal:         func() bool { return true },
		FuncGetWidth:           func() int { return max(session.TerminalWidth(screen), minWidth) },
		FuncFilterInputRune:    e.filterKey,
	}
	config.SetListener(e.finishErasing)
	var err error
	e.line, err = readline.NewEx(config)
	if err != nil {
		return nil, err
	}
	for _, entry := range e.history.entries {
		e.offerForRecall(entry)
	}
	return e, nil
}

// filterKey mends some habits of readline. It returns the key to act on, and whether to act at all.
func (e *editor) filterKey(key rune) (rune, bool) {
	switch key {
	case deleteStandIn:
		// readline takes the Delete key for Ctrl-D, and would leave on an empty line.
		return readline.CharDelete, len(e.shown.Load().text) > 0
	case readline.CharCtrlW:
		return e.startErasing(isBlank), true
	case readline.MetaBackspace:
		return e.startErasing(readline.IsWordBreak), true
	case readline.CharInterrupt:
		// readline would spend Ctrl-C on closing the list or the search, and keep the line.
		if e.line.Operation.IsInCompleteMode() {
			e.line.Operation.ExitCompleteMode(true)
		} else if e.line.Operation.IsSearchMode() {
			e.line.Operation.ExitSearchMode(true)
		}
	}
	return key, true
}

// offerForRecall gives a command to readline's own history, which has no file and so cannot fail.
func (e *editor) offerForRecall(command string) { _ = e.line.SaveHistory(toLine.Replace(command)) }

// These escape codes ask the terminal to mark the start and end of a paste, and to stop that.
const (
	markPastes     = "\x1b[?2004h"
	stopMarkPastes = "\x1b[?2004l"
)

func (e *editor) read(ctx context.Context, prompt string) (string, error) {
	if os.Getenv("TERM") != "dumb" {
		fmt.Fprint(e.screen, markPastes)
		defer fmt.Fprint(e.screen, stopMarkPastes)
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = e.keys.Close() })
	defer stopWatching()
	e.keys.listen(true)
	defer e.keys.listen(false)
	e.line.SetPrompt(prompt)
	line, err := e.line.Readline()
	return fromLine.Replace(line), err
}

func (e *editor) dropTypeahead() { e.keys.drop() }

func (e *editor) remember(command string) {
	isNew := e.history.add(command)
	if isNew {
		e.offerForRecall(command)
	}
}

func (e *editor) close() { _ = e.line.Close() }
