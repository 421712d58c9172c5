package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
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
	kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return sqltext.HasSecret(entryOf(line)) })
	hadSecrets := len(kept) < len(lines)
	kept = kept[max(0, len(kept)-maxHistory):]
	if hadSecrets || len(lines) > 2*maxHistory {
		_ = os.WriteFile(h.file, []byte(strings.Join(kept, "\n")+"\n"), 0o600) // the shell works without
	}
	for _, line := range kept {
		h.entries = append(h.entries, entryOf(line))
	}
	return h
}

// entryOf returns the command that a line of the file stands for.
func entryOf(line string) string {
	if unquoted, err := strconv.Unquote(line); err == nil && line[0] == '"' {
		return unquoted
	}
	return line
}

// add appends a command, unless it repeats the last one or has a CREATE SECRET.
func (h *history) add(command string) bool {
	if n := len(h.entries); n > 0 && h.entries[n-1] == command || sqltext.HasSecret(command) {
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
