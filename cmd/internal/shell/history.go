package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const maxHistory = 1000

// history is the commands of earlier shells, a line each. One with a line break
// is in Go's quotes. Without a writable home it lasts for this shell only.
type history struct {
	file    string
	entries []string
}

func openHistory() history {
	h := history{file: os.Getenv("PERFQL_HISTORY")}
	if home, err := os.UserHomeDir(); h.file == "" && (err == nil || os.Getenv("XDG_STATE_HOME") != "") {
		h.file = filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "perfql", "history")
	}
	data, _ := os.ReadFile(h.file) // there may be none yet
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	kept := lines[max(0, len(lines)-maxHistory):]
	if len(lines) > 2*maxHistory {
		_ = os.WriteFile(h.file, []byte(strings.Join(kept, "\n")+"\n"), 0o600) // it only stays long
	}
	for _, line := range kept {
		if unquoted, err := strconv.Unquote(line); err == nil && line[0] == '"' {
			line = unquoted
		}
		h.entries = append(h.entries, line)
	}
	return h
}

// add appends a command, unless it repeats the last one.
func (h *history) add(command string) bool {
	if n := len(h.entries); n > 0 && h.entries[n-1] == command {
		return false
	}
	h.entries = append(h.entries, command)
	if strings.Contains(command, "\n") || strings.HasPrefix(command, `"`) {
		command = strconv.Quote(command)
	}
	if h.file == "" || os.MkdirAll(filepath.Dir(h.file), 0o700) != nil {
		return true
	}
	if f, err := os.OpenFile(h.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		defer f.Close()
		_, _ = f.WriteString(command + "\n") // a full disk must not stop the shell
	}
	return true
}
