package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
)

const maxHistory = 1000

// history is the commands of this shell and of earlier ones. Its file has a line for each, in Go's
// quotes if the command has a line break. The shell must work with a read-only home or a full disk,
// so errors of that file are ignored, and the history then lasts for this shell only.
type history struct {
	file    string
	entries []string
}

// historyFile returns where the history is kept, or "" if there is no such place.
func historyFile() string {
	if file := os.Getenv("PERFQL_HISTORY"); file != "" {
		return file
	}
	state := os.Getenv("XDG_STATE_HOME")
	if state == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "perfql", "history")
}

// openHistory reads a history. It rewrites a file that has grown long, or that holds a secret.
func openHistory(file string) history {
	data, _ := os.ReadFile(file)
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return sqltext.HasSecret(entryOf(line)) })
	hadSecrets := len(kept) < len(lines)
	kept = kept[max(0, len(kept)-maxHistory):]
	if hadSecrets || len(lines) > 2*maxHistory {
		_ = os.WriteFile(file, []byte(strings.Join(kept, "\n")+"\n"), 0o600)
	}
	h := history{file: file}
	for _, line := range kept {
		h.entries = append(h.entries, entryOf(line))
	}
	return h
}

// lineOf returns the line of the file that stands for a command. entryOf is its inverse.
func lineOf(entry string) string {
	if strings.Contains(entry, "\n") || strings.HasPrefix(entry, `"`) {
		return strconv.Quote(entry)
	}
	return entry
}

func entryOf(line string) string {
	unquoted, err := strconv.Unquote(line)
	if err != nil || !strings.HasPrefix(line, `"`) {
		return line
	}
	return unquoted
}

// add appends a command and reports true, unless it repeats the last one or has a CREATE SECRET.
func (h *history) add(command string) bool {
	isRepeat := len(h.entries) > 0 && h.entries[len(h.entries)-1] == command
	if isRepeat || sqltext.HasSecret(command) {
		return false
	}
	h.entries = append(h.entries, command)
	if h.file != "" {
		_ = appendLine(h.file, lineOf(command))
	}
	return true
}

// appendLine makes the file and its folder, for the user's eyes only, if they are missing.
func appendLine(file, line string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteString(line + "\n")
	return err
}
